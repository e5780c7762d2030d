"""The lines of a text file, and the entries on a line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from melbot.words.entries import MAX_ENTRIES, unquoted

SEPARATORS = ",;|，、،"
_SEPARATOR = re.compile(rf"[\s{SEPARATORS}]+")
# After a letter `#` is no comment: `c#` must not turn into the word `c`.
_COMMENT = re.compile(rf'(?:^"?|[\s{SEPARATORS}])#')
_IN_QUOTES = re.compile(rf'(?<![^\s{SEPARATORS}])" *([^\s"]+) *"')
_FILLER = f' \t"{SEPARATORS}'
# Enough lines to tell a file's shape, and enough of a line to tell its own.
SAMPLE_LINES = 200
SAMPLE_CHARACTERS = 2000


class Lines(NamedTuple):
    """The lines that say something, without their comments, and the number of each in the file."""

    numbers: list[int]
    texts: list[str]

    def after(self, count: int) -> "Lines":
        return Lines(self.numbers[count:], self.texts[count:])

    def numbered(self) -> Iterator[tuple[int, str]]:
        return zip(self.numbers, self.texts, strict=True)

    def sample(self) -> list[str]:
        return [text[:SAMPLE_CHARACTERS] for text in self.texts[:SAMPLE_LINES]]


def content_lines(text: str) -> Lines:
    r"""The lines of `text` but for comments, blank lines, empty rows and Markdown's fences.

    >>> content_lines("# fruit\napple # red\n,,\npear")
    Lines(numbers=[2, 4], texts=['apple', 'pear'])
    """
    texts = text.split("\n")
    if "```" in text:
        texts = ["" if line.startswith("```") else line for line in texts]
    if "#" in text:
        texts = [_COMMENT.split(line, maxsplit=1)[0] if "#" in line else line for line in texts]
    numbers = [number for number, line in enumerate(texts, 1) if line.strip().strip(_FILLER)]
    return Lines(numbers, [texts[number - 1] for number in numbers])


def split_entries(line: str) -> list[str]:
    """The entries of one line.

    >>> split_entries('"apple", pear;plum fig,')
    ['apple', 'pear', 'plum', 'fig']
    """
    if line.isalpha():
        return [line]
    # Quotes go first, because there may be spaces inside them: `" apple "`.
    line = _IN_QUOTES.sub(r"\1", line) if '"' in line else line
    return [entry for entry in _SEPARATOR.split(line, maxsplit=MAX_ENTRIES + 1) if unquoted(entry)]


def mostly_single(lines: list[str]) -> bool:
    """Whether `lines` have one entry each, with few exceptions."""
    return 3 * sum(len(split_entries(line)) == 1 for line in lines) >= 2 * len(lines)
