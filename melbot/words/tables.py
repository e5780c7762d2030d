"""Lines as rows of cells: finding their delimiter, and telling a table from a plain list."""

import csv
from itertools import chain
from statistics import multimode

from melbot.text import quoted
from melbot.words.columns import Column, columns_of, names_words, read_rows, which_column
from melbot.words.headings import Row, heading_size, is_wide, later, stands_out
from melbot.words.lines import Lines
from melbot.words.list_file import ListFile, mostly
from melbot.words.plain import read_plain
from melbot.words.word_list import WordList

# In the order of trial: a comma may be part of a number.
_DELIMITERS = (*"\t;|,", ": ", " ")


def read_lines(lines: Lines, file: ListFile) -> WordList:
    """As a table if they show themselves to be one, or have a key. Else as a plain list."""
    sample = lines.sample()
    grids = {each: [_cells(line, each) for line in sample] for each in _DELIMITERS}
    delimiter, rows = max(grids.items(), key=lambda grid: _sets_words_apart(grid[1], file))

    size = heading_size(lines, rows, file)
    for at in range(bool(file.header), size):
        file.note(f"took {lines.cited(at)}, for a title or header; --no-header keeps it")
    if not rows[size:]:
        raise file.error(" holds no words")
    lines, columns = lines.after(size), _columns(rows, size, delimiter, file)
    may_be_heading = file.key or (not size and (stands_out(rows) or names_words(sample[0])))
    if file.header is None and may_be_heading and not any(c.name or c.is_numbers for c in columns):
        file.note(f"kept {lines.cited(0)}; --header drops it as a title")

    if (columns and file.key) or (columns[1:] and _is_table(columns, delimiter, file)):
        return _read_table(lines, delimiter, columns, file)
    if columns[1:] and sample[2:]:
        if any(map(_is_other_data, columns)):
            raise which_column("is a table with no heading like 'word'", columns, file)
        if delimiter in sample[-1]:
            file.note(f"read every column; to pick one, write {file.path}#1 or the like")
    return read_plain(lines, file)


def _sets_words_apart(rows: list[Row], file: ListFile) -> tuple[bool, bool]:
    """Whether there are several columns, and whether there are words."""
    width = _width(rows)
    return any(is_wide(row[:width]) for row in rows), any(map(file.word, chain(*later(rows))))


def _width(rows: list[Row]) -> int:
    return max(multimode(map(len, rows)))


def _columns(rows: list[Row], size: int, delimiter: str, file: ListFile) -> list[Column]:
    """Those under a heading of `size` rows. Its last row names them, unless that is a title."""
    names, body = rows[size - 1] if size else [], rows[size:]
    width = _width(body)
    if is_wide(names) < is_wide(body[0][:width]) or (delimiter == " " and len(names) != width):
        names = []
    width = max(width, len(names))  # The later columns may end sooner.
    return columns_of(names, (row[:width] for row in body), file)


def _is_other_data(column: Column) -> bool:
    """Whether it holds such things as dates or definitions."""
    return mostly(" " in cell or (cell and not column.words) for cell in column.cells)


def _is_table(columns: list[Column], delimiter: str, file: ListFile) -> bool:
    """Whether a heading or numbers show a table, where a plain list has words side by side."""
    names = [column.name for column in columns]
    # With symbols, numbers may be words. They are counts as one of two unlike columns.
    lengths = {len(cell) for column in columns for cell in column.cells}
    may_count = any(names) or not file.alphabet.symbols or len(names) == 2 <= len(lengths)
    # Words between spaces are as likely to be a list as to be headings.
    is_headed = delimiter != " " and any(map(names_words, names))
    return is_headed or (may_count and any(column.is_numbers for column in columns))


def _read_table(lines: Lines, delimiter: str, columns: list[Column], file: ListFile) -> WordList:
    width = columns[-1].number
    empty = [""] * width
    # A delimiter within a cell shifts the cells after it, as does a gap among spaces.
    may_shift = file.key != "1" or columns[-1].is_numbers
    least = width if delimiter == " " and file.key else 0

    def row(number: int, line: str) -> list[str]:
        cells = _cells(line, delimiter)
        if may_shift and (any(cells[width:]) or len(cells) < least):
            file.faults.append((number, f"{quoted(line)} does not have {width} columns"))
            return empty
        return cells + empty

    return read_rows(lines.numbers, map(row, *lines), columns, file)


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
