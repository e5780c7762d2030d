"""Plain lists: the words on each line."""

import re
from itertools import pairwise

from melbot.words.entries import are_letters, word_list
from melbot.words.lines import Lines
from melbot.words.list_file import MAX_ENTRIES, ListFile, mostly, unquoted
from melbot.words.word_list import WordList

_SEPARATOR = re.compile(r"[\s,;|，、،]+")
_IN_QUOTES = re.compile(r'(?<![^\s,;|])" *([^\s"]+) *"')
# A sign of code, the end of a sentence, or no letter or digit at all.
_SYNTAX = re.compile(r'[][(){}<>=:"]|[^\W\d][.!?]$|^\W*$')


def read_plain(lines: Lines, file: ListFile) -> WordList:
    return word_list(file, *(lines if are_letters(lines.texts) else _split(lines, file)))


def _split(lines: Lines, file: ListFile) -> Lines:
    """Each entry as a line of its own."""
    one_to_a_line = mostly(len(split_entries(line)) == 1 for line in lines.sample())
    numbers: list[int] = []
    texts: list[str] = []
    for number, line in zip(*lines, strict=True):
        found = split_entries(line)
        file.check_size(len(texts) + len(found), "entries")
        if found[1:] and not _is_several_words(line, found, one_to_a_line, file):
            found = [line]
        numbers += [number] * len(found)
        texts += found
    if one_to_a_line and (split := [a for a, b in pairwise(numbers) if a == b]):
        file.note(f"split line {split[0]}, and any like it, into several words")
    return Lines(numbers, texts)


def _is_several_words(line: str, found: list[str], one_to_a_line: bool, file: ListFile) -> bool:
    """Skipping `<<<<<<< HEAD` must not leave `head` behind, nor `const words = …` any word."""
    flawed = [unquoted(entry) for entry in found if not (entry.isalpha() or file.word(entry))]
    if one_to_a_line:  # `ice cream` may not have been meant as two words.
        return not (flawed or (file.skip_invalid and found == line.split()))
    return not any(map(_SYNTAX.search, flawed))


def split_entries(line: str) -> list[str]:
    """The entries of one line.

    >>> split_entries('"apple", pear;plum fig,')
    ['apple', 'pear', 'plum', 'fig']
    """
    # Quotes go first, because there may be spaces inside them: `" apple "`.
    return list(filter(unquoted, _SEPARATOR.split(_IN_QUOTES.sub(r"\1", line), MAX_ENTRIES + 1)))
