"""Letters of several characters, such as the Tamil `மா`: Unicode's grapheme clusters."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

# The only alphabetic characters that may join a neighbour. Text without them needs no library, so
# most lists never load it. A test holds this to the library.
_JOINING = re.compile(
    "[\u0d4e\u0e33\u0eb3\u1100-\u11ff\ua960-\ua97f\ud7b0-\ud7ff\uff9e-\U0001ffff]"
)


class Word(str):
    """A word whose length, items and slices go by its `letters`. In all else it is its text.

    So rules, built in or a user's, and all that shows or stores words need not know about clusters.
    `str(word)` counts characters again.

    >>> word = Word(["அ", "ம்", "மா"])
    >>> word, len(word), word[1:], len(str(word))
    ('அம்மா', 3, 'ம்மா', 5)
    """

    letters: tuple[str, ...]

    def __new__(cls, letters: Iterable[str]) -> "Word":
        letters = tuple(letters)
        word = super().__new__(cls, "".join(letters))
        word.letters = letters
        return word

    def __len__(self) -> int:
        return len(self.letters)

    def __iter__(self) -> Iterator[str]:
        return iter(self.letters)

    def __getitem__(self, at: Any) -> str:
        return Word(self.letters[at]) if isinstance(at, slice) else self.letters[at]

    def __contains__(self, letter: object) -> bool:
        return letter in self.letters

    def count(self, letter: str) -> int:  # type: ignore[override]
        return self.letters.count(letter)

    def index(self, letter: str) -> int:  # type: ignore[override]
        return self.letters.index(letter)


def in_letters(text: str) -> str:
    """`text` as a `Word`, if some letter of it has several characters.

    >>> list(in_letters("किताब")), type(in_letters("café"))
    (['कि', 'ता', 'ब'], <class 'str'>)
    """
    if isinstance(text, Word) or is_simple(text):
        return text
    import regex

    # A mask's own signs never take the mark that follows them.
    letters = regex.findall(r"[\s_]|\X", text)
    return Word(letters) if len(letters) < len(text) else text


def letters_in(words: Iterable[str]) -> set[str]:
    return set().union(*words)


def is_simple(text: str) -> bool:
    """Whether it is plain to see that each character is a letter."""
    return text.isascii() or (text.isalpha() and not _JOINING.search(text))
