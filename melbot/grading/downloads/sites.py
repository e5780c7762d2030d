"""The bulk downloads of Moodle, Canvas and Gradescope, which say whose each file is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from melbot.core.errors import MelbotError
from melbot.files import MIB
from melbot.grading.downloads.listing import SUBMIT, File, Share, Student, entries, is_single_file
from melbot.grading.downloads.zips import MissingLibraryError

# A folder `Ann Lee_101_assignsubmission_file_`, or a file whose own name follows that.
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
# `leeann_LATE_101_9001_hw.py`. The second number is the upload's; typed text and links have none.
CANVAS = re.compile(
    r"(?P<name>.+?)_(?:LATE_|late_)?(?P<id>\d+)_"
    r"(?:(?P<upload>\d{3,})_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
UPLOADED_AGAIN = re.compile(r"submit(-\d+)?\.py", re.IGNORECASE)
METADATA = "submission_metadata.yml"
MAX_METADATA = 64 * MIB
Entries = dict[Path, list[File]]


def from_sites(folder: Path, files: list[File], *, in_zips: bool = True) -> Iterator[Share]:
    """The students of every download in `folder`, at any depth.

    Nothing that is a student's is searched further, so nobody can add a row by naming a file.
    """
    inside = entries(folder, files)
    shares = in_download(folder, inside)
    yield from shares
    taken = {file.path for share in shares for file in share.files}
    for entry, held in inside.items():
        if held[0].path in taken:
            continue
        if not is_single_file(entry, held):
            yield from from_sites(entry, held, in_zips=in_zips)
        elif held[0].is_zip and in_zips:
            try:
                members = held[0].unzipped()
            except MelbotError:  # It counts as a student's zip, whose row will give the cause.
                continue
            yield from from_sites(entry, members, in_zips=False)


def in_download(folder: Path, inside: Entries) -> list[Share]:
    """The students, if these entries of `folder` are a download."""
    return _gradescope(folder, inside) or _moodle(inside) or _canvas(inside)


def _moodle(inside: Entries) -> list[Share]:
    shares = _by_id(
        (match, entry, [replace(held[0], name=match["file"])] if match["file"] else held)
        for entry, held in inside.items()
        if (match := MOODLE.fullmatch(entry.name))
    )
    # With groups every name is `Group-Name`. A hyphen in only some is part of those names.
    names = [share.student.name.partition("-") for share in shares]
    if not all(name for *_, name in names) or len({group for group, *_ in names}) == len(names):
        return shares
    return [
        share._replace(student=share.student._replace(name=name))
        for share, (*_, name) in zip(shares, names, strict=True)
    ]


def _canvas(inside: Entries) -> list[Share]:
    files = [held[0] for entry, held in inside.items() if is_single_file(entry, held)]
    matches = {file: match for file in files if (match := CANVAS.fullmatch(file.name))}
    # A student's own `run_1_500_log.txt` has this form too.
    if 2 * len(matches) <= len(files) or not any(f.is_code or f.is_zip for f in matches):
        return []
    # Canvas adds -1, -2 and so on to a name that the student has uploaded before.
    newest = {
        match["id"]: file
        for file, match in sorted(matches.items(), key=lambda pair: int(pair[1]["upload"] or 0))
        if UPLOADED_AGAIN.fullmatch(match["file"])
    }
    return _by_id(
        (
            match,
            file.path,
            [replace(file, name=SUBMIT) if newest.get(match["id"]) is file else file],
        )
        for file, match in matches.items()
    )


def _by_id(found: Iterable[tuple[re.Match[str], Path, list[File]]]) -> list[Share]:
    shares: dict[str, Share] = {}
    for match, entry, files in found:
        first = Share(Student(match["name"], match["id"]), entry, [])
        shares.setdefault(match["id"], first).files.extend(files)
    return list(shares.values())


def _gradescope(folder: Path, inside: Entries) -> list[Share]:
    folders = [entry.name for entry in inside if re.fullmatch(r"submission_\d+", entry.name)]
    if not folders or folder / METADATA not in inside:
        return []
    submitters = _submitters(inside[folder / METADATA][0])
    return [
        Share(student, folder / name, inside.get(folder / name, []))
        for name in sorted({*submitters, *folders})
        for student in submitters.get(name) or [Student(name)]
    ]


def _submitters(metadata: File) -> dict[str, list[Student]]:
    """The students of each submission's folder. The keys with colons are Ruby's symbols."""
    try:
        import yaml
    except ModuleNotFoundError as error:
        raise MissingLibraryError(
            f"reading {metadata.path} needs PyYAML: run pip install pyyaml"
        ) from error
    try:
        # This loader leaves all as text, so the id 007 is not 7, and the name No is not False.
        listed = yaml.load(metadata.read(MAX_METADATA), yaml.BaseLoader)
        return {
            folder: [_student(each) for each in about[":submitters"]]
            for folder, about in listed.items()
        }
    except (MelbotError, yaml.YAMLError, RecursionError) as error:
        raise MelbotError(f"cannot read {metadata.path}: {error}") from error
    except (AttributeError, KeyError, TypeError) as error:
        raise MelbotError(
            f"{metadata.path} is not as Gradescope writes it: "
            "each submission needs :submitters, and each of those a :name"
        ) from error


def _student(submitter: dict[str, str]) -> Student:
    number, email = (submitter.get(key, "").strip() for key in (":sid", ":email"))
    return Student(submitter[":name"].strip(), number, email=email)
