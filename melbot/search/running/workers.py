"""The caller's side of the workers: handing out the slow work, and waiting for it."""

import sys
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import repeat
from typing import Any, TypeVar
from weakref import WeakSet

import joblib
import numpy as np

from melbot.core.checks import bad_option, is_number, is_whole
from melbot.problem import Problem
from melbot.search.kernel.engine import Ranking
from melbot.search.kernel.table import FilledTable, Scope, TablePosition
from melbot.search.running.cluster import Cluster, find_cluster
from melbot.search.running.memory import Memory
from melbot.search.running.stopping import LOG, Clock
from melbot.search.running.tasks import Preparation, Report, Task, Workshop

DEFAULT_MEMORY = 2048
MAX_JOBS = 1024
TICK_SECONDS = 0.1
GRACE_SECONDS = 0.5
# Workers that are not ready after this long are busy with something else than the compiler.
PREPARE_SECONDS = 300
# Ranking so few candidates takes less time than handing them to a thread.
QUICKLY_RANKED = 64

Label = TypeVar("Label")
Result = TypeVar("Result")

_jobs: WeakSet[Future[Any]] = WeakSet()  # Those that any search has given to its threads.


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
    """This machine's threads, `jobs` of them, and perhaps a cluster's.

    The thread that plans a search hands them all that is slow, and calls `tick` while it waits.
    So it alone changes what is known, and `tick` can end the work at any wait by raising.
    """

    _cluster: Cluster | None = None

    def __init__(
        self, problem: Problem, memory: Memory, resources: Resources, tick: Callable[[], None]
    ) -> None:
        self.memory, self.resources, self.tick = memory, resources, tick
        self.clock = Clock(resources.time_limit)
        self._setup = problem, memory.table_bytes, memory.cache_bytes
        self._workshop = Workshop(*self._setup)
        self.check_stop = self._workshop.check_stop  # For work within `call`.
        self._ready: set[tuple[np.dtype, bool]] = set()  # Each type of table has its own kernels.
        # As in joblib, -1 is all cores, and -2 all but one.
        asked = resources.jobs or joblib.parallel.get_active_backend()[1] or -1
        self.jobs = asked if asked > 0 else max(joblib.cpu_count() + 1 + asked, 1)
        self._most_in_flight = asked if asked > 0 else sys.maxsize
        self._threads = ThreadPoolExecutor(self.jobs)

    @contextmanager
    def employed(self) -> Iterator[None]:
        """However the work within ends, all the workers stop."""
        with self.clock.paused():
            self._cluster = find_cluster(self.resources.scheduler, self._setup)
        try:
            yield
        finally:
            self._workshop.close()
            self._threads.shutdown(wait=False)  # The compiler cannot be interrupted.
            if self._cluster:
                self._cluster.close()

    def call(self, job: Callable[..., Result], *arguments: Any) -> Result:
        """Have one of this machine's threads do it."""
        future = self._start(job, *arguments)
        while not self._finished([future]):
            pass
        return future.result()

    def rank(self, at: TablePosition, width: int, budget: int) -> Ranking:
        """`Engine.rank`. It comes before any task for the same table."""

        def ranking() -> Ranking:
            table, engine, _ = self._workshop.bench(at.scope)
            return engine.rank(table, at, width, budget)

        self.prepare(at.scope, decides=False)
        self.tick()
        return ranking() if len(at.rows) <= QUICKLY_RANKED else self.call(ranking)

    def prepare(self, scope: Scope, decides: bool) -> FilledTable:
        """Fill that table, and get a kernel ready for it while the clock stands still."""
        table = self._workshop.tables.get(scope) or self.call(self._workshop.bench, scope)[0]
        if (kind := (table.responses.dtype, decides)) not in self._ready:
            self._ready.add(kind)
            preparation = Preparation(scope, decides)
            with self.clock.paused():
                self.call(preparation.run, self._workshop)
            if self._cluster:
                LOG.info(
                    "the workers are loading or compiling the search. "
                    "Any time limit starts once they are ready"
                )
                with self.clock.paused(PREPARE_SECONDS):
                    list(self.reports(repeat((None, preparation), self._capacity())))
        return table

    def reports(self, tasks: Iterator[tuple[Label, Task] | None]) -> Iterator[tuple[Label, Report]]:
        """Reports as they come, each with its task's label.

        Tasks are drawn only as workers fall free. None means that there is no task for now, though
        a report may hand work back. It ends when there is neither a task nor a report to come.
        """
        labels: dict[Future[Any], Label] = {}
        while True:
            capacity = self._capacity()
            while len(labels) < capacity and (drawn := next(tasks, None)):
                label, task = drawn
                labels[self._submit(task)] = label
            if not labels:
                return
            for future in self._finished(labels):
                yield labels.pop(future), future.result()

    def _capacity(self) -> int:
        if self._cluster:
            return min(self.call(self._cluster.capacity), self._most_in_flight)
        return self.jobs

    def _submit(self, task: Task) -> Future[Any]:
        if self._cluster:
            return self._cluster.submit(task)
        return self._start(task.run, self._workshop)

    def _start(self, job: Callable[..., Result], *arguments: Any) -> Future[Result]:
        _jobs.add(future := self._threads.submit(job, *arguments))
        return future

    def _finished(self, futures: Collection[Future[Any]]) -> set[Future[Any]]:
        """Those that have ended, as soon as there is one or the next tick is due."""
        self.tick()
        return wait(futures, TICK_SECONDS, FIRST_COMPLETED).done


def job_left_behind() -> bool:
    """Whether a search has returned while a job of it still runs, as it does in the compiler."""
    return bool(wait(_jobs, GRACE_SECONDS).not_done)
