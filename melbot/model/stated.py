"""The rounds that a strategy file states. Its three formats each have a line for each secret."""

import csv
import re
import reprlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.tables import CSV_DELIMITERS
from melbot.text import from_spreadsheet

FORMATS = """\
These formats can be imported, each with a line for each secret:
  csv      the secret, then its queries    dog,cat,dog
  guesses  the queries, up to the secret   cat,dog
  tree     those with their responses      cat BBB1 dog GGG2"""
MAX_TITLE_ROWS = 10
QUERY_HEADING = re.compile(r"query[ _]?([0-9]{1,9})")
TURN = re.compile(r"[0-9]{1,9}$")
TREE_START = re.compile(r"\s*\S*[^\s,;][ \t]+(?![,;]?query_)\S*[^\s0-9][0-9]+(\s|$)", re.IGNORECASE)


class Row(NamedTuple):
    """A line's cells. In a round they are the secret and its queries, with any stated responses."""

    line: str
    cells: list[str]
    responses: Sequence[str] = ()


class StrategyFile:
    """A file's text, whose content tells its format.

    A `tree` starts with a query and a numbered response. A `csv` has our header, or else a row
    whose first word is asked later in it. Anything else is taken for `guesses`.

    assumed  the format that `rounds` took it for, if nothing in it says so for sure
    notices  one for each line or column that `rounds` has skipped
    """

    def __init__(self, text: str) -> None:
        # A fence comes with a copy from Markdown.
        self._text = re.sub(r"(?m)^(#|```).*", "", text)
        self.assumed = ""
        self.notices: list[str] = []

    def rounds(self) -> list[Row]:
        if TREE_START.match(self._text):
            return list(_tree_rounds(self._text))
        rows = _table(self._text)
        for at, header in enumerate(rows[: MAX_TITLE_ROWS + 1]):
            if columns := _columns(header.cells):
                return self._in_order(columns, *self._without_titles(rows, at))
        won = [row.cells[0].lower() in filter(None, map(str.lower, row.cells[1:])) for row in rows]
        self.assumed = "csv" if any(won) else "guesses"
        if any(won):
            return self._without_titles(rows, 0 if won[0] else 1)
        return [Row(line, [cells[-1], *cells]) for line, cells, _ in rows]

    def _without_titles(self, rows: list[Row], count: int) -> list[Row]:
        for line, cells, _ in rows[:count]:
            title = reprlib.repr(" ".join(cells).strip())
            self.notices.append(f"{line}: skipped {title} as a title or header")
        return rows[count:]

    def _in_order(self, columns: list[int], header: Row, *rows: Row) -> list[Row]:
        """The rows under our header, by its `columns`: spreadsheets move some and add others."""
        for at, name in enumerate(header.cells):
            if at not in columns:
                self.notices.append(
                    f"{header.line}: left out column {at + 1}, {reprlib.repr(name)}"
                )
        end = len(header.cells)  # A round may be longer than the header.
        return [
            Row(line, [cells[at] for at in columns if at < len(cells)] + cells[end:])
            for line, cells, _ in rows
        ]


def _table(text: str) -> list[Row]:
    """The rows, less the empty cells at their ends. Without a delimiter, spaces stand for it."""
    delimiter = max(CSV_DELIMITERS, key=text.count)
    delimiter = delimiter if delimiter in text else " "
    reader = csv.reader(text.split("\n"), delimiter=delimiter, skipinitialspace=True)
    rows = []
    try:
        for raw in reader:
            cells = [from_spreadsheet(cell.strip()) for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(f"line {reader.line_num}", cells))
    except csv.Error as error:
        raise MelbotError(f"line {reader.line_num}: not valid CSV: {error}") from None
    return rows


def _columns(header: list[str]) -> list[int]:
    """Where the secret and each query stand, if this is our own header."""
    names = [cell.lower() for cell in header]
    turns = {n: int(m[1]) for n, name in enumerate(names) if (m := QUERY_HEADING.fullmatch(name))}
    if "secret" not in names or not turns:
        return []
    return [names.index("secret"), *sorted(turns, key=turns.__getitem__)]


def _tree_rounds(text: str) -> Iterator[Row]:
    """The numbers tell how many fields are left blank, so the indentation need not survive.

    salet BBBBB1 courd BBBBB2 nymph BBBBY3 whiff GGGGG4
                                    GGGGG3
    """
    fields: list[str] = []
    for number, own in enumerate(map(str.split, text.split("\n")), 1):
        if not own:
            continue
        line, last = f"line {number}", reprlib.repr(own[-1])
        if not (turn := TURN.search(own[-1])):
            raise MelbotError(f"{line}: {last} is not a response such as BYBBG2")
        blanks = 2 * int(turn[0]) - len(own)
        if not 0 <= blanks <= len(fields):
            raise MelbotError(f"{line}: {last} does not follow on from the line above")
        fields[blanks:] = own
        yield Row(line, [fields[-2], *fields[::2]], fields[1::2])
