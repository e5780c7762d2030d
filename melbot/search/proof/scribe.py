"""The kernel as a certificate needs it: held to the checker's lemmas, and writing claims down."""

import threading

import numpy as np

from melbot import verifier
from melbot.core.letters import family_labels
from melbot.search.kernel.engine import Engine
from melbot.search.kernel.state import ENTRY, Device, Job, State
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import FilledTable

# Half of it holds what one step of the kernel can write: an entry for each secret.
FIRST_JOURNAL = 1 << 17


class LedgerFull(Exception):
    """The claims would be more than the checker takes."""


class Ledger:
    """All the entries that any scribe has made about one table."""

    def __init__(self) -> None:
        self._pages = [np.zeros(0, ENTRY)]
        self._claims = self._members = 0
        self._lock = threading.Lock()

    def enter(self, page: np.ndarray) -> None:
        with self._lock:
            self._pages.append(page)
            self._claims += len(page)
            self._members += int(page["size"].sum())
            if self._claims > verifier.MAX_CLAIMS or self._members > verifier.MAX_MEMBERS:
                raise LedgerFull

    def strongest(self) -> np.ndarray:
        """All but the entries which another implies, with as many queries left or more."""
        entries = np.concatenate(self._pages)
        entries = entries[np.lexsort((-entries["bound"], -entries["left"], entries["check"]))]
        # Lifted above those of all earlier positions, a bound is needed where it sets a record.
        positions = np.unique(entries["check"], return_inverse=True)[1].astype(np.int64)
        records = np.maximum.accumulate(positions << 32 | entries["bound"])
        return entries[np.diff(records, prepend=-1) > 0]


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

    def devices(self) -> int:
        """The checker knows of masks only in its own games."""
        is_known = self.problem.rules.name in verifier.GAMES
        lacking = Device.UNKNOWNS * (not is_known)
        return Device.ALL & ~lacking


class Scribe(Engine):
    """An engine that enters in the ledger all on which its answers rest.

    `top` is what the entries are to call the position that it is asked about.
    """

    def __init__(
        self, table: CheckersTable, cache: Cache, stop: np.ndarray, ledger: Ledger
    ) -> None:
        super().__init__(cache, stop, table.devices())
        self._ledger, self.top = ledger, 0

    def _new_state(self, table: FilledTable, buckets: np.ndarray) -> State:
        return super()._new_state(table, buckets)._replace(journal=np.zeros(FIRST_JOURNAL, ENTRY))

    def _run(self, job: Job, queries: np.ndarray, totals: np.ndarray) -> int:
        assert self._state is not None
        journal = self._state.journal
        self._control["written"] = 0
        try:
            return super()._run(job, queries, totals)
        finally:
            page = journal[: self._control["written"][0]].copy()
            page["parent"][page["parent"] == 0] = self.top
            self._ledger.enter(page)
            # After a full journal the call starts again. With a small cache it may get no further.
            if 2 * len(page) > len(journal):
                self._state = self._state._replace(journal=np.zeros(2 * len(journal), ENTRY))
