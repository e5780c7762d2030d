"""How the kernel is compiled. Its parts are ordinary Python functions, which are only marked here.

The quick way (`unit.py`, `machine_code.py`, `vectors.py`) builds on numba's internals, which any
release may change. If it fails, the same parts are compiled with nothing but what numba documents.
So this module imports only that.
"""

import pkgutil
import threading
import warnings
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

import numba
from numba.extending import register_jitable

from melbot.search.kernel.toolchain import compiling, slower_notice

Routine = Callable[..., Any]
Function = TypeVar("Function", bound=Routine)

OPTIONS = {"nogil": True, "error_model": "numpy"}


class Marks(NamedTuple):
    inline: bool
    intrinsic: str | None = None


_parts: dict[Routine, Marks] = {}


def compiled(function: Function) -> Function:
    """A part of the kernel, which only other parts call: by name, without keywords or recursion.

    LLVM copies it into each caller, since a call costs more than most parts do.
    """
    _parts[function] = Marks(inline=True)
    return function


def compiled_once(function: Function) -> Function:
    """A large part that runs for long, so that a copy in each caller would only slow compiling."""
    _parts[function] = Marks(inline=False)
    return function


def stands_in_for(intrinsic: str) -> Callable[[Function], Function]:
    """A part in whose place the quick way takes the intrinsic "module:name", its equal."""

    def mark(function: Function) -> Function:
        _parts[function] = Marks(inline=True, intrinsic=intrinsic)
        return function

    return mark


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

    def prepare(part: Routine, marks: Marks) -> Any:
        if marks.intrinsic:
            return pkgutil.resolve_name(marks.intrinsic)
        return as_part(part, marks.inline)

    return as_entry_point(_linked(function, prepare), OPTIONS)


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


def _linked(entry: Routine, prepare: Callable[[Routine, Marks], Any]) -> Routine:
    """A copy of `entry` that calls copies of the parts, each of which has been through `prepare`.

    numba never forgets how it was told to compile a function, so each way needs its own copies.
    """
    parts = dict(_parts)  # Any import meanwhile may add those of another kernel.
    modules = {id(part.__globals__): dict(part.__globals__) for part in (entry, *parts)}

    def copy(function: Routine) -> Routine:
        names = modules[id(function.__globals__)]
        return FunctionType(function.__code__, names, argdefs=function.__defaults__)

    prepared = {id(part): prepare(copy(part), marks) for part, marks in parts.items()}
    for names in modules.values():
        names |= {name: prepared.get(id(value), value) for name, value in names.items()}
    return copy(entry)
