"""A folder or a zip as one list of files, so that no layout needs to know which it was."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.files import MIB, read_bytes
from melbot.grading.downloads.zips import Archive
from melbot.text import quoted

MAX_ZIP = 256 * MIB
MAX_DEPTH = 40
MAX_SEARCHED = 200  # How many of a folder's Python files are searched for my_fit.
NAMES_SHOWN = 5
SUBMIT = "submit.py"
CLUTTER = {"__pycache__", "__MACOSX", "__init__.py", "venv"}
Notice = Callable[[str], object]


class Student(NamedTuple):
    """Whose work it is. The `id` is the course site's, and the `section` is a folder's name."""

    name: str
    id: str = ""
    section: str = ""
    email: str = ""


@dataclass(frozen=True)
class File:
    """A file or a folder. Its `path` runs through the zips that hold it, as if they were folders.

    `name` is what the student called it, which a course's site may have added to.
    """

    path: Path
    name: str
    is_folder: bool = False
    archive: Archive | None = field(default=None, compare=False, repr=False)
    member: str = ""
    is_trusted: bool = False  # The user named it, so it may be a link to anywhere, or a pipe.

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip") and not self.is_folder

    @property
    def is_code(self) -> bool:
        return self.name.lower().endswith(".py") and not self.is_folder

    @property
    def is_submit(self) -> bool:
        return self.name.lower() == SUBMIT and self.is_code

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

    def unzipped(self, passwords: Sequence[str] = ()) -> list["File"]:
        return in_zip(Archive(self.path, self.read(MAX_ZIP, passwords)))


class Share(NamedTuple):
    """One student's files, and the folder or file that stands for them all."""

    student: Student
    place: Path
    files: list[File]


def in_zip(archive: Archive) -> list[File]:
    return [
        File(archive.path / name, Path(name).name, name.endswith("/"), archive, name)
        for name in archive.members
        if 0 < len(parts := Path(name).parts) <= MAX_DEPTH and not any(map(_is_clutter, parts))
    ]


def in_folder(top: Path, notice: Notice) -> list[File]:
    """All that is beneath `top`. A link to a folder is listed, and not entered."""
    found = []
    for at, folders, files in os.walk(top, onerror=lambda error: notice(f"not read: {error}")):
        folders[:] = [name for name in folders if not _is_clutter(name)]
        found += [File(Path(at, name), name, is_folder=True) for name in folders]
        found += [File(Path(at, name), name) for name in files if not _is_clutter(name)]
    for file in found:
        if file.is_folder and file.path.is_symlink():
            notice(f"not read: {file.path} is a link to a folder")
    return found


def _is_clutter(name: str) -> bool:
    """Whether this is something that an editor, a system or pip left among a student's files."""
    return name.startswith(".") or name in CLUTTER


def entries(folder: Path, files: Iterable[File]) -> dict[Path, list[File]]:
    """Each file and subfolder of `folder`, in order, with those of `files` that it is or holds."""
    found, depth = defaultdict(list), len(folder.parts)
    for file in files:
        if file.path != folder:
            found[file.path.parts[depth]].append(file)
    return {folder / name: found[name] for name in sorted(found)}


def is_single_file(entry: Path, files: list[File]) -> bool:
    return files[0].path == entry and not files[0].is_folder


def contenders(files: Iterable[File]) -> list[File]:
    """Those that look like a submission, outermost first: submit.py, zips, and what has my_fit."""
    files = sorted(files, key=lambda file: (len(file.path.parts), file.path))
    searched = {*[file for file in files if file.is_code][:MAX_SEARCHED]}
    return [f for f in files if f.is_submit or f.is_zip or (f in searched and _defines_my_fit(f))]


def _defines_my_fit(file: File) -> bool:
    try:
        return bool(re.search(rb"def my_fit\b|my_fit *=", file.read(MIB)))
    except MelbotError:  # If the file is graded, its row will say why it cannot be read.
        return False


def some(files: Sequence[File]) -> str:
    """The first few of these files, for a message, without the folders that they share."""
    folder = os.path.commonpath([file.path.parent for file in files])
    names = [quoted(file.path.relative_to(folder).as_posix()) for file in files[:NAMES_SHOWN]]
    more = f" and {len(files) - NAMES_SHOWN:,} more" if len(files) > NAMES_SHOWN else ""
    return ", ".join(names) + more
