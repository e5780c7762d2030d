"""A line that says how long work is going, where someone is watching: a terminal or a notebook."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar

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
                line = line or exits.enter_context(_line())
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


def _line() -> AbstractContextManager[Show]:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel"):
        return _in_notebook()
    return _on_terminal() if sys.stderr and sys.stderr.isatty() else nullcontext(_ignore)


@contextmanager
def _on_terminal() -> Iterator[Show]:
    try:
        from rich.console import Console
        from rich.text import Text
    except ModuleNotFoundError:  # A clone that is not installed still learns with numpy alone.
        yield _ignore
        return
    status = Console(stderr=True).status("")
    # A terminal that has gone must not take the work's result with it.
    with suppress(OSError):
        status.start()
    try:
        yield lambda text: status.update(Text(text))
    finally:
        with suppress(OSError):
            status.stop()


@contextmanager
def _in_notebook() -> Iterator[Show]:
    handle = sys.modules["IPython"].display.display({"text/plain": ""}, raw=True, display_id=True)
    try:
        yield lambda text: handle.update({"text/plain": text}, raw=True)
    finally:
        handle.update({"text/plain": ""}, raw=True)


def _ignore(text: str) -> None:
    pass
