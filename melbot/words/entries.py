"""Turning the entries that a format finds in a file into a word list."""

import json
import shlex
from itertools import filterfalse

from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_LETTERS, MAX_WORDS
from melbot.files import source_name
from melbot.text import counted, one_line, quoted
from melbot.words.letters import PLAIN, QUOTES, Alphabet, letter_advice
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
        self,
        path: str,
        key: str | None,
        guesses: list[str],
        skip_invalid: bool = False,
        no_names: bool = False,
        alphabet: Alphabet = PLAIN,
        encoding: str | None = None,
    ):
        self.alphabet = alphabet
        self.path = path
        self.file = source_name(path)
        self._suffix = "" if key is None else f"#{key}"
        self.name = self.file + self._suffix
        self.unit = "line"  # What a place is the number of.
        self.skip_invalid = skip_invalid
        self._no_names = no_names
        self._encoding = encoding
        self._guesses = list(guesses)  # A wrong one makes good words look invalid.
        self._notices = list(guesses)
        self._words: list[str] = []
        self._written: list[str] = []  # The words beyond ASCII, before lower case hid any sign.
        self._counts: list[float] = []
        self._uncounted: list[str] = []
        self._names: list[str] = []  # The entries that have a capital.
        self._invalid = 0
        self._first_invalid = (0, "")

    def add(self, place: int, entry: str, count: float | None = None) -> str | None:
        """Take one entry, and return its word. In a file, all come with a count or none does."""
        word = as_word(entry, self.alphabet)
        if word is None:
            self.refuse_entry(place, entry)
            return None
        if entry != entry.lower():
            self._names.append(unquoted(entry))
            if self._no_names:
                return None
        self._words.append(word)
        if not entry.isascii():
            self._written.append(unquoted(entry))
        if count is not None:
            self._counts.append(count)
        return word

    def add_uncounted(self, place: int, entry: str) -> None:
        """Take an entry that lacks the count that others in its file have."""
        if word := self.add(place, entry, 0):
            self._uncounted.append(word)

    def add_clean(self, texts: list[str]) -> bool:
        """Take the usual list, of nothing but words, in bulk. False for any other."""
        if self._no_names or not all(map(str.isalpha, texts)):
            return False
        words = list(map(self.alphabet.spell, texts))
        if max(map(len, words), default=0) > MAX_LETTERS:
            return False
        self._words += words
        self._written += filterfalse(str.isascii, texts)
        if words != texts:
            self._names += [text for text in texts if text != text.lower()]
        return True

    def refuse_entry(self, place: int, entry: str, size: int = 1) -> None:
        self.refuse(place, f"{quoted(entry)} is not a word: {_fault(entry, self.alphabet)}", size)

    def refuse(self, place: int, problem: str, size: int = 1) -> None:
        """Count `size` entries as invalid. What to advise shows only once all are read."""
        if not self._invalid or place < self._first_invalid[0]:
            self._first_invalid = place, problem
        self._invalid += size

    def has_invalid(self) -> bool:
        return self._invalid > 0

    def note(self, notice: str) -> None:
        self._notices.append(f"{self.name}: {notice}")

    def doubt(self, notice: str) -> None:
        """A notice that a refusal gives too, since it may be the cause."""
        self.note(notice)
        self._guesses.append(self._notices[-1])

    def check_size(self, size: int, things: str) -> None:
        if size > MAX_ENTRIES:
            raise MelbotError(f"{self.name} has more than the limit of {MAX_ENTRIES:,} {things}")

    def word_list(self) -> WordList:
        self.check_size(len(self._words), "entries")
        if self._invalid and not self.skip_invalid:
            raise MelbotError("\n".join([self._refusal(), *self._guesses]))
        totals: dict[str, float] = dict.fromkeys(self._words, 0)
        if len(totals) > MAX_WORDS:
            raise MelbotError(
                f"{self.name} has {len(totals):,} words, more than the limit of {MAX_WORDS:,}"
            )
        if self._invalid:
            skipped = counted(self._invalid, "invalid entry", "invalid entries")
            self.note(f"skipped {skipped}, the first at {self._first_fault()}")
        self._note_names()
        if not totals:
            raise MelbotError("\n".join([f"{self.name} holds no words", *self._notices]))
        if len(totals) < len(self._words):
            self._note_duplicates(totals)
        for advice in letter_advice(self._written, len(self._words), self.alphabet):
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

    def _first_fault(self) -> str:
        return "{} {}: {}".format(self.unit, *self._first_invalid)

    def _refusal(self) -> str:
        fault = f"{self.name}, {self._first_fault()}"
        valid = len(self._words) + (len(self._names) if self._no_names else 0)
        if self._invalid > valid:
            share = f"Most of it is invalid: {self._invalid:,} of {self._invalid + valid:,} entries"
            return f"{fault}. {share if valid else 'It has no valid entry'}"
        language = self.alphabet.language
        given = {
            "--no-names": self._no_names,
            "--symbols": self.alphabet.symbols,
            f"--language {language}": language,
            f"--encoding {shlex.quote(self._encoding or '')}": self._encoding,
        }
        argument = shlex.quote(self.path + self._suffix)
        options = " ".join(["--skip-invalid", *filter(given.get, given)])
        return (
            f"{fault}. Correct it, or leave out all that is invalid: "
            f"melbot words {argument} {options} -o clean.txt"
        )

    def _note_names(self) -> None:
        if not self._names:
            return
        names = counted(len(self._names), "entry", "entries")
        names += f" with a capital, such as {quoted(self._names[0])}"
        if self._no_names:
            self.note(f"left out {names}")
        # One capital is a slip or a title, and mostly capitals is a style.
        elif 1 < len(self._names) <= len(self._words) / 2:
            self.note(f"kept {names}; if they are names, melbot words --no-names drops them")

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
    """A cell of a table or a value of JSON or of source code, for a message."""
    if isinstance(value, list | dict):
        return "an array" if isinstance(value, list) else "an object"
    if isinstance(value, str):
        return quoted(value)
    spelt = json.dumps(value) if isinstance(value, float | int | None) else str(value)
    return one_line(spelt[:50])


def _fault(entry: str, alphabet: Alphabet) -> str:
    bare = unquoted(entry)
    if not bare:
        return "it is empty"
    too_long = f"it is longer than the limit of {MAX_LETTERS} letters"
    return alphabet.fault(bare[:_MAX_CHARACTERS]) or too_long
