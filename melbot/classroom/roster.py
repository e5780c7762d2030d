"""`--roster`: a course site's gradebook, written back with the marks filled in."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from itertools import chain, zip_longest
from operator import itemgetter

from melbot.classroom.matching import Person
from melbot.core.errors import MelbotError
from melbot.files import MIB, split_key
from melbot.programs import tell
from melbot.tables import CSV_DELIMITERS
from melbot.text import spreadsheet_cell
from melbot.words.decoding import read_text

MAX_ROSTER = 64 * MIB
# The headings of Moodle's worksheet and export, of Canvas and of Gradescope.
WHOLE_NAMES = "full name", "student", "name"
NAME_PARTS = "first name", "last name", "surname"
NAMES = WHOLE_NAMES + NAME_PARTS
SITE_IDS = "identifier", "id", "sid", "sis user id"
LOGINS = "email address", "email", "sis login id", "username", "id number"
# Canvas has rows like these among its students.
NOBODY = "", "points possible", "test student"
# Where the file is about one assignment, and how a whole gradebook heads each of its own.
MARKS = "grade", "total score", "mark"
ASSIGNMENT = re.compile(r".+ \(\d+\)|(?!course total).+ \(real\)")
DECIMAL_COMMA = re.compile(r"\d+,\d\d")
# A row, by its headings.
Record = dict[str, str]


class Roster:
    """The file that `FILE` or `FILE#COLUMN` names. `people` has the student of each row."""

    def __init__(self, source: str, encoding: str | None) -> None:
        self.path, wanted = split_key(source)
        text, notices = read_text(self.path, MAX_ROSTER, encoding)
        for notice in notices:
            tell(notice)
        top, self._delimiter, self._rows = self._table(text)
        self._titles = self._rows[top]
        self._headings = list(map(_plain, self._titles))
        records = {
            at: dict(zip(self._headings, row, strict=False))
            for at, row in enumerate(self._rows)
            if at > top
        }
        people = {at: _person(record) for at, record in records.items()}
        self.people = {at: each for at, each in people.items() if _plain(each.name) not in NOBODY}
        self._column = self._marks_column(wanted, [records[at] for at in self.people])

    def filled(self, marks: Mapping[int, float | None]) -> str:
        """The file with these rows' marks. Only a name that could pass for a formula changes."""
        point = "," if any(map(DECIMAL_COMMA.fullmatch, chain(*self._rows))) else "."
        for at in self.people:
            cells = zip_longest(self._headings, self._rows[at], fillvalue="")
            self._rows[at] = [spreadsheet_cell(cell) if h in NAMES else cell for h, cell in cells]
        for at, mark in marks.items():
            self._rows[at][self._column] = str(mark).replace(".", point)
        out = io.StringIO()
        csv.writer(out, delimiter=self._delimiter).writerows(self._rows)
        return out.getvalue()

    def _table(self, text: str) -> tuple[int, str, list[list[str]]]:
        """The row with the headings, the delimiter, and all the rows."""
        fault = "no row has a heading such as Full name, Student or Name, and another beside it"
        readings = []
        for delimiter in CSV_DELIMITERS:
            reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
            try:
                rows = list(reader)
            except csv.Error as error:
                fault += f"; with {delimiter!r} between cells, line {reader.line_num}: {error}"
                continue
            for at, row in enumerate(rows):
                if row[1:] and set(map(_plain, row)).intersection(NAMES):
                    readings.append((at, delimiter, rows))
        if readings:  # The topmost, since Canvas's row `Student, Test;999` also has such a cell.
            return min(readings, key=itemgetter(0))
        raise MelbotError(f"{self.path} is no gradebook as a CSV file in English: {fault}")

    def _marks_column(self, wanted: str, records: list[Record]) -> int:
        """A gradebook's only assignment may be another one, so it is taken only if it is empty."""
        headings = self._headings
        others = [h for h in headings if ASSIGNMENT.fullmatch(h) or f"{h} - max points" in headings]
        found = own = [h for h in headings if h in MARKS]
        if key := _plain(wanted):
            found = [key] if key in headings else [h for h in others if key in h]
        elif len(others) == 1 and not any(_cells(record, others) for record in records):
            found = others
        if len(found) == 1:
            return headings.index(found[0])
        if shown := [title for title in self._titles if _plain(title) in (found or own + others)]:
            raise MelbotError(
                f"which column of {self.path} takes the marks? Write {self.path}#COLUMN, with "
                f"one of: {', '.join(shown)}"
            )
        headings.append("")
        self._titles.append(wanted or "mark")
        return len(headings) - 1


def _person(record: Record) -> Person:
    name = _cells(record, WHOLE_NAMES)[:1] or _cells(record, NAME_PARTS)
    # A table that has been through pandas may have 101.0 for 101.
    ids = {re.sub(r"^Participant |\.0$", "", cell) for cell in _cells(record, SITE_IDS)}
    return Person(" ".join(name), ids, _cells(record, LOGINS))


def _cells(record: Record, headings: Iterable[str]) -> list[str]:
    cells = (record.get(heading, "").strip() for heading in headings)
    return [cell for cell in cells if cell not in ("", "-")]  # Moodle has a dash for nothing.


def _plain(heading: str) -> str:
    return " ".join(heading.split()).casefold()
