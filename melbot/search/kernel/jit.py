"""How the kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# The kernel allocates nothing. Counting references to its arrays would take most of its time.
OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy"}


def compiled(function: Function) -> Function:
    """A part of the kernel, which only other parts call."""
    return numba.njit(
        function, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS
    )


def inlined(function: Function) -> Function:
    """A part that returns a view of an array, which without reference counts no call may do."""
    return numba.njit(function, inline="always")
