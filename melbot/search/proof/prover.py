"""The pass that proves each part's bound again, after the search and in the caller's process.

The search's own cache is no proof: it forgets entries, other machines hold parts of it, and a
checkpoint keeps none. But with the bounds known, little has to be tried, so this starts afresh.
"""

import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np

from melbot.search.kernel.engine import Ranking, Stopped
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import Table
from melbot.search.plan.parts import Part
from melbot.search.proof.scribe import CheckersTable, Ledger, LedgerFull, Scribe
from melbot.search.running.session import Session
from melbot.search.verify import contradiction
from melbot.text import counted

# A part's first queries go out in so many bundles for each job, which keeps all busy to the end.
BUNDLES_PER_JOB = 16
FEWEST_SHARED = 64  # Fewer candidates than this are soon done by one job.


class Goal:
    """To show that a part totals `target` or more. `ranking` has what each query has reached."""

    def __init__(self, part: Part, target: int) -> None:
        self.part, self.at = part, part.at
        self.mass = part.table.weigh(part.at.rows, 1)
        self.most = self.mass * self.at.left  # A bound above this says that a round is lost.
        self.target = min(target, self.most + 1)
        self.is_plain = len(part) <= 2 or self.at.left <= 1
        self.ranking: Ranking | None = None

    @property
    def bound(self) -> int:
        """What the claims so far show."""
        if self.ranking is not None:
            shown = int(self.ranking.totals.min(initial=self.target))
        else:
            shown = self.target if self.is_plain else min(self.mass, self.target)
        return LOST if shown > self.most else shown

    @property
    def is_reached(self) -> bool:
        return self.bound >= self.target

    def bundles(self, jobs: int) -> list[np.ndarray]:
        """The ranks of the first queries, in portions for so many jobs."""
        assert self.ranking is not None
        count = BUNDLES_PER_JOB * jobs if len(self.part) >= FEWEST_SHARED else 1
        return np.array_split(np.arange(len(self.ranking.queries)), count)

    def refute(self, ranks: np.ndarray, scribe: Scribe, table: CheckersTable) -> None:
        """Show that none of these first queries comes in below the target."""
        assert self.ranking is not None
        queries, totals, reach = self.ranking
        while len(ranks):
            tries = Ranking(queries[ranks], np.full(len(ranks), self.target), reach)
            found = scribe.attempt(table, self.at, EXACT, tries)
            if found[-1] < self.target:
                raise contradiction(f"a tree totals {found[-1]:,}, below the search's bound")
            totals[ranks[: len(found)]], ranks = found, ranks[len(found) :]


class Prover:
    """Works on the goals. For their tables it keeps `ledgers`, and the `symmetries` used.

    A ledger calls a goal by its place among the `goals`.
    """

    def __init__(self, session: Session, goals: list[Goal], query_count: int) -> None:
        self.goals = goals
        self.ledgers = {goal.part.table: Ledger() for goal in goals}
        self.symmetries: dict[Table, list[list[int]]] = {}
        self._workers, self._query_count = session.workers, query_count
        self._jobs = min(self._workers.jobs, joblib.cpu_count())
        self._stop = np.zeros(1, np.int8)
        self._writing = threading.Lock()

    def solve(self) -> None:
        # Longer words are told apart sooner, so their proofs are shorter.
        for table in sorted(self.ledgers, key=lambda table: -table.length):
            if goals := [g for g in self.goals if g.part.table is table and not g.is_reached]:
                self._prove(table, goals)

    def standing(self) -> str:
        rankings = [(goal.ranking, goal.target) for goal in self.goals if goal.ranking]
        queries = sum(int((ranking.totals < target).sum()) for ranking, target in rankings)
        parts = sum(not goal.is_reached for goal in self.goals)
        waiting = counted(queries, "first query", "first queries")
        return f"for the certificate, {counted(parts, 'position')} to go, with {waiting} in hand"

    def stop(self) -> None:
        """A scribe's claims may rest on another's, so this waits until all have entered theirs."""
        self._stop[0] = 1
        with self._writing:
            pass

    def _prove(self, source: Table, goals: list[Goal]) -> None:
        table = CheckersTable(source.problem, *source.scope, check_stop=self._workers.check_stop)
        table.keep_symmetries(self._query_count)
        self.symmetries[source] = table.images.T.tolist()
        cache, ledger = Cache(self._workers.memory.cache_bytes), Ledger()
        scribes = [Scribe(table, cache, self._stop, ledger) for _ in range(self._jobs)]
        floors = [scribes[0].rank(table, goal.at, EXACT, goal.target) for goal in goals]
        with self._writing:
            self.ledgers[source] = ledger
            for goal, ranking in zip(goals, floors, strict=True):
                goal.ranking = ranking._replace(totals=ranking.totals.copy())
            try:
                self._share_out(scribes, table, goals)
            except LedgerFull:  # The floors need no claims.
                self.ledgers[source] = Ledger()
                for goal, ranking in zip(goals, floors, strict=True):
                    goal.ranking = ranking

    def _share_out(self, scribes: list[Scribe], table: CheckersTable, goals: list[Goal]) -> None:
        waiting = iter([(goal, ranks) for goal in goals for ranks in goal.bundles(len(scribes))])
        places = {goal: place for place, goal in enumerate(self.goals)}

        def work(scribe: Scribe) -> None:
            try:
                for goal, ranks in waiting:
                    scribe.top = places[goal]
                    goal.refute(ranks, scribe, table)
            except Stopped:
                return
            except BaseException as failure:  # All scribes soon find a full ledger themselves.
                self._stop[0] |= not isinstance(failure, LedgerFull)
                raise

        with ThreadPoolExecutor(len(scribes)) as threads:
            list(threads.map(work, scribes))
