"""The teacher's table of zips and passwords. No message may quote a cell of it."""

import csv
import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PureWindowsPath

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, source_name
from melbot.tables import CSV_DELIMITERS
from melbot.words.decoding import read_text

MAX_TABLE = MIB
MAX_LINE = 1000


class Passwords:
    """Rows in which one cell names a zip or its student, and another is the password.

    A zip can tell whether a password is right, so the table's layout need not be known: every
    cell of a row that names the zip is worth a try.

    >>> Passwords([("file", "password"), ("Ann.zip", " x1")]).to_try("class/ann.zip")
    ['Ann.zip', ' x1', 'x1']
    """

    def __init__(self, rows: Iterable[Sequence[str]] = ()) -> None:
        self._cells: dict[str, list[str]] = defaultdict(list)
        for row in rows:
            cells = list(filter(str.strip, row))
            if len(cells) > 1:
                # A space may be meant or stray, and a keyboard gives an accented letter as one.
                forms = [form for cell in cells for form in (cell, _composed(cell.strip()))]
                for key in filter(None, map(_key, cells)):
                    self._cells[key] += forms

    def to_try(self, *names: str) -> list[str]:
        """What may be the password of the zip that has these names, each once."""
        return list(dict.fromkeys(cell for name in names for cell in self._cells[_key(name)]))


def as_passwords(
    given: PathLike | Mapping[str, str] | None,
    notice: Callable[[str], object] = lambda _: None,
    encoding: str | None = None,
) -> Passwords:
    """The table in a file, or in a mapping from the names of zips."""
    if given is None or isinstance(given, Mapping):
        return Passwords((os.fspath(name), str(text)) for name, text in (given or {}).items())
    name = source_name(given)
    text, notices = read_text(given, MAX_TABLE, encoding)
    for message in notices:
        notice(message)
    rows: list[list[str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE:
            raise MelbotError(f"{name}, line {number}: it has over {MAX_LINE:,} characters")
        for separator in CSV_DELIMITERS:
            if separator in line:  # As a spreadsheet would save it, and as a person would type it.
                rows += csv.reader([line], delimiter=separator, skipinitialspace=True)
                rows.append(line.split(separator, 1))
    if not rows:
        raise MelbotError(f"{name} has no row with a file name and a password, as in ann.zip,abc")
    return Passwords(rows)


def _key(name: str) -> str:
    """A name without what people write in several ways: its folders, its case and `.zip`."""
    last = PureWindowsPath(name.strip()).name  # This kind of path takes either slash.
    return _composed(last).casefold().removesuffix(".zip")


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
