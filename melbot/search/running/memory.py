"""Sharing a search's memory between its tables and its cache."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Protocol, TypeVar

from melbot.core.errors import MelbotError
from melbot.files import MIB
from melbot.search.kernel.state import MAX_SECRETS
from melbot.search.kernel.table import Table


class OnATable(Protocol):
    table: Table


Work = TypeVar("Work", bound=OnATable)


class Memory:
    """`table_bytes` is for the tables that a process holds at once. The rest is the cache's.

    If the tables that fit alone do not all fit together, they take turns.
    """

    def __init__(self, mib: int, tables: Iterable[Table]) -> None:
        self._mib = mib
        sizes = [table.size for table in tables if self.fits(table)]
        self._take_turns = sum(sizes) > mib * MIB
        self.table_bytes = max(sizes) if self._take_turns else sum(sizes)
        self.cache_bytes = mib * MIB - self.table_bytes

    def fits(self, table: Table) -> bool:
        return table.size <= self._mib * MIB and len(table.secrets) <= MAX_SECRETS

    def batches(self, work: Iterable[Work]) -> Iterator[list[Work]]:
        """The work in batches whose tables fit together, the smallest tables first.

        A task keeps its table alive, so finish one batch before starting the next.
        """
        in_order = sorted(work, key=attrgetter("table.size", "table.length"))
        for _, batch in groupby(in_order, lambda piece: self._take_turns and piece.table):
            yield list(batch)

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
