"""Finding each student's work in what the user names."""

import glob
import os
import unicodedata
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import chain, groupby
from pathlib import Path

from melbot.core.errors import MelbotError
from melbot.files import PathLike
from melbot.grading.downloads.layouts import in_class, is_class, nameless_among, student_at
from melbot.grading.downloads.listing import (
    Entry,
    File,
    Folder,
    Notice,
    Share,
    Student,
    common_folder,
    in_folder,
    in_zip,
    is_clutter,
)
from melbot.grading.downloads.sites import METADATA, from_sites, in_download
from melbot.grading.downloads.work import Work, likeliest
from melbot.grading.downloads.zips import Archive


def work_at(given: PathLike) -> Work:
    """The work in one file, or in one student's zip."""
    path = Path(given)
    return Work(os.fspath(given), student_at(path), [File(path, path.name, is_trusted=True)])


def find_work(given: Iterable[PathLike], notice: Notice = lambda _: None) -> list[Work]:
    """Each student's work in these files, zips, folders and wildcards.

    `notice` hears of the files that are left out. A layout with two readings is refused.
    """
    named = {Path(path): path for pattern in given for path in _matches(pattern)}
    is_alone = len(named) == 1
    # Among several files, one may be a student's link that a wildcard found.
    entries = [
        in_folder(path, notice)
        if os.path.isdir(path)  # noqa: PTH112, since Path's own test raises on a long name
        else File(path, path.name, is_trusted=is_alone)
        for path in named
        if not _is_held(path, named)
    ]
    nameless = nameless_among([entry.path for entry in entries if isinstance(entry, File)])

    def works_in(entry: Entry) -> list[Work]:
        top, typed = _opened(entry), named[entry.path]
        sites = from_sites(top)
        if top is entry or sites or typed.endswith(("/", os.sep)) or (is_alone and is_class(top)):
            return _works(top, in_class(top, sites, named), named, notice)
        return [Work(typed, student_at(entry.path, nameless), entry.files)]

    works: list[Work] = []
    for parent, siblings in groupby(entries, lambda entry: entry.path.parent):
        parts = Folder(parent, list(siblings))
        if shares := in_download(parts):  # A wildcard has taken it apart.
            works += _works(parts, shares, named, notice)
        else:
            works += chain(*map(works_in, parts.entries))
    return works


def _is_held(path: Path, named: Collection[Path]) -> bool:
    """Whether a named zip or folder holds it. It then only says how to read that one."""
    return any(
        holder.is_file()
        or (os.path.lexists(path) and not any(map(is_clutter, path.relative_to(holder).parts)))
        for holder in path.parents
        if holder in named
    )


def _opened(entry: Entry) -> Folder:
    """A zip that cannot be opened counts as a student's, whose row will give the cause."""
    if isinstance(entry, Folder):
        return entry
    with suppress(MelbotError):
        if entry.is_zip:
            return in_zip(Archive(entry.path, entry.path))
    return Folder(entry.path, [])


def _works(top: Folder, shares: list[Share], named: Collection[Path], notice: Notice) -> list[Work]:
    """The works of one class. Its sections are the folders that not all students are in."""
    if not shares:
        raise MelbotError(
            f"there is no Python file in {top.path}, nor a zip, so it holds no submission"
        )
    common = common_folder(share.entry for share in shares)
    owned: dict[Student, Folder] = {}
    for student, entry in shares:
        # macOS keeps a letter and its accent apart in the names of files.
        name = unicodedata.normalize("NFC", student.name)
        section = "/".join(entry.path.parent.relative_to(common).parts)
        student = student._replace(name=name, section=section)
        owned.setdefault(student, Folder(entry.path, [])).entries.append(entry)
    works = []
    left = {file.path for file in top.files if file.name != METADATA}
    for student, own in owned.items():
        files = likeliest([file for file in own.files if file.path in named] or own.files)
        works.append(Work(str(files[0].path if len(files) == 1 else own.path), student, files))
        left -= {at for file in files for at in (file.path, *file.path.parents)}
        # A student's report or data could be nobody's submission.
        left -= {file.path for file in own.files if not file.is_code and not file.is_zip}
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
