"""Whose each file is in a class that a teacher laid out, by the names of files and folders."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from melbot.core.errors import MelbotError
from melbot.grading.downloads.listing import (
    File,
    Folder,
    Share,
    Student,
    common_folder,
    contenders,
    some,
)
from melbot.grading.downloads.work import likeliest

NAMELESS = {"submit", "submission"}


def in_class(top: Folder, sites: list[Share], named: Collection[Path]) -> list[Share]:
    """The students in `top`, starting with those that the `sites` have named."""
    match top.contenders:
        case [file] if file.is_submit and file in top.entries and not sites:
            return [Share(student_at(file.path), top)]
    taken = {share.entry.path for share in sites}
    downloads = {folder for path in taken for folder in path.parents}
    is_group = _test_for_groups(top, named)

    def in_group(group: Folder) -> Iterator[Share]:
        for entry in group.entries:
            path = entry.path
            if path in taken:
                continue
            if isinstance(entry, Folder):
                if path in downloads or is_group(entry, group):
                    yield from in_group(entry)
                else:
                    yield Share(Student(path.name), entry)
            # A submit.py beside several students is nobody's: a starter, or the teacher's own.
            elif path in downloads or (entry.is_submit and (sites or len(group.contenders) > 2)):
                continue
            elif entry.is_code or entry.is_zip:
                yield Share(student_at(path), entry)

    # Beside a download there may be late work, but also the teacher's own files.
    return sites + [each for each in in_group(top) if not sites or contenders(each.entry.files)]


def _test_for_groups(top: Folder, named: Collection[Path]) -> Callable[[Folder, Folder], bool]:
    """A folder is one student's, or else a group of them: a section, or a wrapper around the class.

    The paths that the user has `named` settle what is in doubt.
    """
    nameless = nameless_among([file.path for file in top.contenders])
    zips = Counter(file.path.parent for file in top.files if file.is_zip)
    lone_zips = sum(count == 1 for folder, count in zips.items() if folder != top.path)

    def is_group(folder: Folder, parent: Folder) -> bool:
        found = folder.contenders
        if len(found) > 1 and folder.path in named:
            return True
        unsigned = [file for file in found if file.path.stem.lower() in nameless]
        own = [file for file in unsigned if file in folder.entries]
        if own == found or any(file.path in named for file in found):
            return False
        if _are_several(found) and len(found) >= len(parent.contenders):  # A wrapper.
            return True
        # A class is laid out in one way, so the folders beside it are evidence.
        beside = [entry.contenders for entry in parent.entries if isinstance(entry, Folder)]
        singles = sum(len(each) == 1 for each in beside)
        depths = [len(file.path.parts) for each in filter(_are_several, beside) for file in each]
        if not _are_several(found):  # A section of one is laid out as the larger ones are.
            file = likeliest(found)[0]
            is_signed_zip = file.is_zip and not unsigned and 2 * lone_zips <= zips.total()
            return not own and (is_signed_zip or depths.count(len(file.path.parts)) > singles)
        if own or singles > len(depths):
            raise _two_readings(folder, f"add the file to grade, such as {found[0].path}", "add")
        return True

    return is_group


def is_class(zipped: Folder) -> bool:
    """Whether this zip is a class, and not one student's."""
    found = zipped.contenders
    if len(found) < 2:
        return any(file.is_zip for file in found)
    if _are_several(found) and _has_submit(found):
        raise _two_readings(zipped, "put the zip in a folder, and name that folder", "name")
    return _are_several(found)


def _are_several(found: list[File]) -> bool:
    """Whether they are more than one student's, who may have kept another version of submit.py."""
    return len(found) > 2 or (len(found) == 2 and not _has_submit(found))


def _has_submit(found: list[File]) -> bool:
    """Whether a submit.py stands above or beside all the others."""
    top = common_folder(found)
    return any(file.is_submit and file.path.parent == top for file in found)


def _two_readings(folder: Folder, for_one: str, verb: str) -> MelbotError:
    return MelbotError(
        f"{folder.path} can be read in two ways, since it holds {some(folder.contenders)}\n"
        f"If they are one student's, {for_one}\n"
        f"If they are several students', {verb} {folder.path}/ with its last slash"
    )


def student_at(path: Path, nameless: Collection[str] = NAMELESS) -> Student:
    """The student whom a file names, or else its folder.

    >>> student_at(Path("class/ann.zip")).name, student_at(Path("bob/hw.py"), {"hw"}).name
    ('ann', 'bob')
    """
    file = Path(os.path.abspath(path))  # noqa: PTH100, since resolving would follow links
    return Student(file.parent.name if file.stem.lower() in nameless else file.stem)


def nameless_among(files: list[Path]) -> set[str]:
    """The names that tell no student from another, as `submit` does not.

    So are those that stand in several folders, unless they look like sections with namesakes.

    >>> nameless_among([Path("ann/hw2.zip"), Path("bob/hw2.zip")]) - NAMELESS
    {'hw2'}
    >>> nameless_among([*map(Path, ["a/ann.zip", "a/bob.zip", "b/ann.zip", "b/cy.zip"])]) - NAMELESS
    set()
    """
    folders = Counter(stem for stem, _ in {(file.stem, file.parent) for file in files})
    repeated = [file for file in files if folders[file.stem] > 1]
    if 2 * len(repeated) <= len(files):
        beside = Counter(file.parent for file in files)
        repeated = [file for file in repeated if beside[file.parent] == 1]
    return NAMELESS | {file.stem.lower() for file in repeated}
