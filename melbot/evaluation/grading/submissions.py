"""Finding submissions and their students, and reading them without running them."""

import ast
import glob
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.evaluation.grading.passwords import Passwords
from melbot.evaluation.grading.zips import is_hidden, read_zip
from melbot.files import MIB, PathLike, read_bytes

MAX_SOURCE = 16 * MIB
ALLOWED_IMPORTS = {"numpy", "__future__"}
NAMELESS = {"submit", "submission"}
Notice = Callable[[str], object]


class Student(NamedTuple):
    name: str
    id: str = ""
    section: str = ""
    email: str = ""


@dataclass(frozen=True)
class Work:
    """What one student handed in."""

    path: str
    student: Student

    def read(self, passwords: Passwords, warn: Notice) -> bytes:
        return read_submission(self.path, passwords.to_try(self.path, self.student.name), warn)


def find_work(given: Iterable[PathLike], notice: Notice = lambda _: None) -> list[Work]:
    return [Work(path, Student(name)) for path, name in find_students(given, notice).items()]


def work_at(path: PathLike) -> Work:
    return Work(os.fspath(path), Student(student_of(path)))


def find_submissions(given: Iterable[PathLike], notice: Notice = lambda _: None) -> list[str]:
    """The files given, each once, with every folder or wildcard replaced by its submissions."""
    return list(find_students(given, notice))


def find_students(given: Iterable[PathLike], notice: Notice = lambda _: None) -> dict[str, str]:
    """The same submissions, each with the name of its student."""
    found: dict[str, Path | None] = {}
    for path in (match for pattern in given for match in _matches(pattern)):
        is_folder = os.path.isdir(path)  # noqa: PTH112, since Path raises on a name that is too long
        found |= _in_class(Path(path), notice) if is_folder else {path: None}
    shared = _named_for_the_task([Path(path) for path, folder in found.items() if not folder])
    return {
        path: folder.name if folder else student_of(path, shared=Path(path).stem in shared)
        for path, folder in found.items()
    }


def _named_for_the_task(files: list[Path]) -> set[str]:
    """The names that stand in several folders, unless those look like sections with namesakes.

    >>> _named_for_the_task([Path("ann/hw2.zip"), Path("bob/hw2.zip")])
    {'hw2'}
    >>> _named_for_the_task([*map(Path, ["a/ann.zip", "a/bob.zip", "b/ann.zip", "b/cy.zip"])])
    set()
    """
    folders = Counter(stem for stem, _ in {(file.stem, file.parent) for file in files})
    repeated = [file for file in files if folders[file.stem] > 1]
    names = {file.stem for file in repeated}
    if 2 * len(repeated) > len(files):
        return names
    beside = Counter(file.parent for file in files)
    return names - {file.stem for file in repeated if beside[file.parent] > 1}


def student_of(path: PathLike, *, shared: bool = False) -> str:
    """A file's name, or its folder's if the name is `shared` with others or says nothing.

    >>> student_of("class/ann.zip"), student_of("class/bob/submit.py")
    ('ann', 'bob')
    """
    file = Path(os.path.abspath(path))  # noqa: PTH100, since resolving would follow links
    return file.parent.name if shared or file.stem.lower() in NAMELESS else file.stem


def _matches(pattern: PathLike) -> list[str]:
    """The paths that a wildcard stands for, since Windows' shells leave that to the program."""
    if not isinstance(pattern, str | os.PathLike):
        raise MelbotError(f"submit takes the paths of files or folders, not {pattern!r}")
    path = os.fspath(pattern)
    if not path:
        raise MelbotError("the path of a submitted file is empty")
    if os.path.lexists(path) or not {"*", "?"} & set(path):
        return [path]
    # As on Windows, a bracket is part of a name.
    return sorted(glob.glob(path.replace("[", "[[]"), recursive=True)) or [path]  # noqa: PTH207


def _in_class(folder: Path, notice: Notice) -> dict[str, Path | None]:
    """The submissions in a class's folder, each with its student's own folder if there is one."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if not is_hidden(Path(entry.name)))
    except OSError as error:
        raise MelbotError(f"cannot read {folder}: {error.strerror}") from error
    found: dict[Path, Path | None] = {}
    others = []
    for entry in entries:
        if entry.is_dir():
            found |= dict.fromkeys(_handed_in(entry), entry)
        elif entry.suffix == ".py" or _is_zip(entry):
            found[entry] = None
        else:
            others.append(entry.name)
    if not found:
        raise MelbotError(
            f"there is no Python file in {folder}, nor a zip, so it holds no submission"
        )
    if others:
        notice(f"not graded in {folder}: {', '.join(others)}")
    found |= _folders_of([path for path in found if _is_zip(path)], folder)
    return {str(path): own for path, own in found.items()}


def _handed_in(folder: Path) -> list[Path]:
    """A subfolder's zips, and its submit.py or else any Python files, all at any depth.

    With none at all, the submit.py that is missing, so that the student still gets a row.
    """
    files = sorted(_code_and_zips(folder))
    code = [path for path in files if not _is_zip(path)]
    code = [path for path in code if path.name == "submit.py"] or code
    return code + list(filter(_is_zip, files)) or [folder / "submit.py"]


def _code_and_zips(folder: Path) -> Iterator[Path]:
    shown = (path for path in folder.rglob("*") if not is_hidden(path.relative_to(folder)))
    return (path for path in shown if path.suffix == ".py" or (_is_zip(path) and not path.is_dir()))


def _stands_for_nothing(path: Path) -> bool:
    """Whether this is the missing submit.py of a student who handed in nothing to grade."""
    if path.name != "submit.py" or os.path.lexists(path) or not path.parent.name:
        return False
    return os.path.isdir(path.parent) and not any(_code_and_zips(path.parent))  # noqa: PTH112


def _folders_of(zips: list[Path], top: Path) -> dict[Path, Path | None]:
    """Each zip's outermost folder that holds no other student's, or None.

    A course's site gives each student a folder, or else each zip a student's name. Where most zips
    share their folders, those are sections or the like, and name nobody.
    """
    beside = Counter(path.parent for path in zips)
    beneath = Counter(folder for path in zips for folder in path.parents)
    alone = sum(count == 1 for folder, count in beside.items() if folder != top)
    if 2 * alone <= len(zips):
        return dict.fromkeys(zips)

    def own_folder(path: Path) -> Path | None:
        folders = reversed(path.parents[: len(path.relative_to(top).parts) - 1])
        return next((each for each in folders if beneath[each] == beside[path.parent]), None)

    return {path: own_folder(path) for path in zips}


def _is_zip(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".zip"


def read_submission(
    path: PathLike, passwords: Sequence[str] = (), warn: Notice = lambda _: None
) -> bytes:
    """The source in a Python file, or in a zip that one of the `passwords` opens if need be."""
    if _is_zip(path):
        name, source = read_zip(path, passwords, MAX_SOURCE)
        if not f"/{name}".replace("\\", "/").endswith("/submit.py"):
            warn(f"the zip holds no submit.py, so {name} was graded")
        return source
    if Path(path).suffix != ".py":
        raise MelbotError(f"{path} is not a Python file or a zip: it ends in neither .py nor .zip")
    if _stands_for_nothing(Path(path)):
        raise MelbotError("no Python file or zip was found in the student's folder")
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
