"""Running tasks through joblib, on threads or a Dask cluster, until they end or must stop."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import Any

import joblib

from melbot.core.errors import MelbotError
from melbot.files import MIB
from melbot.problem import Problem
from melbot.search.engine import Ranking, Spot, Stopped
from melbot.search.kernel.state import MAX_SECRETS
from melbot.search.options import Options
from melbot.search.table import Table
from melbot.search.worker import Order, Report, Task, close_workshop, work, workshop

TICK_SECONDS = 0.1
GRACE_SECONDS = 0.5
CONNECT_SECONDS = 10


class Crew:
    """The workers of one search. As a context manager, it stops them all on the way out."""

    def __init__(self, problem: Problem, named: tuple[int, ...], options: Options) -> None:
        self._options = options
        self._deadline = options.time_limit and time.monotonic() + options.time_limit
        self._exits = ExitStack()
        self._client: Any = None
        lengths = sorted(set(map(len, problem.secrets)))
        self.tables = {length: Table(problem, length, named) for length in lengths}
        cache_bytes = _memory_left(list(self.tables.values()), options.memory)
        self._order = Order(os.urandom(16).hex(), problem, named, cache_bytes)
        self.stopping = threading.Event()

    def __enter__(self) -> "Crew":
        if self._options.scheduler:
            self._connect()
        # Made in the caller's thread, where any `joblib.parallel_config` of theirs is in force.
        self._parallel = joblib.Parallel(
            self._options.jobs or -1,
            prefer="threads",
            return_as="generator_unordered",
            batch_size=1,
            pre_dispatch="n_jobs",
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._exits.close()

    def rank(self, length: int, spot: Spot, width: int, budget: int) -> Ranking:
        """`Engine.rank`, in this process."""
        shop = workshop(self._order, self._seconds_left())
        with shop.engine() as engine:
            return engine.rank(shop.table(length), spot, width, budget)

    def task(
        self, ticket: int, length: int, spot: Spot, width: int, tries: Ranking, wants_paths: bool
    ) -> Task:
        seconds = self._seconds_left()
        return Task(self._order, ticket, length, spot, width, tries, wants_paths, seconds)

    def reports(self, tasks: Iterator[Task]) -> Iterator[Report]:
        """Reports as they come. Tasks are drawn only as workers fall free, from any thread."""
        yield from self._parallel(joblib.delayed(work)(task) for task in self._until_stopped(tasks))
        if self.stopping.is_set():
            raise Stopped

    def supervise(self, job: Callable[[], None], tick: Callable[[], None]) -> str | None:
        """Run `job`, calling `tick` meanwhile. Returns what cut it short, if anything did.

        The job has a thread of its own. Compiled code and the compiler cannot be interrupted, so
        this thread stays free to watch the clock and to receive Ctrl-C.
        """
        failures: list[BaseException] = []
        done = threading.Event()
        arguments = job, failures, done
        threading.Thread(target=_guard, args=arguments, name="melbot-search", daemon=True).start()
        stopped = self._watch(done, tick)
        self._stop()
        done.wait(GRACE_SECONDS)
        if failures and not stopped:
            raise self._explain(failures[0])
        return stopped

    def _watch(self, done: threading.Event, tick: Callable[[], None]) -> str | None:
        try:
            while not done.wait(TICK_SECONDS) and self._seconds_left() != 0:
                tick()
        except KeyboardInterrupt:
            return "interrupt"
        return "time_limit" if self._seconds_left() == 0 else None

    def _until_stopped(self, tasks: Iterator[Task]) -> Iterator[Task]:
        while not self.stopping.is_set() and (task := next(tasks, None)):
            yield task

    def _seconds_left(self) -> float | None:
        return max(self._deadline - time.monotonic(), 0) if self._deadline else None

    def _stop(self) -> None:
        if self.stopping.is_set():
            return
        self.stopping.set()
        close_workshop(self._order.name)
        if self._client is not None:
            with suppress(Exception):  # The cluster may be gone, and the result must not be.
                stop_all = self._client.run
                stop_all(close_workshop, self._order.name, on_error="ignore", callback_timeout=1)

    def _connect(self) -> None:
        """Send joblib's tasks to the cluster."""
        address = self._options.scheduler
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

    def _explain(self, failure: BaseException) -> BaseException:
        if self._client is None or isinstance(failure, MelbotError):
            return failure
        return MelbotError(f"the cluster at {self._options.scheduler} failed: {failure!r}")


def _guard(job: Callable[[], None], failures: list[BaseException], done: threading.Event) -> None:
    try:
        job()
    except Stopped:
        pass
    except BaseException as failure:
        failures.append(failure)
    finally:
        done.set()


def _memory_left(tables: list[Table], memory: int) -> int:
    """The bytes that remain for the cache, once the tables have proved to fit."""
    needed = sum(table.size for table in tables)
    if needed > memory * MIB:
        raise MelbotError(
            f"the response table needs {-(-needed // MIB):,} MiB, and the cap is {memory:,} MiB: "
            "raise --memory, or use fewer words (--length N takes one length)"
        )
    if (most := max(len(table.secrets) for table in tables)) > MAX_SECRETS:
        raise MelbotError(f"the search takes {MAX_SECRETS:,} secrets of a length, not {most:,}")
    return memory * MIB - needed
