"""The counts beside words, as people write numbers."""

import math
import re
from collections.abc import Callable
from typing import Any

from melbot.text import counted, quoted
from melbot.words.entries import Entries, shown
from melbot.words.plain import label

_COUNT_LABELS = ("count", "freq", "occurrence")
_EMPTY = ("", None)
_MAX_DIGITS = 40
_NUMERIC = re.compile(r"\+?[.,]?[0-9][0-9.,'’\s]*(?:[eE][-+]?[0-9]+)?\s?%?")
_SPACERS = re.compile(r"['’\s%+]")
# With a decimal point, and commas between groups of digits: 1,234.5 or, as in India, 1,23,456.
_NUMBER = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d*)?(?:[eE]-?\d+)?")
_FROM_DECIMAL_COMMA = str.maketrans(",.", ".,")

Record = tuple[int, str, object]
"""A word's place in its file, the word as written, and its count: text, a JSON value or None."""


def names_counts(name: str) -> bool:
    return any(part in name for part in _COUNT_LABELS)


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
    bare = {cell: _SPACERS.sub("", cell) for cell in dict.fromkeys(cells) if is_numeric(cell)}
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


def is_numeric(cell: str) -> bool:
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
