"""The pass that proves each part's bound again, after the search and in the caller's process.

The search's own cache is no proof: it forgets entries, other machines hold parts of it, and a
checkpoint keeps none. But with the bounds known, little has to be tried, so this starts afresh.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import get_ident

import joblib
import numpy as np

from melbot.search.kernel.state import EXACT
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import FilledTable, Table
from melbot.search.proof.ledger import Goal, Ledger
from melbot.search.proof.scribe import Scribe
from melbot.search.running.workers import Workers

# The larger a part, the more bundles its first queries go out in, to keep all jobs busy.
CANDIDATES_PER_BUNDLE = 8


def prove(source: Table, ledger: Ledger, workers: Workers, query_count: int) -> None:
    """Work on the ledger's goals. However this ends, its entries show what the goals say."""
    if not (goals := [goal for goal in ledger.goals if goal.open_queries]):
        return
    table = workers.call(_checkers_table, source, workers, query_count)
    ledger.symmetries = table.images.T.tolist()
    known, stop, rankings = Cache(workers.memory.cache_bytes), np.zeros(1, np.int8), {}
    scribe_of = cache(lambda thread: Scribe(table, ledger, known, stop))
    threads = ThreadPoolExecutor(min(workers.jobs, joblib.cpu_count()))
    try:
        for goal in goals:
            rankings[goal] = workers.call(scribe_of(None).rank, table, goal.at, EXACT, goal.target)
            goal.totals = rankings[goal].totals.copy()
        bundles = [(goal, rankings[goal], ranks) for goal in goals for ranks in _bundles(goal)]
        workers.call(list, threads.map(lambda own: scribe_of(get_ident()).refute(*own), bundles))
    finally:
        stop[0] = 1
        threads.shutdown()  # One scribe's claims may rest on another's, so all must be entered.
        if ledger.is_overfull:
            ledger.pages.clear()
            for goal, ranking in rankings.items():
                goal.totals = ranking.totals  # Those floors need no claims.


def _checkers_table(source: Table, workers: Workers, query_count: int) -> FilledTable:
    """It keeps only the symmetries of the whole game, which has so many queries."""
    table = FilledTable(source.problem, *source.scope, check_stop=workers.check_stop)
    weights = table.scale.whole
    weights_after = np.append(weights, -1).take(table.images[: len(weights)], mode="clip")
    has_all_queries = len(table.words) == query_count and not table.problem.rules.restricts
    is_kept = (weights_after == weights[:, None]).all(axis=0) & has_all_queries
    table.images = table.images.compress(is_kept, axis=1)
    return table


def _bundles(goal: Goal) -> list[np.ndarray]:
    return np.array_split(np.arange(len(goal.totals)), len(goal.part) // CANDIDATES_PER_BUNDLE + 1)
