"""Sharing a search's memory between its tables and its cache."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from melbot.core.errors import MelbotError
from melbot.files import MIB
from melbot.search.kernel.state import MAX_SECRETS
from melbot.search.kernel.table import Table

# Where the tables do not all fit at once, the cache keeps this share for itself.
CACHE_SHARE = 1 / 4
# The most tables that are filled before the workers start on them.
BATCH_TABLES = 64

Work = TypeVar("Work")


class Memory:
    """`table_bytes` is for the tables that a process holds at once. The rest is the cache's."""

    def __init__(self, mib: int, tables: Iterable[Table]) -> None:
        self._mib, sizes = mib, [table.size for table in tables]
        if sum(sizes) <= mib * MIB:
            self.table_bytes = sum(sizes)
        else:
            fitting = (size for size in sizes if size <= mib * MIB)
            self.table_bytes = max([int(mib * MIB * (1 - CACHE_SHARE)), *fitting])
        self.cache_bytes = mib * MIB - self.table_bytes

    def fits(self, table: Table) -> bool:
        return table.size <= self.table_bytes and len(table.secrets) <= MAX_SECRETS

    def batches(
        self, work: Iterable[Work], table_of: Callable[[Work], Table]
    ) -> Iterator[list[Work]]:
        """The work in batches whose tables fit together, the smallest tables first.

        A task keeps its table alive, so finish one batch before starting the next.
        """
        batch: list[Work] = []
        sizes: dict[Table, int] = {}
        for piece in sorted(work, key=lambda piece: (table_of(piece).size, table_of(piece).length)):
            table = table_of(piece)
            sizes[table] = table.size
            if len(sizes) > BATCH_TABLES or sum(sizes.values()) > self.table_bytes:
                yield batch
                batch, sizes = [], {table: table.size}
            batch.append(piece)
        yield batch

    def check(self, table: Table) -> None:
        """For work that cannot make do with a part of the table."""
        if (secrets := len(table.secrets)) > MAX_SECRETS:
            raise MelbotError(f"this takes {MAX_SECRETS:,} secrets of a length, not {secrets:,}")
        if not self.fits(table):
            needed = -(-table.size // MIB)
            raise MelbotError(
                f"the response table for length {table.length} needs {needed:,} MiB, "
                f"and the cap is {self._mib:,} MiB: raise --memory, or use fewer words"
            )
