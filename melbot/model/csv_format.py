"""The CSV strategy: a header, then each secret followed by its queries."""

import csv
import re
import reprlib

from melbot.core.errors import MelbotError
from melbot.model.model import Model, forfeits
from melbot.model.rows import LineError, StatedRound, is_remark, word_on
from melbot.tables import CSV_DELIMITERS, csv_text
from melbot.text import from_spreadsheet
from melbot.words.letters import Alphabet

MAX_TITLE_ROWS = 10
QUERY_HEADING = re.compile(r"query[ _]?([0-9]{1,9})")

Record = tuple[int, list[str]]


def write_csv(model: Model) -> str:
    paths = [model.path(secret) for secret in model.secrets]
    for secret, path in zip(model.secrets, paths, strict=True):
        if secret not in path and forfeits(model, secret):
            raise MelbotError(
                f"the csv format cannot hold a round that ends in an index outside the list "
                f"({secret!r}): export as text, or save the model"
            )
    header = ["secret", *(f"query_{n + 1}" for n in range(max(map(len, paths))))]
    return csv_text([header, *([s, *path] for s, path in zip(model.secrets, paths, strict=True))])


def is_csv(records: list[Record], alphabet: Alphabet) -> bool:
    """Whether there is our header, or there are rows of words that each open with their own."""
    rows = [list(filter(None, cells)) for _, cells in records]
    if names_columns(records) or any(is_path(cells, alphabet) for cells in rows):
        return True
    # Every round may be lost.
    secrets = {cells[0] for cells in rows if len(cells) > 1 and all(map(alphabet.is_word, cells))}
    return 2 * len(secrets) > len(rows)


def names_columns(records: list[Record]) -> bool:
    return any(_columns(header) for _, header in records[: MAX_TITLE_ROWS + 1])


def read_csv(records: list[Record], alphabet: Alphabet) -> tuple[list[StatedRound], list[str]]:
    """The rows, and a notice for each line or column skipped, other than our own header."""
    records, notices = _in_named_columns(records)
    records = [(line, filled) for line, cells in records if (filled := list(filter(None, cells)))]
    headings = _heading_count([cells for _, cells in records[: MAX_TITLE_ROWS + 1]], alphabet)
    notices += [
        f"line {line}: skipped {reprlib.repr(' '.join(cells))} as a title or header"
        for line, cells in records[:headings]
        if not _is_header(cells)
    ]
    words = [
        (line, [word_on(line, cell, alphabet) for cell in cells])
        for line, cells in records[headings:]
    ]
    return [StatedRound(line, secret, queries) for line, (secret, *queries) in words], notices


def _in_named_columns(records: list[Record]) -> tuple[list[Record], list[str]]:
    """Under our own header, its columns in their order: spreadsheets move some and add others."""
    for at, (line, header) in enumerate(records[: MAX_TITLE_ROWS + 1]):
        if columns := _columns(header):
            # A round may be longer than the header, but a column before its end is something else.
            beyond = len(header) if any(header[max(columns) + 1 :]) else max(columns) + 1
            others = sorted(set(range(beyond)).difference(columns))
            notices = [
                f"line {line}: left out column {n + 1}, {reprlib.repr(header[n])}" for n in others
            ]
            return records[:at] + [_cells(row, columns, beyond) for row in records[at:]], notices
    return records, []


def _columns(header: list[str]) -> list[int]:
    """Where the secret and each query stand, if this is our own header."""
    names = [cell.lower() for cell in header]
    turns = {n: int(m[1]) for n, name in enumerate(names) if (m := QUERY_HEADING.fullmatch(name))}
    if "secret" not in names or not turns:
        return []
    return [names.index("secret"), *sorted(turns, key=turns.__getitem__)]


def _cells(record: Record, columns: list[int], beyond: int) -> Record:
    line, cells = record
    return line, [cells[n] for n in columns if n < len(cells)] + cells[beyond:]


def read_records(text: str) -> list[Record]:
    """The line number and the cells of each row that is neither empty nor a comment."""
    lines = ["" if is_remark(line) else line for line in text.split("\n")]
    delimiter = max(CSV_DELIMITERS, key=text.count)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [
            (reader.line_num, [from_spreadsheet(cell.strip()) for cell in row]) for row in reader
        ]
    except csv.Error as error:
        raise LineError(reader.line_num, f"not valid CSV: {error}") from None
    return [(line, cells) for line, cells in rows if any(cells)]


def _heading_count(rows: list[list[str]], alphabet: Alphabet) -> int:
    """How many rows stand above the strategy. The header may be missing, or have titles above."""
    for count, cells in enumerate(rows, 1):
        if is_path(cells, alphabet):
            return min(count - 1, 1)
        if _is_header(cells):
            return count
    return 1


def _is_header(cells: list[str]) -> bool:
    """A name, and then numbered ones. A round of numbers has one for its secret too."""
    numbered = [re.fullmatch(r"\D*\d+", cell) is not None for cell in cells]
    return len(cells) > 1 and not numbered[0] and all(numbered[1:])


def is_path(cells: list[str], alphabet: Alphabet) -> bool:
    """Symbols count even where they are no letters, so that their round is not just skipped."""
    words, widest = list(map(alphabet.spell, cells)), alphabet.given(None, symbols=True)
    return len(words) > 1 and words[0] in words[1:] and all(map(widest.is_word, words))
