"""The built-in lists of codes: `codes-4x6` is every row of 4 pegs in the 6 colours a to f."""

import re
from collections.abc import Sequence
from itertools import product
from string import ascii_lowercase

from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_WORDS

CODES = re.compile("codes-([0-9]{1,9})x([0-9]{1,9})")
MAX_PEGS = 15
COLOURS = ascii_lowercase


def codes(name: str) -> tuple[str, ...]:
    """The codes of a name that matches `CODES`, in alphabetical order.

    >>> codes("codes-2x2")
    ('aa', 'ab', 'ba', 'bb')
    """
    pegs, colours = map(int, re.findall("[0-9]+", name))
    if not (1 <= pegs <= MAX_PEGS and 1 <= colours <= len(COLOURS)):
        raise MelbotError(
            f"{name}: codes have 1 to {MAX_PEGS} pegs and 1 to {len(COLOURS)} colours, "
            "in that order, as in codes-4x6"
        )
    if colours**pegs > MAX_WORDS:
        raise MelbotError(f"{name} has {colours**pegs:,} codes; the limit is {MAX_WORDS:,}")
    return tuple(map("".join, product(COLOURS[:colours], repeat=pegs)))


def are_codes(words: Sequence[str]) -> bool:
    """Whether these distinct words are every row of their letters, as no language's words are.

    >>> are_codes(["no", "on", "nn", "oo"]), are_codes(["no", "on"]), are_codes(["a", "i"])
    (True, False, False)
    """
    pegs = len(words[0]) if words else 0
    if pegs < 2 or len(words) < 2**pegs or any(len(word) != pegs for word in words):
        return False
    return bool(len(words) == len(set("".join(words))) ** pegs)
