"""Reading a column of counts, however its numbers are written."""

import re
from collections.abc import Callable
from typing import NamedTuple

_NUMERIC = re.compile(r"\+?[.,]?[0-9][0-9.,'’\s]*(?:[eE][-+]?[0-9]+)?\s?%?")
_SPACERS = re.compile(r"['’\s%+]")
_MAX_DIGITS = 40


class _Style(NamedTuple):
    """One way to write numbers."""

    pattern: re.Pattern[str]
    thousands: str
    point: str

    def read(self, number: str) -> float | None:
        if not self.pattern.fullmatch(number):
            return None
        plain = number.replace(self.thousands, "").replace(self.point, ".")
        if plain.isdigit():
            return int(plain)
        value = float(plain)
        return as_count(int(value) if value.is_integer() else value)


def _style(thousands: str, point: str) -> _Style:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}|\d*"
    return _Style(re.compile(rf"(?:{whole})(?:[{point}]\d*)?(?:[eE][-+]?\d+)?"), thousands, point)


_STYLES = (_style(",", "."), _style(".", ","))


def is_numeric(cell: str) -> bool:
    return len(cell) <= _MAX_DIGITS and _NUMERIC.fullmatch(cell) is not None


def as_count(value: object) -> float | None:
    """`value`, if it is a number that can count something."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value if 0 <= value < 10**_MAX_DIGITS else None


def read_counts(cells: list[str], note: Callable[[str], None]) -> list[float | None]:
    """The number in each cell, or None. The whole column decides what `.` and `,` mean.

    >>> read_counts(["1.234", "2,5", "many"], print)
    [1234, 2.5, None]
    """
    if all(cell.isdecimal() and len(cell) <= _MAX_DIGITS for cell in cells):
        return list(map(int, cells))
    numbers = {cell: _SPACERS.sub("", cell) for cell in dict.fromkeys(cells) if is_numeric(cell)}
    best, other = sorted(_reading(numbers, style) for style in _STYLES)
    if best.failures == other.failures:
        for cell, count in best.counts.items():
            if count is not None and count != other.counts[cell]:
                note(f"read the count {cell!r} as {count}, and the others likewise")
                break
    return [best.counts.get(cell) for cell in cells]


class _Reading(NamedTuple):
    """A column as one style reads it. The likelier reading sorts first."""

    failures: int
    fractions: int
    thousands: str
    counts: dict[str, float | None]


def _reading(numbers: dict[str, str], style: _Style) -> _Reading:
    counts = {cell: style.read(number) for cell, number in numbers.items()}
    failures = sum(count is None for count in counts.values())
    fractions = sum(style.point in cell for cell in counts)
    return _Reading(failures, fractions, style.thousands, counts)
