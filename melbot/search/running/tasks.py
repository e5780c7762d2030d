"""A worker's side of the search: the tasks, and what a process keeps between them."""

import threading
import time
from typing import NamedTuple

import numpy as np

from melbot.problem import Problem
from melbot.search.kernel.engine import Engine, Paths, Ranking, Stopped, prepare_kernel
from melbot.search.kernel.state import LOST
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import FilledTable, Scope, Table, TablePosition
from melbot.search.kernel.winning.decider import Decider, prepare_decider


class Workshop:
    """One search in one process: the tables and the cache, and the engines of each thread.

    Each process fills its own tables, so only these arguments have to travel.
    """

    def __init__(self, problem: Problem, table_bytes: int, cache_bytes: int) -> None:
        self._problem, self._table_bytes, self._cache_bytes = problem, table_bytes, cache_bytes
        self.tables: dict[Scope, FilledTable] = {}
        self._filling = threading.Lock()
        self._stop, self._cache = np.zeros(1, np.int8), Cache(cache_bytes)
        self._tools: dict[int, tuple[Engine, Decider]] = {}  # By thread.

    def close(self) -> None:
        """Free the memory. All work here raises `Stopped`, now and from now on."""
        self._stop[0] = 1
        self.tables, self._tools, self._cache = {}, {}, Cache(0)

    def check_stop(self) -> None:
        if self._stop[0]:
            raise Stopped

    def bench(self, scope: Scope) -> tuple[FilledTable, Engine, Decider]:
        """That table, and what this thread works on it with."""
        with self._filling:
            table = self.tables.get(scope) or self._fill(scope)
            tools = Engine(self._cache, self._stop), Decider(self._cache_bytes, self._stop)
            return table, *self._tools.setdefault(threading.get_ident(), tools)

    def _fill(self, scope: Scope) -> FilledTable:
        held = sum(table.size for table in self.tables.values())
        if held + Table(self._problem, *scope).size > self._table_bytes:
            self.tables, self._tools = {}, {}  # The tools hold on to their last tables.
        self.tables[scope] = FilledTable(self._problem, *scope, check_stop=self.check_stop)
        return self.tables[scope]


class Report(NamedTuple):
    """A total or bound for each query done. With `paths`, the last of them came in under budget."""

    totals: list[int]
    paths: Paths | None = None
    seconds: float = 0


class Attempt(NamedTuple):
    """Try these first queries at a position, each against its budget, until one comes in below.

    It ends sooner after a fair amount of work, so that finished queries reach the checkpoint.
    """

    at: TablePosition
    width: int
    tries: Ranking
    wants_paths: bool = True

    def run(self, workshop: Workshop) -> Report:
        start, paths = time.monotonic(), None
        table, engine, _ = workshop.bench(self.at.scope)
        totals = engine.attempt(table, self.at, self.width, self.tries).tolist()
        last = len(totals) - 1
        if self.wants_paths and totals[last] < self.tries.totals[last]:
            paths = engine.paths(table, self.at, self.width, int(self.tries.queries[last]))
        return Report(totals, paths, time.monotonic() - start)


class Decision(NamedTuple):
    """Decide whether these first queries can win every round, until one can.

    Its report has the bound LOST for each that cannot, and 0 for any other. With a `largest`, it
    looks only at groups of up to so many candidates, and goes through all the queries.
    """

    at: TablePosition
    queries: np.ndarray
    largest: int | None = None

    def run(self, workshop: Workshop) -> Report:
        table, _, decider = workshop.bench(self.at.scope)
        largest, totals = self.largest or len(self.at.rows), list[int]()
        while len(rest := self.queries[len(totals) :]):
            totals += [LOST] * decider.losers(table, self.at, rest, largest) + [0]
            if not self.largest:
                break
        return Report(totals[: len(self.queries)])


class Preparation(NamedTuple):
    """Load or compile the kernel that `decides`, or the one that totals, for such a table."""

    scope: Scope
    decides: bool

    def run(self, workshop: Workshop) -> None:
        table, *_ = workshop.bench(self.scope)
        (prepare_decider if self.decides else prepare_kernel)(table)


Task = Attempt | Decision | Preparation
