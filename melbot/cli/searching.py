"""What `melbot search` and `melbot openers` share."""

import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Annotated

import typer

from melbot.cli.options import flag
from melbot.cli.output import notice
from melbot.core.errors import MelbotError

Width = Annotated[
    int | None,
    typer.Option(metavar="N", help="Try the N most promising queries at each node; 12 by default."),
]
Exact = Annotated[bool, flag("--exact", help="Try all that matter, and prove the result.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Tasks at once; by default one for each core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
Memory = Annotated[
    str, typer.Option(metavar="SIZE", help="The cap on table and cache: MiB, or such as 512M, 8G.")
]

LOG_SECONDS = 5


class ProgressLine:
    """Keeps a terminal's status line current. A log gets a line now and then, if there is news."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._said_compiling = False
        self._start = time.monotonic()
        self._logged, self._logged_at = "", self._start

    def __call__(self, line: str) -> None:
        from melbot.search.kernel.state import COMPILING

        if COMPILING.is_set() and not self._said_compiling:
            self._said_compiling = True
            notice("compiling the search, which takes about 30 s; later runs use the cache")
        # The figures can stand still for minutes, so a clock shows that the work goes on.
        elapsed = timedelta(seconds=int(time.monotonic() - self._start))
        self._show(f"{'Compiling' if COMPILING.is_set() else 'Searching'} {elapsed}: {line}")
        due = time.monotonic() > self._logged_at + LOG_SECONDS
        # Under its spinner, Rich 13 swaps sys.stderr for a stream that denies being a terminal.
        if due and line != self._logged and not os.isatty(2):
            self._logged, self._logged_at = line, time.monotonic()
            print(line, file=sys.stderr)


def parse_memory(text: str) -> int:
    """In MiB."""
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?(?:([MG])(?:I?B)?)?", text.strip().upper())
    if match is None:
        raise MelbotError(f"--memory must be a size such as 512M or 8G, not {text!r}")
    return int(float(match[1]) * (1024 if match[2] == "G" else 1))


@contextmanager
def leaving_promptly() -> Iterator[None]:
    """End the process at once if the search had to leave its thread behind, in the compiler.

    Python's own shutdown would wait for that thread, or pull LLVM from under it.
    """
    try:
        yield
    except (KeyboardInterrupt, typer.Exit) as stop:
        _exit_if_busy(getattr(stop, "exit_code", 130))
        raise
    _exit_if_busy(0)


def _exit_if_busy(status: int) -> None:
    for thread in threading.enumerate():
        if thread.name == "melbot-search":
            thread.join(0.05)
            if thread.is_alive():
                sys.stdout.flush()
                os._exit(status)
