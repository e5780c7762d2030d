"""Titles and headers: the first rows of a text, where they differ from the rest."""

import re
from collections.abc import Callable
from statistics import median_high

from melbot.words.columns import names_counts, names_words
from melbot.words.counts import is_numeric
from melbot.words.lines import Lines
from melbot.words.list_file import ListFile, unquoted

Row = list[str]

_is_underline = re.compile(r"\s*[-=_*~]{3,}\s*").fullmatch


def heading_size(lines: Lines, rows: list[Row], file: ListFile) -> int:
    """How many lines are titles, with any header under them. `rows` is a sample of their cells."""
    if file.header is False:
        return 0

    def are_words(row: Row) -> bool:
        return not file.key and all(map(file.word, _phrases(row)))

    # A title lacks the most telling trait that half of the later rows have.
    traits = (_has_number, are_words, is_wide)
    is_usual = next((trait for trait in traits if median_high(map(trait, later(rows)))), any)
    has_numbers, among_words = is_usual is _has_number, is_usual is are_words
    size = 1 if file.header else 0
    for at, (row, text) in enumerate(zip(rows[:5], lines.texts, strict=False)):
        opens_table = is_wide(row) and (has_numbers or not any(map(is_wide, rows[:at])))
        if (at <= size or opens_table) and _is_header(rows[at:], among_words, file):
            return at + 1
        if at == size and among_words and _narrows(rows[at:]):
            return at + 1
        is_title = not is_usual(row) or (not has_numbers and _is_set_off(lines, rows, at, file))
        if is_title and at == size and len(text) <= 200:
            size += 1
    return size


def _is_header(rows: list[Row], among_words: bool, file: ListFile) -> bool:
    """Whether the first row names a column. Among words, `answer` may be just one of them."""
    row = list(map(str.lower, rows[0]))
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


def _narrows(rows: list[Row]) -> bool:
    """Whether several entries stand above single ones, as a header does over uneven columns."""
    first, *others = (len(_phrases(row)) > 1 for row in rows)
    return first and len(others) > 1 and 3 * sum(others) <= len(others)


def _phrases(row: Row) -> list[str]:
    """What stands between separators of any kind but the space, since a list may mix them."""
    return re.findall(r"[^\s,;|，、،][^\t,;|，、،]*", "\t".join(row))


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
