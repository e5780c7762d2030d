"""The rounds that a strategy file states. Its three formats each have a line for each secret."""

import csv
import re
import reprlib
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.tables import CSV_DELIMITERS
from melbot.text import from_spreadsheet
from melbot.words.clusters import in_letters
from melbot.words.letters import Alphabet

FORMATS = """\
These formats can be imported, each with a line for each secret:
  csv      the secret, then its queries    dog,cat,dog
  guesses  the queries, up to the secret   cat,dog
  tree     those with their responses      cat BBB1 dog GGG2"""
MAX_TITLE_ROWS = 10
QUERY_HEADING = re.compile(r"query[ _]?([0-9]{1,9})")
# A response that itself ends in a digit is set off from the number by a colon.
NUMBERED_RESPONSE = re.compile(r"(.*?):?([0-9]{1,9})")
TREE_START = re.compile(r"\s*\S*[^\s,;][ \t]+(?!query_)\S*[^\s0-9][0-9]+(\s|$)", re.IGNORECASE)

# The number of a line, and its cells.
Record = tuple[int, list[str]]


class StatedRound(NamedTuple):
    """The queries asked for one secret, and the responses to them if the file states those."""

    line: int
    secret: str
    queries: list[str]
    responses: list[str] | None = None


class LineError(MelbotError):
    """A fault on one line. Whoever knows the file's name puts that before it."""

    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"line {line}: {cause}")


class StrategyFile:
    """A file's text, whose content tells its format.

    A `tree` starts with a query and a numbered response. A `csv` has our header, or else a row
    whose first word is asked later in it. Anything else is taken for `guesses`.

    assumed  the format that `rounds` took it for, if nothing in it says so for sure
    notices  one for each line or column that `rounds` has skipped
    """

    def __init__(self, text: str, alphabet: Alphabet) -> None:
        # A fence comes with a copy from Markdown.
        self._lines = ["" if line.startswith(("#", "```")) else line for line in text.split("\n")]
        self._alphabet, self._text = alphabet, "\n".join(self._lines)
        self.assumed = ""
        self.notices: list[str] = []

    def rounds(self) -> list[StatedRound]:
        if TREE_START.match(self._text):
            return self._tree_rounds()
        records = self._records()
        for at, (_, header) in enumerate(records[: MAX_TITLE_ROWS + 1]):
            if columns := _columns(header):
                self._skip(records[:at])
                return self._csv_rounds(self._in_order(records[at:], columns))
        won = [cells[0].lower() in map(str.lower, filter(None, cells[1:])) for _, cells in records]
        self.assumed = "csv" if any(won) else "guesses"
        if any(won):
            titles = 0 if won[0] else 1
            self._skip(records[:titles])
            return self._csv_rounds(records[titles:])
        return [StatedRound(line, words[-1], words) for line, words in self._words(records)]

    def _records(self) -> list[Record]:
        """The rows that are not empty. Where none has two cells, spaces stand for the commas."""
        delimiter = max(CSV_DELIMITERS, key=self._text.count)
        delimiter = delimiter if delimiter in self._text else " "
        reader = csv.reader(self._lines, delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise LineError(reader.line_num, f"not valid CSV: {error}") from None
        return [(line, cells) for line, cells in rows if any(cells)]

    def _skip(self, titles: list[Record]) -> None:
        for line, cells in titles:
            title = reprlib.repr(" ".join(cells).strip())
            self.notices.append(f"line {line}: skipped {title} as a title or header")

    def _in_order(self, records: list[Record], columns: list[int]) -> list[Record]:
        """The rows under our header, by its `columns`: spreadsheets move some and add others."""
        (line, header), *rows = records
        # A round may be longer than the header, but a column before its end is something else.
        end = max(at for at, name in enumerate(header, 1) if name)
        for at in sorted(set(range(end)).difference(columns)):
            name = reprlib.repr(header[at])
            self.notices.append(f"line {line}: left out column {at + 1}, {name}")
        return [
            (line, [cells[at] for at in columns if at < len(cells)] + cells[end:])
            for line, cells in rows
        ]

    def _csv_rounds(self, records: list[Record]) -> list[StatedRound]:
        return [StatedRound(line, words[0], words[1:]) for line, words in self._words(records)]

    def _words(self, records: list[Record]) -> list[Record]:
        return [
            (line, [self._word(line, from_spreadsheet(cell)) for cell in cells if cell])
            for line, cells in records
            if any(cells)
        ]

    def _word(self, line: int, text: str) -> str:
        word = self._alphabet.spell(text)
        if not self._alphabet.is_word(word):
            fault = self._alphabet.fault(word)
            cause = f"{reprlib.repr(text)} is not a word"
            raise LineError(line, f"{cause}: {fault}" if fault else cause)
        return in_letters(word)

    def _tree_rounds(self) -> list[StatedRound]:
        """The numbers tell how many fields are left blank, so the indentation need not survive.

        salet BBBBB1 courd BBBBB2 nymph BBBBY3 whiff GGGGG4
                                        GGGGG3
        """
        rounds, fields = [], list[str]()
        for line, own in enumerate(map(str.split, self._lines), 1):
            if not own:
                continue
            blanks = 2 * _numbered(line, own[-1])[1] - len(own)
            if not 0 <= blanks <= len(fields):
                last = reprlib.repr(own[-1])
                raise LineError(line, f"{last} does not follow on from the line above")
            fields = fields[:blanks] + [
                _response(line, field, at // 2 + 1) if at % 2 else self._word(line, field)
                for at, field in enumerate(own, blanks)
            ]
            rounds.append(StatedRound(line, fields[-2], fields[::2], fields[1::2]))
        return rounds


def _columns(header: list[str]) -> list[int]:
    """Where the secret and each query stand, if this is our own header."""
    names = [cell.lower() for cell in header]
    turns = {n: int(m[1]) for n, name in enumerate(names) if (m := QUERY_HEADING.fullmatch(name))}
    if "secret" not in names or not turns:
        return []
    return [names.index("secret"), *sorted(turns, key=turns.__getitem__)]


def _response(line: int, field: str, expected: int) -> str:
    response, number = _numbered(line, field)
    if number != expected:
        raise LineError(line, "the responses are not numbered 1, 2, 3 and so on")
    return response


def _numbered(line: int, field: str) -> tuple[str, int]:
    match = NUMBERED_RESPONSE.fullmatch(field)
    if match is None:
        raise LineError(line, f"{reprlib.repr(field)} is not a response such as BYBBG2")
    return match[1], int(match[2])
