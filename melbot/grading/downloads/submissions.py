"""Finding each student's work in what the user names, and checking it without running it."""

import ast
import glob
import os
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from melbot.core.errors import MelbotError
from melbot.files import PathLike
from melbot.grading.downloads.layouts import (
    NAMELESS,
    beside_sites,
    in_class,
    is_class,
    nameless_among,
    student_at,
)
from melbot.grading.downloads.listing import File, Share, in_folder, in_zip
from melbot.grading.downloads.listing import Notice as Notice
from melbot.grading.downloads.listing import Student as Student
from melbot.grading.downloads.sites import METADATA, Entries, from_sites, in_download
from melbot.grading.downloads.work import Work as Work
from melbot.grading.downloads.work import work_of
from melbot.grading.downloads.zips import Archive

ALLOWED_IMPORTS = {"numpy", "__future__"}


def work_at(path: PathLike) -> Work:
    """The work in one file, or in one student's zip."""
    return Work(os.fspath(path), student_at(Path(path), NAMELESS))


def find_work(given: Iterable[PathLike], notice: Notice = lambda _: None) -> list[Work]:
    """Each student's work in these files, zips, folders and wildcards.

    `notice` hears of the files that are left out. A layout with two readings is refused.
    """
    named = {Path(path): path for pattern in given for path in _matches(pattern)}
    listed = _listed(named, notice)
    works = _taken_apart(listed, notice)
    nameless = nameless_among([path for path, files in listed.items() if not files[0].is_folder])
    is_alone = len(named) == 1
    for path, (top, *files) in listed.items():
        if top.is_zip:
            with suppress(MelbotError):  # It counts as a student's, whose row will give the cause.
                files = in_zip(Archive(path))
        if shares := list(from_sites(path, files)):
            works += _works(shares + beside_sites(path, files, shares, named), files, named, notice)
        elif (
            top.is_folder
            or named[path].endswith(("/", os.sep))
            or (is_alone and is_class(path, files))
        ):
            works += _works(in_class(path, files, named), files, named, notice)
        else:
            # Among several files, one may be a student's link that a wildcard found.
            works.append(
                Work(named[path], student_at(path, nameless), None if is_alone else (top,))
            )
    return works


def _taken_apart(listed: Entries, notice: Notice) -> list[Work]:
    """The works of any download that a wildcard has taken apart. Its parts leave `listed`."""
    by_folder: dict[Path, Entries] = defaultdict(dict)
    for path, files in listed.items():
        by_folder[path.parent][path] = files
    works = []
    for folder, inside in by_folder.items():
        if shares := in_download(folder, inside):
            works += _works(shares, [f for path in inside for f in listed.pop(path)], (), notice)
    return works


def _listed(named: Collection[Path], notice: Notice) -> Entries:
    """Each path, followed by what it holds. One that another holds only says how to read that."""
    listed: Entries = {}
    held: set[Path] = set()
    for path in sorted(named, key=lambda path: len(path.parts)):
        if path in held or any(listed[at][0].is_zip for at in path.parents if at in listed):
            continue
        # Path's own test raises on a name that is too long.
        top = File(path, path.name, os.path.isdir(path))  # noqa: PTH112
        files = in_folder(path, notice) if top.is_folder else []
        listed[path] = [top, *files]
        held.update(file.path for file in files)
    return {path: listed[path] for path in named if path in listed}


def _works(
    shares: list[Share], files: list[File], named: Collection[Path], notice: Notice
) -> list[Work]:
    """The works of one class. Its sections are the folders that not all students are in."""
    top = os.path.commonpath([share.place.parent for share in shares])
    works = [
        work_of(share, named, "/".join(share.place.parent.relative_to(top).parts))
        for share in shares
    ]
    graded = {
        at for work in works for file in work.files or () for at in (file.path, *file.path.parents)
    }
    # A student's report or data could be nobody's submission.
    harmless = {f.path for share in shares for f in share.files if not f.is_code and not f.is_zip}
    left = {f.path for f in files if not f.is_folder and f.name != METADATA} - graded - harmless
    for folder, paths in groupby(sorted(left), lambda path: path.parent):
        notice(f"not graded in {folder}: {', '.join(path.name for path in paths)}")
    return works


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
