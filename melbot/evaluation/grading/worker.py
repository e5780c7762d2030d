"""One step of grading, run by `processes` inside a process that is then thrown away.

The step's folder holds `job.json` and the files named below. The submission is alone in a
subfolder, which is the working directory.
"""

import faulthandler
import importlib
import inspect
import io
import json
import os
import pickle
import random
import sys
import time
import traceback
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, TextIO

from melbot.core.errors import MelbotError
from melbot.evaluation.figures import Round
from melbot.evaluation.grading.sent_rules import received
from melbot.evaluation.refereeing import OutsideNumberError, Player, Terms
from melbot.files import MIB
from melbot.rules import Rules

SUBMIT = "submit.py"
JOB = "job.json"
MODEL = "model.pickle"
RESULT = "result.json"
STAGE = "stage.txt"  # What is under way, in case the process dies without a result.
STACK = "stack.txt"  # Where it was, if it dies of a signal or runs out of time.
MAX_MESSAGE = 500
COURSE_ALLOWS = "the course's script allows that, and so does --course"
# The course's script has its words in the first, and hands out the second.
COURSE_FILES = ("dict_secret", "dict")
_STATUS = Path("/proc/self/status")


class Worker:
    """Does the job's step: `fit` and `play` for a strict grade, or `live` for the course's."""

    def __init__(self, folder: Path, stack: TextIO) -> None:
        self.folder = folder
        self.stack = stack
        self.submit = Path.cwd() / SUBMIT
        self.job = json.loads((folder / JOB).read_bytes())
        self.trial = self.job["trial"]
        self.stage = ""
        self.words: list[str] = list(self.job["words"])
        self.queries = self.words  # What the indices refer to.
        self.reserve = bytes(4 * MIB)  # Room for a report, should the submission take all the rest.

    def run(self) -> dict[str, Any]:
        try:
            return getattr(self, self.job["step"])()
        except BaseException as error:  # sys.exit() is a failure like any other.
            del self.reserve
            line = self._line_of(error)
            return {"stage": self._place(), "line": line, "error": self._explain(error)}

    def fit(self) -> dict[str, Any]:
        module = self._import()
        before, lists = _state(module), (list(self.words), list(self.queries))
        model, costs = self._fit(module)
        if (self.words, self.queries) != lists:
            name = "queries" if self.words == lists[0] else "words"
            raise MelbotError(
                f"it changed the list of {name}, which the indices refer to; {COURSE_ALLOWS}"
            )
        (self.folder / MODEL).write_bytes(self._pickle(model))
        changed = [name for name, now in _state(module).items() if before.get(name) != now]
        return costs | {"globals": changed}

    def play(self) -> dict[str, Any]:
        self._import()
        self._begin("while loading the pickle")
        model = pickle.loads((self.folder / MODEL).read_bytes())
        return self._play(model)

    def live(self) -> dict[str, Any]:
        """Every trial in this process, on one list, with the model played as `my_fit` left it."""
        if self.job["course"]:
            for name in COURSE_FILES:
                Path(name).write_text("\n".join(self.words) + "\n", encoding="utf-8")
        module, trials = self._import(), []
        for trial in range(1, self.job["trials"] + 1):
            self.trial = trial
            model, costs = self._fit(module)
            costs["pickle_bytes"] = len(self._pickle(model))
            self.start_timer()
            trials.append(costs | self._play(model))
            self.start_timer()
        return {"trials": trials}

    @cached_property
    def rules(self) -> Rules:
        """Loaded only for playing, as they may import what `my_fit` should pay for itself."""
        self._begin("while loading the rules")
        return received(self.job["rules"])

    def start_timer(self) -> None:
        # faulthandler needs no lock of the interpreter's, so it also ends a hang in compiled code.
        faulthandler.dump_traceback_later(self.job["time_limit"], file=self.stack, exit=True)

    def _fit(self, module: ModuleType) -> tuple[Player, dict[str, Any]]:
        my_fit = getattr(module, "my_fit", None)
        if not callable(my_fit):
            raise MelbotError("the file defines no function my_fit")
        words, options = self.words, dict(self.job["options"])
        if self.queries is not words:
            options["queries"] = self.queries
        self._begin("in my_fit")
        peak_before, start = peak_bytes(), time.perf_counter()
        model = my_fit(words, **options)
        seconds, rise = time.perf_counter() - start, peak_bytes() - peak_before
        if not hasattr(model, "root"):
            raise MelbotError(f"what it returned, of type {type(model).__name__}, has no root")
        if not words or not all(isinstance(word, str) for word in words):
            raise MelbotError("it changed the list of words, and left no list of words to play")
        return model, {"seconds": seconds, "memory_bytes": rise}

    def _pickle(self, model: Player) -> bytes:
        self._begin("while pickling the model")
        return pickle.dumps(model, pickle.HIGHEST_PROTOCOL)

    def _play(self, model: Player) -> dict[str, Any]:
        """A round for each word. They are listed in the words' order, however they were played."""
        job, words = self.job, self.words
        terms = Terms(
            self.queries,
            self.rules,
            job["max_queries"],
            job["prefix_wins"],
            floats_forfeit=job["course"],
        )
        order = list(range(len(words)))
        if self.job["shuffle"]:
            random.Random(0).shuffle(order)  # Or a model could count its way down the list.
        self._begin("while playing")
        rounds: dict[int, Round] = {}
        asked: dict[str, list[str | None]] = {}
        is_recorded = self.job["record"] and self.trial == 1
        for index in order:
            secret = words[index]
            self.stage = f"in the round for {secret!r}"
            if is_recorded:
                rounds[index], asked[secret] = _recorded(terms, model, secret)
            else:
                rounds[index] = terms.play(model, secret)
        in_order = [rounds[index] for index in sorted(rounds)]
        return {"rounds": in_order, "asked": asked, "knows_others": self.queries is not words}

    def _import(self) -> ModuleType:
        self._begin("on import")
        module = importlib.import_module(self.submit.stem)
        if _takes_queries(getattr(module, "my_fit", None)) and "queries" not in self.job["options"]:
            self.queries = self.words + self.job["others"]
        return module

    def _begin(self, stage: str) -> None:
        self.stage = stage
        (self.folder / STAGE).write_text(self._place(), encoding="utf-8")

    def _place(self) -> str:
        return self.stage if self.trial == 1 else f"in trial {self.trial}, {self.stage}"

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
        told = ": ".join(filter(None, [kind, message[:MAX_MESSAGE]]))
        if place := self._place_in_rules(error):
            return f"the rules failed at {place}: {told}"
        return told if self.job["course"] else told + _as_in_the_course(error)

    def _place_in_rules(self, error: BaseException) -> str | None:
        """The innermost line of a method of the rules that was running."""
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if "rules" in vars(self) and frame.f_locals.get("self") is self.rules:
                return f"{frame.f_code.co_filename}, line {line}"
        return None


class _NoInput(io.RawIOBase):
    """A standard input that says why it is empty."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> int:
        raise EOFError("it reads standard input, and the grader gives it none")


def timed_parts(job: dict[str, Any]) -> int:
    """How many times over the job may take its time limit."""
    return 2 * job["trials"] if job["step"] == "live" else 1


def _takes_queries(my_fit: Any) -> bool:
    """Only by name: a `**options` may be on its way to a learner that knows no such keyword."""
    try:
        return "queries" in list(inspect.signature(my_fit).parameters)[1:]
    except (TypeError, ValueError):
        return False


def _as_in_the_course(error: BaseException) -> str:
    """What to add to the message of an error that the course's script would not have met."""
    if isinstance(error, OutsideNumberError):
        return f". It gives up with a number that is no integer; {COURSE_ALLOWS}"
    if isinstance(error, FileNotFoundError):
        # numpy names the file in its message alone.
        missing = Path(str(error.filename or str(error).removesuffix(" not found.")))
        if str(missing) in COURSE_FILES:
            return f". It reads the words from {missing}, not from its argument; {COURSE_ALLOWS}"
    return ""


def _recorded(terms: Terms, model: Player, secret: str) -> tuple[Round, list[str | None]]:
    """A round, and the words that the model asks until the secret itself is found."""
    played, asked = terms.play_recorded(model, secret)
    if played.won and asked[-1] != secret:
        try:
            _, asked = replace(terms, prefix_wins=False).play_recorded(model, secret)
        except Exception:  # A tree made for the course need not go on from a mask that is full.
            asked = [*asked, None]
    return played, asked


def _state(module: ModuleType) -> dict[str, tuple[int, int]]:
    """The identity and size of each global, and of the attributes of those that the file defines.

    That misses an item replaced in place, but costs nothing however large the values are.
    """
    values = dict(vars(module))
    for name, value in vars(module).items():
        kind = value if isinstance(value, type) else type(value)
        if kind.__module__ == module.__name__:
            values |= {f"{name}.{k}": v for k, v in getattr(value, "__dict__", {}).items()}
    return {
        name: (id(value), len(value) if isinstance(value, list | dict | set) else 0)
        for name, value in values.items()
        if not name.endswith("__")
    }


def seed_generators(seed: int) -> None:
    import numpy as np

    random.seed(seed)
    np.random.seed(seed)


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
    folder = Path(sys.argv.pop())
    with (folder / STACK).open("w") as stack:
        worker = Worker(folder, stack)
        if worker.job["seed"] is not None:
            seed_generators(worker.job["seed"])
        sys.path.insert(0, str(worker.submit.parent))
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_NoInput()))
        faulthandler.enable(stack)
        worker.start_timer()
        cap_memory(worker.job["memory"])
        result = worker.run() | {"peak_bytes": peak_bytes()}
        (folder / RESULT).write_text(json.dumps(result), encoding="utf-8")
        os._exit(0)  # An ordinary exit would wait for any threads that the submission left.
