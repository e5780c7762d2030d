"""The Melbot response: a mask that shows the letters equal in position."""

from __future__ import annotations

from collections.abc import Sequence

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


def mask_cells(response: str) -> Sequence[str]:
    """A mask without its spaces: a cell for each letter of the secret.

    >>> mask_cells("c _ t"), mask_cells("कि _ ब")
    ('c_t', ['कि', '_', 'ब'])
    """
    if isinstance(response, str):
        if len(response) % 2 and not response[1::2].strip(" "):
            return response[::2]
        if not response.isascii():  # Some letter takes several characters.
            return response.split(" ")
    raise MelbotError(f"the response {response!r} is not a mask such as 'v i _ l a _ _ _'")


def mask_code(response: str) -> int:
    """A mask as the integer that trees store: bit p is set where position p shows a letter.

    >>> bin(mask_code("v i _ l a _ _ _"))
    '0b11011'
    """
    code = 0
    for cell in mask_cells(response)[::-1]:
        code = 2 * code + (cell != "_")
    return code
