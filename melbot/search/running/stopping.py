"""All that can cut a search short: the causes, the signals and the clock."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from signal import Signals
from typing import NamedTuple

from melbot.programs import FAILED, INTERRUPTED, handling


class Cause(NamedTuple):
    """What follows "stopped" in a report, and the command's exit status."""

    words: str
    status: int


# The keys are the values of `stopped`. For a signal, shells expect 128 plus its number.
CAUSES = {
    None: Cause("", 0),
    "time_limit": Cause("by the time limit", 0),
    "interrupt": Cause("by Ctrl-C", INTERRUPTED),
    "terminated": Cause("by SIGTERM", 143),
    "hangup": Cause("by SIGHUP", 129),
    "scheduler_lost": Cause("by the loss of the Dask scheduler", FAILED),
    "workers_lost": Cause("for want of workers", FAILED),
    "out_of_memory": Cause("for want of memory", FAILED),
    "no_compiler": Cause("for want of the compiler", FAILED),
}
CTRL_C = {"SIGINT": "interrupt"}
ENDINGS = {"SIGTERM": "terminated", "SIGHUP": "hangup"}

_caught: ContextVar[list[str]] = ContextVar("caught")


class CutShort(Exception):
    """The work cannot go on, but what it has found still holds. `cause` is in `CAUSES`."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(detail)
        self.cause = cause


def pass_on_signal(stopped: str | None) -> None:
    """End as the signal that a search caught would have. Any other cause is left to the caller."""
    if stopped in CTRL_C.values():
        raise KeyboardInterrupt
    if stopped in ENDINGS.values():
        raise SystemExit(CAUSES[stopped].status)


@contextmanager
def catching(signals: dict[str, str]) -> Iterator[list[str]]:
    """Yields a list, to which these signals add their causes instead of ending the work.

    Uses within one another share the list.
    """
    caught = _caught.get([])
    token = _caught.set(caught)
    try:
        with handling(signals, lambda number, _: caught.append(signals[Signals(number).name])):
            yield caught
    finally:
        _caught.reset(token)


@contextmanager
def catching_afresh(signals: dict[str, str]) -> Iterator[None]:
    """For work that follows a stop. Only a further signal cuts it short."""
    with catching(signals) as caught:
        earlier, caught[:] = caught[:], []
        try:
            yield
        finally:
            caught[:0] = earlier


class Clock:
    """Counts the time of the work, while it runs. One thread works it, and any may read it."""

    def __init__(self, limit: float | None) -> None:
        self._limit = limit
        self._mark: tuple[float, float | None] = 0, None

    @property
    def spent(self) -> float:
        before, running_since = self._mark
        return before if running_since is None else before + time.monotonic() - running_since

    @property
    def seconds_left(self) -> float | None:
        return None if self._limit is None else max(self._limit - self.spent, 0)

    @property
    def expired(self) -> bool:
        """Never during a pause, so that a compile that has begun is not thrown away."""
        return self._mark[1] is not None and self.seconds_left == 0

    def run(self) -> None:
        self._mark = self.spent, time.monotonic()

    def pause(self) -> None:
        self._mark = self.spent, None
