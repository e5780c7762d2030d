"""Running the user's own rules or function from a Python file that they name."""

import inspect
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from melbot.core.errors import MelbotError
from melbot.programs import Signalled
from melbot.rules.base import Rules

# Every such file runs under this name, which marks its frames in a traceback.
MODULE = "melbot_own_rules"
_FILES: dict[type[Rules], Path] = {}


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
    return read_function(name, "--criterion", "the sizes of the groups") if ".py" in name else name


def read_choose(name: str) -> Callable[..., Any]:
    return read_function(name, "--choose", "the position")


def read_function(name: str, flag: str, *arguments: str) -> Callable[..., Any]:
    path, _, function_name = name.rpartition(":")
    if name.endswith(".py"):
        raise MelbotError(f"{flag} needs the function too: {name}:FUNCTION")
    if not path.endswith(".py"):
        raise MelbotError(f"{flag} must be FILE.py:FUNCTION, not {name!r}")
    function = defined_in(path, function_name)
    if not callable(function):
        raise MelbotError(f"{path} has no function named {function_name!r}")
    try:
        inspect.signature(function).bind(*arguments)
    except (TypeError, ValueError):
        count = "one argument" if len(arguments) == 1 else f"{len(arguments)} arguments"
        raise MelbotError(f"{name} must take {count}, {' and '.join(arguments)}") from None
    return function


def rules_from_file(path: str, class_name: str) -> Rules:
    """An instance of the class of that name in the file."""
    kind = defined_in(path, class_name)
    if not (isinstance(kind, type) and issubclass(kind, Rules)):
        raise MelbotError(f"{path} has no subclass of Rules named {class_name!r}")
    if kind.__module__ == MODULE:
        _FILES[kind] = Path(path)
    with _using(path):
        return kind()


def file_of(rules: Rules) -> Path | None:
    """The user's file that these rules were read from, if they were."""
    return _FILES.get(type(rules))


def defined_in(path: str, name: str) -> object:
    """Run the file, and return what it calls `name`, or None. It can import its neighbours."""
    with _using(path):
        # Last on the path, so that no neighbour hides a library that we have yet to load.
        if (folder := str(Path(path).resolve().parent)) not in sys.path:
            sys.path.append(folder)
        return runpy.run_path(path, {"print": _print_aside}, MODULE).get(name)


def _print_aside(*values: object, file: Any = None, **options: Any) -> None:
    """The file's `print`. Its rules are called amid any command's results, which must stay pure."""
    print(*values, file=sys.stderr if file is None else file, **options)


@contextmanager
def _using(path: str) -> Iterator[None]:
    try:
        with blaming(), redirect_stdout(sys.stderr):
            yield
    except MelbotError:
        raise
    except Exception as error:
        raise MelbotError(f"cannot use {path}: {error}") from error


@contextmanager
def blaming() -> Iterator[None]:
    """Make an exception or an exit in the user's file an error that names its line."""
    try:
        yield
    except (MelbotError, MemoryError, BrokenPipeError, Signalled):
        raise
    except (Exception, SystemExit) as error:
        if mistake := blame(error):
            raise MelbotError(mistake) from error
        raise


def blame(error: BaseException) -> str | None:
    """The line of the user's file that raised `error`, and what it raised; None if none did."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") == MODULE:
            return f"{frame.f_code.co_filename}, line {line}: {type(error).__name__}: {error}"
    return None
