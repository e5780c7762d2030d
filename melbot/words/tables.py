"""Tables: telling one from a plain list, finding its heading, and reading a column of it."""

import csv
import re
from collections import Counter
from itertools import islice

from melbot.tables import TABLE_DELIMITERS
from melbot.text import counted, quoted
from melbot.words.columns import (
    INDEX_LABELS,
    Column,
    Table,
    columns_of,
    count_column,
    unnamed,
    word_column,
)
from melbot.words.counts import Record, add_records, is_numeric, names_counts
from melbot.words.entries import Entries, as_word, unquoted
from melbot.words.letters import Alphabet
from melbot.words.plain import (
    SAMPLE_CHARACTERS,
    SAMPLE_LINES,
    WORD_LABELS,
    Lines,
    content_lines,
    label,
    note_kept,
    only_capital,
    split_entries,
    without_heading,
)

_MAX_HEADING_LINES = 5
# A sorted table may open with thousands of signs and numbers.
_MAX_SAMPLE_LINES = 20_000
# Fewer lines than this may well have several words each without being rows.
_FEW_ROWS = 3
# A quoted cell with a line break. Its limit, and the ban on tabs, keep stray quotes from pairing.
_BROKEN_CELL = re.compile(
    r"""
    " (?: (?<=[,;\t]") | (?<![^\n]") (?P<first>) ) (?![,;\n])
    (?:[^"\t\n]|""){1,2000} \n (?:[^"\t]|""){0,2000}
    " (?= [,;\t] | (?(first) (?!) | $ ) )
    """,
    re.VERBOSE | re.MULTILINE,
)
_NUMBERED_COMMENT = re.compile(r'^"?#[0-9]+"?[,;\t ]', re.MULTILINE)
_SEPARATOR_HINT = re.compile(r'\A"?sep=."?$', re.MULTILINE)  # Excel's.

Rows = list[list[str]]


def with_whole_cells(text: str) -> str:
    r"""`text` with each row on one line. Blank lines keep the later ones at their numbers.

    >>> with_whole_cells('fig,"a\nfruit",3\noak,tree,1')
    'fig,"a fruit",3\n\noak,tree,1'
    """
    marked, cells = _BROKEN_CELL.subn(lambda cell: cell[0].replace("\n", "\r"), text)
    if not cells:
        return text
    return "\n".join(row.replace("\r", " ") + "\n" * row.count("\r") for row in marked.split("\n"))


def table_lines(text: str) -> Lines:
    """The lines of a file that is known to be a table, as one of its columns was picked."""
    return content_lines(_SEPARATOR_HINT.sub("", text), is_table=True)


def note_numbered_comments(text: str, entries: Entries) -> None:
    if "#" in text and (found := _NUMBERED_COMMENT.search(text)):
        number = text.count("\n", 0, found.start()) + 1
        entries.doubt(
            f"took line {number} and any like it for comments; if they are rows, "
            f"pick their column of words: {entries.path}#2 or the like"
        )


def find_table(
    lines: Lines, key: str | None, header: bool | None, alphabet: Alphabet
) -> Table | None:
    """The table that `lines` show themselves to be. With a `key`, they are one in any case."""
    sample = _sample(lines, alphabet)
    for delimiter in (*TABLE_DELIMITERS, " "):
        rows = [_cells(line, delimiter) for line in sample]
        if table := _with_numbers(rows, delimiter, header, alphabet):
            return table
        if delimiter != " " and len(rows) > 1:
            table = _without_numbers(rows, delimiter, key, header)
            if _is_evident(table, rows, alphabet):
                return table
    return _as_table(sample, key, header, alphabet) if key is not None and sample else None


def is_empty_table(lines: Lines) -> bool:
    """Whether `lines` end in a header such as `word,count`, with only titles above it."""
    if not 0 < len(lines.texts) <= _MAX_HEADING_LINES:
        return False
    *titles, last = lines.sample()
    if any(all(map(as_word, re.split(f"[{TABLE_DELIMITERS}]", title))) for title in titles):
        return False
    names = set(map(label, re.split(f"[{TABLE_DELIMITERS} ]+", last))) - {""}
    counts = set(filter(names_counts, names))
    return bool(counts and names & WORD_LABELS) and names <= counts | WORD_LABELS | INDEX_LABELS


def read_table(
    lines: Lines, table: Table, key: str | None, entries: Entries, header: bool | None
) -> None:
    words = word_column(table, key, entries)
    counts, width = count_column(table, words, entries.alphabet), len(table.columns)
    starts = _column_starts(lines, width) if key is not None and table.delimiter == " " else []
    lines = without_heading(lines, table.heading_lines, entries, header)
    if header is None and not (table.has_numbers or any(column.name for column in table.columns)):
        _note_first_row(lines, table, entries)
    if width > 1 + (counts is not None) and (key is None or table.has_numbers):
        beside = f"counts from column {counts.at + 1}" if counts else "no counts"
        entries.note(f"took words from column {words.at + 1} of {width}, and {beside}")
    if counts and not (names_counts(counts.name) or counts.name == "weight"):
        entries.note(
            f"took the numbers in column {counts.at + 1}, such as {quoted(counts.cells[0])}, for "
            "counts; the heading 'count' confirms that, and melbot words writes a list without them"
        )
    # A delimiter within a cell shifts the cells after it. No such thing can befall the first.
    may_run_on = key is not None and words.at == 0 and counts is None and width > 1
    records: list[Record] = []
    for number, line in lines.numbered():
        cells = _cells(line, table.delimiter)
        if len(cells) > width and not may_run_on:
            entries.refuse(number, f"{quoted(line)} has more than {counted(width, 'column')}")
            continue
        if len(cells) < len(starts) and not (cells := _aligned(line, starts, words.at)):
            entries.refuse(number, f"{quoted(line)} lacks a cell, and spaces do not show which")
            continue
        cells += [""] * (width - len(cells))
        records.append((number, cells[words.at], cells[counts.at].strip() if counts else None))
    add_records(records if key is None else _without_gaps(records, entries), entries)


def _note_first_row(lines: Lines, table: Table, entries: Entries) -> None:
    if not table.heading_lines:
        note_kept(lines, entries)
    elif lines.texts:  # --header would drop only the title above it.
        first = f"line {lines.numbers[0]}, {quoted(lines.texts[0].strip())}"
        entries.note(f"kept {first}; if it holds the headings, pick the column by its heading")


def _column_starts(lines: Lines, width: int) -> list[int]:
    """Where the cells start in the first full row of a table with spaces between them."""
    full = next((line for line in lines.sample() if len(line.split()) == width), "")
    return [cell.start() for cell in re.finditer(r"\S+", full)]


def _aligned(line: str, starts: list[int], wanted: int) -> list[str]:
    """The cells of a short row, by where they stand. None of them if the `wanted` is in doubt.

    >>> _aligned("     okapi", [0, 5], 0), _aligned("   okapi", [0, 5], 0)
    (['', 'okapi'], [])
    """
    cells = {cell.start(): cell[0] for cell in re.finditer(r"\S+", line)}
    if cells.keys() <= set(starts):
        return [cells.get(start, "") for start in starts]
    return line.split() if wanted == 0 and starts[0] in cells else []


def _without_gaps(records: list[Record], entries: Entries) -> list[Record]:
    """Columns may differ in length. A count that has lost its word is still a fault."""
    gaps = {place for place, word, count in records if not (word.strip() or count)}
    if gaps:
        entries.note(
            f"passed over {counted(len(gaps), 'empty cell')}, the first at line {min(gaps)}"
        )
    return [record for record in records if record[0] not in gaps]


def note_columns(lines: Lines, entries: Entries) -> None:
    """A list with several words on every line may be a table. Only its owner can tell."""
    if len(lines.texts) < (2 if entries.has_invalid() else _FEW_ROWS):
        return
    sample = lines.sample()
    table = _as_table(sample, None, False, entries.alphabet)
    if len(table.columns) < 2:
        return
    *above, last = table.columns[1].cells
    has_last_cell = last or sample[-1].count(table.delimiter) == sample[0].count(table.delimiter)
    if all(above) and not has_last_cell:
        return  # Only the last line is short, as in any list that is wrapped.
    full = [column for column in table.columns if all(column.cells)]
    with_words = {len(column.words(entries.alphabet)) for column in full}
    if with_words >= {0, table.rows} and not entries.skip_invalid:  # As with dates beside words.
        raise unnamed(table, entries)
    first = table.of_words(entries.alphabet)[0].at + 1
    entries.doubt(f"read every column; to pick one, write {entries.path}#{first} or the like")


def _sample(lines: Lines, alphabet: Alphabet) -> list[str]:
    """The first lines, as far as it takes to see enough that hold a word."""
    size, with_words = 0, 0
    for line in islice(lines.texts, _MAX_SAMPLE_LINES):
        size += 1
        with_words += any(
            as_word(entry, alphabet) for entry in split_entries(line[:SAMPLE_CHARACTERS])
        )
        if with_words == SAMPLE_LINES:
            break
    return lines.sample(size)


def _cells(line: str, delimiter: str) -> list[str]:
    """The cells of a line, up to the last that is not empty."""
    if delimiter == " ":
        return line.split(maxsplit=csv.field_size_limit())
    if delimiter == "|" and line.rstrip().endswith("|"):
        line = line.lstrip().removeprefix("|")  # Markdown rules a table at both sides.
    # Line by line, so that a stray quote cannot swallow the rows after it.
    if '"' in line and len(line) < csv.field_size_limit() and len(delimiter) == 1:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    else:
        cells = line.split(delimiter, csv.field_size_limit())
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _with_numbers(
    rows: Rows, delimiter: str, header: bool | None, alphabet: Alphabet
) -> Table | None:
    """A table that shows itself by rows with a number, of which the sound ones have a word too."""
    numbered = [at for at, row in enumerate(rows) if _has_number(row) and not (header and at == 0)]
    sound = [at for at in numbered if any(as_word(cell, alphabet) for cell in rows[at])]
    if not sound or numbered[0] > _MAX_HEADING_LINES:
        return None
    # Rows of a sign and a number speak neither for a table nor against it.
    without_number = len(rows) - sound[0] - sum(at >= sound[0] for at in numbered)
    if without_number >= len(sound):
        return None
    if sum(len(row) == 1 for row in rows) > len(numbered):
        return None  # A short plain list with a stray number.
    above = rows[: min(sound[0], _MAX_HEADING_LINES)]
    heading_lines = 0 if header is False else _heading_lines(above, header)
    names = [label(cell) for cell in rows[heading_lines - 1]] if heading_lines else []
    width = _usual_width([rows[at] for at in sound])
    columns = columns_of([rows[at] for at in sound if len(rows[at]) == width], names, width)
    if alphabet.symbols and _is_grid(columns[:width], names):
        return None
    return Table(delimiter, heading_lines, columns, sound[-1] + 1 - heading_lines, True)


def _without_numbers(rows: Rows, delimiter: str, key: str | None, header: bool | None) -> Table:
    """`rows` as a table of text. Only a heading like `word`, or like the `key`, shows as one."""
    width, titles, names = _usual_width(rows), 0, []
    if delimiter != " " and sum(len(row) == len(rows[0]) for row in rows) > 1:
        width = max(width, len(rows[0]))  # The later columns may end sooner.
    if header is not False:
        while titles < _MAX_HEADING_LINES and len(rows[titles]) == 1 < width:
            titles += 1
        first = [label(cell) for cell in rows[titles]]
        is_labelled = delimiter != " " and not WORD_LABELS.isdisjoint(first)
        is_picked = key is not None and not key.isdecimal() and label(key) in first
        stands_out = key is not None and width > 1 and only_capital([*map("".join, rows[titles:])])
        if is_labelled or is_picked or stands_out or (header and not titles):
            names = first
    body = rows[titles + bool(names) :]
    return Table(delimiter, titles + bool(names), columns_of(body, names, width), len(body), False)


def _is_evident(table: Table, rows: Rows, alphabet: Alphabet) -> bool:
    """Whether it has a heading such as `word,meaning`, or words beside their definitions."""
    if len(table.columns) < 2 or not table.rows:
        return False
    if any(column.name in ("word", "words") for column in table.columns) and all(
        len(row) == len(table.columns) for row in rows[table.heading_lines :]
    ):
        return True
    has_phrases = any(column.is_mostly_phrases() for column in table.columns)
    return table.rows > 1 and has_phrases and bool(table.of_words(alphabet))


def _as_table(sample: list[str], key: str | None, header: bool | None, alphabet: Alphabet) -> Table:
    """The table of the first delimiter that sets a column of words apart, or else one column."""
    for delimiter in (*TABLE_DELIMITERS, ": ", " "):
        table = _without_numbers(
            [_cells(line, delimiter) for line in sample], delimiter, key, header
        )
        if len(table.columns) > 1 and table.of_words(alphabet):
            return table
    return _without_numbers([[line] for line in sample], "\n", key, header)


def _usual_width(rows: Rows) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _has_number(row: list[str]) -> bool:
    return len(row) > 1 and any(is_numeric(unquoted(cell)) for cell in row)


def _is_grid(columns: list[Column], names: list[str]) -> bool:
    """Numbers may be words. They are counts under a header, or as one of two unlike columns."""
    if any(name in WORD_LABELS or names_counts(name) for name in names):
        return False
    return len(columns) > 2 or len({len(cell) for column in columns for cell in column.cells}) == 1


def _heading_lines(rows: Rows, header: bool | None) -> int:
    """How many of the rows above the first sound one are titles or a header, not faulty data."""
    named = [at for at, row in enumerate(rows) if WORD_LABELS.intersection(map(label, row))]
    if named:
        return named[-1] + 1
    wordy = [at for at, row in enumerate(rows) if not any(is_numeric(cell.strip()) for cell in row)]
    return wordy[-1] + 1 if wordy else int(bool(header))
