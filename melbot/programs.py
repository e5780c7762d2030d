"""How `melbot` and the scripts in `eval/` start, speak and end: never with a traceback."""

import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

from melbot.core.errors import MelbotError
from melbot.files import write_text
from melbot.text import printable

FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


class Signalled(SystemExit):
    """An exit that a signal asked for, and not the code that happened to be running."""


def run(main: Callable[[], int | None]) -> None:
    """Call `main`. Exit if it returns a status other than 0, or if anything cuts it short."""
    _prepare_streams()
    try:
        try:
            status = main()
        finally:
            sys.stdout.flush()
    except BaseException as end:
        sys.exit(conclude(end))
    _settle_streams()
    if status:
        sys.exit(status)


def conclude(end: BaseException) -> Any:
    """Say why the program ends, and return its exit status. A bug is raised again."""
    try:
        # Typer and Rich answer a closed pipe themselves, with the status of a failure.
        if is_closed_pipe(end.__context__ if isinstance(end, SystemExit) else end):
            return PIPE_CLOSED
        match end:
            case SystemExit():
                return end.code or 0
            case KeyboardInterrupt():
                return INTERRUPTED
            case MelbotError():
                return _error(BAD_INPUT, end)
            case ModuleNotFoundError():  # A script of a clone that is not installed.
                return _error(BAD_INPUT, f"this needs {end.name}: run pip install . in the clone")
            case MemoryError():
                return _error(FAILED, "out of memory")
            case OSError():
                subject = end.filename or "cannot write the output"
                return _error(FAILED, f"{subject}: {end.strerror or end}")
        raise end
    finally:
        _settle_streams()


def run_script(main: Callable[[], int]) -> None:
    """`run`, for a `main` that starts processes."""
    with unwinding_on_signals():
        run(main)


def unwinding_on_signals() -> Any:
    """Make SIGTERM and SIGHUP exceptions, so that the processes started within are stopped too."""
    return handling(["SIGTERM", "SIGHUP"], _unwind)


@contextmanager
def handling(names: Iterable[str], handler: Callable[[int, object], None]) -> Iterator[None]:
    """Send these signals to `handler`.

    One that the program handles itself, or ignores as under `nohup`, is left alone. So are all
    outside the main thread, which alone can catch them.
    """
    with ExitStack() as exits:
        for name in names if threading.current_thread() is threading.main_thread() else ():
            number = getattr(signal, name, None)  # Windows has no SIGHUP.
            if number and signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                exits.callback(signal.signal, number, signal.signal(number, handler))
        yield


def _unwind(number: int, _frame: object) -> NoReturn:
    raise Signalled(128 + number)


def is_closed_pipe(error: BaseException | None) -> bool:
    """Whether the reader has gone. Windows says so with EINVAL, which names a file otherwise."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def show(report: str) -> None:
    """Write a script's report at once. Losing it must not look like a report with a failed row."""
    try:
        write_text("-", report)
    except OSError as error:
        if is_closed_pipe(error):
            raise
        _settle_streams()
        raise MelbotError(str(error)) from error


def tell(message: str) -> None:
    """Write a line to standard error."""
    print(printable(message), file=sys.stderr)


def _error(status: int, message: object) -> int:
    with suppress(OSError):
        tell(f"error: {message}")
    return status


def _prepare_streams() -> None:
    """A stream that the shell closed is None. Any word must be printable in any locale."""
    for name, mode in {"stdin": "r", "stdout": "w", "stderr": "w"}.items():
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Windows would read a pipe in its old code page. PowerShell may start one with a mark.
    is_piped = isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty()
    if sys.platform == "win32" and is_piped and not os.environ.get("PYTHONIOENCODING"):
        sys.stdin.reconfigure(encoding="utf-8-sig")


def _settle_streams() -> None:
    """Drop the output that cannot be written, or Python would fail on it again as it exits."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
