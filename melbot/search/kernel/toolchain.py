"""Whether numba can compile here, and what to tell the user if not. This module needs no numba."""

import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from melbot.core.errors import MelbotError
from melbot.search.kernel.state import COMPILING


class NoCompiler(MelbotError):
    """The kernel cannot run here. The text says why, in one line for the user."""


@contextmanager
def compiling() -> Iterator[None]:
    COMPILING.set()
    try:
        yield
    finally:
        COMPILING.clear()


def check_compiler() -> None:
    needs = "the search needs the compiler numba"
    try:
        import numba
    except (ImportError, OSError) as error:  # llvmlite raises OSError if its library does not load.
        raise NoCompiler(f"{needs}, which {_why_no_import(error)}") from None
    if numba.config.DISABLE_JIT:
        raise NoCompiler(f"{needs}, which NUMBA_DISABLE_JIT has switched off; unset that variable")


def slower_notice(version: str, error: Exception) -> str:
    return (
        f"numba {version} cannot compile the search the quick way ({_gist(error)}), so compiling "
        "and searching are slower on every run; upgrade melbot, or install an earlier numba"
    )


def _why_no_import(error: Exception) -> str:
    if not (isinstance(error, ModuleNotFoundError) and error.name == "numba"):
        return f"does not load ({_gist(error)}); run pip install --force-reinstall numba"
    # Here pyproject.toml leaves numba out.
    if (sys.platform, platform.machine()) == ("darwin", "x86_64") and sys.version_info >= (3, 14):
        return "pip has for an Intel Mac only up to Python 3.13; use that Python"
    return "is not installed; run pip install numba"


def _gist(error: Exception) -> str:
    """numba's messages run to many lines."""
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"
