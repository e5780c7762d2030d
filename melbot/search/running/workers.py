"""The caller's side of the workers: running tasks on them, until they end or must stop."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import joblib
import numpy as np

from melbot.core.checks import bad_option, is_number, is_whole
from melbot.core.errors import MelbotError
from melbot.problem import Problem
from melbot.search.kernel.engine import NoCompiler, Ranking, Stopped
from melbot.search.kernel.state import COMPILING, MAX_DEPTH
from melbot.search.kernel.table import FilledTable, Scope, Table, TablePosition
from melbot.search.running.cluster import Cluster, find_cluster
from melbot.search.running.memory import Memory
from melbot.search.running.status import LOG, Activity
from melbot.search.running.stopping import Clock, CutShort
from melbot.search.running.tasks import (
    Decision,
    Kernel,
    Report,
    Task,
    WorkerSetup,
    end_search,
    ended_searches,
    prepare,
    state_for,
    work,
)

DEFAULT_MEMORY = 2048
MAX_JOBS = 1024
TICK_SECONDS = 0.1
GRACE_SECONDS = 0.5

Label = TypeVar("Label")
Call = Callable[[], tuple[int, Report]]


@dataclass(frozen=True)
class Resources:
    """What the workers may use. `search` says what each means."""

    jobs: int | None = None
    scheduler: str | None = None
    memory: int | None = None
    time_limit: float | None = None

    def __post_init__(self) -> None:
        if self.time_limit is not None and not (is_number(self.time_limit) and self.time_limit > 0):
            raise bad_option("time_limit", self.time_limit, "a number of seconds above 0")
        if self.jobs is not None and not (is_whole(self.jobs, -1, MAX_JOBS) and self.jobs):
            raise bad_option("jobs", self.jobs, f"a whole number from 1 to {MAX_JOBS}, or -1")
        if self.memory is not None and not is_whole(self.memory, 1):
            raise bad_option("memory", self.memory, "a whole number of MiB from 1")

    @property
    def mib(self) -> int:
        return int(self.memory or DEFAULT_MEMORY)


class Workers:
    """The workers of one search: joblib's, which are threads by default, or a cluster's.

    Call `connect` and then `supervise`, whose job uses `rank` and `reports`. The job writes down
    what it learns within `recording`. Other threads hold `lock` to look, and `changes` tells them
    of news.
    """

    def __init__(self, problem: Problem, tables: list[Table], resources: Resources) -> None:
        if min(limit := problem.max_queries, len(problem.secrets)) > MAX_DEPTH:
            raise MelbotError(f"the search takes max_queries up to {MAX_DEPTH}, not {limit}")
        self.resources = replace(resources, jobs=resources.jobs or _configured_jobs())
        self.memory = Memory(resources.mib, tables)
        sizes = self.memory.table_bytes, self.memory.cache_bytes
        self._setup = WorkerSetup(os.urandom(16).hex(), problem, *sizes, ended_searches())
        self.clock = Clock(resources.time_limit)
        self.clock.run()  # The caller waits for the first tree too.
        self._cluster: Cluster | None = None
        # Those that are ready. Each type of table has its own.
        self._kernels: dict[tuple[np.dtype, bool], Kernel] = {}
        self.filled: set[Scope] = set()  # The tables that this process has filled.
        self.stopping = threading.Event()
        self.lock = threading.Lock()
        self.changes = 0

    def connect(self) -> None:
        """For the caller's thread, where any `joblib.parallel_config` of theirs is in force."""
        self.clock.pause()
        self._cluster = find_cluster(self.resources.scheduler)
        try:
            self._parallel = joblib.Parallel(
                self.resources.jobs or -1,
                prefer="threads",
                return_as="generator_unordered",
                batch_size=1,
                pre_dispatch="n_jobs",
            )
        except ValueError as error:
            raise MelbotError(
                "the search needs each result as it comes, which this joblib backend cannot give: "
                'use "threading", "loky" or "dask"'
            ) from error

    @contextmanager
    def recording(self) -> Iterator[None]:
        with self.lock:
            self.changes += 1
            yield

    @property
    def activity(self) -> Activity:
        if COMPILING.is_set():
            return Activity.COMPILING
        return self._cluster.activity if self._cluster else Activity.SEARCHING

    def rank(self, at: TablePosition, width: int, budget: int) -> Ranking:
        """`Engine.rank`, in this process. It comes before any task for the same table."""
        table = self.prepare(Kernel(at.scope, decides=False))
        with state_for(self._setup).engine() as engine:
            return engine.rank(table, at, width, budget)

    def prepare(self, kernel: Kernel) -> FilledTable:
        """Fill the kernel's table. If it must be compiled, the clock stands still for that."""
        state = state_for(self._setup)
        state.is_callers = True
        table = state.table(kernel.scope)
        self.filled.add(kernel.scope)
        if (kind := (table.responses.dtype, kernel.decides)) not in self._kernels:
            self.clock.pause()
            prepare(self._setup, [kernel])
            self._kernels[kind] = kernel
            self.clock.run()
        return table

    def reports(
        self, tasks: Iterator[tuple[Label, Task | Decision]]
    ) -> Iterator[tuple[Label, Report]]:
        """Reports as they come, each with its task's label, which stays in this process.

        Tasks are drawn only as workers fall free, from any thread.
        """
        labels: dict[int, Label] = {}

        def calls() -> Iterator[Call]:
            for ticket, (label, task) in enumerate(tasks):
                if self.stopping.is_set():
                    return
                labels[ticket] = label
                yield partial(work, ticket, task, self._setup, self.clock.seconds_left)

        for ticket, report in self._run(calls()):
            yield labels.pop(ticket), report
        self.check_stop()

    def check_stop(self) -> None:
        if self.stopping.is_set():
            raise Stopped

    def supervise(
        self, job: Callable[[], None], tick: Callable[[], object], signals: list[str]
    ) -> str | None:
        """Run `job`, calling `tick` meanwhile. Returns what cut it short, if anything did.

        `signals` is from `catching`. However this ends, it stops all the workers.
        """
        thread = _JobThread(job)
        self.clock.run()
        thread.start()
        try:
            stopped = self._watch(thread.done, tick, signals)
        finally:
            self._stop(thread.done)
        return stopped or _cause_of(thread.failure)

    def _run(self, calls: Iterator[Call]) -> Iterator[tuple[int, Report]]:
        if self._cluster is None:
            return self._parallel(joblib.delayed(call)() for call in calls)
        jobs = None if self.resources.jobs == -1 else self.resources.jobs
        preparation = partial(prepare, self._setup, list(self._kernels.values()))
        return self._cluster.run(calls, preparation, jobs, self.clock)

    def _watch(
        self, done: threading.Event, tick: Callable[[], object], signals: list[str]
    ) -> str | None:
        try:
            while not (done.wait(TICK_SECONDS) or signals or self.clock.expired):
                tick()
        except KeyboardInterrupt:
            return "interrupt"
        if signals:
            return signals[0]
        return "time_limit" if self.clock.expired else None

    def _stop(self, done: threading.Event) -> None:
        self.stopping.set()
        end_search(self._setup.search_id)
        if self._cluster:
            self._cluster.broadcast(partial(end_search, self._setup.search_id))
        done.wait(GRACE_SECONDS)  # for the last reports
        if self._cluster:
            self._cluster.close()


def _configured_jobs() -> int | None:
    """The `n_jobs` of a surrounding `joblib.parallel_config`, where -2 is all cores but one."""
    _, jobs = joblib.parallel.get_active_backend()
    return max(joblib.cpu_count() + 1 + jobs, 1) if jobs and jobs < -1 else jobs or None


def _cause_of(failure: BaseException | None) -> str | None:
    """A failure of the machines leaves the result standing. Any other is raised."""
    if isinstance(failure, MemoryError):
        return "out_of_memory"
    if isinstance(failure, CutShort | BrokenExecutor | NoCompiler):
        LOG.warning("%s", failure)
        if isinstance(failure, NoCompiler):
            return "no_compiler"
        return failure.cause if isinstance(failure, CutShort) else "workers_lost"
    if failure:
        raise failure
    return None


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
