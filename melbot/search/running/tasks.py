"""A worker's side of the search: a task, its report, and what a process keeps between tasks."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import NamedTuple, TypeVar

import numpy as np

from melbot.problem import Problem
from melbot.search.kernel.engine import Engine, Paths, Ranking, Stopped, prepare_kernel
from melbot.search.kernel.state import LOST
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import FilledTable, Scope, Table, TablePosition
from melbot.search.kernel.winning.decider import Decider, prepare_decider

# A task returns once this has passed, so that finished queries soon reach the checkpoint.
TASK_SECONDS = 0.25
# How many ended searches a new one names. A worker hardly sits out so many in a row.
ENDED_NAMED = 32

Tool = TypeVar("Tool")


class WorkerSetup(NamedTuple):
    """What all tasks of one search share. It is small: each process makes its own tables.

    `ended` names earlier searches. joblib's worker processes have no other way to hear of that.
    """

    search_id: str
    problem: Problem
    table_bytes: int
    cache_bytes: int
    ended: tuple[str, ...]


class Task(NamedTuple):
    """Try these first queries at a position, each against its budget, until one comes in below."""

    at: TablePosition
    width: int
    tries: Ranking
    wants_paths: bool


class Decision(NamedTuple):
    """Decide whether these first queries can win every round, until one can.

    Its report has the bound LOST for each that cannot, and 0 for any other. With a `largest`, it
    looks only at groups of up to so many candidates, and goes through all the queries.
    """

    at: TablePosition
    queries: np.ndarray
    largest: int | None = None


class Report(NamedTuple):
    """A total or bound for each query done. With `paths`, the last of them came in under budget."""

    totals: list[int]
    paths: Paths | None
    seconds: float


class Kernel(NamedTuple):
    """The kernel that `decides`, or the one that totals, as it is compiled for this table."""

    scope: Scope
    decides: bool


class WorkerState:
    """One search in one process: the tables and the cache, and the engines of each thread."""

    def __init__(self, setup: WorkerSetup) -> None:
        self._setup = setup
        self._stop = np.zeros(1, np.int8)
        self._tables: dict[Scope, FilledTable] = {}  # The one used last stands last.
        self._table_bytes = 0
        self._cache = Cache(setup.cache_bytes)
        self._filling = threading.Lock()
        self._idle: list[Engine] = []
        self._idle_deciders: list[Decider] = []
        self._alarm: threading.Timer | None = None
        self.is_callers = False

    def stop(self) -> None:
        self._stop[0] = 1
        if self._alarm:
            self._alarm.cancel()

    def set_alarm(self, seconds: float | None) -> None:
        """Keep the time limit here too, since the caller cannot reach every kind of worker.

        Its own process goes by its clock alone, which may yet stand still for another kernel.
        """
        if seconds is not None and self._alarm is None and not self.is_callers:
            alarm = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self.stop)
            alarm.daemon, self._alarm = True, alarm
            alarm.start()

    def table(self, scope: Scope) -> FilledTable:
        with self._filling:
            table = self._tables.pop(scope) if scope in self._tables else self._fill(scope)
            self._tables[scope] = table
        return table

    def engine(self) -> AbstractContextManager[Engine]:
        return _borrowed(self._idle, lambda: Engine(self._cache, self._stop))

    def decider(self) -> AbstractContextManager[Decider]:
        return _borrowed(self._idle_deciders, lambda: Decider(self._setup.cache_bytes, self._stop))

    def _fill(self, scope: Scope) -> FilledTable:
        problem = self._setup.problem
        size = Table(problem, *scope).size
        while self._tables and self._table_bytes + size > self._setup.table_bytes:
            self._table_bytes -= self._tables.pop(next(iter(self._tables))).size
            self._idle.clear()  # An engine holds on to its last table.
            self._idle_deciders.clear()
        table = FilledTable(problem, *scope, check_stop=self._check_stop)
        self._table_bytes += size
        return table

    def _check_stop(self) -> None:
        if self._stop[0]:
            raise Stopped


@contextmanager
def _borrowed(idle: list[Tool], make: Callable[[], Tool]) -> Iterator[Tool]:
    try:
        tool = idle.pop()
    except IndexError:
        tool = make()
    try:
        yield tool
    finally:
        idle.append(tool)


# A worker process outlives a search. It keeps the ids of those that ended, to refuse late tasks.
_states: dict[str, WorkerState | None] = {}
_registry = threading.RLock()


def state_for(setup: WorkerSetup) -> WorkerState:
    with _registry:
        if setup.search_id not in _states:
            for search_id in setup.ended:
                end_search(search_id)
            _states[setup.search_id] = WorkerState(setup)
        found = _states[setup.search_id]
    if found is None:
        raise Stopped
    return found


def end_search(search_id: str) -> None:
    """Stop this process's work on a search, and free its memory."""
    with _registry:
        found, _states[search_id] = _states.get(search_id), None
    if found is not None:
        found.stop()


def ended_searches() -> tuple[str, ...]:
    """The latest that have ended in this process."""
    with _registry:
        return tuple(search_id for search_id, state in _states.items() if not state)[-ENDED_NAMED:]


def prepare(setup: WorkerSetup, kernels: list[Kernel]) -> None:
    """Load or compile these."""
    with suppress(Stopped):
        for scope, decides in kernels:
            (prepare_decider if decides else prepare_kernel)(state_for(setup).table(scope))


def work(
    ticket: int, task: Task | Decision, setup: WorkerSetup, seconds_left: float | None
) -> tuple[int, Report]:
    start = time.monotonic()
    totals: list[int] = []
    paths = None
    with suppress(Stopped):
        state = state_for(setup)
        state.set_alarm(seconds_left)
        # The table comes first, since an engine in hand would keep the one that makes way for it.
        table = state.table(task.at.scope)
        if isinstance(task, Decision):
            with state.decider() as decider:
                _decide(task, table, decider, totals)
        else:
            with state.engine() as engine:
                paths = _attempt(task, table, engine, totals)
    return ticket, Report(totals, paths, time.monotonic() - start)


def _decide(task: Decision, table: FilledTable, decider: Decider, totals: list[int]) -> None:
    largest = len(task.at.rows) if task.largest is None else task.largest
    while len(rest := task.queries[len(totals) :]):
        totals += [LOST] * decider.losers(table, task.at, rest, largest)
        if len(totals) < len(task.queries):
            totals.append(0)
        if task.largest is None:
            return


def _attempt(task: Task, table: FilledTable, engine: Engine, totals: list[int]) -> Paths | None:
    """Appends to `totals` as it goes, so that a stop loses only the query in hand."""
    until = time.monotonic() + TASK_SECONDS
    queries, budgets = task.tries.queries, task.tries.totals
    while len(totals) < len(queries) and (not totals or time.monotonic() < until):
        rest = task.tries._replace(queries=queries[len(totals) :], totals=budgets[len(totals) :])
        *earlier, last = engine.attempt(table, task.at, task.width, rest).tolist()
        totals += earlier
        if task.wants_paths and last < budgets[len(totals)]:
            paths = engine.paths(table, task.at, task.width, int(queries[len(totals)]))
            totals.append(last)
            return paths
        totals.append(last)
    return None
