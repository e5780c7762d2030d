"""The counts beside words, as people write numbers."""

import math
import re
from collections.abc import Sequence
from typing import Any

from melbot.text import quoted
from melbot.words.entries import Entries

is_numeric = re.compile(r"(?!.{41})\+?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?[0-9]{1,2})?\s?%?").fullmatch
# With a decimal point, and commas between groups of digits: 1,234.5 or, as in India, 1,23,456.
_NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d*)?(?:[eE]-?\d+)?"


class Literal(str):
    """What JSON or source code has without quotes. In such a number, `.` is always the point."""


def add_counted(
    places: Sequence[int], words: list[str], cells: list[str], entries: Entries
) -> None:
    """Add words, with the counts in `cells` if there is any. An empty one is then 0."""
    has_counts = any(cells)
    counts = list(map(_read_numbers(set(cells), entries).get, cells))
    is_total = has_counts and words[2:3] and re.fullmatch("(?i)(grand )?total|sum", words[-1])
    if is_total and math.isclose(counts[-1] or 0, sum(filter(None, counts[:-1]))):
        entries.note(f"took {entries.unit} {places[-1]} for the total of the counts, not a word")
        del words[-1], counts[-1]
    if not (has_counts and None in counts) and entries.add_clean(words, counts * has_counts):
        return
    for place, word, cell, count in zip(places, words, cells, counts, strict=False):
        if cell and count is None:
            entries.refuse(place, f"{quoted(cell)} is not a count for {quoted(word)}")
        elif word or cell:  # Columns may differ in length.
            entries.add(place, word, count)


def _read_numbers(cells: set[str], entries: Entries) -> dict[str, Any]:
    """The number in each cell that has one. The whole column decides what `.` and `,` mean."""
    point = {cell: _number(cell) for cell in filter(is_numeric, cells)}
    marked = [cell for cell in point if type(cell) is str and not cell.isdecimal()]
    comma = point | {cell: _number(cell.translate(str.maketrans(",.", ".,"))) for cell in marked}
    # The reading that fails less often wins, and else the one with fewer fractions.
    lead = list(comma.values()).count(None) - list(point.values()).count(None)
    best = point if (lead, sum(("," in c) - ("." in c) for c in marked)) >= (0, 0) else comma
    if not lead and (cell := min((c for c in marked if point[c] != comma[c]), default="")):
        entries.note(f"read the count {cell!r} as {best[cell]}, and the others likewise")
    return best


def _number(cell: str) -> float | None:
    if cell.isdecimal():
        return int(cell)
    text = re.sub(r"['’\s%+]", "", cell)
    if not re.fullmatch(_NUMBER, text):
        return None
    number = float(text.replace(",", ""))
    return number if number % 1 else int(number)
