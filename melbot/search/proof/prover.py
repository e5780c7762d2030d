"""The pass that proves each part's bound again, after the search and in the caller's process.

The search's own cache is no proof: it forgets entries, other machines hold parts of it, and a
checkpoint keeps none. But with the bounds known, little has to be tried, so this starts afresh.
"""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np

from melbot.search.kernel.engine import Ranking, Stopped
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import Table
from melbot.search.plan.parts import Part
from melbot.search.proof.scribe import CheckersTable, Claim, Ledger, Scribe
from melbot.search.running.session import Errand, Session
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

    def claims(self) -> Iterator[Claim]:
        if self.bound > self.mass and self.at.left:
            yield Claim(self.bound, self.at.left, self.at.rows.tolist(), list(self.at.asked))


class Prover(Errand[None]):
    """Works on the goals, and keeps for each table its `ledgers` and its `symmetries`."""

    def __init__(self, session: Session, goals: list[Goal], query_count: int) -> None:
        self._workers, self.goals, self._query_count = session.workers, goals, query_count
        asked, cores = self._workers.resources.jobs or -1, joblib.cpu_count()
        self._jobs = cores if asked < 0 else min(asked, cores)
        self._stop = np.zeros(1, np.int8)
        self._writing = threading.Lock()
        self.ledgers = {goal.part.table: Ledger() for goal in goals}
        self.symmetries: list[list[int]] = []

    def solve(self) -> None:
        for table in sorted(self.ledgers, key=lambda table: table.size):
            goals = [g for g in self.goals if g.part.table is table and not g.is_reached]
            if goals:
                self._prove(table, goals)

    def standing(self) -> str:
        rankings = [(goal.ranking, goal.target) for goal in self.goals if goal.ranking]
        queries = sum(int((ranking.totals < target).sum()) for ranking, target in rankings)
        parts = sum(not goal.is_reached for goal in self.goals)
        waiting = counted(queries, "first query", "first queries")
        return f"for the certificate, {counted(parts, 'position')} to go, with {waiting} in hand"

    def result(self) -> None:
        """The goals and the ledgers keep it."""

    def stop(self) -> None:
        """A scribe's claims may rest on another's, so this waits until all have entered theirs."""
        self._stop[0] = 1
        with self._writing:
            pass

    def _prove(self, source: Table, goals: list[Goal]) -> None:
        table = CheckersTable(source.problem, *source.scope, check_stop=self._workers.check_stop)
        table.keep_symmetries(self._query_count)
        self.symmetries += table.images.T.tolist()
        cache = Cache(self._workers.memory.cache_bytes)
        scribes = [Scribe(cache, self._stop, self.ledgers[source]) for _ in range(self._jobs)]
        bundles: list[tuple[Goal, np.ndarray]] = []
        for goal in goals:
            goal.ranking = scribes[0].rank(table, goal.at, EXACT, goal.target)
            ranks = np.arange(len(goal.ranking.queries))
            count = BUNDLES_PER_JOB * self._jobs if len(goal.part) >= FEWEST_SHARED else 1
            bundles += [(goal, some) for some in np.array_split(ranks, count)]
        waiting = iter(bundles)

        def work(scribe: Scribe) -> None:
            try:
                for goal, ranks in waiting:
                    self._refute(scribe, table, goal, ranks)
            except Stopped:
                return
            except BaseException:
                self._stop[0] = 1
                raise

        with self._writing, ThreadPoolExecutor(self._jobs) as threads:
            list(threads.map(work, scribes))

    def _refute(self, scribe: Scribe, table: CheckersTable, goal: Goal, ranks: np.ndarray) -> None:
        """Show that none of these first queries comes in below the target."""
        assert goal.ranking is not None
        queries, totals, reach = goal.ranking
        while len(ranks):
            tries = Ranking(queries[ranks], np.full(len(ranks), goal.target), reach)
            found = scribe.attempt(table, goal.at, EXACT, tries)
            if found[-1] < goal.target:
                raise contradiction(f"a tree totals {found[-1]:,}, below the search's bound")
            totals[ranks[: len(found)]], ranks = found, ranks[len(found) :]
