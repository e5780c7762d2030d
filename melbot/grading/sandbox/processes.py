"""A submission's process, as the grader holds it: started, asked, timed, and stopped.

Nothing that comes back is trusted. It is read within a limit, as JSON, and checked for its shape.
"""

import builtins
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Container, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeVar

from melbot.core.checks import bad_option, is_number
from melbot.core.errors import MelbotError
from melbot.files import MIB
from melbot.grading.arguments import MEMORY, TIME_LIMIT
from melbot.grading.sandbox import confinement, worker
from melbot.grading.sandbox.stopwatch import Stopwatch, start_stopwatch

MAX_OUTPUT = 16 * MIB
MAX_PICKLE = 1024 * MIB
MAX_REPLY = 256 * MIB  # The longest holds both lists of words.
OUTPUT_KEPT, STACK_KEPT, MESSAGE_KEPT = 1000, 100_000, 1000
# How often the limits are checked. Each check takes a core from the submission for a moment.
WATCH_SECONDS = 0.05
# How long a process gets to end by itself, or to write down where it was.
DYING_SECONDS = 2
GARBLED = "it wrote into its pipe to the grader"
# The failures that a student's page may name. Any other name is one that the submission chose.
CAUSES = {*worker.MISTAKES, *dir(builtins), "PicklingError", "UnpicklingError"}

# The package is on the path only while the worker is imported, so that the submission finds
# nothing that stood beside it or beside us.
_START = """
import sys
sys.path.insert(0, sys.argv.pop())
from melbot.grading.sandbox.worker import main
del sys.path[0]
main()
"""
_PACKAGE_PARENT = Path(__file__).resolve().parents[3]
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # A submission that walks a set gets the same grade every time.
    "PYTHONIOENCODING": "utf-8",
    "MALLOC_ARENA_MAX": "1",  # Or glibc reserves 64 MiB of the cap for each thread.
}
# Each submission has one core's worth of numpy, so that its time is the same beside other jobs.
_UNLESS_SET = dict.fromkeys(
    ["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Limits:
    """What each process may use: `time_limit` in seconds, and `memory` in MiB."""

    time_limit: float = TIME_LIMIT
    memory: float = MEMORY
    is_confined: bool = True

    def __post_init__(self) -> None:
        for name, value in {"time_limit": self.time_limit, "memory": self.memory}.items():
            if not (is_number(value) and 0 < float(value) <= 1e6):
                raise bad_option(name, value, "above 0 and at most 1,000,000")


@dataclass
class SubmissionError(Exception):
    """Why a submission has no figures. The `cause` is in our own words, and the `detail` in any."""

    cause: str
    detail: str = ""
    line: int | None = None
    stage: str = ""
    output: str = ""

    def __str__(self) -> str:
        place = self.stage + (f", line {self.line}" if self.line else "")
        return f"{place}: " * bool(place) + self.cause + self.detail


class StoppedError(Exception):
    """The whole run is ending, so this submission gets no grade."""


@contextmanager
def running(source: bytes, limits: Limits, stop: threading.Event) -> Iterator["Process"]:
    """A fresh process in a fresh folder, which holds only `source`. Setting `stop` ends it."""
    with (
        suppress(RecursionError),  # It may nest folders beyond all clearing.
        tempfile.TemporaryDirectory(prefix="melbot-", ignore_cleanup_errors=True) as name,
        tempfile.TemporaryFile() as output,  # A pipe would have to be drained all the time.
        closing(Process(source, Path(name, "home"), output, limits, stop)) as process,
    ):
        process.greet()
        try:
            yield process
        except SubmissionError as failure:
            failure.stage, failure.output = process.stage, process.last_output()
            raise


@dataclass
class Process:
    """`stage` says what is under way, for the message if that fails.

    `parameters` are the later ones of its `my_fit`, once the submission has been imported.
    """

    source: bytes
    scratch: Path
    output: IO[bytes]
    limits: Limits
    stop: threading.Event
    stage: str = "on import"
    parameters: Container[str] = ()
    _limit: Stopwatch | None = None
    _overrun: SubmissionError | None = None

    def __post_init__(self) -> None:
        self.scratch.mkdir()
        (self.scratch / worker.SUBMIT).write_bytes(self.source)
        inherited = confinement.environment(self.scratch) if self.limits.is_confined else os.environ
        self._child: Any = subprocess.Popen(
            [sys.executable, "-B", "-u", "-c", _START, _PACKAGE_PARENT],
            cwd=self.scratch,
            env={**_UNLESS_SET, **inherited, **_ENVIRONMENT},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.output,
            # Each in its system's way, these keep Ctrl-C from reaching the submission as an error.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def greet(self) -> None:
        """Wait until it is confined. The submission has not run yet, so it is not to blame."""
        libraries = confinement.library_path() if self.limits.is_confined else None
        try:
            self.ask(object, self.limits.memory, libraries)
        except SubmissionError as failure:
            said = self.last_output().strip().rpartition("\n")[2]
            raise MelbotError(f"cannot start a submission's process: {said or failure}") from None
        self.restart_limit()

    def restart_limit(self) -> None:
        self._limit = self.stopwatch()

    def stopwatch(self) -> Stopwatch:
        return start_stopwatch(self._child.pid)

    def ask(self, kind: type[Result], *request: object) -> Result:
        """Name a method of the worker, with its arguments. Its result must be of this `kind`."""
        with suppress(OSError):  # If it has died, it has no reply either.
            pickle.dump(request, self._child.stdin)
            self._child.stdin.flush()
        line = self._child.stdout.readline(MAX_REPLY)
        if self._overrun or not line:
            raise self._death()
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case {"result": result} if isinstance(result, kind):
                    return result
                case reply:
                    raise self.failure_in(reply)
        raise SubmissionError(GARBLED)

    def ask_for_pickle(self) -> bytes:
        size = self.ask(int, "dump")
        if not 0 < size <= MAX_PICKLE:
            raise SubmissionError(f"its pickle is larger than {MAX_PICKLE // MIB:,} MiB")
        dump = self._child.stdout.read(size)
        if len(dump) < size:
            raise self._death()
        return dump

    def failure_in(self, reply: object) -> SubmissionError:
        match reply:
            case {"failure": [str(cause), str(detail), line]}:
                if cause not in CAUSES:
                    cause, detail = "it raised an exception", f", {cause}{detail}"
                return SubmissionError(cause, detail[:MESSAGE_KEPT], self._checked(line))
        return SubmissionError(GARBLED)

    def printed(self) -> int:
        """The bytes so far, which must be within the limit."""
        size = os.fstat(self.output.fileno()).st_size
        if size > MAX_OUTPUT:
            raise SubmissionError(f"it printed more than {MAX_OUTPUT // MIB} MiB")
        return size

    def last_output(self) -> str:
        self._kill()
        self.output.seek(max(0, self.output.seek(0, os.SEEK_END) - OUTPUT_KEPT))
        return self.output.read(OUTPUT_KEPT).decode(errors="replace")

    def close(self) -> None:
        self._closed.set()
        self._watcher.join()  # It kills the process as it ends.
        with suppress(OSError), self._child.stdout:
            self._child.stdin.close()

    def _watch(self) -> None:
        """Kill the process once it passes a limit, which ends any wait for its reply."""
        seconds = self.limits.time_limit
        try:
            while not (self._closed.wait(WATCH_SECONDS) or self.stop.is_set()):
                self.printed()
                if self._limit and self._limit() > seconds:
                    raise SubmissionError(f"it ran past the time limit of {seconds:g} s")
        except SubmissionError as overrun:
            self._overrun = overrun
            if sys.platform != "win32":
                self._child.send_signal(signal.SIGABRT)  # It then writes down where it was.
                self._kill(after=DYING_SECONDS)
        finally:
            self._kill()

    def _kill(self, after: float = 0) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(after)
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        self._child.wait()

    def _death(self) -> Exception:
        self._kill(after=DYING_SECONDS)
        if self.stop.is_set():
            return StoppedError()
        status = self._child.returncode
        if status < 0:
            ending = "it was killed by signal", f" {-status} ({signal.strsignal(-status)})"
        else:
            ending = "it ended its process", f" with status {status}"
        failure = self._overrun or SubmissionError(*ending)
        with suppress(OSError), (self.scratch.parent / worker.STACK).open(errors="replace") as file:
            # faulthandler lists the main thread last, and its innermost call first.
            stack = file.read(STACK_KEPT).partition("\nExtension modules")[0].strip()
            if frame := re.search(r'submit\.py", line (\d{1,9})', stack.rpartition("\n\n")[2]):
                failure.line = self._checked(int(frame[1]))
        return failure

    def _checked(self, line: object) -> int | None:
        return line if type(line) is int and 0 < line <= len(self.source.splitlines()) else None
