"""Running one step of a submission in a fresh process and folder, within limits."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from melbot.core.checks import bad_option, is_number
from melbot.evaluation.grading import worker
from melbot.evaluation.grading.arguments import MEMORY, TIME_LIMIT
from melbot.files import MIB

MAX_OUTPUT = 16 * MIB
OUTPUT_KEPT = 1000
# The worker times itself. This is how much longer we wait, for its start or a stopped timer.
GRACE_SECONDS = 10

# The package is on the path only while the worker is imported, so that the submission finds
# nothing that stood beside it or beside us.
_START = """
import sys
sys.path.insert(0, sys.argv.pop())
from melbot.evaluation.grading.worker import main
del sys.path[0]
main()
"""
_PACKAGE_PARENT = Path(__file__).resolve().parents[3]
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # A submission that walks a set gets the same grade every time.
    "PYTHONIOENCODING": "utf-8",
    "MALLOC_ARENA_MAX": "1",  # Or glibc reserves 64 MiB of the cap for each thread, ours included.
}
# Each submission has one core's worth of numpy, so that its time is the same beside other jobs.
_UNLESS_SET = dict.fromkeys(
    ["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


@dataclass(frozen=True)
class Limits:
    """What each process may use: `time_limit` in seconds, and `memory` in MiB."""

    time_limit: float = TIME_LIMIT
    memory: float = MEMORY

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (is_number(value) and 0 < float(value) <= 1e6):
                raise bad_option(name, value, "above 0 and at most 1,000,000")


class SubmissionError(Exception):
    """Why a submission has no figures, its line if one is known, and the last that it printed."""

    def __init__(self, message: str, line: int | None = None, output: str = "") -> None:
        super().__init__(message)
        self.line = line
        self.output = output


class StoppedError(Exception):
    """The whole run is ending, so this submission gets no grade."""


@dataclass(frozen=True)
class FinishedStep:
    """What a finished step left: the worker's result, the pickle, and how much it printed."""

    result: dict[str, Any]
    model: bytes
    output_bytes: int


def run_step(
    source: bytes, job: dict[str, Any], limits: Limits, stop: threading.Event, model: bytes = b""
) -> FinishedStep:
    """Have a worker do `job` on the submission `source`, or raise a `SubmissionError`.

    Another thread may set `stop`, which ends the worker with a `StoppedError`.
    """
    job = job | {"time_limit": float(limits.time_limit), "memory": int(limits.memory * MIB)}
    with tempfile.TemporaryDirectory(prefix="melbot-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "home").mkdir()
        (folder / "home" / worker.SUBMIT).write_bytes(source)
        (folder / worker.JOB).write_text(json.dumps(job), encoding="utf-8")
        (folder / worker.MODEL).write_bytes(model)
        patience = limits.time_limit * worker.timed_parts(job) + GRACE_SECONDS
        with tempfile.TemporaryFile() as output:
            status = _run(folder, output.fileno(), patience, stop)
            output_bytes = output.seek(0, os.SEEK_END)
            output.seek(max(0, output_bytes - OUTPUT_KEPT))
            last_output = output.read(OUTPUT_KEPT).decode(errors="replace")
        if output_bytes > MAX_OUTPUT:
            result = _failure(folder, f"it printed more than {MAX_OUTPUT // MIB} MiB")
        else:
            result = _result(folder, limits) or _failure(folder, _death(folder, status, limits))
        if "error" in result:
            place = result["stage"] + (f", line {result['line']}" if result["line"] else "")
            raise SubmissionError(f"{place}: {result['error']}", result["line"], last_output)
        return FinishedStep(result, _read(folder / worker.MODEL), output_bytes)


def _run(folder: Path, output: int, patience: float, stop: threading.Event) -> int | None:
    """The worker's exit status, or None if it had to be stopped."""
    deadline = time.monotonic() + patience
    process = subprocess.Popen(
        [sys.executable, "-B", "-u", "-c", _START, str(folder), str(_PACKAGE_PARENT)],
        cwd=folder / "home",
        env=_UNLESS_SET | os.environ | _ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=output,  # A file, since a pipe stays open while any child of the submission lives.
        stderr=output,
        # Each in its system's way, these keep Ctrl-C from reaching the submission as an error.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    try:
        while time.monotonic() < deadline and os.fstat(output).st_size <= MAX_OUTPUT:
            if process.poll() is not None:
                break
            if stop.wait(0.01):
                raise StoppedError
        return process.returncode
    finally:
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()


def _result(folder: Path, limits: Limits) -> dict[str, Any] | None:
    """What the worker wrote, if it got that far."""
    try:
        result = json.loads(_read(folder / worker.RESULT))
    except ValueError:
        return None
    if sys.platform != "linux" and result["peak_bytes"] > limits.memory * MIB:
        return _failure(folder, f"it went over the memory cap of {limits.memory:,g} MiB")
    return result


def _death(folder: Path, status: int | None, limits: Limits) -> str:
    if status is None or _read(folder / worker.STACK).startswith(b"Timeout"):
        return f"it ran past the time limit of {limits.time_limit:g} s"
    if status < 0:
        return f"it was killed by signal {-status} ({signal.strsignal(-status)})"
    return f"it ended its process with status {status}"


def _failure(folder: Path, error: str) -> dict[str, Any]:
    """A result for a worker that could not write its own."""
    stack = _read(folder / worker.STACK).decode(errors="replace")
    # faulthandler lists the main thread last, and its innermost call first.
    frame = re.search(r'[/\\]submit\.py", line (\d+)', stack.strip().rpartition("\n\n")[2])
    stage = _read(folder / worker.STAGE).decode(errors="replace") or "on starting Python"
    return {"stage": stage, "line": int(frame[1]) if frame else None, "error": error}


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
