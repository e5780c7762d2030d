"""Running the user's own rules or function from a Python file that they name."""

import inspect
import runpy
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from melbot.core.errors import MelbotError
from melbot.rules.base import Rules

# Every such file runs under this name, which marks its frames in a traceback.
MODULE = "melbot_own_rules"


def read_rules(name: str) -> Rules:
    """The built-in rules of this name, or those that FILE.py:CLASS names."""
    from melbot.rules.built_in import BUILT_IN_RULES, as_rules  # The games load numpy.

    if name in BUILT_IN_RULES:
        return BUILT_IN_RULES[name]
    path, _, class_name = name.rpartition(":")
    if not path.endswith(".py"):
        names = ", ".join(BUILT_IN_RULES)
        raise MelbotError(f"--rules must be {names} or FILE.py:CLASS, not {name!r}")
    return as_rules(rules_from_file(path, class_name))


def read_criterion(name: str) -> str | Callable[..., float]:
    """The function that FILE.py:FUNCTION names. Any other name is left to the learner."""
    if not (name.endswith(".py") or name.rpartition(":")[0].endswith(".py")):
        return name
    return _read_function(name, "--criterion", "the sizes of the groups")


def read_choose(name: str) -> Callable[..., Any]:
    return _read_function(name, "--choose", "the position")


def _read_function(name: str, flag: str, argument: str) -> Callable[..., Any]:
    path, _, function_name = name.rpartition(":")
    if name.endswith(".py"):
        raise MelbotError(f"{flag} needs the function too: {name}:FUNCTION")
    if not path.endswith(".py"):
        raise MelbotError(f"{flag} must be FILE.py:FUNCTION, not {name!r}")
    function = defined_in(path, function_name)
    if not callable(function):
        raise MelbotError(f"{path} has no function named {function_name!r}")
    try:
        inspect.signature(function).bind(argument)
    except (TypeError, ValueError):
        raise MelbotError(f"{name} must take one argument, {argument}") from None
    return function


def rules_from_file(path: str, class_name: str) -> Rules:
    """An instance of the class of that name in the file."""
    kind = defined_in(path, class_name)
    if not (isinstance(kind, type) and issubclass(kind, Rules)):
        raise MelbotError(f"{path} has no subclass of Rules named {class_name!r}")
    with _blaming(path):
        return kind()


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
