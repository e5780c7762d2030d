"""Running the user's own rules or criterion from a Python file that they name."""

import runpy
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from melbot.core.errors import MelbotError
from melbot.rules.base import Rules
from melbot.rules.names import as_rules

# Every such file runs under this name, which marks its frames in a traceback.
MODULE = "melbot_own_rules"


def rules_from_file(path: str, class_name: str) -> Rules:
    """An instance of the class of that name in the file."""
    kind = defined_in(path, class_name)
    if not (isinstance(kind, type) and issubclass(kind, Rules)):
        raise MelbotError(f"{path} has no subclass of Rules named {class_name!r}")
    with _blaming(path):
        return as_rules(kind())


def defined_in(path: str, name: str) -> object:
    """Run the file, and return what it calls `name`, or None."""
    with _blaming(path):
        return runpy.run_path(path, run_name=MODULE).get(name)


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
    except MelbotError:
        raise
    except Exception as error:
        raise MelbotError(blame(error) or f"cannot use {path}: {error}") from error


def blame(error: BaseException) -> str | None:
    """The line of the user's file that raised `error`, and what it raised; None if none did."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") == MODULE:
            return f"{frame.f_code.co_filename}, line {line}: {type(error).__name__}: {error}"
    return None
