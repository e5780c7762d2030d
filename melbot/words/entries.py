"""Turning the entries that a format finds in a file into a word list."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_LETTERS, MAX_WORDS
from melbot.files import source_name
from melbot.text import counted, one_line, quoted
from melbot.words.languages import language_advice
from melbot.words.letters import QUOTES, Alphabet
from melbot.words.word_list import WordList, merged

# Lines, and entries with their duplicates: room for the largest list twice over.
MAX_ENTRIES = 5_000_000
# No longer entry can be a word, and normalizing a long run of marks takes quadratic time.
_MAX_CHARACTERS = 300
_SIZE = "it is empty, or over the limit of 64 letters and marks"


@dataclass
class Entries:
    """Collects the words and notices of one file. Each format says what it finds, and where.

    `source` is the `path` with any `key`. The options are those of `read_words`. `doubts` are
    the notices that an error gives too, since a wrong guess makes good words look invalid.
    """

    source: str
    path: str
    key: str
    alphabet: Alphabet
    header: bool | None
    skip_invalid: bool
    no_names: bool
    encoding: str | None
    doubts: list[str]
    unit = "line"  # What a place is the number of.

    def __post_init__(self) -> None:
        self.name = source_name(self.source)
        self._notices: list[str] = []
        self._words: list[str] = []
        self._written: list[str] = []  # The valid entries, before lower case hid any sign.
        self._counts: list[Any] = []
        self._faults: list[tuple[int, str]] = []

    def word(self, entry: str) -> str | None:
        """The word that `entry` spells, if any."""
        word = self.alphabet.spell(unquoted(entry)[:_MAX_CHARACTERS])
        return word if self.alphabet.is_word(word) else None

    def add(self, place: int, entry: str, count: float | None = None) -> None:
        word = self.word(entry)
        if word is None:
            fault = self.alphabet.fault(unquoted(entry)[:_MAX_CHARACTERS])
            self.refuse(place, f"{quoted(entry)} is not a word: {fault or _SIZE}")
            return
        self._written.append(entry)
        if not (self.no_names and _has_capital(entry)):
            self._words.append(word)
            self._counts.append(count)

    def add_clean(self, texts: list[str], counts: Sequence[Any] = ()) -> bool:
        """Take the usual list, of nothing but words, in bulk. False for any other."""
        if self.no_names or not are_letters(texts):
            return False
        text = "\n".join(texts)
        spelt = self.alphabet.spell(text)
        words = texts if spelt == text else spelt.split("\n")
        if max(map(len, words)) > MAX_LETTERS:
            return False
        self._written, self._words, self._counts = texts, words, list(counts)
        return True

    def refuse(self, place: int, problem: str) -> None:
        """Count an entry as invalid. What to advise shows only once all are read."""
        self._faults.append((place, problem))

    def note(self, notice: str, is_doubt: bool = False) -> None:
        (self.doubts if is_doubt else self._notices).append(f"{self.name}: {notice}")

    def error(self, problem: str, *notices: str) -> MelbotError:
        return MelbotError("\n".join([self.name + problem, *self.doubts, *notices]))

    def check_size(self, size: int, things: str, limit: int = MAX_ENTRIES) -> None:
        if size > limit:
            raise self.error(f" has {size:,} {things}, more than the limit of {limit:,}")

    def question(self, trouble: str, choices: Mapping[Any, Iterable[Any]]) -> MelbotError:
        """An error that offers the first few keys, each with some of what it picks."""
        lines = [
            one_line(f"  {self.path}#{key}  ({repr([*some][:3])[1:-1]:.70})")
            for key, some in choices.items()
        ]
        return MelbotError("\n".join([f"{self.name} {trouble}", *lines[:10]]))

    def word_list(self) -> WordList:
        if self._faults:
            self._report_faults()
        words, size = self._words, len(set(self._words))
        self.check_size(size, "words", MAX_WORDS)
        self._note_writing()
        if not words:
            raise self.error(" holds no words", *self._notices)
        given = self._counts if set(self._counts) - {None} else []
        counts = tuple(count or 0 for count in given) or None
        uncounted = tuple(word for word, count in zip(words, given, strict=False) if count is None)
        if uncounted:
            self.note(f"counted 0 where a count is missing, as for {uncounted[0]!r}")
        notices = (*self.doubts, *self._notices)
        found = WordList(tuple(words), self.name, notices, counts, uncounted, self.alphabet)
        return merged(found) if size < len(words) else found

    def _report_faults(self) -> None:
        invalid = len(self._faults)
        first = "{} {}: {}".format(self.unit, *min(self._faults))
        if self.skip_invalid:
            skipped = counted(invalid, "invalid entry", "invalid entries")
            self.note(f"skipped {skipped}, the first at {first}")
            return
        if invalid > len(self._written):
            raise self.error(f", {first}. Most of it is invalid")
        given = self.alphabet.options() | {"no-names": self.no_names, "encoding": self.encoding}
        options = "".join(f" --{n} {v}".removesuffix(" True") for n, v in given.items() if v)
        raise self.error(
            f", {first}. Correct it, or leave out all that is invalid: "
            f"melbot words {shlex.quote(self.source)} --skip-invalid{options} -o clean.txt"
        )

    def _note_writing(self) -> None:
        written = self._written
        names = [] if written is self._words else list(filter(_has_capital, written))
        # One capital is a slip or a title, and mostly capitals is a style.
        if names and (self.no_names or 1 < len(names) <= len(written) / 2):
            some = f"{counted(len(names), 'entry', 'entries')} with a capital, such as {names[0]!r}"
            kept = f"kept {some}; if they are names, melbot words --no-names drops them"
            self.note(f"left out {some}" if self.no_names else kept)
        if not self.alphabet.language:
            for advice in language_advice(spread(written)):
                self.note(advice)


def unquoted(entry: str) -> str:
    """`entry` without the spaces and quotes around it. A lone quote may be an apostrophe."""
    bare = entry.strip().strip(" \t\xa0\u200b\u200c\u200e\u200f\u2060")
    return bare[1:-1].strip() if bare[1:] and bare[0] in QUOTES and bare[-1] in QUOTES else bare


def are_letters(texts: list[str]) -> bool:
    return all(texts) and "".join(texts).isalpha()


def spread(items: list[Any]) -> list[Any]:
    """Enough to tell a file's shape: its start, and some from all over, as it may be sorted."""
    return items[:100] + items[100 :: len(items) // 100 + 1]


def _has_capital(entry: str) -> bool:
    return entry != entry.lower()
