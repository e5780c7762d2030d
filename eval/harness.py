"""What the benchmarks share: timing whole processes in turns, and showing the ratios."""

# On Linux a child's peak memory starts at its parent's, so this module stays small: it loads no
# numpy, and passes inputs and outputs through files.
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

if sys.version_info < (3, 10):  # noqa: UP036
    sys.stderr.write("error: this needs Python 3.10 or later, not " + sys.version.split()[0] + "\n")
    sys.exit(2)

PROJECT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(PROJECT))  # A clone needs no installing.

from melbot import programs  # noqa: E402
from melbot.core.errors import MelbotError  # noqa: E402
from melbot.tables import TextTable  # noqa: E402

MELBOT = [sys.executable, "-m", "melbot"]
MIB_OF_MAXRSS = 2**-20 if sys.platform == "darwin" else 2**-10


class Job(NamedTuple):
    """A command, the file for its standard output, and the one for its standard input."""

    command: list[str]
    output: Path
    script: Path = Path(os.devnull)


class Usage(NamedTuple):
    seconds: float
    mib: float


def measure(jobs: list[Job], trials: int) -> list[Usage]:
    """Each job's median time and highest peak. They take turns, so a busy spell slows all alike."""
    rounds = [[_run(job) for job in jobs] for _ in range(trials)]
    return [
        Usage(statistics.median(run.seconds for run in runs), max(run.mib for run in runs))
        for runs in zip(*rounds, strict=True)
    ]


def ratio(figure: float, yardstick: float | None, places: int = 2) -> str:
    return f"{figure / yardstick:,.{places}f}" if yardstick else "-"


def show_table(
    headings: list[str],
    rows: Iterable[list[str]],
    form: Callable[[TextTable], str] = TextTable.plain,
) -> None:
    """Rows may be measured as they are drawn. Those before a failure or a Ctrl-C are kept."""
    done = []
    try:
        for row in rows:
            done.append(row + [""] * (len(headings) - len(row)))
    finally:
        if done:
            programs.show(form(TextTable(headings, done)) + "\n")


def _run(job: Job) -> Usage:
    try:
        with job.script.open("rb") as script, job.output.open("wb") as output:
            start = time.perf_counter()
            process = subprocess.Popen(job.command, stdin=script, stdout=output, cwd=PROJECT)
    except OSError as error:
        raise MelbotError(str(error)) from error
    try:
        if sys.platform == "win32":
            status, mib = process.wait(), 0.0
        else:
            _, ending, usage = os.wait4(process.pid, 0)
            status, mib = os.waitstatus_to_exitcode(ending), usage.ru_maxrss * MIB_OF_MAXRSS
            process.returncode = status
        seconds = time.perf_counter() - start
    finally:
        process.kill()
    if status:
        sys.exit(f"error: {' '.join(job.command)} <{job.script} ended with status {status}")
    return Usage(seconds, mib)
