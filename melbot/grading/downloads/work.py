"""One student's work: which of their files is the submission, and reading it."""

from dataclasses import dataclass
from pathlib import Path

from melbot.core.errors import MelbotError
from melbot.files import MIB
from melbot.grading.downloads.listing import SUBMIT, File, Folder, Notice, Student, contenders, some
from melbot.grading.downloads.passwords import Passwords

MAX_SOURCE = 16 * MIB
MAX_ZIPS = 4  # Of one student. They are all in memory at once.


@dataclass(eq=False)
class Work:
    """What one student handed in. The students of a team have the same `path`.

    `files` has the file to grade, which is at `path`. Where there is no such one, it has those
    that come nearest, and `path` is the student's folder.
    """

    path: str
    student: Student
    files: list[File]

    def read(self, passwords: Passwords, warn: Notice) -> bytes:
        """The source. A `MelbotError` says why there is none."""
        files, student = self.files, self.student
        zips = [part for file in files for part in file.path.parts if part.lower().endswith(".zip")]
        keys = passwords.to_try(*zips, student.name, student.id, student.email)
        if 0 < len(files) <= MAX_ZIPS and all(file.is_zip for file in files):
            zipped = Folder(Path(self.path), [file.unzipped(keys) for file in files])
            code = [member for member in zipped.files if member.is_code]
            file = _only(likeliest(code or zipped.files), "the zip holds no Python file")
            if file.name != SUBMIT:
                warn(f"the zip holds no submit.py, so {file.member} was graded")
            if others := [other for other in zipped.contenders if other != file]:
                warn(f"{file.member} was graded, and not {some(others)}")
        else:
            file = _only(files, "no Python file or zip was found in the student's work")
        return file.read(MAX_SOURCE, keys)


def likeliest(files: list[File]) -> list[File]:
    """The outermost submit.py, or else what defines my_fit, the zips, the Python files, or all."""
    if depths := {file: len(file.path.parts) for file in files if file.is_submit}:
        least = min(depths.values())
        return [file for file in depths if depths[file] == least]
    found = contenders(files)
    return [f for f in found if f.is_code] or found or [f for f in files if f.is_code] or files


def _only(files: list[File], lack: str) -> File:
    match files:
        case [File(is_code=True) as file]:
            return file
        case [File(is_trusted=True, path=path)]:
            raise MelbotError(
                f"{path} is not a Python file or a zip: it ends in neither .py nor .zip"
            )
    if len(files) > 1 and any(file.is_code or file.is_zip for file in files):
        raise MelbotError(f"there is no single submit.py, but {some(files)}")
    raise MelbotError(f"{lack}, only {some(files)}" if files else lack)
