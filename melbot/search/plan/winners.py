"""Finding first queries that can win every round of a part.

Both ways go down the part's exact ranking. A query that cannot win gets the bound LOST there.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil

import numpy as np

from melbot.problem import Position
from melbot.search.kernel.engine import Paths
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.plan.parts import Part
from melbot.search.running.tasks import Decision
from melbot.search.running.workers import Workers

# The queries in one task. Most lose at once, by a trap that is known.
BUNDLE = 32
# Of the queries that can win, the first few. Each part below that loses tries as many again.
WINNERS_TRIED = 4
# Winners can be rare and dear to find. Those that rank far behind the first seldom total less.
RANKS_BEHIND = 512
# A screening looks at groups of up to this share of the part, and this size. It is then quick
# beside the search for a total, and still finds most of the queries that lose.
SCREENED_SHARE, MAX_SCREENED = 1 / 24, 100


def screen(workers: Workers, part: Part) -> None:
    """Spare a proof those queries that lose in a small group. It is slow to notice that."""
    workers.prepare(part.at.scope, decides=True)
    largest = min(ceil(len(part) * SCREENED_SHARE), MAX_SCREENED)
    queries, open_ranks = part.rankings[EXACT].queries, np.flatnonzero(part.open_ranks(EXACT))
    bundles = np.split(open_ranks, range(BUNDLE, len(open_ranks), BUNDLE))
    tasks = ((ranks, Decision(part.at, queries[ranks], largest)) for ranks in bundles)
    for ranks, report in workers.reports(tasks):
        part.record(EXACT, ranks, report)


def winners(workers: Workers, part: Part) -> Iterator[int]:
    """The first query that can win, and some soon after it, whichever worker finishes first.

    If there is none, the part has been proven impossible.
    """
    workers.prepare(part.at.scope, decides=True)
    queries, totals, _ = part.rankings[EXACT]
    wanted = np.ones(len(queries), bool)
    wins, held = np.zeros((2, len(queries)), bool)

    def tasks() -> Iterator[tuple[np.ndarray, Decision] | None]:
        while True:
            before_any_win = ~np.logical_or.accumulate(wins & wanted)
            ranks = np.flatnonzero(wanted & before_any_win & (totals < LOST) & ~held)[:BUNDLE]
            held[ranks] = True
            yield (ranks, Decision(part.at, queries[ranks])) if len(ranks) else None

    for _ in range(WINNERS_TRIED):
        for ranks, report in workers.reports(tasks()):
            part.record(EXACT, ranks, report)
            wins[ranks[len(report.totals) - 1]] = report.totals[-1] < LOST
            held[ranks] = False
        if not (wins & wanted).any():
            return
        rank = (wins & wanted).argmax()
        yield int(part.table.words[queries[rank]])
        wanted[: rank + 1] = wanted[rank + RANKS_BEHIND :] = False


def plain_paths(start: Position) -> Paths:
    """Those of a tree that always asks the heaviest candidate, which is legal under any rules."""
    problem, paths = start.problem, defaultdict(list)
    for position, query in start.play_out(lambda at: problem.heaviest_first(at.candidates)[0]):
        if query:
            for word in position.candidates:
                paths[problem.indices[word]].append(problem.indices[query])
    return paths
