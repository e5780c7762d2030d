"""A folder or a zip as one tree of entries, so that no layout needs to know which it was."""

import io
import os
import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.files import MIB, read_bytes
from melbot.grading.downloads.zips import Archive
from melbot.text import first_of, quoted

MAX_ZIP = 256 * MIB
MAX_DEPTH = 40
MAX_SEARCHED = 200  # How many of a folder's Python files are searched for my_fit.
SUBMIT = "submit.py"
# What an editor, a system or pip leaves among a student's files, besides hidden ones.
CLUTTER = {"__pycache__", "__MACOSX", "__init__.py", "venv"}
Notice = Callable[[str], object]


@dataclass(eq=False)
class File:
    """Its `path` runs through the zips that hold it, as if they were folders.

    `name` is what the student called it, which a course's site may have added to.
    """

    path: Path
    name: str
    archive: Archive | None = None
    member: str = ""
    is_trusted: bool = False  # The user named it, so it may be a link to anywhere, or a pipe.

    def __post_init__(self) -> None:
        name = self.name.lower()
        self.is_zip = name.endswith(".zip")
        self.is_code = name.endswith(".py")
        self.is_submit = name == SUBMIT

    @property
    def files(self) -> list["File"]:
        return [self]

    @cached_property
    def defines_my_fit(self) -> bool:
        try:
            return bool(re.search(rb"def my_fit\b|my_fit *=", self.read(MIB)))
        except MelbotError:  # If the file is graded, its row will say why it cannot be read.
            return False

    def read(self, max_bytes: int, passwords: Sequence[str] = ()) -> bytes:
        if self.archive:
            return self.archive.read(self.member, max_bytes, passwords)
        if not self.is_trusted and os.path.lexists(self.path):
            target = Path(os.path.realpath(self.path))
            if not target.is_relative_to(self.path.parent.resolve()):
                raise MelbotError(f"{self.path} is a link that leads out of its folder")
            if not target.is_file():
                raise MelbotError(f"{self.path} is not an ordinary file")
        return read_bytes(self.path, max_bytes)

    def unzipped(self, passwords: Sequence[str] = ()) -> "Folder":
        if not (content := self.read(MAX_ZIP, passwords)):
            raise MelbotError("the zip is damaged: the file is empty")
        return in_zip(Archive(self.path, io.BytesIO(content)))


@dataclass(eq=False)
class Folder:
    path: Path
    entries: list["Entry"]

    @cached_property
    def files(self) -> list[File]:
        """Those at any depth."""
        return [file for entry in self.entries for file in entry.files]

    @cached_property
    def contenders(self) -> list[File]:
        return contenders(self.files)


Entry = File | Folder


class Student(NamedTuple):
    """Whose work it is. The `id` is the course site's, and the `section` is a folder's name."""

    name: str
    id: str = ""
    section: str = ""
    email: str = ""


class Share(NamedTuple):
    """A file or a folder that is a student's. They may have several."""

    student: Student
    entry: Entry


def in_folder(folder: Path, notice: Notice, depth: int = 0) -> Folder:
    """A link to another folder counts as a file, and so is not entered."""
    paths = []
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        notice(f"not read: {error}")
    entries = [
        in_folder(path, notice, depth + 1)
        if depth < MAX_DEPTH and os.path.isdir(path) and not path.is_symlink()  # noqa: PTH112
        else File(path, path.name)
        for path in paths
        if not is_clutter(path.name)
    ]
    return Folder(folder, entries)


def in_zip(archive: Archive) -> Folder:
    @cache
    def folder_at(inside: Path) -> Folder:
        """A zip need not list its folders, so each is made when a member first names it."""
        folder = Folder(archive.path / inside, [])
        if inside.name:
            folder_at(inside.parent).entries.append(folder)
        return folder

    for member in sorted(archive.members, key=Path):
        parts = Path(member).parts
        if len(parts) <= MAX_DEPTH and not any(map(is_clutter, parts)):
            inside, name = posixpath.split(member)
            entries = folder_at(Path(inside)).entries
            if name:
                entries.append(File(archive.path / member, name, archive, member))
    return folder_at(Path())


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def contenders(files: list[File]) -> list[File]:
    """Those that look like a submission: submit.py, zips, and what defines my_fit."""
    searched = {*[file for file in files if file.is_code][:MAX_SEARCHED]}
    return [f for f in files if f.is_submit or f.is_zip or (f in searched and f.defines_my_fit)]


def some(files: Sequence[File]) -> str:
    """The first few of these files, for a message, without the folders that they share."""
    folder = common_folder(files)
    return first_of([quoted(file.path.relative_to(folder).as_posix()) for file in files])


def common_folder(entries: Iterable[Entry]) -> Path:
    return Path(os.path.commonpath([entry.path.parent for entry in entries]))
