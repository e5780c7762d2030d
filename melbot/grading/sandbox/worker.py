"""The process in which a submission runs. It does what the grader asks, and is then thrown away.

A request is a pickle on standard input, and its reply a line of JSON on standard output. Once the
submission is imported it can make this process say anything, so the grader takes no figure from
here. What stands here only serves honest submissions, and explains their mistakes.
"""

import faulthandler
import importlib
import inspect
import io
import json
import os
import pickle
import random
import re
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from melbot.grading.sandbox.confinement import confine
from melbot.grading.sandbox.walkers import Turns, copying, replaying

SUBMIT = "submit.py"
STACK = "stack.txt"  # Where it was, if it dies of a signal. It lies above the submission's folder.
MAX_MESSAGE = 500
MIB = 1 << 20
MAX_FILE = 1024 * MIB
RESERVE = 4 * MIB  # Room for a reply, should the submission take all the rest.
COURSE_ALLOWS = "the course's script allows that, and so does --course"
# The course's script has its words in the first, and hands out the second.
COURSE_FILES = ("dict_secret", "dict")
# How Python names one of those that is missing, and how numpy does.
COURSE_FILE = re.compile(r"(?:^|')(?:\./)?(dict_secret|dict)(?:'$| not found)")
CONFINED = (
    ". A submission is confined: it has its own folder, but no other files, no network and no "
    "further processes"
)
# The mistakes that have no exception of their own.
NO_MY_FIT = "the file defines no function my_fit"
NO_ROOT = "what my_fit returned has no root"
NO_MEMORY = "it went over the memory cap"
EXITED = "it called exit"
MISTAKES = {NO_MY_FIT, NO_ROOT, NO_MEMORY, EXITED}


class Mistake(Exception):
    """One of `MISTAKES`, and what follows it in the message."""


class Worker:
    """A request names one of its methods, with the arguments."""

    def __init__(self, memory_mib: float, is_confined: bool) -> None:
        self._memory_mib, self._is_confined = memory_mib, is_confined
        self._file = str(Path.cwd() / SUBMIT)
        self._reserve = bytes(RESERVE)
        self._lists: dict[str, list[str]] = {}

    def start(self, seed: int | None, with_numpy: bool) -> list[str]:
        """Import the submission. The reply names the later parameters of its `my_fit`."""
        if with_numpy or seed is not None:
            import numpy as np

            random.seed(seed)
            np.random.seed(seed)
        self._module = importlib.import_module("submit")
        self._globals, self._peak = _state(self._module), peak_bytes()
        self._my_fit: Any = getattr(self._module, "my_fit", None)
        if not callable(self._my_fit):
            raise Mistake(NO_MY_FIT, "")
        return list(inspect.signature(self._my_fit).parameters)[1:]

    def fit(self, lists: dict[str, list[str]], options: dict[str, Any]) -> None:
        """Later trials get the very lists that the first had, as in the course's script."""
        self._lists = self._lists or lists
        named = self._lists | options
        self._model = self._my_fit(named.pop("words"), **named)
        if not hasattr(self._model, "root"):
            raise Mistake(NO_ROOT, f": it is of type {type(self._model).__name__}")

    def dump(self) -> bytes:
        self._rise = peak_bytes() - self._peak
        return pickle.dumps(self._model, pickle.HIGHEST_PROTOCOL)

    def aftermath(self) -> tuple[Any, ...]:
        """What `my_fit` has left: its lists, the globals that it set, and a higher peak."""
        changed = sorted(name for name, *_ in _state(self._module) - self._globals)
        return self._lists, changed, self._rise

    def load(self, dump: bytes | None, is_steady: bool) -> None:
        """Get ready to play the pickle, or else the live model."""
        model = self._model if dump is None else pickle.loads(dump)
        self._walk = partial(replaying if is_steady else copying, model, {})

    def answer(self, positions: list[Turns]) -> list[dict[str, Any]]:
        return [self._reply(self._walk, turns) for turns in positions]

    def serve(self, request: str, *arguments: Any) -> bytes:
        """The reply as it is sent. A pickle follows a reply that gives its size."""
        reply, dump = self._reply(getattr(self, request), *arguments), b""
        if isinstance(result := reply.get("result"), bytes):
            dump, reply["result"] = result, len(result)
        return json.dumps(reply, default=repr).encode() + b"\n" + dump

    def _reply(self, work: Callable[..., object], *arguments: Any) -> dict[str, Any]:
        try:
            result = work(*arguments)
            if sys.platform != "linux" and peak_bytes() > self._memory_mib * MIB:
                raise MemoryError
        except BaseException as error:  # sys.exit() is a failure like any other.
            self._reserve = b""
            return {"failure": [*self._explain(error), self._line_of(error)]}
        return {"result": result}

    def _line_of(self, error: BaseException) -> int | None:
        """The innermost line of the submission that was running."""
        if isinstance(error, SyntaxError) and error.filename == self._file:
            return error.lineno
        frames = traceback.walk_tb(error.__traceback__)
        return {frame.f_code.co_filename: line for frame, line in frames}.get(self._file)

    def _explain(self, error: BaseException) -> tuple[str, ...]:
        message, hint = str(error), ""
        match error:
            case Mistake():
                return error.args
            case MemoryError():
                return NO_MEMORY, f" of {self._memory_mib:,g} MiB"
            case SystemExit(code=code):
                return EXITED, "()" if code is None else f"({code!r:.{MAX_MESSAGE}})"
            case SyntaxError():
                message = str(error.msg)
            case PermissionError() if self._is_confined:
                hint = CONFINED
            case FileNotFoundError() if missing := COURSE_FILE.search(message):
                hint = f". It reads the words from {missing[1]}, not its argument; {COURSE_ALLOWS}"
        return type(error).__name__, (message and f": {message[:MAX_MESSAGE]}") + hint


class _NoInput(io.RawIOBase):
    """A standard input that says why it is empty."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> int:
        raise EOFError("it reads standard input, and the grader gives it none")


def _state(module: ModuleType) -> set[tuple[str, int, int]]:
    """Each global's name, identity and size, and those of the attributes of the file's own objects.

    That misses an item replaced in place, but costs nothing however large the values are.
    """
    values = dict(vars(module))
    for name, value in vars(module).items():
        kind = value if isinstance(value, type) else type(value)
        if kind.__module__ == module.__name__:
            values |= {f"{name}.{k}": v for k, v in getattr(value, "__dict__", {}).items()}
    return {
        (name, id(value), len(value) if isinstance(value, list | dict | set) else 0)
        for name, value in values.items()
        if not name.endswith("__")
    }


def peak_bytes() -> int:
    """The most memory that has been resident so far; 0 on Windows."""
    if sys.platform == "win32":
        return 0
    import resource

    # Linux starts ru_maxrss at the size of the parent, which may be a notebook of gigabytes.
    unit = 1 if sys.platform == "darwin" else 1024
    return _status_bytes("VmHWM") or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def _status_bytes(field: str) -> int:
    with suppress(OSError):
        lines = Path("/proc/self/status").read_text(errors="replace").splitlines()
        return next((int(line.split()[1]) * 1024 for line in lines if line.startswith(field)), 0)
    return 0


def _set_limits(memory_mib: float) -> None:
    """Make allocations fail once so much more has been reserved, and leave no huge file or core."""
    import resource

    memory = _status_bytes("VmSize") + int(memory_mib * MIB)
    limits = {resource.RLIMIT_AS: memory, resource.RLIMIT_FSIZE: MAX_FILE, resource.RLIMIT_CORE: 0}
    for kind, most in limits.items():
        _, ceiling = resource.getrlimit(kind)
        most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(kind, (most, most))


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # All that the submission prints goes where its errors go.
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_NoInput()))
    memory_mib, libraries = pickle.load(requests)
    worker = Worker(memory_mib, is_confined=libraries is not None)
    with Path("..", STACK).open("w") as stack, suppress(EOFError):
        faulthandler.enable(stack)
        if sys.platform == "linux":
            _set_limits(memory_mib)
        if libraries is not None:
            sys.path[1:] = libraries
            confine(Path.cwd(), libraries)
        reply = b'{"result": null}\n'
        while True:
            replies.write(reply)
            replies.flush()
            reply = worker.serve(*pickle.load(requests))
    os._exit(0)  # An ordinary exit would wait for any threads that the submission left.
