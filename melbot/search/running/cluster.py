"""Running tasks on a Dask cluster, whose workers come and go.

This uses Dask's own client. Through joblib the number of tasks in flight is fixed at the call, and
a cluster of one thread gets none.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4
from weakref import WeakSet

from joblib.parallel import get_active_backend

import melbot
from melbot.core.errors import MelbotError
from melbot.problem import Problem
from melbot.search.kernel.engine import Stopped
from melbot.search.running.stopping import LOG, CutShort
from melbot.search.running.tasks import Report, Task, Workshop

CONNECT_SECONDS = 10
# How long the search waits for a worker when it has none, or for an answer from the scheduler.
WAIT_SECONDS = 30
SURVEY_SECONDS = 0.1
FAREWELL_SECONDS = 1

Setup = tuple[Problem, int, int]  # The arguments of a `Workshop`.

# In a worker's process, which outlives a search. One that has ended has None, to refuse late tasks.
_workshops: dict[str, Workshop | None] = {}


class Cluster:
    """One search's use of a cluster. `options` go with each task. A `borrowed` one stays open."""

    def __init__(self, client: Any, setup: Setup, options: dict[str, Any], borrowed: bool) -> None:
        self._client, self._setup, self._options, self._borrowed = client, setup, options, borrowed
        self._search_id = uuid4().hex
        self._in_flight: WeakSet[Any] = WeakSet()
        self._threads = 0
        self._next_survey = self._waited = 0.0  # `_waited` counts the time with no worker.

    def capacity(self) -> int:
        """The workers' threads. With none it is one: a task makes an adaptive cluster grow."""
        if time.monotonic() > self._next_survey:
            self._survey()
            self._next_survey = time.monotonic() + SURVEY_SECONDS
        return self._threads or 1

    def submit(self, task: Task) -> Future[Any]:
        """Dask's own future would wait for ever for a result that died with the last worker."""
        call = _same_version(partial(_perform, self._search_id, self._setup, task))
        return asyncio.run_coroutine_threadsafe(self._result(call), self._client.loop.asyncio_loop)

    def close(self) -> None:
        """Stop the work on each worker that can still be reached."""
        with suppress(Exception):  # The cluster may be gone, and the result must not be.
            for future in list(self._in_flight):
                future.release()
            self._check_scheduler()
            farewell = partial(_end, self._search_id)
            self._client.run(farewell, on_error="ignore", callback_timeout=FAREWELL_SECONDS)
        if not self._borrowed:
            with suppress(Exception):
                self._client.close(timeout=FAREWELL_SECONDS)

    async def _result(self, call: Callable[[], object]) -> object:
        try:
            future = self._client.submit(call, **self._options | {"key": f"melbot-task-{uuid4()}"})
            self._in_flight.add(future)
            return await self._client.gather(future, asynchronous=True)
        except MelbotError:
            raise
        except Exception as error:
            self._check_scheduler()
            raise CutShort("workers_lost", f"the cluster failed: {error!r}") from error

    def _survey(self) -> None:
        self._check_scheduler()
        try:
            self._threads = sum(self._client.nthreads(callback_timeout=WAIT_SECONDS).values())
        except Exception as error:
            raise CutShort("scheduler_lost", "the Dask scheduler does not answer") from error
        self._waited = 0 if self._threads else self._waited + SURVEY_SECONDS
        if self._waited == SURVEY_SECONDS:
            LOG.info("waiting for workers: the cluster has none")
        if self._waited > WAIT_SECONDS:
            raise CutShort("workers_lost", f"the cluster has had no worker for {WAIT_SECONDS} s")

    def _check_scheduler(self) -> None:
        if self._client.status != "running":
            raise CutShort("scheduler_lost", "the Dask scheduler has gone")


def _perform(search_id: str, setup: Setup, task: Task) -> Report | None:
    workshop = _workshops.setdefault(search_id, Workshop(*setup))
    with suppress(Stopped):  # Nobody waits for the report by then.
        return task.run(workshop) if workshop else None
    return None


def _end(search_id: str) -> None:
    if workshop := _workshops.setdefault(search_id, None):
        _workshops[search_id] = None
        workshop.close()


def _same_version(call: Callable[[], object]) -> Callable[[], object]:
    """`call`, which a worker with another version of Melbot refuses before it even unpickles it.

    A local function travels whole, so the check does not depend on that worker's own code.
    """
    import cloudpickle
    from distributed import get_worker

    ours, pickled = melbot.__version__, cloudpickle.dumps(call)

    def checked() -> object:
        if (theirs := melbot.__version__) != ours:
            name = get_worker().address
            raise ImportError(f"{name} has Melbot {theirs}: install {ours} there, as it is here")
        return cloudpickle.loads(pickled)()

    return checked


def find_cluster(address: str | None, setup: Setup) -> Cluster | None:
    """The cluster at `address`, or else that of a surrounding `joblib.parallel_config`."""
    if address:
        return Cluster(_connect(address), setup, {}, borrowed=False)
    backend, _ = get_active_backend()
    if type(backend).__name__ == "DaskDistributedBackend":  # Importing it would import Dask.
        return Cluster(backend.client, setup, backend.submit_kwargs, borrowed=True)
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
