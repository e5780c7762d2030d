"""Finding first queries that can win every round of a part, and the trees that start with them."""

from collections.abc import Iterator

import numpy as np

from melbot.problem import Position
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.plan.parts import Part
from melbot.search.running.tasks import Decision, Kernel
from melbot.search.running.workers import Workers

# The queries in one task. Most lose at once, by a trap that is known.
BUNDLE = 32
# Winners can be rare and dear to find. Those that rank far behind the first seldom total less.
RANKS_BEHIND = 512
# A screening looks at groups of up to this share of the part, and this size. It is then quick
# beside the search for a total, and still finds most of the queries that lose.
SCREENED_SHARE, MAX_SCREENED = 1 / 24, 100


class Sieve:
    """Goes down a part's exact ranking. A query that cannot win gets the bound LOST there."""

    def __init__(self, workers: Workers, part: Part) -> None:
        self._workers, self._part = workers, part
        self._ranking = part.rankings[EXACT]
        self._wins, self._held = np.zeros((2, len(self._ranking.queries)), bool)
        workers.prepare(Kernel(part.at.scope, decides=True))

    def screen(self) -> None:
        """Spare a proof those queries that lose in a small group. It is slow to notice that."""
        largest = min(int(len(self._part) * SCREENED_SHARE), MAX_SCREENED)
        open_ranks = np.flatnonzero(self._part.open_ranks(EXACT))
        bundles = (open_ranks[at : at + BUNDLE] for at in range(0, len(open_ranks), BUNDLE))
        tasks = ((ranks, self._task(ranks, largest)) for ranks in bundles)
        for ranks, report in self._workers.reports(tasks):
            with self._workers.recording():
                self._part.record(EXACT, ranks, report.totals, None)

    def winners(self, most: int) -> Iterator[int]:
        """The first query that can win, and some soon after it, whichever worker finishes first.

        If there is none, the part has been proven impossible.
        """
        start, end = 0, len(self._wins)
        for _ in range(most):
            if (rank := self._first_winner(start, end)) is None:
                return
            yield int(self._part.table.words[self._ranking.queries[rank]])
            start, end = rank + 1, min(end, rank + RANKS_BEHIND)

    def _first_winner(self, start: int, end: int) -> int | None:
        # Tasks run out while the last reports are still to come, and those can hand work back.
        while len(self._undecided(start, end)):
            for ranks, report in self._workers.reports(self._tasks(start, end)):
                with self._workers.recording():
                    self._part.record(EXACT, ranks, report.totals, None)
                    self._wins[ranks[: len(report.totals)]] = np.less(report.totals, LOST)
                    self._held[ranks] = False
        wins = self._wins[start:end]
        return start + int(wins.argmax()) if wins.any() else None

    def _undecided(self, start: int, end: int) -> np.ndarray:
        """The ranks in that range that no worker holds, and that may yet be its first winner."""
        before_any = ~np.logical_or.accumulate(self._wins[start:end])
        is_open = (self._ranking.totals < LOST) & ~self._held
        return start + np.flatnonzero(before_any & is_open[start:end])

    def _tasks(self, start: int, end: int) -> Iterator[tuple[np.ndarray, Decision]]:
        while True:
            with self._workers.lock:
                ranks = self._undecided(start, end)[:BUNDLE]
                self._held[ranks] = True
            if not len(ranks):
                return
            yield ranks, self._task(ranks)

    def _task(self, ranks: np.ndarray, largest: int | None = None) -> Decision:
        return Decision(self._part.at, self._ranking.queries[ranks], largest)


class Branch:
    """A part's tree under one first query. Each group of that is a part of its own."""

    def __init__(self, part: Part, query: int) -> None:
        self._part, self._query = part, query
        groups = part.position.split(part.table.problem.queries[query]).values()
        self.parts = [Part(part.table, group, _plain_paths(group).__getitem__) for group in groups]

    def paths(self) -> dict[int, list[int]]:
        """From the top of the part, for all its candidates."""
        paths = {secret: [self._query] for secret in self._part.secrets}
        for part in self.parts:
            for secret, path in zip(part.secrets, part.paths, strict=True):
                paths[secret] += path
        return paths


def _plain_paths(start: Position) -> dict[int, list[int]]:
    """Those of a tree that always asks the heaviest candidate, which is legal under any rules."""
    problem, pending = start.problem, [start]
    paths: dict[int, list[int]] = {problem.indices[word]: [] for word in start.candidates}
    while pending:
        if (position := pending.pop()).queries_left:
            query, *_ = problem.heaviest_first(position.candidates)
            for word in position.candidates:
                paths[problem.indices[word]].append(problem.indices[query])
            pending += position.split(query).values()
    return paths
