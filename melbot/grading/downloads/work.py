"""One student's work: which of their files is the submission, and reading it."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from melbot.core.errors import MelbotError
from melbot.files import MIB
from melbot.grading.downloads.listing import SUBMIT, File, Notice, Share, Student, contenders, some
from melbot.grading.downloads.passwords import Passwords

MAX_SOURCE = 16 * MIB
MAX_ZIPS = 4  # Of one student. They are all in memory at once.


@dataclass(frozen=True)
class Work:
    """What one student handed in. The students of a team have the same `path`.

    `files` has the file to grade, which is at `path`. Where there is no such one, it has those
    that come nearest, and `path` is the student's folder. By default it is the file at `path`.
    """

    path: str
    student: Student
    files: tuple[File, ...] | None = None

    def read(self, passwords: Passwords, warn: Notice) -> bytes:
        """The source. A `MelbotError` says why there is none."""
        path, student = Path(self.path), self.student
        files = [File(path, path.name, is_trusted=True)] if self.files is None else [*self.files]
        zips = [part for file in files for part in file.path.parts if part.lower().endswith(".zip")]
        keys = passwords.to_try(*zips, student.name, student.id, student.email)
        if not 0 < len(files) <= MAX_ZIPS or not all(file.is_zip for file in files):
            lack = "no Python file or zip was found in the student's work"
            return _only(files, lack).read(MAX_SOURCE, keys)
        members = [member for file in files for member in file.unzipped(keys)]
        code = [member for member in members if member.is_code]
        file = _only(_best(code or members), "the zip holds no Python file")
        if file.name != SUBMIT:
            warn(f"the zip holds no submit.py, so {file.member} was graded")
        if others := [other for other in contenders(members) if other != file]:
            warn(f"{file.member} was graded, and not {some(others)}")
        return file.read(MAX_SOURCE, keys)


def work_of(share: Share, named: Collection[Path], section: str) -> Work:
    """The work among a student's files. One that the user has `named` comes before the others."""
    files = _best([f for f in share.files if f.path in named and not f.is_folder] or share.files)
    # macOS keeps a letter and its accent apart in the names of files.
    name = unicodedata.normalize("NFC", share.student.name)
    path = files[0].path if len(files) == 1 else share.place
    return Work(str(path), share.student._replace(name=name, section=section), tuple(files))


def _best(files: list[File]) -> list[File]:
    """The outermost submit.py, or else what defines my_fit, the zips, the Python files, or all."""
    files = sorted((file for file in files if not file.is_folder), key=lambda file: file.path)
    if submits := [file for file in files if file.is_submit]:
        least = min(len(file.path.parts) for file in submits)
        return [file for file in submits if len(file.path.parts) == least]
    found = contenders(files)
    return [f for f in found if f.is_code] or found or [f for f in files if f.is_code] or files


def _only(files: list[File], lack: str) -> File:
    if len(files) == 1 and files[0].is_code:
        return files[0]
    if len(files) > 1 and any(file.is_code or file.is_zip for file in files):
        raise MelbotError(f"there is no single submit.py, but {some(files)}")
    if files and files[0].is_trusted:
        raise MelbotError(
            f"{files[0].path} is not a Python file or a zip: it ends in neither .py nor .zip"
        )
    raise MelbotError(f"{lack}, only {some(files)}" if files else lack)
