"""The teacher's table of zips and passwords. No message may quote a cell of it."""

import csv
import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PureWindowsPath

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, read_bytes, source_name
from melbot.tables import CSV_DELIMITERS
from melbot.words.decoding import decode

MAX_TABLE = MIB
MAX_LINE = 1000


class Passwords:
    """Rows in which one cell names a zip or its student, and another is the password.

    A zip can tell whether a password is right, so the table's layout need not be known: every
    other cell of a row that names the zip is worth a try.

    >>> Passwords([("file", "password"), ("Ann.zip", " x1")]).to_try("class/ann.zip")
    [' x1', 'x1']
    """

    def __init__(self, rows: Iterable[Sequence[str]] = ()) -> None:
        self._rows: dict[str, list[tuple[Sequence[str], int]]] = defaultdict(list)
        for row in rows:
            for at, cell in enumerate(row):
                if key := _key(cell):
                    self._rows[key].append((row, at))

    def to_try(self, *names: str) -> list[str]:
        """What may be the password of the zip that has these names, each once."""
        places = [place for name in names for place in self._rows.get(_key(name), [])]
        cells = [cell for row, at in places for cell in (*row[at + 1 :], *row[:at])]
        # A space may be meant or stray, and a keyboard gives an accented letter as one character.
        forms = [form for cell in cells for form in (cell, _composed(cell.strip())) if form.strip()]
        return list(dict.fromkeys(forms))


def as_passwords(given: PathLike | Mapping[str, str] | None) -> Passwords:
    """The table in a file, or in a mapping from the names of zips."""
    if given is None or isinstance(given, Mapping):
        return Passwords((os.fspath(name), str(text)) for name, text in (given or {}).items())
    return read_passwords(given)


def read_passwords(
    path: PathLike, notice: Callable[[str], object] = lambda _: None, encoding: str | None = None
) -> Passwords:
    name = source_name(path)
    text, notices = decode(read_bytes(path, MAX_TABLE), name, encoding)
    for message in notices:
        notice(message)
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE:
            raise MelbotError(f"{name}, line {number}: it has over {MAX_LINE:,} characters")
        rows += _readings(line)
    if not rows:
        raise MelbotError(f"{name} has no row with a file name and a password, as in ann.zip,abc")
    return Passwords(rows)


def _readings(line: str) -> list[list[str]]:
    """The line's cells as a spreadsheet would have saved them, and as a person would have typed."""
    readings: list[list[str]] = []
    for separator in CSV_DELIMITERS:
        if separator in line:
            readings += csv.reader([line], delimiter=separator, skipinitialspace=True)
            readings.append(line.split(separator, 1))
    return readings


def _key(name: str) -> str:
    """A name without what people write in several ways: its folders, its case and `.zip`."""
    last = PureWindowsPath(name.strip()).name  # This kind of path takes either slash.
    return _composed(last).casefold().removesuffix(".zip")


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
