"""The bulk downloads of Moodle, Canvas and Gradescope, which say whose each file is."""

import re
from dataclasses import replace

from melbot.core.errors import MelbotError
from melbot.files import MIB
from melbot.grading.downloads.listing import SUBMIT, File, Folder, Share, Student
from melbot.grading.downloads.zips import MissingLibraryError

# A folder `Ann Lee_101_assignsubmission_file_`, or a file whose own name follows that.
MOODLE = re.compile(
    r"(?P<name>(?:(?P<group>[^-_]+)-)?(?P<member>.+?))"
    r"_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)"
)
# `leeann_LATE_101_9001_hw.py`. The second number is the upload's; typed text and links have none.
CANVAS = re.compile(
    r"(?P<name>.+?)_(?:LATE_|late_)?(?P<id>\d+)_"
    r"(?:(?P<upload>\d{3,})_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
UPLOADED_AGAIN = re.compile(r"submit(-\d+)?\.py", re.IGNORECASE)
GRADESCOPE = re.compile(r"submission_\d+")
METADATA = "submission_metadata.yml"
MAX_METADATA = 64 * MIB


def from_sites(folder: Folder, *, in_zips: bool = True) -> list[Share]:
    """The students of every download in `folder`, at any depth.

    Nothing that is a student's is searched further, so nobody can add a row by naming a file.
    """
    shares = in_download(folder)
    taken = {share.entry.path for share in shares}
    for entry in folder.entries:
        if entry.path in taken:
            continue
        if isinstance(entry, Folder):
            shares += from_sites(entry, in_zips=in_zips)
        elif entry.is_zip and in_zips:
            try:
                inside = entry.unzipped()
            except MelbotError:  # It counts as a student's zip, whose row will give the cause.
                continue
            shares += from_sites(inside, in_zips=False)
    return shares


def in_download(folder: Folder) -> list[Share]:
    """The students, if this very folder is a download."""
    return _gradescope(folder) or _moodle(folder) or _canvas(folder)


def _moodle(folder: Folder) -> list[Share]:
    matches = {entry: m for entry in folder.entries if (m := MOODLE.fullmatch(entry.path.name))}
    # With groups every name is `Group-Name`. A hyphen in only some is part of those names.
    groups = [match["group"] for match in {m["id"]: m for m in matches.values()}.values()]
    name = "member" if all(groups) and len(set(groups)) < len(groups) else "name"
    return [
        Share(
            Student(match[name], match["id"]),
            replace(entry, name=match["file"]) if isinstance(entry, File) else entry,
        )
        for entry, match in matches.items()
    ]


def _canvas(folder: Folder) -> list[Share]:
    files = [entry for entry in folder.entries if isinstance(entry, File)]
    matches = {file: match for file in files if (match := CANVAS.fullmatch(file.name))}
    # A student's own `run_1_500_log.txt` has this form too.
    if 2 * len(matches) <= len(files) or not any(f.is_code or f.is_zip for f in matches):
        return []
    # Canvas adds -1, -2 and so on to a name that the student has uploaded before.
    uploads = [match for match in matches.values() if UPLOADED_AGAIN.fullmatch(match["file"])]
    newest = {match["id"]: match for match in sorted(uploads, key=lambda m: int(m["upload"]))}
    return [
        Share(
            Student(match["name"], match["id"]),
            replace(file, name=SUBMIT) if match in newest.values() else file,
        )
        for file, match in matches.items()
    ]


def _gradescope(folder: Folder) -> list[Share]:
    inside = {entry.path.name: entry for entry in folder.entries}
    metadata = inside.get(METADATA)
    names = list(filter(GRADESCOPE.fullmatch, inside))
    if not (names and isinstance(metadata, File)):
        return []
    submitters = _submitters(metadata)
    return [
        Share(student, inside.get(name, Folder(folder.path / name, [])))
        for name in sorted({*submitters, *names})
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
