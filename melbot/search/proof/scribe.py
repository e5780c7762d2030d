"""The kernel as a certificate needs it: held to the checker's lemmas, and writing claims down."""

import numpy as np

from melbot.search.kernel.engine import Engine, Ranking
from melbot.search.kernel.state import ENTRY, EXACT, Device, Job
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import FilledTable
from melbot.search.proof.ledger import Goal, Ledger
from melbot.search.verify import contradiction
from melbot.verifier import GAMES

# Half of it holds what one step of the kernel can write: an entry for each secret.
FIRST_JOURNAL = 1 << 17


class Scribe(Engine):
    """An engine that enters in the ledger all on which its answers rest."""

    _top = 0  # What the entries call the goal in hand.

    def __init__(self, table: FilledTable, ledger: Ledger, known: Cache, stop: np.ndarray) -> None:
        # The checker knows of masks only in its own games.
        lacking = 0 if table.problem.rules.name in GAMES else Device.UNKNOWNS | Device.FAMILIES
        super().__init__(known, stop, Device.ALL ^ lacking)
        self._table, self._ledger, self._journal = table, ledger, np.zeros(FIRST_JOURNAL, ENTRY)

    def refute(self, goal: Goal, ranking: Ranking, ranks: np.ndarray) -> None:
        """Show that none of these first queries comes in below the target."""
        self._top = self._ledger.goals.index(goal)
        while len(ranks) and not self._ledger.is_overfull:
            tries = Ranking(ranking.queries[ranks], np.full(len(ranks), goal.target), ranking.reach)
            found = self.attempt(self._table, goal.at, EXACT, tries)
            if found[-1] < goal.target:
                raise contradiction(f"a tree totals {found[-1]:,}, below the search's bound")
            done, ranks = np.split(ranks, [len(found)])
            goal.totals[done] = found

    def _run(self, job: Job, queries: np.ndarray, totals: np.ndarray) -> int:
        assert self._state is not None
        self._state = self._state._replace(journal=self._journal)
        self._control["written"] = 0
        try:
            return super()._run(job, queries, totals)
        finally:
            page = self._journal[: self._control["written"][0]].copy()
            page["parent"][page["parent"] == 0] = self._top
            self._ledger.enter(page)
            # After a full journal the call starts again. With a small cache it may get no further.
            if 2 * len(page) > len(self._journal):
                self._journal = np.tile(self._journal, 2)
