"""What runs on a worker, be that a thread of this process or a process on another machine."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import numpy as np

from melbot.problem import Problem
from melbot.search.engine import Engine, Paths, Ranking, Spot, Stopped
from melbot.search.memory import Cache
from melbot.search.table import Table

# A task returns once this has passed, so that finished queries soon reach the checkpoint.
TASK_SECONDS = 0.25


class Order(NamedTuple):
    """What all tasks of one search share. It is small: each process makes its own tables."""

    name: str
    problem: Problem
    named: tuple[int, ...]
    cache_bytes: int


class Task(NamedTuple):
    """Try these first queries at a node, each against its budget, until one comes in below."""

    order: Order
    ticket: int
    length: int
    spot: Spot
    width: int
    tries: Ranking
    wants_paths: bool
    seconds_left: float | None


class Report(NamedTuple):
    """A total or bound for each query done. With `paths`, the last of them came in under budget."""

    ticket: int
    totals: list[int]
    paths: Paths | None
    seconds: float


class Workshop:
    """One search in one process: the tables and the cache, and an engine for each thread."""

    def __init__(self, order: Order, seconds_left: float | None) -> None:
        self.order = order
        self._stop = np.zeros(1, np.int8)
        self._tables: dict[int, Table] = {}
        self._cache = Cache(order.cache_bytes)
        self._filling = threading.Lock()
        self._idle: list[Engine] = []
        self._alarm = threading.Timer(min(seconds_left or 0, threading.TIMEOUT_MAX), self.stop)
        self._alarm.daemon = True
        if seconds_left is not None:
            self._alarm.start()

    def stop(self) -> None:
        self._stop[0] = 1
        self._alarm.cancel()

    def table(self, length: int) -> Table:
        with self._filling:
            if length not in self._tables:
                table = Table(self.order.problem, length, self.order.named)
                table.fill(self._check_stop)
                self._tables[length] = table
        return self._tables[length]

    @contextmanager
    def engine(self) -> Iterator[Engine]:
        try:
            engine = self._idle.pop()
        except IndexError:
            engine = Engine(self._cache, self._stop)
        try:
            yield engine
        finally:
            self._idle.append(engine)

    def _check_stop(self) -> None:
        if self._stop[0]:
            raise Stopped


# A worker process outlives a search. It keeps the names of those that ended, to refuse late tasks.
_workshops: dict[str, Workshop | None] = {}
_registry = threading.Lock()


def workshop(order: Order, seconds_left: float | None) -> Workshop:
    with _registry:
        if order.name not in _workshops:
            _workshops[order.name] = Workshop(order, seconds_left)
        found = _workshops[order.name]
    if found is None:
        raise Stopped
    return found


def close_workshop(name: str) -> None:
    """Stop this process's work on a search, and free its memory."""
    with _registry:
        found, _workshops[name] = _workshops.get(name), None
    if found is not None:
        found.stop()


def work(task: Task) -> Report:
    start = time.monotonic()
    totals: list[int] = []
    paths = None
    with suppress(Stopped):
        shop = workshop(task.order, task.seconds_left)
        table = shop.table(task.length)
        with shop.engine() as engine:
            paths = _attempt(task, table, engine, totals)
    return Report(task.ticket, totals, paths, time.monotonic() - start)


def _attempt(task: Task, table: Table, engine: Engine, totals: list[int]) -> Paths | None:
    """Appends to `totals` as it goes, so that a stop loses only the query in hand."""
    until = time.monotonic() + TASK_SECONDS
    queries, budgets = task.tries.queries, task.tries.totals
    while len(totals) < len(queries) and (not totals or time.monotonic() < until):
        rest = task.tries._replace(queries=queries[len(totals) :], totals=budgets[len(totals) :])
        *earlier, last = engine.attempt(table, task.spot, task.width, rest).tolist()
        totals += earlier
        if task.wants_paths and last < budgets[len(totals)]:
            paths = engine.paths(table, task.spot, task.width, int(queries[len(totals)]))
            totals.append(last)
            return paths
        totals.append(last)
    return None
