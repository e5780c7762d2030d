"""How the kernel is compiled. Its parts are ordinary Python functions, which are only marked here.

The quick way (`unit.py`, `by_address.py`, `machine_code.py`) builds on numba's internals, which any
release may change. If it fails, the same parts are compiled with nothing but what numba documents.
So this module imports only that.
"""

import threading
import warnings
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

from melbot.search.kernel.toolchain import compiling, slower_notice

Routine = Callable[..., Any]
Function = TypeVar("Function", bound=Routine)

OPTIONS = {"nogil": True, "error_model": "numpy"}


_parts: dict[Routine, bool] = {}  # Whether each is copied into its callers.


def compiled(function: Function) -> Function:
    """A part of the kernel, which only other parts call: by name, without keywords or recursion.

    LLVM copies it into each caller, since a call costs more than most parts do.
    """
    _parts[function] = True
    return function


def compiled_once(function: Function) -> Function:
    """A large part that runs for long, so that a copy in each caller would only slow compiling."""
    _parts[function] = False
    return function


def inlined(function: Function) -> Function:
    """A part that returns a view of an array, which without reference counts no call may do.

    It calls no other part.
    """
    return numba.njit(function, inline="always")


class EntryPoint:
    """What Python calls. It must raise nothing, since an error is taken for the compiler's."""

    def __init__(self, function: Routine) -> None:
        self._function = function
        self._lock = threading.Lock()
        self._quick: Any = None
        self._public: Routine | None = None

    @property
    def quick(self) -> Any:
        """numba's dispatcher for the quick way."""
        with self._lock:
            self._quick = self._quick or _as_unit(self._function)
            return self._quick

    def __call__(self, *arguments: Any) -> Any:
        try:
            if not self._public:
                return self.quick(*arguments)
        except MemoryError:
            raise
        except Exception as error:  # numba wraps some errors of its internals, and not others.
            with self._lock:
                if not self._public:  # Other threads may have met the same error.
                    warnings.warn(slower_notice(numba.__version__, error), stacklevel=1)
                    self._public = _with_public_numba(self._function)
        return self._public(*arguments)


def _as_unit(function: Routine) -> Any:
    from melbot.search.kernel.unit import as_entry_point, as_part

    return as_entry_point(_linked(function, as_part), OPTIONS)


def _with_public_numba(function: Routine) -> Routine:
    """Nothing is kept on disk: `machine_code.py` says why numba's own cache will not do."""
    jitable = register_jitable(**OPTIONS)
    dispatcher = numba.njit(_linked(function, lambda part, _: jitable(part)), **OPTIONS)

    def call(*arguments: Any) -> Any:
        types = tuple(map(numba.typeof, arguments))
        if types not in dispatcher.signatures:
            with compiling():
                dispatcher.compile(types)
        return dispatcher(*arguments)

    return call


def _linked(entry: Routine, prepare: Callable[[Routine, bool], Any]) -> Routine:
    """A copy of `entry` that calls copies of the parts, each of which has been through `prepare`.

    numba never forgets how it was told to compile a function, so each way needs its own copies.
    """
    parts = dict(_parts)  # Any import meanwhile may add those of another kernel.
    modules = {id(part.__globals__): dict(part.__globals__) for part in (entry, *parts)}

    def copy(function: Routine) -> Routine:
        names = modules[id(function.__globals__)]
        return FunctionType(function.__code__, names, argdefs=function.__defaults__)

    prepared = {id(part): prepare(copy(part), inline) for part, inline in parts.items()}
    for names in modules.values():
        names |= {name: prepared.get(id(value), value) for name, value in names.items()}
    return copy(entry)
