"""`--roster`: a course site's gradebook, written back with the marks filled in."""

import csv
import io
import re
from collections.abc import Mapping
from itertools import chain
from operator import itemgetter

from melbot.classroom.matching import Person
from melbot.core.errors import MelbotError
from melbot.files import MIB, read_bytes, split_key
from melbot.programs import tell
from melbot.tables import CSV_DELIMITERS
from melbot.text import spreadsheet_cell
from melbot.words.decoding import decode

MAX_ROSTER = 64 * MIB
# The headings of Moodle's worksheet and export, of Canvas and of Gradescope.
NAMES = "full name", "student", "name", "first name", "last name", "surname"
SITE_IDS = "identifier", "id", "sid", "sis user id"
LOGINS = "email address", "email", "sis login id", "username", "id number"
# Canvas has rows like these among its students.
NOBODY = "", "points possible", "test student"
# Where the file is about one assignment, and how a whole gradebook heads each of its own.
MARKS = "grade", "total score", "mark"
ASSIGNMENT = re.compile(r".+ \(\d+\)|(?!course total).+ \(real\)")
DECIMAL_COMMA = re.compile(r"\d+,\d\d")


class Roster:
    """The file that `FILE` or `FILE#COLUMN` names. `people` has the student of each row."""

    def __init__(self, source: str, encoding: str | None) -> None:
        self.path, wanted = split_key(source)
        text, notices = decode(read_bytes(self.path, MAX_ROSTER), str(self.path), encoding)
        for notice in notices:
            tell(notice)
        self._top, self._delimiter, self._rows = self._table(text)
        self._headings = list(map(_plain, self._rows[self._top]))
        everyone = {at: self._person(at) for at in range(self._top + 1, len(self._rows))}
        self.people = {at: each for at, each in everyone.items() if _plain(each.name) not in NOBODY}
        self._column = self._marks_column(wanted)

    def filled(self, marks: Mapping[int, float | None]) -> str:
        """The file with these rows' marks. Only a name that could pass for a formula changes."""
        has_commas = any(map(DECIMAL_COMMA.fullmatch, chain(*self._rows)))
        for at in self.people:
            row = self._rows[at]
            row += [""] * (len(self._headings) - len(row))
            for column in self._columns(*NAMES):
                row[column] = spreadsheet_cell(row[column])
            if at in marks:
                row[self._column] = str(marks[at]).replace(".", "," if has_commas else ".")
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

    def _columns(self, *headings: str) -> list[int]:
        return [self._headings.index(each) for each in headings if each in self._headings]

    def _cells(self, at: int, *headings: str) -> list[str]:
        row = self._rows[at]
        cells = (row[column].strip() for column in self._columns(*headings) if column < len(row))
        return [cell for cell in cells if cell not in ("", "-")]  # Moodle has a dash for nothing.

    def _person(self, at: int) -> Person:
        name = self._cells(at, *NAMES[:3])[:1] or self._cells(at, *NAMES[3:])
        # A table that has been through pandas may have 101.0 for 101.
        ids = {re.sub(r"^Participant |\.0$", "", cell) for cell in self._cells(at, *SITE_IDS)}
        return Person(" ".join(name), ids, set(self._cells(at, *LOGINS)))

    def _marks_column(self, wanted: str | None) -> int:
        """A gradebook's only assignment may be another one, so it is taken only if it is empty."""
        headings = self._headings
        others = [h for h in headings if ASSIGNMENT.fullmatch(h) or f"{h} - max points" in headings]
        is_free = len(others) == 1 and not any(self._cells(at, *others) for at in self.people)
        found = self._columns(*(others if is_free else MARKS))
        if key := _plain(wanted or ""):
            found = self._columns(key) or self._columns(*(each for each in others if key in each))
        if len(found) == 1:
            return found[0]
        shown = [self._rows[self._top][at] for at in found or self._columns(*MARKS, *others)]
        if shown:
            raise MelbotError(
                f"which column of {self.path} takes the marks? Write {self.path}#COLUMN, with "
                f"one of: {', '.join(shown)}"
            )
        headings.append("")
        self._rows[self._top].append(wanted or "mark")
        return len(headings) - 1


def _plain(heading: str) -> str:
    return " ".join(heading.split()).casefold()
