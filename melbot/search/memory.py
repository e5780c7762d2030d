"""The search's large arrays."""

import threading

import numpy as np
from numpy.typing import DTypeLike

from melbot.search.kernel.state import WAYS

CACHE_LINE = 64
BUCKET_BYTES = WAYS * 16
FIRST_CACHE_BYTES = 32 << 20
CACHE_GROWTH = 8
ENDLESS = 1 << 62


def aligned_zeros(rows: int, columns: int, kind: DTypeLike) -> np.ndarray:
    """A matrix that starts on a cache line. A vector that straddles two takes twice as long."""
    size = rows * columns * np.dtype(kind).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(kind).reshape(rows, columns)


class Cache:
    """The kernel's cache, which a process's threads share.

    Fresh pages are slow to get, so it starts small. When it fills up, an empty larger one takes its
    place, and at the cap it forgets the smallest nodes first.
    """

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._entries = 0
        self._buckets = _buckets(0)

    @property
    def room(self) -> int:
        """How many more entries it takes before it would rather grow."""
        if self._largest_next() < 2 * self._buckets.nbytes:
            return ENDLESS
        return len(self._buckets) * WAYS * 3 // 4 - self._entries

    def buckets(self, table_cells: int, new_entries: int) -> np.ndarray:
        """The array to use from now on for a table of that size, given what has been added."""
        with self._lock:
            self._entries += new_entries
            wanted = min(FIRST_CACHE_BYTES, 4 * table_cells)
            if self.room < 0:
                wanted = max(wanted, self._buckets.nbytes * CACHE_GROWTH)
            wanted = min(wanted, self._largest_next())
            if wanted >= 2 * self._buckets.nbytes:
                self._buckets, self._entries = _buckets(wanted), 0
            return self._buckets

    def _largest_next(self) -> int:
        # Another thread may use the old array for a while yet, so both must fit.
        return self._max_bytes - self._buckets.nbytes


def _buckets(most_bytes: int) -> np.ndarray:
    count = 1 << max(most_bytes // BUCKET_BYTES, 1).bit_length() - 1
    return aligned_zeros(count, 2 * WAYS, np.int64).reshape(count, WAYS, 2)
