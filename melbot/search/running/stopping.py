"""All that can cut a search short: the causes, the signals and the clock."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from signal import Signals
from typing import NamedTuple

from melbot.programs import FAILED, INTERRUPTED, handling

# It gets the reason for a stop or a wait, and a search's figures at the level of debugging.
LOG = logging.getLogger("melbot.search")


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
    """The work ends here, but what it has found still holds.

    Its arguments are a key of `CAUSES`, and any details for the user.
    """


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


class Clock:
    """Counts the time of the work, against a limit if there is one."""

    def __init__(self, limit: float | None) -> None:
        self._limit = limit or math.inf
        self._start = self._paused_until = time.monotonic()

    @property
    def spent(self) -> float:
        return time.monotonic() - self._start

    @property
    def expired(self) -> bool:
        """Never during a pause, so that a compile that has begun is not thrown away."""
        return self.spent > self._limit and time.monotonic() > self._paused_until

    @contextmanager
    def paused(self, patience: float = math.inf) -> Iterator[None]:
        """The time within does not count, unless it outlasts `patience`."""
        began = time.monotonic()
        self._paused_until = began + patience
        try:
            yield
        finally:
            self._start += time.monotonic() - began
            self._paused_until = began
