"""Whose each file is in a class that a teacher laid out, by the names of files and folders."""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from melbot.core.errors import MelbotError
from melbot.grading.downloads.listing import (
    File,
    Share,
    Student,
    contenders,
    entries,
    is_single_file,
    some,
)

NAMELESS = {"submit", "submission"}


def in_class(top: Path, files: list[File], named: Collection[Path]) -> list[Share]:
    """The students in the folder or zip `top`, which may be a single student's."""
    found = contenders(files)
    if len(found) == 1 and _has_submit(top, found):
        return [Share(student_at(found[0].path, NAMELESS), top, files)]
    shares: dict[tuple[Path, Student], Share] = {}
    for student, place, own in _Layout(top, files, named).shares(top, files):
        # `ann/` beside `ann.zip` is the same student, unpacked.
        shares.setdefault((place.parent, student), Share(student, place, [])).files.extend(own)
    if not shares:
        raise MelbotError(f"there is no Python file in {top}, nor a zip, so it holds no submission")
    return list(shares.values())


def beside_sites(
    top: Path, files: list[File], sites: list[Share], named: Collection[Path]
) -> list[Share]:
    """The students whose work lies beside the downloads in `top`, as late work by mail does."""
    taken = {file.path for share in sites for file in share.files}
    downloads = {share.place.parent for share in sites}
    around = {folder for share in sites for folder in share.place.parents}
    rest = [
        file
        for file in files
        if not (file.path in taken or file.path in around or file.path.parent in downloads)
        and not (file.is_submit and file.path.parent in around)
    ]
    return [each for each in _Layout(top, rest, named).shares(top, rest) if contenders(each.files)]


class _Layout:
    """The class in the folder `top`. The paths that the user has `named` settle what is in doubt.

    A subfolder is one student's, or else a group of them: a section, or a wrapper around the class.
    """

    def __init__(self, top: Path, files: list[File], named: Collection[Path]) -> None:
        self._named = named
        self._nameless = nameless_among([file.path for file in contenders(files)])
        zips = Counter(file.path.parent for file in files if file.is_zip)
        alone = sum(count == 1 for folder, count in zips.items() if folder != top)
        self._zips_name_students = 2 * alone <= zips.total()

    def shares(self, folder: Path, files: list[File]) -> Iterator[Share]:
        """The students in a group."""
        inside = entries(folder, files)
        found = {entry: contenders(held) for entry, held in inside.items()}
        for entry, held in inside.items():
            if not is_single_file(entry, held):
                if self._is_group(entry, found):
                    yield from self.shares(entry, held)
                else:
                    yield Share(Student(entry.name), entry, held)
            # A submit.py beside several students is nobody's: a starter, or the teacher's own.
            elif held[0].is_submit and sum(map(len, found.values())) > 2:
                continue
            elif held[0].is_code or held[0].is_zip:
                yield Share(student_at(entry, NAMELESS), entry, held)

    def _is_group(self, folder: Path, beside: dict[Path, list[File]]) -> bool:
        """`beside` has what looks like a submission in this folder, and in each entry beside it."""
        found = beside[folder]
        if len(found) > 1 and folder in self._named:
            return True
        own = [f for f in found if f.path.parent == folder and f.path.stem in self._nameless]
        if own == found or any(file.path in self._named for file in found):
            return False
        # A class is laid out in one way, so the other folders are evidence.
        singles = sum(len(each) == 1 and each[0].path != at for at, each in beside.items())
        depths = [
            len(file.path.parts)
            for at, each in beside.items()
            if len(each) > 1 and not _is_one_students(at, each)
            for file in each
        ]
        if len(found) == 1:  # A section of one is laid out as the larger ones are.
            [file] = found
            is_named = file.is_zip and file.path.stem not in self._nameless
            return (is_named and self._zips_name_students) or (
                depths.count(len(file.path.parts)) > singles
            )
        if sum(map(bool, beside.values())) == 1:  # A wrapper.
            return True
        if _is_one_students(folder, found):
            return False
        if own or singles > len(depths):
            raise _two_readings(
                folder, found, f"add the file to grade, such as {found[0].path}", "add"
            )
        return True


def is_class(path: Path, files: list[File]) -> bool:
    """Whether the zip at `path`, which holds these files, is a class and not one student's."""
    found = contenders(files)
    if len(found) < 2:
        return any(file.is_zip for file in found)
    folder = Path(os.path.commonpath([file.path for file in found]))
    if _is_one_students(folder, found):
        return False
    if _has_submit(folder, found):
        raise _two_readings(path, found, "put the zip in a folder, and name that folder", "name")
    return True


def _is_one_students(folder: Path, found: list[File]) -> bool:
    """Whether these are a submit.py in `folder` itself, and at most one other version."""
    return len(found) <= 2 and _has_submit(folder, found)


def _has_submit(folder: Path, found: list[File]) -> bool:
    return any(file.is_submit and file.path.parent == folder for file in found)


def _two_readings(folder: Path, found: list[File], for_one: str, verb: str) -> MelbotError:
    return MelbotError(
        f"{folder} can be read in two ways, since it holds {some(found)}\n"
        f"If they are one student's, {for_one}\n"
        f"If they are several students', {verb} {folder}/ with its last slash"
    )


def student_at(path: Path, nameless: Collection[str]) -> Student:
    """The student whom a file names, or else its folder.

    >>> student_at(Path("class/ann.zip"), NAMELESS).name, student_at(Path("bob/hw.py"), {"hw"}).name
    ('ann', 'bob')
    """
    file = Path(os.path.abspath(path))  # noqa: PTH100, since resolving would follow links
    return Student(file.parent.name if {file.stem, file.stem.lower()} & {*nameless} else file.stem)


def nameless_among(files: list[Path]) -> set[str]:
    """The names that tell no student from another, as `submit` does not.

    So are those that stand in several folders, unless they look like sections with namesakes.

    >>> nameless_among([Path("ann/hw2.zip"), Path("bob/hw2.zip")])
    {'hw2'}
    >>> nameless_among([*map(Path, ["a/ann.zip", "a/bob.zip", "b/ann.zip", "b/cy.zip"])])
    set()
    """
    plain = {file.stem for file in files if file.stem.lower() in NAMELESS}
    folders = Counter(stem for stem, _ in {(file.stem, file.parent) for file in files})
    repeated = [file for file in files if folders[file.stem] > 1]
    names = {file.stem for file in repeated}
    if 2 * len(repeated) <= len(files):
        beside = Counter(file.parent for file in files)
        names -= {file.stem for file in repeated if beside[file.parent] > 1}
    return plain | names
