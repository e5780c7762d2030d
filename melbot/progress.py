"""A line that says how long work is going, where someone is watching: a terminal or a notebook."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from melbot.text import printable

Show = Callable[[str], None]

# A function that returns within this many seconds stays silent.
PATIENCE = 2.0
REDRAW_SECONDS = 0.1

_showing: ContextVar[Show | None] = ContextVar("showing", default=None)


@contextmanager
def working(message: str = "") -> Iterator[Show]:
    """Yields a function that sets the line. It is gone when the work ends.

    A `message` is shown at once. Without one, the line waits until the work has proved long.
    Work within other work writes on the same line.
    """
    if outer := _showing.get():
        yield outer
        return
    with ExitStack() as exits:
        line: Show | None = None
        due = time.monotonic() + (0 if message else PATIENCE)

        def show(text: str) -> None:
            nonlocal line, due
            if time.monotonic() >= due:
                line = line or _open_line(exits)
                line(printable(text))
                due = time.monotonic() + REDRAW_SECONDS

        exits.enter_context(showing(show))
        if message:
            show(message)
        yield show


@contextmanager
def showing(show: Show) -> Iterator[None]:
    """Hands the lines of the work within to `show`."""
    token = _showing.set(show)
    try:
        yield
    finally:
        _showing.reset(token)


def unwatched() -> AbstractContextManager[None]:
    return showing(_ignore)


@contextmanager
def step(label: str) -> Iterator[None]:
    """One step of longer work. What it shows comes after its `label`."""
    with working() as show, showing(lambda text: show(f"{label}. {text}")):
        show(label)
        yield


def _open_line(exits: ExitStack) -> Show:
    """A line where someone is watching, which `exits` will clear."""
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        cell = ipython.display.display({"text/plain": ""}, raw=True, display_id=True)

        def update(text: str) -> None:
            cell.update({"text/plain": text}, raw=True)

        exits.callback(update, "")
        return update
    # A clone that is not installed has no Rich, and a terminal may go away. The work goes on.
    with suppress(ModuleNotFoundError, OSError):
        if sys.stderr and sys.stderr.isatty():
            from rich.console import Console
            from rich.text import Text

            status = Console(stderr=True).status("")
            exits.callback(_stop, status)
            status.start()
            return lambda text: status.update(Text(text))
    return _ignore


def _stop(status: Any) -> None:
    with suppress(OSError):
        status.stop()


def _ignore(text: str) -> None:
    pass
