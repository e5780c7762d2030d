"""Tables: a column of words beside their counts, and perhaps other columns."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

from melbot.tables import TABLE_DELIMITERS
from melbot.text import counted, quoted
from melbot.words.entries import Entries, as_word, shown, unquoted
from melbot.words.letters import Alphabet
from melbot.words.plain import WORD_LABELS, Lines, label, without_heading

COUNT_LABELS = ("count", "freq", "occurrence")
_INDEX_LABELS = frozenset({"rank", "index", "id", "no", "number", "length"})
_MAX_HEADING_LINES = 5

_EMPTY = ("", None)
_MAX_DIGITS = 40
_NUMERIC = re.compile(r"\+?[.,]?[0-9][0-9.,'’\s]*(?:[eE][-+]?[0-9]+)?\s?%?")
_SPACERS = re.compile(r"['’\s%+]")
# With a decimal point, and commas between groups of digits: 1,234.5 or, as in India, 1,23,456.
_NUMBER = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d*)?(?:[eE]-?\d+)?")
_FROM_DECIMAL_COMMA = str.maketrans(",.", ".,")

Record = tuple[int, str, object]
"""A word's place in its file, the word as written, and its count: text, a JSON value or None."""


class Layout(NamedTuple):
    """Where things are in a table. Columns count from 0."""

    delimiter: str
    heading_lines: int
    width: int
    word_column: int
    count_column: int | None

    def __str__(self) -> str:
        words = f"words from column {self.word_column + 1} of {self.width}"
        if self.count_column is None:
            return f"{words}, and no counts"
        return f"{words}, and counts from column {self.count_column + 1}"


def find_layout(lines: Lines, header: bool | None, alphabet: Alphabet) -> Layout | None:
    """The layout of `lines`, if most of them are rows of a table."""
    sample = lines.sample()
    for delimiter in (*TABLE_DELIMITERS, " "):
        rows = [_cells(line, delimiter) for line in sample]
        layout = _with_numbers(rows, delimiter, header, alphabet)
        if layout := layout or _with_names(rows, delimiter, header):
            return layout
    return None


def is_empty_table(lines: Lines) -> bool:
    """Whether `lines` end in a header such as `word,count`, with only titles above it."""
    if not 0 < len(lines.texts) <= _MAX_HEADING_LINES:
        return False
    *titles, last = lines.sample()
    if any(all(map(as_word, re.split(f"[{TABLE_DELIMITERS}]", title))) for title in titles):
        return False
    names = set(map(label, re.split(f"[{TABLE_DELIMITERS} ]+", last))) - {""}
    counts = set(filter(_names_counts, names))
    return bool(counts and names & WORD_LABELS) and names <= counts | WORD_LABELS | _INDEX_LABELS


def read_table(lines: Lines, layout: Layout, entries: Entries, header: bool | None) -> None:
    lines = without_heading(lines, layout.heading_lines, entries, header)
    if layout.width > 1 + (layout.count_column is not None):
        entries.note(f"took {layout}")
    records: list[Record] = []
    for number, line in lines.numbered():
        cells = _cells(line, layout.delimiter)
        if len(cells) > layout.width:
            entries.refuse(number, f"{quoted(line)} has more than {layout.width} columns")
            continue
        cells += [""] * (layout.width - len(cells))
        count = None if layout.count_column is None else cells[layout.count_column].strip()
        records.append((number, cells[layout.word_column], count))
    add_records(records, entries)


def add_records(records: list[Record], entries: Entries) -> None:
    """Add words, with their counts if any has one. An empty or missing count is then 0."""
    if all(cell is None for _, _, cell in records):
        for place, word, _ in records:
            entries.add(place, word)
        return
    counts = _read_counts([cell for _, _, cell in records], entries.note)
    last_place, last_word, _ = records[-1]
    if _is_total(last_word, counts):
        entries.note(f"took {entries.unit} {last_place} for the total of the counts, not a word")
        counts.pop()
    for (place, word, cell), count in zip(records, counts, strict=False):
        if count is None:
            entries.refuse(place, f"{shown(cell)} is not a count for {quoted(word.strip())}")
        elif cell in _EMPTY:
            entries.add_uncounted(place, word)
        else:
            entries.add(place, word, count)
    if empty := [place for place, _, cell in records if cell in _EMPTY]:
        entries.note(
            f"counted 0 for {counted(len(empty), 'word')} without a count, "
            f"the first at {entries.unit} {empty[0]}"
        )


def _is_total(last_word: str, counts: list[float | None]) -> bool:
    if len(counts) < 3 or label(last_word) not in ("total", "grand total", "sum"):
        return False
    return math.isclose(counts[-1] or 0, sum(filter(None, counts[:-1])))


def _read_counts(cells: list[Any], note: Callable[[str], None]) -> list[float | None]:
    """The count in each cell, or None.

    >>> _read_counts(["1.234", "2,5", 1.234, "", "many"], print)
    [1234, 2.5, 1.234, 0, None]
    """
    if all(isinstance(c, str) and c.isdecimal() and len(c) <= _MAX_DIGITS for c in cells):
        return list(map(int, cells))
    written = _read_numbers([cell for cell in cells if isinstance(cell, str)], note)
    cells = [0 if cell in _EMPTY else cell for cell in cells]
    return [written.get(cell) if isinstance(cell, str) else _as_count(cell) for cell in cells]


def _read_numbers(cells: list[str], note: Callable[[str], None]) -> dict[str, float | None]:
    """The number in each cell that has one. The whole column decides what `.` and `,` mean."""
    bare = {cell: _SPACERS.sub("", cell) for cell in dict.fromkeys(cells) if _is_numeric(cell)}
    point = {cell: _number(text) for cell, text in bare.items()}
    comma = {cell: _number(text.translate(_FROM_DECIMAL_COMMA)) for cell, text in bare.items()}
    # The reading that fails less often wins, and else the one with fewer fractions.
    failures = [list(reading.values()).count(None) for reading in (point, comma)]
    fractions = [sum(mark in cell for cell in bare) for mark in ".,"]
    best = point if (failures[0], fractions[0]) <= (failures[1], fractions[1]) else comma
    doubtful = (cell for cell in best if best[cell] is not None and point[cell] != comma[cell])
    if failures[0] == failures[1] and (example := next(doubtful, None)):
        note(f"read the count {example!r} as {best[example]}, and the others likewise")
    return best


def _is_numeric(cell: str) -> bool:
    return len(cell) <= _MAX_DIGITS and _NUMERIC.fullmatch(cell) is not None


def _number(text: str) -> float | None:
    if not _NUMBER.fullmatch(text):
        return None
    plain = text.replace(",", "")
    return int(plain) if plain.isdigit() else _as_count(float(plain))


def _as_count(value: object) -> float | None:
    """`value`, if it is a number that can count something."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    if not 0 <= value < 10**_MAX_DIGITS:
        return None
    return int(value) if value == int(value) else value


def _cells(line: str, delimiter: str) -> list[str]:
    """The cells of a line, up to the last that is not empty."""
    if delimiter == " ":
        return line.split(maxsplit=csv.field_size_limit())
    # Line by line, so that a stray quote cannot swallow the rows after it.
    if '"' in line and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    else:
        cells = line.split(delimiter, csv.field_size_limit())
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _with_numbers(
    rows: list[list[str]], delimiter: str, header: bool | None, alphabet: Alphabet
) -> Layout | None:
    """The layout of a table that shows itself by rows of a word and a number."""
    data = [
        at for at, row in enumerate(rows) if _is_data(row, alphabet) and not (header and at == 0)
    ]
    if not data or data[0] > _MAX_HEADING_LINES or 2 * len(data) <= len(rows) - data[0]:
        return None
    if sum(len(row) == 1 for row in rows) > len(data):
        return None  # A short plain list with a stray number.
    heading_lines = 0 if header is False else _heading_lines(rows[: data[0]], header)
    names = [label(cell) for cell in rows[heading_lines - 1]] if heading_lines else []
    body = [rows[at] for at in data]
    width = Counter(map(len, body)).most_common(1)[0][0]
    columns = list(zip(*(row for row in body if len(row) == width), strict=True))
    if alphabet.symbols and _is_grid(columns, names):
        return None
    word = _word_column(columns, names[:width], alphabet)
    count = _count_column(columns, names[:width], word)
    return Layout(delimiter, heading_lines, max(width, len(names)), word, count)


def _with_names(rows: list[list[str]], delimiter: str, header: bool | None) -> Layout | None:
    """The layout of a table without numbers, such as `word,meaning`: only a header shows it."""
    if header is False or delimiter == " " or len(rows) < 2:
        return None
    names = [label(cell) for cell in rows[0]]
    if len(names) < 2 or any(len(row) != len(names) for row in rows):
        return None
    word = next((at for at, name in enumerate(names) if name in ("word", "words")), None)
    return None if word is None else Layout(delimiter, 1, len(names), word, None)


def _is_data(row: list[str], alphabet: Alphabet) -> bool:
    has_number = len(row) > 1 and any(_is_numeric(unquoted(cell)) for cell in row)
    return has_number and any(as_word(cell, alphabet) for cell in row)


def _is_grid(columns: list[tuple[str, ...]], names: list[str]) -> bool:
    """Numbers may be words. They are counts under a header, or as one of two unlike columns."""
    if any(name in WORD_LABELS or _names_counts(name) for name in names):
        return False
    return len(columns) > 2 or len({len(unquoted(cell)) for cell in chain(*columns)}) == 1


def _names_counts(name: str) -> bool:
    return any(part in name for part in COUNT_LABELS)


def _heading_lines(rows: list[list[str]], header: bool | None) -> int:
    """How many of the rows above the first sound one are titles or a header, not faulty data."""
    named = [at for at, row in enumerate(rows) if WORD_LABELS.intersection(map(label, row))]
    if named:
        return named[-1] + 1
    wordy = [
        at for at, row in enumerate(rows) if not any(_is_numeric(cell.strip()) for cell in row)
    ]
    return wordy[-1] + 1 if wordy else int(bool(header))


def _word_column(columns: list[tuple[str, ...]], names: list[str], alphabet: Alphabet) -> int:
    """The column with a fitting name, or else the first that is mostly words, if not numbers."""

    def fit(at: int) -> tuple[bool, ...]:
        cells, name = columns[at], names[at] if at < len(names) else ""
        mostly_words = 2 * sum(as_word(cell, alphabet) is not None for cell in cells) > len(cells)
        bare = list(map(unquoted, cells))
        numbers = all(map(_is_numeric, bare))
        spoken_for = numbers and (_names_counts(name) or _numbers_rows(bare))
        return mostly_words, name in WORD_LABELS, not numbers, not spoken_for

    return max(range(len(columns)), key=fit)


def _count_column(columns: list[tuple[str, ...]], names: list[str], word: int) -> int | None:
    """The column with a fitting name, or else the first of numbers that do not number the rows."""
    for at, name in enumerate(names):
        if at != word and _names_counts(name):
            return at
    for at, column in enumerate(columns):
        cells = [unquoted(cell) for cell in column]
        is_index = (at < len(names) and names[at] in _INDEX_LABELS) or (
            at < word and _numbers_rows(cells)
        )
        if 2 * sum(map(_is_numeric, cells)) > len(cells) and not is_index and at != word:
            return at
    return None


def _numbers_rows(cells: list[str]) -> bool:
    """Whether `cells` rise from 0 or 1, as ranks do. Invalid rows may have left gaps."""
    numbers = [
        int(cell.rstrip("."))
        for cell in cells
        if _is_numeric(cell) and cell.rstrip(".").isdecimal()
    ]
    rising = numbers == sorted(set(numbers))
    return len(numbers) == len(cells) and rising and numbers[-1] <= 2 * len(numbers)
