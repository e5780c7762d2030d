"""One search from its start to its end: tables, workers, checkpoint, status line and stops.

Whoever wants something searched opens a session, and hands it an `Errand`:

    with open_session(problem, scopes, resources) as session:
        result, stopped = session.run(MyErrand(session))
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any, Protocol, TypeVar

from melbot.problem import Problem
from melbot.progress import working
from melbot.search.kernel.table import Scope, Table
from melbot.search.running.checkpoint import Checkpoint
from melbot.search.running.status import StatusLine
from melbot.search.running.stopping import CTRL_C, ENDINGS, catching
from melbot.search.running.workers import Resources, Workers

Result = TypeVar("Result", covariant=True)
Progress = Callable[[Any], object]  # It gets each `Errand.standing`.


class Errand(Protocol[Result]):
    """What to solve, and how to report it.

    `solve` runs in a thread of its own, and changes what is known only within
    `Workers.recording`. The other methods look at that from the caller's thread, between changes.
    """

    def solve(self) -> None:
        """Do the work, with the session's workers. A stop ends it at any point."""

    def standing(self) -> object:
        """How the work stands, ten times a second. The status line shows its `str`."""

    def states(self) -> dict[str, Any]:
        """What a checkpoint should keep, as plain values."""
        return {}

    def result(self) -> Result:
        """The best that is known, however far the work has come."""


class Session:
    """`tables` has a table for each scope, which the `workers` fill when they need it."""

    def __init__(
        self,
        problem: Problem,
        scopes: Iterable[Scope],
        resources: Resources,
        checkpoint: Checkpoint | None,
    ) -> None:
        self.problem = problem
        self.tables = {scope: Table(problem, *scope) for scope in dict.fromkeys(scopes)}
        self.workers = Workers(problem, list(self.tables.values()), resources)
        self._checkpoint = checkpoint
        self._saved_changes = -1

    def restoring(self) -> AbstractContextManager[dict[str, Any]]:
        """Yields the `states` that earlier runs saved. See `Checkpoint.restoring`."""
        return self._checkpoint.restoring() if self._checkpoint else nullcontext({})

    def run(
        self, errand: Errand[Result], progress: Progress | None = None
    ) -> tuple[Result, str | None]:
        """The errand's result, and what cut it short if anything did: a key of `CAUSES`."""
        self.workers.connect()
        # From here on there is a result to lose, even to a second Ctrl-C.
        with catching(CTRL_C) as signals, working() as show:
            try:
                tick = partial(self._tick, errand, StatusLine(show), progress)
                stopped = self.workers.supervise(errand.solve, tick, signals)
            finally:
                self._save(errand)
            with self.workers.lock:
                result = errand.result()
        return result, signals[0] if signals else stopped

    def _tick(self, errand: Errand[Result], line: StatusLine, progress: Progress | None) -> None:
        has_news = self.workers.changes > self._saved_changes
        if has_news and self._checkpoint and self._checkpoint.due:
            self._save(errand)
        with self.workers.lock:
            standing = errand.standing()
        line.update(self.workers.activity, str(standing))
        if progress:
            progress(standing)

    def _save(self, errand: Errand[Result]) -> None:
        if self._checkpoint:
            with self.workers.lock:
                self._saved_changes, states = self.workers.changes, errand.states()
            self._checkpoint.save(states)


@contextmanager
def open_session(
    problem: Problem,
    scopes: Iterable[Scope],
    resources: Resources,
    checkpoint: AbstractContextManager[Checkpoint | None] | None = None,
) -> Iterator[Session]:
    """Within it, SIGTERM and SIGHUP wait until there is a result, and the checkpoint is held."""
    with catching(ENDINGS), checkpoint or nullcontext() as held:
        yield Session(problem, scopes, resources, held)
