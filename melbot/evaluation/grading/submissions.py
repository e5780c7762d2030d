"""Finding submissions in a folder, and reading them without running them."""

import ast
import os
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, read_bytes

MAX_SOURCE = 16 * MIB
ALLOWED_IMPORTS = {"numpy", "__future__"}


def find_submissions(
    given: Iterable[PathLike], notice: Callable[[str], object] = lambda _: None
) -> list[str]:
    """The files given, each once, with every folder replaced by the submissions in it."""
    paths: list[PathLike] = []
    for path in given:
        if not isinstance(path, str | os.PathLike):
            raise MelbotError(f"submit takes the paths of files or folders, not {path!r}")
        if not path:
            raise MelbotError("the path of a submitted file is empty")
        is_folder = os.path.isdir(path)  # noqa: PTH112, since Path raises on a name that is too long
        paths += _in_class(Path(path), notice) if is_folder else [path]
    return list(dict.fromkeys(os.fspath(path) for path in paths))


def _in_class(folder: Path, notice: Callable[[str], object]) -> list[Path]:
    """Each Python file in the folder is a submission, and each subfolder is one student's."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if not _is_hidden(entry.name))
    except OSError as error:
        raise MelbotError(f"cannot read {folder}: {error.strerror}") from error
    found, others = [], []
    for entry in entries:
        if entry.is_dir():
            found += _handed_in(entry)
        elif entry.suffix == ".py":
            found.append(entry)
        else:
            others.append(entry.name)
    if not found:
        raise MelbotError(f"there is no Python file in {folder}, so it holds no submission")
    if others:
        notice(f"not graded in {folder}: {', '.join(others)}")
    return found


def _handed_in(folder: Path) -> list[Path]:
    """A student's submit.py at any depth, or else any Python files.

    With none at all, the submit.py that is missing, so that the student still gets a row.
    """
    files = sorted(
        path
        for path in folder.rglob("*.py")
        if not any(map(_is_hidden, path.relative_to(folder).parts))
    )
    return [path for path in files if path.name == "submit.py"] or files or [folder / "submit.py"]


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in {"__pycache__", "__MACOSX", "__init__.py", "venv"}


def read_submission(path: PathLike) -> bytes:
    if Path(path).suffix != ".py":
        raise MelbotError(f"{path} is not a Python file: its name does not end in .py")
    return read_bytes(path, MAX_SOURCE)


def foreign_imports(source: bytes) -> list[str]:
    """What `source` imports beyond numpy. A file that does not parse fails later, with its line.

    >>> foreign_imports(b"import numpy.random, os.path; from math import log")
    ['math', 'os']
    """
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names.add("." * node.level + (node.module or "").partition(".")[0])
        elif isinstance(node, ast.Name) and node.id == "__import__":
            names.add("modules through __import__")
    return sorted(names - ALLOWED_IMPORTS)
