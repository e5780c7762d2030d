"""What a word is, and the one spelling that lists and typed queries share."""

import unicodedata
from functools import cache

from melbot.core.masks import MAX_LETTERS

# Unicode has no decomposition for a stroke through a letter.
_STROKES = str.maketrans("øłđħŧ", "oldht")


def normalize(word: str) -> str:
    r"""`word` in lower case, with each accent joined to its letter where Unicode can (NFC).

    >>> normalize("CAFE\u0301")
    'café'
    """
    if word.isascii():
        return word.lower()
    # Left to itself, `lower` would turn the Turkish İ into two letters, i and a dot.
    lower = unicodedata.normalize("NFC", word).replace("İ", "i").lower()
    return unicodedata.normalize("NFC", lower)


def is_word(text: str) -> bool:
    """Whether `text` is 1 to 64 letters, a letter being any Unicode letter or mark.

    >>> is_word("किताब"), is_word("don't"), is_word("")
    (True, False, False)
    """
    return 0 < len(text) <= MAX_LETTERS and (text.isalpha() or all(map(is_letter, text)))


@cache
def is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"


def without_accents(word: str) -> str:
    """`word` with bare Latin and Greek letters. In other scripts marks are part of the spelling.

    >>> without_accents("año"), without_accents("łódź"), without_accents("किताब")
    ('ano', 'lodz', 'किताब')
    """
    if word.isascii():
        return word
    kept: list[str] = []
    for character in unicodedata.normalize("NFD", word):
        if not (kept and unicodedata.combining(character) and _takes_accents(kept[-1])):
            kept.append(character)
    return unicodedata.normalize("NFC", "".join(kept).translate(_STROKES))


@cache
def _takes_accents(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith(("LATIN", "GREEK"))
