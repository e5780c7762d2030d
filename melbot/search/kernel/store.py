"""The memory of the kernel's cache, and how it grows."""

import threading

import numpy as np

from melbot.search.kernel.state import FACTS, KEY_AT, KEY_MASK, KEY_SKIPS, NEVER, WAYS
from melbot.search.kernel.table import aligned_zeros

BUCKET_BYTES = WAYS * 16
# Between these sizes, an entry knows where it belongs.
LEAST_BYTES = BUCKET_BYTES << KEY_SKIPS
MOST_BYTES = LEAST_BYTES * (KEY_MASK + 1)
FIRST_CACHE_BYTES = 32 << 20
CACHE_GROWTH = 4
BUCKETS_MOVED_AT_ONCE = 1 << 14  # Few enough for the work arrays to stay in the processor's cache.


class Cache:
    """The kernel's cache, which a process's threads share.

    Fresh pages are slow to get, so it starts small. When it fills up, its entries move to a larger
    one, and at the cap it forgets the smallest nodes first.
    """

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = min(max_bytes, MOST_BYTES)
        self._lock = threading.Lock()
        self._entries = 0
        self._buckets = _buckets(min(max_bytes, LEAST_BYTES))

    @property
    def room(self) -> int:
        """How many more entries it takes before it would rather grow."""
        if self._largest_next() < 2 * self._buckets.nbytes:
            return NEVER
        # Beyond half full, many buckets overflow.
        return len(self._buckets) * WAYS // 2 - self._entries

    def buckets(self, table_cells: int, new_entries: int) -> np.ndarray:
        """The array to use from now on for a table of that size, given what has been added."""
        with self._lock:
            self._entries += new_entries
            wanted = min(FIRST_CACHE_BYTES, 4 * table_cells)
            if self.room < 0:
                wanted = max(wanted, self._buckets.nbytes * CACHE_GROWTH)
            wanted = min(wanted, self._largest_next())
            if wanted >= 2 * self._buckets.nbytes:
                larger = _buckets(wanted)
                self._entries = _move(self._buckets, larger) if self._entries else 0
                self._buckets = larger
            return self._buckets

    def _largest_next(self) -> int:
        # Another thread may use the old array for a while yet, so both must fit.
        return self._max_bytes - self._buckets.nbytes


def _buckets(most_bytes: int) -> np.ndarray:
    count = 1 << max(most_bytes // BUCKET_BYTES, 1).bit_length() - 1
    return aligned_zeros(count, 2 * WAYS, np.int64).reshape(count, WAYS, 2)


def _move(buckets: np.ndarray, larger: np.ndarray) -> int:
    """Copy each entry to its bucket in `larger`. Returns how many there were.

    It keeps its way, which is free, since entries of different buckets never come together.
    """
    moved = 0
    for start in range(0, len(buckets), BUCKETS_MOVED_AT_ONCE):
        # A copy, since other threads may still be writing, which `nonzero` takes for an error.
        some = buckets[start : start + BUCKETS_MOVED_AT_ONCE].copy()
        bucket, way = some[..., FACTS].nonzero()
        entries = some[bucket, way]
        high_bits = (entries[:, FACTS] >> KEY_AT & KEY_MASK) << KEY_SKIPS
        larger[(high_bits | start + bucket) % len(larger), way] = entries
        moved += len(entries)
    return moved
