"""One step of grading, run by `processes` inside a process that is then thrown away.

The step's folder holds `job.json` and the files named below. The submission is alone in a
subfolder, which is the working directory.
"""

import faulthandler
import importlib
import io
import json
import os
import pickle
import sys
import time
import traceback
from pathlib import Path
from typing import Any

from melbot.core.errors import MelbotError
from melbot.evaluation.refereeing import Terms
from melbot.files import MIB
from melbot.rules import Melbot

SUBMIT = "submit.py"
JOB = "job.json"
MODEL = "model.pickle"
RESULT = "result.json"
STAGE = "stage.txt"  # What is under way, in case the process dies without a result.
STACK = "stack.txt"  # Where it was, if it dies of a signal or runs out of time.
MAX_MESSAGE = 500
_STATUS = Path("/proc/self/status")


class Worker:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.submit = Path.cwd() / SUBMIT
        self.job = json.loads((folder / JOB).read_bytes())
        self.stage = ""
        self.reserve = bytes(4 * MIB)  # Room for a report, should the submission take all the rest.

    def run(self) -> dict[str, Any]:
        try:
            return self.fit() if self.job["step"] == "fit" else self.play()
        except BaseException as error:  # sys.exit() is a failure like any other.
            del self.reserve
            line = self._line_of(error)
            return {"stage": self.stage, "line": line, "error": self._explain(error)}

    def fit(self) -> dict[str, Any]:
        my_fit = getattr(self._import(), "my_fit", None)
        if not callable(my_fit):
            raise MelbotError("the file defines no function my_fit")
        words = list(self.job["words"])
        self._begin("in my_fit")
        peak_before, start = peak_bytes(), time.perf_counter()
        model = my_fit(words, **self.job["options"])
        seconds, rise = time.perf_counter() - start, peak_bytes() - peak_before
        if words != self.job["words"]:
            raise MelbotError("it changed the list of words, which the indices refer to")
        if not hasattr(model, "root"):
            raise MelbotError(f"what it returned, of type {type(model).__name__}, has no root")
        self._begin("while pickling the model")
        (self.folder / MODEL).write_bytes(pickle.dumps(model, pickle.HIGHEST_PROTOCOL))
        return {"seconds": seconds, "memory_bytes": rise}

    def play(self) -> dict[str, Any]:
        self._import()
        self._begin("while loading the pickle")
        model = pickle.loads((self.folder / MODEL).read_bytes())
        terms = Terms(self.job["words"], Melbot(), self.job["max_queries"], self.job["prefix_wins"])
        self._begin("while playing")
        rounds = []
        for secret in terms.queries:
            self.stage = f"in the round for {secret!r}"
            rounds.append(terms.play(model, secret))
        return {"rounds": rounds}

    def _import(self) -> object:
        self._begin("on import")
        return importlib.import_module(self.submit.stem)

    def _begin(self, stage: str) -> None:
        self.stage = stage
        (self.folder / STAGE).write_text(stage, encoding="utf-8")

    def _line_of(self, error: BaseException) -> int | None:
        """The innermost line of the submission that was running."""
        if isinstance(error, SyntaxError) and error.filename == str(self.submit):
            return error.lineno
        line = None
        for frame, number in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_filename == str(self.submit):
                line = number
        return line

    def _explain(self, error: BaseException) -> str:
        if isinstance(error, MemoryError):
            return f"it went over the memory cap of {self.job['memory'] // MIB:,} MiB"
        if isinstance(error, SystemExit):
            return f"it called exit({'' if error.code is None else repr(error.code)})"[:MAX_MESSAGE]
        message = (error.msg if isinstance(error, SyntaxError) else str(error)) or ""
        kind = "" if isinstance(error, MelbotError) else type(error).__name__
        return ": ".join(filter(None, [kind, message[:MAX_MESSAGE]]))


class _NoInput(io.RawIOBase):
    """A standard input that says why it is empty."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> int:
        raise EOFError("it reads standard input, and the grader gives it none")


def peak_bytes() -> int:
    """The most memory that has been resident so far; 0 on Windows."""
    if sys.platform == "win32":
        return 0
    import resource

    # Linux starts ru_maxrss at the size of the parent, which may be a notebook of gigabytes.
    unit = 1 if sys.platform == "darwin" else 1024
    return _status_bytes("VmHWM") or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def cap_memory(max_bytes: int) -> None:
    """On Linux, make allocations fail once `max_bytes` more have been reserved."""
    if sys.platform == "linux":
        import resource

        # Counted from now, because numpy has already reserved room for a thread on every core.
        cap = _status_bytes("VmSize") + max_bytes
        _, ceiling = resource.getrlimit(resource.RLIMIT_AS)
        if ceiling != resource.RLIM_INFINITY:
            cap = min(cap, ceiling)
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))


def _status_bytes(field: str) -> int:
    lines = _STATUS.read_text(errors="replace").splitlines() if _STATUS.exists() else []
    return next((int(line.split()[1]) * 1024 for line in lines if line.startswith(field)), 0)


def main() -> None:
    worker = Worker(Path(sys.argv.pop()))
    sys.path.insert(0, str(worker.submit.parent))
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_NoInput()))
    with (worker.folder / STACK).open("w") as stack:
        # faulthandler needs no lock of the interpreter's, so it also ends a hang in compiled code.
        faulthandler.enable(stack)
        faulthandler.dump_traceback_later(worker.job["time_limit"], file=stack, exit=True)
        cap_memory(worker.job["memory"])
        result = worker.run() | {"peak_bytes": peak_bytes()}
        (worker.folder / RESULT).write_text(json.dumps(result), encoding="utf-8")
        os._exit(0)  # An ordinary exit would wait for any threads that the submission left.
