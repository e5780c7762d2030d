"""The counts beside words, as people write numbers."""

import re
from operator import countOf

from melbot.words.list_file import ListFile

is_numeric = re.compile(r"(?!.{41})\+?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?[0-9]{1,2})?\s?%?").fullmatch
# With a decimal point, and commas between groups of digits: 1,234.5 or, as in India, 1,23,456.
_NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d*)?(?:[eE]-?\d+)?"
_SWAP_MARKS = str.maketrans(",.", ".,")


class Literal(str):
    """What JSON or source code has without quotes. In such a number, `.` is always the point."""


def read_numbers(cells: set[str], file: ListFile) -> dict[str, float]:
    """The number in each cell that has one. The whole column decides what `.` and `,` mean."""
    numeric = set(filter(is_numeric, cells))
    whole = {cell: int(cell) for cell in filter(str.isdecimal, numeric)}
    readings = (_numbers(numeric.difference(whole), marks) for marks in ({}, _SWAP_MARKS))
    best, other = sorted(readings, key=_demerits)
    if len(best) == len(other) and (doubts := best.items() - other.items()):
        file.note("read the count {!r} as {}, and the others likewise".format(*min(doubts)))
    return {"": 0, **whole, **best}


def _demerits(numbers: dict[str, float]) -> tuple[int, int]:
    """The reading that fails less often wins, and else the one with fewer fractions."""
    return -len(numbers), countOf(map(type, numbers.values()), float)


def _numbers(cells: set[str], marks: dict[int, int]) -> dict[str, float]:
    numbers = {}
    for cell in cells:
        text = re.sub(r"['’\s%+]", "", cell if type(cell) is Literal else cell.translate(marks))
        if re.fullmatch(_NUMBER, text):
            number = float(text.replace(",", ""))
            numbers[cell] = number if number % 1 else int(number)
    return numbers
