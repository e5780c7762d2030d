"""The Melbot response: a mask that shows the letters equal in position."""

from __future__ import annotations

from melbot.core.errors import MelbotError

MAX_LETTERS = 64
MAX_WORDS = 2_000_000


def mask(query: str, secret: str) -> str:
    """The response to `query`. The empty query gives the blank mask that opens a round.

    >>> mask("violation", "villager")
    'v i _ l a _ _ _'
    """
    shown = [letter if letter == asked else "_" for letter, asked in zip(secret, query)]
    return " ".join(shown + ["_"] * (len(secret) - len(shown)))


def mask_cells(response: str) -> str:
    """A mask without its spaces: one character for each letter of the secret."""
    if not isinstance(response, str) or len(response) % 2 == 0 or response[1::2].strip(" "):
        raise MelbotError(f"the response {response!r} is not a mask such as 'v i _ l a _ _ _'")
    return response[::2]


def mask_code(response: str) -> int:
    """A mask as the integer that trees store: bit p is set where position p shows a letter.

    >>> bin(mask_code("v i _ l a _ _ _"))
    '0b11011'
    """
    code = 0
    for cell in mask_cells(response)[::-1]:
        code = 2 * code + (cell != "_")
    return code
