"""Wordle, and its hard mode."""

from collections import Counter

from melbot.core.errors import MelbotError
from melbot.rules.base import Rules

GREY, YELLOW, GREEN = MARKS = "BYG"


class Wordle(Rules):
    """Each letter of the query is green (G), yellow (Y) or grey (B, for black).

    >>> Wordle().respond("geese", "those"), Wordle().respond("sease", "essay")
    ('BBBGG', 'YYYYB')
    """

    name = "wordle"
    max_queries = 6
    one_length = True
    max_length = 15

    def respond(self, query: str, secret: str) -> str:
        if len(query) != len(secret):
            raise MelbotError(f"the query {query!r} does not have {len(secret)} letters")
        unmatched = Counter(
            letter for asked, letter in zip(query, secret, strict=True) if asked != letter
        )
        marks = []
        for asked, letter in zip(query, secret, strict=True):
            if asked == letter:
                marks.append(GREEN)
            else:
                marks.append(YELLOW if unmatched[asked] > 0 else GREY)
                unmatched[asked] -= 1
        return "".join(marks)


class HardWordle(Wordle):
    """Wordle in which greens stay in place and every coloured letter is used again.

    >>> [HardWordle().allows(query, "tarse", "BGBBY") for query in ("pagle", "paint")]
    [True, False]
    """

    name = "wordle-hard"

    def allows(self, query: str, earlier_query: str, response: str) -> bool:
        return broken_hint(query, earlier_query, response) is None


def broken_hint(query: str, earlier_query: str, response: str) -> str | None:
    """Why hard mode forbids `query`, if it does."""
    marked = list(zip(earlier_query, response, strict=True))
    for at, (letter, mark) in enumerate(marked):
        if mark == GREEN and query[at : at + 1] != letter:
            return f"letter {at + 1} must be {letter}"
    coloured = [letter for letter, mark in marked if mark != GREY]
    for letter in coloured:
        if query.count(letter) < (times := coloured.count(letter)):
            return f"it must contain {letter}" + (f" {times} times" if times > 1 else "")
    return None


def marks_code(response: str, length: int | None = None) -> int:
    """Marks as the integer that trees store: base 3, with the first letter most significant.

    The code does not show how many marks there were, so give the `length` that they must have.

    >>> marks_code("BBBYG")
    5
    """
    if not isinstance(response, str) or not response or response.strip(MARKS):
        raise MelbotError(f"the response {response!r} is not made of the marks B, Y and G")
    if length not in (None, len(response)):
        raise MelbotError(f"the response {response!r} does not have {length} marks")
    return int(response.translate(_DIGITS), 3)


_DIGITS = str.maketrans(MARKS, "012")
