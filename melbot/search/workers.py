"""Running tasks through joblib, on threads or a Dask cluster, until they end or must stop.

`Workers` is the caller's side. `WorkerState` is what each process that runs tasks keeps for it.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import joblib
import numpy as np

from melbot.core.checks import bad_option, is_number, is_whole
from melbot.core.errors import MelbotError
from melbot.files import MIB
from melbot.problem import Problem
from melbot.search.engine import Cache, Engine, Paths, Ranking, Stopped
from melbot.search.kernel.state import COMPILING, MAX_DEPTH, MAX_SECRETS
from melbot.search.status import Activity
from melbot.search.table import FilledTable, Table, TablePosition

DEFAULT_MEMORY = 2048
MAX_JOBS = 1024
TICK_SECONDS = 0.1
GRACE_SECONDS = 0.5
CONNECT_SECONDS = 10
# A task returns once this has passed, so that finished queries soon reach the checkpoint.
TASK_SECONDS = 0.25

Label = TypeVar("Label")


@dataclass(frozen=True)
class Resources:
    """What the workers may use. `search` says what each means."""

    jobs: int | None
    scheduler: str | None
    memory: int
    time_limit: float | None = None

    def __post_init__(self) -> None:
        if self.time_limit is not None and not (is_number(self.time_limit) and self.time_limit > 0):
            raise bad_option("time_limit", self.time_limit, "a number of seconds above 0")
        if self.jobs is not None and not (is_whole(self.jobs, -1, MAX_JOBS) and self.jobs):
            raise bad_option("jobs", self.jobs, f"a whole number from 1 to {MAX_JOBS}, or -1")
        if not is_whole(self.memory, 1):
            raise bad_option("memory", self.memory, "a whole number of MiB from 1")


class WorkerSetup(NamedTuple):
    """What all tasks of one search share. It is small: each process makes its own tables."""

    search_id: str
    problem: Problem
    named: tuple[int, ...]
    cache_bytes: int


class Task(NamedTuple):
    """Try these first queries at a position, each against its budget, until one comes in below."""

    at: TablePosition
    width: int
    tries: Ranking
    wants_paths: bool


class Report(NamedTuple):
    """A total or bound for each query done. With `paths`, the last of them came in under budget."""

    totals: list[int]
    paths: Paths | None
    seconds: float


class Workers:
    """The workers of one search. As a context manager, it stops them all on the way out."""

    def __init__(self, problem: Problem, named: tuple[int, ...], resources: Resources) -> None:
        self.resources = resources
        self._deadline = resources.time_limit and time.monotonic() + resources.time_limit
        self._exits = ExitStack()
        self._client: Any = None
        lengths = sorted(set(map(len, problem.secrets)))
        self.tables = {length: Table(problem, length, named) for length in lengths}
        cache_bytes = _memory_left(problem, list(self.tables.values()), resources.memory)
        self._setup = WorkerSetup(os.urandom(16).hex(), problem, named, cache_bytes)
        self.stopping = threading.Event()

    def __enter__(self) -> "Workers":
        if self.resources.scheduler:
            self._connect()
        # Made in the caller's thread, where any `joblib.parallel_config` of theirs is in force.
        self._parallel = joblib.Parallel(
            self.resources.jobs or -1,
            prefer="threads",
            return_as="generator_unordered",
            batch_size=1,
            pre_dispatch="n_jobs",
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._exits.close()

    @property
    def activity(self) -> Activity:
        return Activity.COMPILING if COMPILING.is_set() else Activity.SEARCHING

    def rank(self, at: TablePosition, width: int, budget: int) -> Ranking:
        """`Engine.rank`, in this process."""
        state = _state_for(self._setup, self._seconds_left())
        with state.engine() as engine:
            return engine.rank(state.table(at.length), at, width, budget)

    def reports(self, tasks: Iterator[tuple[Label, Task]]) -> Iterator[tuple[Label, Report]]:
        """Reports as they come, each with its task's label, which stays in this process.

        Tasks are drawn only as workers fall free, from any thread.
        """
        labels: dict[int, Label] = {}

        def calls() -> Iterator[Any]:
            for ticket, (label, task) in enumerate(tasks):
                if self.stopping.is_set():
                    return
                labels[ticket] = label
                yield joblib.delayed(_work)(ticket, task, self._setup, self._seconds_left())

        for ticket, report in self._parallel(calls()):
            yield labels.pop(ticket), report
        if self.stopping.is_set():
            raise Stopped

    def supervise(self, job: Callable[[], None], tick: Callable[[], object]) -> str | None:
        """Run `job`, calling `tick` meanwhile. Returns what cut it short, if anything did."""
        thread = _JobThread(job)
        thread.start()
        stopped = self._watch(thread.done, tick)
        self._stop()
        thread.done.wait(GRACE_SECONDS)
        if stopped or (failure := thread.failure) is None:
            return stopped
        if self._client is None or isinstance(failure, MelbotError):
            raise failure
        raise MelbotError(f"the cluster at {self.resources.scheduler} failed: {failure!r}")

    def _watch(self, done: threading.Event, tick: Callable[[], object]) -> str | None:
        try:
            while not done.wait(TICK_SECONDS) and self._seconds_left() != 0:
                tick()
        except KeyboardInterrupt:
            return "interrupt"
        return "time_limit" if self._seconds_left() == 0 else None

    def _seconds_left(self) -> float | None:
        return max(self._deadline - time.monotonic(), 0) if self._deadline else None

    def _stop(self) -> None:
        if self.stopping.is_set():
            return
        self.stopping.set()
        _end_search(self._setup.search_id)
        if self._client is not None:
            with suppress(Exception):  # The cluster may be gone, and the result must not be.
                stop_all = self._client.run
                stop_all(_end_search, self._setup.search_id, on_error="ignore", callback_timeout=1)

    def _connect(self) -> None:
        """Send joblib's tasks to the cluster."""
        address = self.resources.scheduler
        try:
            from distributed import Client
        except ImportError:
            raise MelbotError(
                'a scheduler needs Dask: run pip install ".[cluster]" in a clone'
            ) from None
        try:
            self._client = self._exits.enter_context(Client(address, timeout=CONNECT_SECONDS))
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (OSError, ValueError, TimeoutError) as error:
            self._exits.close()
            raise MelbotError(f"cannot use the Dask scheduler at {address}: {error}") from None
        self._exits.enter_context(joblib.parallel_config(backend="dask"))


class _JobThread(threading.Thread):
    """The compiler cannot be interrupted. This leaves the caller free for the clock and Ctrl-C."""

    def __init__(self, job: Callable[[], None]) -> None:
        super().__init__(target=job, daemon=True)
        self.done = threading.Event()
        self.failure: BaseException | None = None

    def run(self) -> None:
        try:
            with suppress(Stopped):
                super().run()
        except BaseException as failure:
            self.failure = failure
        self.done.set()


def job_left_behind() -> bool:
    """Whether a search has returned while its job still runs, as it does in the compiler."""
    return any(isinstance(t, _JobThread) and not t.done.is_set() for t in threading.enumerate())


def _memory_left(problem: Problem, tables: list[Table], memory: int) -> int:
    """The bytes that remain for the cache, once the problem has proved to fit."""
    limit = problem.max_queries
    if min(limit, len(problem.secrets)) > MAX_DEPTH:
        raise MelbotError(f"the search takes max_queries up to {MAX_DEPTH}, not {limit}")
    needed = sum(table.size for table in tables)
    if needed > memory * MIB:
        raise MelbotError(
            f"the response table needs {-(-needed // MIB):,} MiB, and the cap is {memory:,} MiB: "
            "raise --memory, or use fewer words (--length N takes one length)"
        )
    if (most := max(len(table.secrets) for table in tables)) > MAX_SECRETS:
        raise MelbotError(f"the search takes {MAX_SECRETS:,} secrets of a length, not {most:,}")
    return memory * MIB - needed


class WorkerState:
    """One search in one process: the tables and the cache, and an engine for each thread."""

    def __init__(self, setup: WorkerSetup, seconds_left: float | None) -> None:
        self._setup = setup
        self._stop = np.zeros(1, np.int8)
        self._tables: dict[int, FilledTable] = {}
        self._cache = Cache(setup.cache_bytes)
        self._filling = threading.Lock()
        self._idle: list[Engine] = []
        self._alarm = threading.Timer(min(seconds_left or 0, threading.TIMEOUT_MAX), self.stop)
        self._alarm.daemon = True
        if seconds_left is not None:
            self._alarm.start()

    def stop(self) -> None:
        self._stop[0] = 1
        self._alarm.cancel()

    def table(self, length: int) -> FilledTable:
        with self._filling:
            if length not in self._tables:
                problem, named = self._setup.problem, self._setup.named
                self._tables[length] = FilledTable(problem, length, named, self._check_stop)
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


# A worker process outlives a search. It keeps the ids of those that ended, to refuse late tasks.
_states: dict[str, WorkerState | None] = {}
_registry = threading.Lock()


def _state_for(setup: WorkerSetup, seconds_left: float | None) -> WorkerState:
    with _registry:
        if setup.search_id not in _states:
            _states[setup.search_id] = WorkerState(setup, seconds_left)
        found = _states[setup.search_id]
    if found is None:
        raise Stopped
    return found


def _end_search(search_id: str) -> None:
    """Stop this process's work on a search, and free its memory."""
    with _registry:
        found, _states[search_id] = _states.get(search_id), None
    if found is not None:
        found.stop()


def _work(
    ticket: int, task: Task, setup: WorkerSetup, seconds_left: float | None
) -> tuple[int, Report]:
    start = time.monotonic()
    totals: list[int] = []
    paths = None
    with suppress(Stopped):
        state = _state_for(setup, seconds_left)
        with state.engine() as engine:
            paths = _attempt(task, state.table(task.at.length), engine, totals)
    return ticket, Report(totals, paths, time.monotonic() - start)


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
