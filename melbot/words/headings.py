"""Titles and headers: the first rows of a text, where they differ from the rest."""

import re
from collections.abc import Callable
from statistics import median_high

from melbot.words.columns import names_counts, names_words
from melbot.words.counts import is_numeric
from melbot.words.lines import Lines
from melbot.words.list_file import ListFile, unquoted
from melbot.words.plain import split_entries

Row = list[str]

_is_underline = re.compile(r"\s*[-=_*~]{3,}\s*").fullmatch


def heading_size(lines: Lines, rows: list[Row], file: ListFile) -> int:
    """How many lines are titles, with any header under them. `rows` is a sample of their cells."""
    if file.header is False:
        return 0

    def are_words(row: Row) -> bool:
        return not file.key and all(map(file.word, filter(None, row)))

    # A title lacks the most telling trait that half of the later rows have.
    traits = (_has_number, are_words, is_wide)
    is_usual = next((trait for trait in traits if median_high(map(trait, later(rows)))), any)
    has_numbers = is_usual is _has_number
    size = 1 if file.header else 0
    for at, (row, text) in enumerate(zip(rows[:5], lines.texts, strict=False)):
        may_be_header = at <= size or has_numbers or is_wide(row) > any(map(is_wide, rows[:at]))
        if may_be_header and _is_header(rows[at:], is_usual is are_words, file):
            return at + 1
        is_title = not is_usual(row) or (not has_numbers and _is_set_off(lines, rows, at, file))
        # Under a title, a wrapped list of two lines may have just one word left for its last.
        is_wrapped = 0 < at == len(rows) - 2 and all(map(file.word, split_entries(text)))
        if is_title and at == size and len(text) <= 200 and not is_wrapped:
            size += 1
    return size


def _is_header(rows: list[Row], among_words: bool, file: ListFile) -> bool:
    """Whether the first row names a column. Among words, `answer` may be just one of them."""
    row = list(map(str.lower, rows[0]))
    if among_words and rows[2:] and is_wide(row) > median_high(map(is_wide, rows[1:])):
        return True  # Only columns of uneven length make a list narrower as it goes on.
    if _has_number(row) or not (
        any(map(names_words, row)) or file.key.lower() in filter(None, row)
    ):
        return False
    if not rows[1:]:  # A header alone, or else a list on one line.
        return len(row) < 7 and bool(names_counts(row[-1]))
    if not among_words or file.ending in (".csv", ".tsv"):
        return True
    if is_wide(row):
        return "word" in row or "words" in row
    # Fewer words may well lack a length by chance.
    return stands_out(rows) or (len(rows) > 10 and stands_out(rows, len))


def _is_set_off(lines: Lines, rows: list[Row], at: int, file: ListFile) -> bool:
    """Whether a row is underlined, or has capitals that do not just make it a name."""
    if not rows[at + 1 :]:
        return False
    text, is_apart = lines.texts[at], lines.numbers[at + 1] > lines.numbers[at] + 1
    below = rows[at + 2 :] or rows[at + 1 :]  # The next row may be part of the same heading.
    has_capitals = text != text.lower() and stands_out([rows[at], *below])
    is_no_name = is_apart or is_wide(rows[at]) or file.key
    return bool(_is_underline(lines.texts[at + 1]) or (has_capitals and is_no_name))


def _case(text: str) -> tuple[bool, ...]:
    return text.islower(), text.istitle(), text.isupper()


def stands_out(rows: list[Row], trait: Callable[[str], object] = _case) -> bool:
    """Whether the first row is unlike the others in its case, or another trait."""
    first, *others = (trait(unquoted(" ".join(row))) for row in rows)
    return bool(others) and first not in others


def later(rows: list[Row]) -> list[Row]:
    """Those well below any title."""
    return rows[len(rows) // 2 :]


def is_wide(row: Row) -> bool:
    return any(row[1:])


def _has_number(row: Row) -> bool:
    return len(row) > 1 and any(map(is_numeric, row))
