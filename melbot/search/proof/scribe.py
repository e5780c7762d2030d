"""The kernel as a certificate needs it: held to the checker's lemmas, and writing claims down."""

import threading
from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from melbot import verifier
from melbot.core.letters import family_labels
from melbot.search.kernel.engine import Engine
from melbot.search.kernel.state import JOURNAL_HEADING, Device, Job, State
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import FilledTable, TablePosition

# The checker has no lemma for these two, so what they would settle is spelt out in claims.
DEVICES = Device.ALL & ~Device.UNKNOWNS & ~Device.DOMINANCE
FIRST_JOURNAL = 1 << 20


class Claim(NamedTuple):
    """These rows of a table total at least `bound` in `left` queries, once those are `asked`."""

    bound: int
    left: int
    rows: Sequence[int]
    asked: Sequence[int]


class LedgerFull(Exception):
    """The claims would make a file too large to check."""


class Ledger:
    """The strongest claims that any scribe has made about one table. `size` counts numbers."""

    def __init__(self, room: int) -> None:
        self.room, self.size = room, 0
        # By the kernel's hash of a position, and then by the queries left.
        self._claims: dict[int, dict[int, Claim]] = {}
        self._lock = threading.Lock()

    def enter(self, journal: list[int], asked_before: tuple[int, ...]) -> int:
        """Returns how much of the journal was new."""
        with self._lock:
            before, end = self.size, 0
            while end < len(journal):
                start = end + JOURNAL_HEADING
                position, bound, left, size, turns = journal[end:start]
                end = start + size + turns
                known = self._claims.setdefault(position, {})
                if left not in known or known[left].bound < bound:
                    rows, asked = journal[start : start + size], journal[start + size : end]
                    claim = Claim(bound, left, array("H", rows), (*asked_before, *asked))
                    self.size += (left not in known) * (JOURNAL_HEADING + size + len(claim.asked))
                    known[left] = claim
            if self.size > self.room:
                raise LedgerFull
            return self.size - before

    def claims(self) -> Iterator[Claim]:
        """All but those that a claim with more queries left implies."""
        with self._lock:
            for known in self._claims.values():
                implied = 0
                for left in sorted(known, reverse=True):
                    if known[left].bound > implied:
                        implied = known[left].bound
                        yield known[left]


class CheckersTable(FilledTable):
    """It has the families and the symmetries that the checker will accept, and no others."""

    def _families(self) -> np.ndarray:
        """Numbered by position, since of two equal families the checker takes the leftmost."""
        if self.problem.rules.name not in verifier.GAMES or not self.letters.size:
            return np.zeros((len(self.secrets), 0), np.int32)
        labels = family_labels(self.letters).T + np.arange(self.length) * len(self.secrets)
        return labels.astype(np.int32, order="C")

    def keep_symmetries(self, query_count: int) -> None:
        """Keep those of the whole game, which has so many queries, and not just of some nodes."""
        secrets, weights = self.images[: len(self.secrets)], self.scale.whole
        weights_after = np.append(weights, -1).take(secrets, mode="clip")
        has_all_queries = len(self.words) == query_count and not self.problem.rules.restricts
        kept = (weights_after == weights[:, None]).all(axis=0) & has_all_queries
        self.images = np.ascontiguousarray(self.images[:, kept])


class Scribe(Engine):
    """An engine that enters in the ledger all on which its answers rest."""

    def __init__(self, cache: Cache, stop: np.ndarray, ledger: Ledger) -> None:
        super().__init__(cache, stop, DEVICES)
        self._ledger = ledger
        self._asked: tuple[int, ...] = ()

    def _new_state(self, table: FilledTable, buckets: np.ndarray) -> State:
        state = super()._new_state(table, buckets)
        # One step of the kernel writes no more than an entry for each secret.
        step = len(table.secrets) * (JOURNAL_HEADING + 1 + len(state.nodes))
        return state._replace(journal=np.zeros(max(FIRST_JOURNAL, 2 * step), np.int64))

    def _prepare(self, table: FilledTable, at: TablePosition, width: int, budget: int) -> np.void:
        self._asked = at.asked
        return super()._prepare(table, at, width, budget)

    def _run(self, job: Job, queries: np.ndarray, totals: np.ndarray) -> int:
        assert self._state is not None
        journal = self._state.journal
        self._control["written"] = 0
        try:
            return super()._run(job, queries, totals)
        finally:
            written = int(self._control["written"][0])
            new = self._ledger.enter(journal[:written].tolist(), self._asked)
            # After a full journal the call starts again. With a small cache it may get no further.
            if 2 * written > len(journal) and 2 * new < written:
                self._state = self._state._replace(journal=np.zeros(2 * len(journal), np.int64))
