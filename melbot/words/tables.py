"""Tables: telling one from a plain list, and finding its delimiter and its heading."""

import csv
from itertools import takewhile
from statistics import multimode
from typing import NamedTuple

from melbot.text import quoted
from melbot.words.columns import (
    Column,
    columns_of,
    mostly,
    names_counts,
    names_words,
    read_rows,
    which_column,
)
from melbot.words.counts import is_numeric
from melbot.words.entries import Entries
from melbot.words.lines import Lines, note_kept, only_capital, without_heading

# In the order of trial: a comma may be part of a number. No line has a line break, so that one
# stands for a single column.
_DELIMITERS = (*"\t;|,", ": ", " ", "\n")
_MAX_HEADING_LINES = 5


class Table(NamedTuple):
    """What a sample of a file's lines shows."""

    delimiter: str
    heading_lines: int
    columns: list[Column]


def find_table(lines: Lines, entries: Entries) -> Table | None:
    """The table that `lines` show themselves to be. With a key, they are one in any case."""
    sample = lines.sample()
    tables = [_table(sample, delimiter, entries) for delimiter in _DELIMITERS]
    # The first that sets words apart from something else is the likeliest.
    table = max(
        tables, key=lambda t: (len(t.columns) > 1, any(c.words or c.name for c in t.columns))
    )
    columns = table.columns
    if entries.key or (columns[1:] and _is_evident(columns, entries)):
        return table
    if columns[1:] and sample[2:]:
        if any(map(_is_other_data, columns)):
            raise which_column("is a table with no heading like 'word'", columns, entries)
        if table.delimiter in sample[-1]:
            entries.note(
                f"read every column; to pick one, write {entries.path}#1 or the like", is_doubt=True
            )
    return None


def _is_other_data(column: Column) -> bool:
    """Whether it holds such things as dates or definitions."""
    return mostly(" " in cell or (cell and not column.words) for cell in column.cells)


def _is_evident(columns: list[Column], entries: Entries) -> bool:
    """Whether a heading or numbers show a table, where a plain list has words side by side."""
    names = [column.name for column in columns]
    if not columns[0].cells:  # A header alone, or else a list on one line.
        return len(names) < 7 and bool(names_counts(names[-1]))
    # With symbols, numbers may be words. They are counts as one of two unlike columns.
    lengths = {len(cell) for column in columns for cell in column.cells}
    may_count = any(names) or not entries.alphabet.symbols or len(names) == 2 <= len(lengths)
    return any(
        (is_numbers and may_count)
        or (name in ("word", "words") and all(cells))
        or (not words and any(map(names_words, names)))
        for _, name, cells, words, is_numbers in columns
    )


def read_table(lines: Lines, table: Table, entries: Entries) -> None:
    delimiter, heading_lines, columns = table
    lines, width = without_heading(lines, heading_lines, entries), columns[-1].number
    if entries.header is None and not any(c.name or c.is_numbers for c in columns):
        note_kept(lines, entries)
    # A delimiter within a cell shifts the cells after it, as does a gap among spaces.
    may_shift = entries.key != "1" or columns[-1].is_numbers
    least = width if delimiter == " " and entries.key else 0

    def row(number: int, line: str) -> list[str]:
        cells = _cells(line, delimiter)
        if may_shift and (any(cells[width:]) or len(cells) < least):
            entries.refuse(number, f"{quoted(line)} does not have {width} columns")
            return []
        return cells

    read_rows(lines.numbers, map(row, *lines), columns, entries)


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return line.split()
    line = line.strip("|")  # Markdown rules a table at both sides.
    # Line by line, so that a stray quote cannot swallow the rows after it.
    if '"' in line and len(line) < csv.field_size_limit() and delimiter in "\t;|,":
        [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    else:
        cells = line.split(delimiter)
    return [*map(str.strip, cells)]


def _table(sample: list[str], delimiter: str, entries: Entries) -> Table:
    rows = [_cells(line, delimiter) for line in sample]
    width = max(multimode(map(len, rows)))
    has_numbers = mostly(map(_has_number, rows[-9:] + rows[-1:]))
    # Words between spaces are as likely to be a list as to be headings.
    is_bare = entries.header is False or (delimiter == " " and not (has_numbers or entries.key))
    size = 0 if is_bare else _heading_lines(rows, width, has_numbers, entries)
    names = rows[size - 1] if size and (any(rows[size - 1][1:]) or width == 1) else []
    if delimiter != " " and width > 1:
        width = max(width, len(names))  # The later columns may end sooner.
    return Table(
        delimiter, size, columns_of(names[:width], [r[:width] for r in rows[size:]], entries)
    )


def _heading_lines(rows: list[list[str]], width: int, has_numbers: bool, entries: Entries) -> int:
    """How many rows are titles or a header, and not faulty data."""

    def is_title(row: list[str]) -> bool:
        return not _has_number(row) if has_numbers else width > 1 and not any(row[1:])

    top = rows[:_MAX_HEADING_LINES]
    titles = len(list(takewhile(is_title, top[: len(rows) - 1])))
    for size, row in enumerate(top if has_numbers else top[: titles + 1], 1):
        is_named = any(
            names_words(cell) or cell.lower() == entries.key.lower() != "" for cell in row
        )
        if is_named and not _has_number(row) and (width == 1 or any(row[1:])):
            return size
    stands_out = entries.key and not has_numbers and only_capital(list(map(str, rows[titles:])))
    return max(titles + bool(stands_out), bool(entries.header))


def _has_number(row: list[str]) -> bool:
    return len(row) > 1 and any(map(is_numeric, row))
