"""All that can cut a search short: the causes, the signals and the clock."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple

from melbot.programs import FAILED, INTERRUPTED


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

    Uses within one another share the list. A signal that the program handles itself, or ignores as
    under `nohup`, is left alone. So are all outside the main thread, which alone can catch them.
    """
    caught = _caught.get([])
    with ExitStack() as exits:
        exits.callback(_caught.reset, _caught.set(caught))
        for name, cause in signals.items():
            if number := _unclaimed(name):
                before = signal.signal(number, partial(_note, caught, cause))
                exits.callback(signal.signal, number, before)
        yield caught


@contextmanager
def catching_afresh(signals: dict[str, str]) -> Iterator[None]:
    """For work that follows a stop. Only a further signal cuts it short."""
    with catching(signals) as caught:
        earlier, caught[:] = caught[:], []
        try:
            yield
        finally:
            caught[:0] = earlier


def _note(caught: list[str], cause: str, *_: object) -> None:
    caught.append(cause)


def _unclaimed(name: str) -> int | None:
    number = getattr(signal, name, None)  # Windows has no SIGHUP.
    if number is None or threading.current_thread() is not threading.main_thread():
        return None
    is_default = signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)
    return number if is_default else None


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
