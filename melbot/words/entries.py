"""Turning the entries that a format finds in a file into a word list."""

import json
import shlex
from itertools import filterfalse

from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_LETTERS, MAX_WORDS
from melbot.text import counted, quoted
from melbot.words.letters import PLAIN, QUOTES, Alphabet, language_advice
from melbot.words.word_list import WordList

# Lines, and entries with their duplicates: room for the largest list twice over.
MAX_ENTRIES = 5_000_000
# Decomposed, a letter takes up to four characters. Beyond that no entry can be a word, and
# normalizing a long run of marks takes quadratic time.
_MAX_CHARACTERS = 4 * MAX_LETTERS
_INVISIBLE = " \t\xa0\u200b\u200c\u200e\u200f\u2060"


class Entries:
    """Collects the words and notices of one file. Each format says what it finds, and where."""

    def __init__(
        self, name: str, argument: str, guesses: list[str], skip_invalid: bool, alphabet: Alphabet
    ):
        self.name = name
        self.alphabet = alphabet
        self.unit = "line"  # What a place is the number of.
        self._argument = argument
        self._guesses = guesses  # At the encoding. A wrong one makes good words look invalid.
        self._notices = list(guesses)
        self._skip_invalid = skip_invalid
        self._words: list[str] = []
        self._written: set[str] = set()  # The words' characters, before lower case hid any.
        self._counts: list[float] = []
        self._uncounted: list[str] = []
        self._skipped = 0
        self._first_skipped = ""

    def add(self, place: int, entry: str, count: float | None = None) -> None:
        """Take one entry. In one file, either all come with a count or none does."""
        word = as_word(entry, self.alphabet)
        if word is None:
            self.refuse(place, f"{quoted(entry)} is not a word: {_fault(entry, self.alphabet)}")
            return
        self._words.append(word)
        if not entry.isascii():
            self._written.update(entry)
        if count is not None:
            self._counts.append(count)

    def add_uncounted(self, place: int, entry: str) -> None:
        """Take an entry that lacks the count that others in its file have."""
        self.add(place, entry, 0)
        if word := as_word(entry, self.alphabet):
            self._uncounted.append(word)

    def add_clean(self, texts: list[str]) -> bool:
        """Take entries in bulk if they are nothing but words, and say whether they were."""
        if not all(map(str.isalpha, texts)):
            return False
        words = list(map(self.alphabet.spell, texts))
        if max(map(len, words), default=0) > MAX_LETTERS:
            return False
        self._words += words
        self._written.update(*filterfalse(str.isascii, texts))
        return True

    def refuse(self, place: int, problem: str) -> None:
        """Stop at an invalid entry, or pass over it if the user asked for that."""
        if not self._skip_invalid:
            message = (
                f"{self.name}, {self.unit} {place}: {problem}. Correct it, or leave out all "
                f"that is invalid: melbot words {shlex.quote(self._argument)} "
                "--skip-invalid -o clean.txt"
            )
            raise MelbotError("\n".join([message, *self._guesses]))
        self._skipped += 1
        self._first_skipped = self._first_skipped or f"{self.unit} {place}: {problem}"

    def note(self, notice: str) -> None:
        self._notices.append(f"{self.name}: {notice}")

    def check_size(self, size: int, things: str) -> None:
        if size > MAX_ENTRIES:
            raise MelbotError(f"{self.name} has more than the limit of {MAX_ENTRIES:,} {things}")

    def word_list(self) -> WordList:
        self.check_size(len(self._words), "entries")
        totals: dict[str, float] = dict.fromkeys(self._words, 0)
        if len(totals) > MAX_WORDS:
            raise MelbotError(
                f"{self.name} has {len(totals):,} words, more than the limit of {MAX_WORDS:,}"
            )
        if self._skipped:
            skipped = counted(self._skipped, "invalid entry", "invalid entries")
            self.note(f"skipped {skipped}, the first at {self._first_skipped}")
        if not totals:
            raise MelbotError("\n".join([f"{self.name} holds no words", *self._notices]))
        if len(totals) < len(self._words):
            self._note_duplicates(totals)
        for advice in () if self.alphabet.language else language_advice(self._written):
            self.note(advice)
        for word, count in zip(self._words, self._counts, strict=False):
            totals[word] += count
        counts = tuple(totals.values()) if self._counts else None
        return WordList(
            tuple(totals),
            self.name,
            tuple(self._notices),
            counts,
            tuple(self._uncounted),
            self.alphabet,
        )

    def _note_duplicates(self, distinct: dict[str, float]) -> None:
        # The two agree up to the first duplicate.
        pairs = zip(self._words, [*distinct, None], strict=False)
        example = next(word for word, kept in pairs if word != kept)
        duplicates = counted(len(self._words) - len(distinct), "duplicate")
        added = "; their counts were added up" if self._counts else ""
        self.note(f"dropped {duplicates}, such as {example!r}{added}")


def as_word(entry: str, alphabet: Alphabet = PLAIN) -> str | None:
    """The word that `entry` spells, if any.

    >>> as_word(' "Apple" '), as_word("'tis")
    ('apple', None)
    """
    bare = entry if entry.isalpha() else unquoted(entry)
    if len(bare) > _MAX_CHARACTERS:
        return None
    word = alphabet.spell(bare)
    return word if alphabet.is_word(word) else None


def unquoted(entry: str) -> str:
    """`entry` without the spaces and quotes around it. A lone quote may be an apostrophe."""
    bare = entry.strip().strip(_INVISIBLE)
    if len(bare) > 1 and bare[0] in QUOTES and bare[-1] in QUOTES:
        return bare[1:-1].strip()
    return bare


def shown(value: object) -> str:
    """A cell of a table or a value of JSON, for a message."""
    if isinstance(value, list | dict):
        return "an array" if isinstance(value, list) else "an object"
    return quoted(value) if isinstance(value, str) else json.dumps(value)[:50]


def _fault(entry: str, alphabet: Alphabet) -> str:
    bare = unquoted(entry)
    if not bare:
        return "it is empty"
    too_long = f"it is longer than the limit of {MAX_LETTERS} letters"
    return alphabet.fault(bare[:_MAX_CHARACTERS]) or too_long
