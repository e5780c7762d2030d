"""The 64 symbols that words are made of. Each has one bit, so a set of them is one integer."""

import string
from collections.abc import Sequence

import numpy as np

from melbot.core.errors import MelbotError
from melbot.text import counted, quoted

SYMBOLS = "-" + string.digits + string.ascii_uppercase + "_" + string.ascii_lowercase
BIT = {symbol: 1 << place for place, symbol in enumerate(SYMBOLS)}
BIT_OF_BYTE = np.array([BIT.get(chr(byte), 0) for byte in range(256)], dtype=np.uint64)
EVERY_SYMBOL = sum(BIT.values())

_SYMBOL_BYTES = SYMBOLS.encode()


def check_word(word: object, length: int) -> None:
    """Refuse anything but a word of `length` symbols."""
    if not isinstance(word, str):
        raise MelbotError(f"a word must be a string, not {type(word).__name__}")
    if foreign := word.lstrip(SYMBOLS):
        raise MelbotError(
            f"{quoted(word)} has the foreign symbol {foreign[0]!r} at position "
            f"{len(word) - len(foreign) + 1}; words are made of -, 0-9, A-Z, _ and a-z"
        )
    if len(word) != length:
        raise MelbotError(
            f"{quoted(word)} has {counted(len(word), 'symbol')}, but the word length is {length:,}"
        )


def are_words(words: Sequence[str], length: int) -> bool:
    """Whether `check_word` would pass them all, found without a Python loop.

    >>> are_words(["a-1", "B_2"], 3), are_words(["a-1", "B.2"], 3), are_words(["ab", "cdef"], 3)
    (True, False, False)
    """
    try:
        text = "".join(words).encode("ascii")
    except (TypeError, UnicodeEncodeError):
        return False
    return set(map(len, words)) <= {length} and not text.translate(None, _SYMBOL_BYTES)
