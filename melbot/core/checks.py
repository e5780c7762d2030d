"""Checks of what callers pass in. They need no numpy, so that a grader's worker can use them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_LETTERS, MAX_WORDS

if TYPE_CHECKING:
    from collections.abc import Iterable


def bad_option(name: str, value: object, expected: str) -> MelbotError:
    return MelbotError(f"{name} must be {expected}, not {value!r}")


def check_count(name: str, count: object, most: int | None = None) -> None:
    """Refuse an option that is not a whole number from 1, up to `most` if that is given."""
    if not is_whole(count, 1, most or float("inf")):
        raise bad_option(name, count, "a whole number from 1" + (f" to {most:,}" if most else ""))


def is_whole(value: object, low: int, high: float = float("inf")) -> bool:
    """Whether `value` is an integer, Python's or numpy's, from `low` to `high`."""
    number = plain_number(value)
    return isinstance(number, int) and low <= number <= high


def is_number(value: object) -> bool:
    """Whether `value` is a finite real number, Python's or numpy's."""
    number = plain_number(value)
    return number is not None and -1e300 < number < 1e300


def plain_number(value: object) -> int | float | None:
    """`value` as a number of Python's own, or None if it is no real number. Nor is a bool."""
    if getattr(value, "shape", None) == () and hasattr(value, "item"):
        value = value.item()
    return value if isinstance(value, (int, float)) and not isinstance(value, bool) else None


def checked_words(words: Iterable[str], name: str = "words") -> list[str]:
    """A copy of `words`, once each has proved fit to be a secret."""
    if isinstance(words, (str, bytes)) or not hasattr(words, "__iter__"):
        raise TypeError(f"{name} must be a list of strings, not {type(words).__name__}")
    copy = list(one_column(words, name))
    if not copy:
        raise MelbotError(f"{name} is empty: at least one word is needed")
    if len(copy) > MAX_WORDS:
        raise MelbotError(f"{name} has {len(copy):,} entries; the limit is {MAX_WORDS:,}")
    if not all_fit(copy):
        for index, word in enumerate(copy):
            check_word(word, f"{name}[{index}]")
    return copy


def one_column(words: Iterable[str], name: str) -> Iterable[str]:
    """A loop over a data frame gives its headings, so take its column instead."""
    columns = list(getattr(words, "columns", ()))
    if len(columns) > 1:
        raise MelbotError(f"{name} has the columns {columns}: pass just the one with the words")
    return words[columns[0]] if columns else words  # type: ignore[index]


def all_fit(words: list[str]) -> bool:
    """`check_word` for a whole list at once, without a Python loop."""
    try:
        return "_" not in "".join(words) and all(words) and max(map(len, words)) <= MAX_LETTERS
    except TypeError:
        return False


def check_word(word: object, place: str) -> None:
    if not isinstance(word, str):
        raise TypeError(f"{place} is {word!r}, which is not a string")
    if not word:
        raise MelbotError(f"{place} is an empty word")
    if len(word) > MAX_LETTERS:
        raise MelbotError(f"{place} has {len(word):,} letters; the limit is {MAX_LETTERS}")
    if "_" in word:
        raise MelbotError(f"{place} is {word!r}: an underscore stands for a hidden letter")
