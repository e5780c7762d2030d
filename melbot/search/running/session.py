"""One search from its start to its end: tables, workers, checkpoint, status line and stops.

with Session(problem, scopes, resources) as session:
    ...  # Find a first answer.
    with session.running(standing):
        ...  # Improve it with `session.workers`. A stop ends this block at any wait.
    ...  # Check the best answer.
    stopped = session.ending()
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta

from melbot.core.errors import MelbotError
from melbot.problem import Problem
from melbot.progress import working
from melbot.search.kernel.state import COMPILING, MAX_DEPTH
from melbot.search.kernel.table import Scope, Table
from melbot.search.kernel.toolchain import NoCompiler
from melbot.search.running.checkpoint import Checkpoint
from melbot.search.running.memory import Memory
from melbot.search.running.stopping import CTRL_C, ENDINGS, LOG, CutShort, catching
from melbot.search.running.workers import TICK_SECONDS, Resources, Workers

LOG_SECONDS = 5


class Session(ExitStack):
    """`tables` has a table for each scope, which the `workers` fill when they need it.

    Within it, SIGTERM and SIGHUP wait until there is a result.
    """

    _cause: str | None = None
    _activity = _logged = ""

    def __init__(
        self,
        problem: Problem,
        scopes: Iterable[Scope],
        resources: Resources,
        checkpoint: Checkpoint | None = None,
    ) -> None:
        super().__init__()
        if min(limit := problem.max_queries, len(problem.secrets)) > MAX_DEPTH:
            raise MelbotError(f"the search takes max_queries up to {MAX_DEPTH}, not {limit}")
        self.problem, self.checkpoint = problem, checkpoint or Checkpoint()
        self.tables = {scope: Table(problem, *scope) for scope in dict.fromkeys(scopes)}
        memory = Memory(resources.mib, self.tables.values())
        self.workers = Workers(problem, memory, resources, self._tick)
        self._signals = self.enter_context(catching(ENDINGS))

    @contextmanager
    def running(self, standing: Callable[[], str]) -> Iterator[None]:
        """Ten times a second, it asks how the work stands, and shows that on the status line.

        A limit, a signal or a failure of the machines ends the work within, and is no error.
        """
        self._standing = standing
        self._began = self._ticked = self._logged_at = time.monotonic()
        # From here on there is a result to lose, even to a second Ctrl-C.
        self.enter_context(catching(CTRL_C))
        try:
            with working() as self._show, self.workers.employed():
                yield
        except KeyboardInterrupt:
            self._cause = "interrupt"
        except MemoryError:
            self._cause = "out_of_memory"
        except NoCompiler as failure:
            self._cause = "no_compiler"
            LOG.warning("%s", failure)
        except CutShort as stop:
            self._cause, *details = stop.args
            for detail in details:
                LOG.warning("%s", detail)
        finally:
            self.checkpoint.save()

    def ending(self) -> str | None:
        """What cut the work short, if anything did: a key of `CAUSES`.

        It uses up the signals, so only a further one stops a session that follows.
        """
        cause = next(iter(self._signals), self._cause)
        self._signals.clear()
        return cause

    def _tick(self) -> None:
        if (now := time.monotonic()) < self._ticked + TICK_SECONDS:
            return
        self._ticked = now
        if self._signals:
            raise CutShort(self._signals[0])
        if self.workers.clock.expired:
            raise CutShort("time_limit")
        self.checkpoint.save_if_due()
        self._tell(self._standing(), now)

    def _tell(self, figures: str, now: float) -> None:
        """Keep the status line current. The log gets the figures now and then, if there is news."""
        activity = "Compiling" if COMPILING.is_set() else "Searching"
        if self._activity != activity == "Compiling":
            LOG.info(
                "compiling the search, which takes 10 to 20 seconds; later runs use the cache. "
                "Any time limit starts once that is done"
            )
        self._activity = activity
        # The figures can stand still for minutes, so a clock shows that the work goes on.
        self._show(f"{activity} {timedelta(seconds=int(now - self._began))}: {figures}")
        if figures != self._logged and now > self._logged_at + LOG_SECONDS:
            self._logged, self._logged_at = figures, now
            LOG.debug(figures)
