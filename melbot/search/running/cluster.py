"""Running tasks on a Dask cluster, whose workers come and go.

This uses Dask's own client. Through joblib the number of tasks in flight is fixed at the call, and
a cluster of one thread gets none.
"""

import asyncio
import logging
import os
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from joblib.parallel import get_active_backend

import melbot
from melbot.core.errors import MelbotError
from melbot.search.running.status import Activity
from melbot.search.running.stopping import Clock, CutShort

CONNECT_SECONDS = 10
# How long the search waits for a worker when it has none, or for an answer from the scheduler.
WAIT_SECONDS = 30
# Workers that are not ready after this long are busy with something else than the compiler.
PREPARE_SECONDS = 300
SURVEY_SECONDS = 0.1
FAREWELL_SECONDS = 1

Result = TypeVar("Result")


@dataclass(eq=False)
class _Errand:
    """A call in flight: the worker that it is meant for, Dask's future, and the coming result."""

    call: Callable[[], object]
    worker: str | None
    task: Any
    fetch: Future[Any]

    def drop(self) -> None:
        self.task.release()  # This ends the fetch too. Cancelling that would log a traceback.


class Cluster:
    """Gives each thread one task at a time, once its worker has made the kernel ready.

    `options` go with each task. A client that is `borrowed` stays open.
    """

    def __init__(self, client: Any, options: dict[str, Any], borrowed: bool) -> None:
        self._client, self._options, self._borrowed = client, options, borrowed
        self._preparations: dict[str | None, Any] = {}
        self._threads: Counter[str] = Counter()
        self._surveyed = self._changed = 0.0
        self._closed = False
        self.activity = Activity.SEARCHING

    def run(
        self,
        calls: Iterator[Callable[[], Result]],
        prepare: Callable[[], None],
        jobs: int | None,
        clock: Clock,
    ) -> Iterator[Result]:
        """The results as they come, with at most `jobs` calls in flight."""
        running: list[_Errand] = []
        # With nothing in flight a call is drawn at once, so that none but real work is waited for.
        call = None
        try:
            while not self._closed and (running or (call := call or next(calls, None))):
                self._survey(prepare, clock)
                running = [self._kept_going(errand) for errand in running]
                for worker in self._free_threads([errand.worker for errand in running], jobs):
                    if call := call or next(calls, None):
                        running.append(self._send(call, worker))
                        call = None
                for errand in _await_any(running):
                    running.remove(errand)
                    yield errand.fetch.result()
        except (CutShort, MelbotError):
            raise
        except Exception as error:
            if self._client.status != "running":
                raise CutShort("scheduler_lost", "the Dask scheduler has gone") from error
            raise CutShort("workers_lost", f"the cluster failed: {error!r}") from error
        finally:
            for errand in running:
                errand.drop()

    def broadcast(self, call: Callable[[], None]) -> None:
        """Call this on each worker that can still be reached, whatever its threads are doing."""
        if self._client.status == "running":
            with suppress(Exception):  # The cluster may be gone, and the result must not be.
                self._client.run(call, on_error="ignore", callback_timeout=FAREWELL_SECONDS)

    def close(self) -> None:
        self._closed = True
        if not self._borrowed:
            with suppress(Exception):
                self._client.close(timeout=FAREWELL_SECONDS)

    def _free_threads(self, busy: Collection[str | None], jobs: int | None) -> list[str]:
        """A worker's address for each further task that may start."""
        free = list((self._threads - Counter(filter(None, busy))).elements())
        return free if jobs is None else free[: jobs - len(busy)]

    def _survey(self, prepare: Callable[[], None], clock: Clock) -> None:
        """See which workers there are now, and which of them are ready."""
        if time.monotonic() < self._surveyed + SURVEY_SECONDS:
            return
        threads = self._ask_for_threads()
        # With no worker, a task that any may take tells an adaptive cluster to start one.
        self._preparations = {
            worker: self._preparations.get(worker)
            or self._submit("prepare", _same_version(prepare, worker), workers=worker and [worker])
            for worker in threads or [None]
        }
        ready = [worker for worker in threads if self._preparations[worker].done()]
        for future in self._preparations.values():
            if future.status == "error":
                future.result(timeout=WAIT_SECONDS)  # raises the worker's error
        self._threads = Counter({worker: threads[worker] for worker in ready})
        self._surveyed = time.monotonic()
        unready = Activity.PREPARING if threads else Activity.WAITING
        self._turn_to(Activity.SEARCHING if self._threads else unready, clock)

    def _ask_for_threads(self) -> dict[str, int]:
        if self._client.status != "running":
            raise CutShort("scheduler_lost", "the Dask scheduler has gone")
        try:
            return self._client.nthreads(callback_timeout=WAIT_SECONDS)
        except Exception as error:
            raise CutShort("scheduler_lost", "the Dask scheduler does not answer") from error

    def _turn_to(self, activity: Activity, clock: Clock) -> None:
        if activity != self.activity:
            self.activity, self._changed = activity, time.monotonic()
        waited = time.monotonic() - self._changed
        if activity == Activity.WAITING and waited > WAIT_SECONDS:
            raise CutShort("workers_lost", f"the cluster has had no worker for {WAIT_SECONDS} s")
        if activity == Activity.PREPARING and waited < PREPARE_SECONDS:
            clock.pause()
        else:
            clock.run()

    def _submit(self, name: str, call: Callable[[], object], **placement: Any) -> Any:
        key = f"melbot-{name}-{os.urandom(16).hex()}"
        return self._client.submit(call, **self._options | placement | {"key": key})

    def _send(self, call: Callable[[], object], worker: str | None) -> _Errand:
        """Start a task on this worker, or on any, and fetch its result in the background."""
        placement = {"workers": worker and [worker], "allow_other_workers": bool(worker)}
        task = self._submit("task", call, **placement)
        # `task.result` would wait for ever for a result that died with the last worker.
        gathering = self._client.gather(task, asynchronous=True)
        fetch = asyncio.run_coroutine_threadsafe(gathering, self._client.loop.asyncio_loop)
        return _Errand(call, worker, task, fetch)

    def _kept_going(self, errand: _Errand) -> _Errand:
        """The errand, or the same for any worker if its own has left.

        Dask moves a task to the workers that are there at the time, but never to one that joins
        later. A task for any worker has no such gap, and Dask ends it if it keeps killing them.
        """
        has_left = errand.worker is not None and errand.worker not in self._preparations
        if not has_left or errand.fetch.done():
            return errand
        errand.drop()
        return self._send(errand.call, None)


def _same_version(call: Callable[[], None], worker: str | None) -> Callable[[], None]:
    """`call`, which a worker with another version of Melbot refuses before it even unpickles it.

    A local function travels whole, so the check does not depend on that worker's own code.
    """
    import cloudpickle

    ours, pickled = melbot.__version__, cloudpickle.dumps(call)

    def checked() -> None:
        if (theirs := melbot.__version__) != ours:
            name = worker or "a worker"
            raise ImportError(f"{name} has Melbot {theirs}: install {ours} there, as it is here")
        cloudpickle.loads(pickled)()

    return checked


def _await_any(running: list[_Errand]) -> list[_Errand]:
    """Those that have ended, as soon as there is one or the next survey is due."""
    if not running:
        time.sleep(SURVEY_SECONDS)
        return []
    wait([errand.fetch for errand in running], SURVEY_SECONDS, FIRST_COMPLETED)
    return [errand for errand in running if errand.fetch.done()]


def find_cluster(address: str | None) -> Cluster | None:
    """The cluster at `address`, or else that of a surrounding `joblib.parallel_config`."""
    if address:
        return Cluster(_connect(address), {}, borrowed=False)
    backend, _ = get_active_backend()
    if type(backend).__name__ == "DaskDistributedBackend":  # Importing it would import Dask.
        return Cluster(backend.client, backend.submit_kwargs, borrowed=True)
    return None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise MelbotError(
            'a scheduler needs Dask: run pip install ".[cluster]" in a clone'
        ) from None
    logging.getLogger("distributed.client").addFilter(_is_no_cancellation)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TimeoutError) as error:
        raise MelbotError(f"cannot use the Dask scheduler at {address}: {error}") from None


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    """Closing a client that is trying to reconnect makes Dask log a traceback, then or later."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
