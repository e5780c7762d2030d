"""A list of distinct words, and the lists that ship with Melbot."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import count, repeat
from pathlib import Path
from typing import Any, TypeGuard

from melbot.core.checks import checked_words
from melbot.core.errors import MelbotError
from melbot.text import counted
from melbot.words.clusters import in_letters
from melbot.words.codes import CODES, are_codes, codes
from melbot.words.letters import PLAIN, Alphabet

BUILT_IN = ("english", "wordle-answers", "wordle-guesses")
"""The names of the word lists that ship with Melbot."""

DATA = Path(__file__).with_name("data")  # `tools/make_word_lists.py` makes these files.
# The weight of the commonest English word. It is large, so that all the others' can be whole.
RANK_WEIGHT = 1_000_000


@dataclass(frozen=True, repr=False)
class WordList(Sequence[str]):
    """Distinct words in the order of their file, usable wherever a sequence of words is.

    `notices` says what was dropped or guessed on the way, for the caller to show.
    `counts[i]` is how often `words[i]` occurs, if the file said. Where it gave none for some
    words, those are `uncounted`, and stand at 0. The `alphabet` says what a letter is.
    """

    words: tuple[str, ...]
    name: str = "the word list"
    notices: tuple[str, ...] = ()
    counts: tuple[float, ...] | None = None
    uncounted: tuple[str, ...] = ()
    alphabet: Alphabet = PLAIN

    def by_frequency(self) -> list[str]:
        """The words, commonest first: by their counts, or else by the built-in English ranking.

        Ties, and words that the ranking lacks, keep the order of the file. So do codes, of which
        some spell a word only by chance.

        >>> WordList(("qoph", "zebra", "the")).by_frequency()
        ['the', 'zebra', 'qoph']
        """
        if self.counts is not None:
            return sorted(
                self, key=dict(zip(self, self.counts, strict=True)).__getitem__, reverse=True
            )
        ranks = {} if are_codes(self) else english_ranks()
        return sorted(self, key=lambda word: ranks.get(word, len(ranks)))

    def weights(self) -> dict[str, float]:
        """Each word's count. Without counts, Zipf's law: a million over the word's English rank.

        Words that the built-in ranking lacks share the rank after its last. It is an error if
        that is over two thirds of them. So is an empty count: write 0 for a word that is never
        expected.

        >>> WordList(("the", "and", "qoph")).weights()
        {'the': 1000000, 'and': 333333, 'qoph': 12}
        """
        if self.counts is None:
            ranks = english_ranks()
            if not is_english(self):
                raise MelbotError(
                    f"{self.name} has no counts, and the built-in English ranking cannot weigh "
                    "codes, or words that it mostly lacks: give a list with a count for each"
                )
            return {word: RANK_WEIGHT // (ranks.get(word, len(ranks)) + 1) for word in self}
        if self.uncounted:
            raise MelbotError(
                f"{self.name}: {self.uncounted[0]!r} has no count to weigh it by; "
                "write 0 for a word that is never expected"
            )
        return dict(zip(self, self.counts, strict=True))

    def __getitem__(self, index: Any) -> Any:
        return self.words[index]

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self._members

    def __repr__(self) -> str:
        return f"<WordList {self.name!r}: {counted(len(self), 'word')}>"

    @cached_property
    def _members(self) -> frozenset[str]:
        return frozenset(self.words)


def alphabet_of(words: object) -> Alphabet:
    return words.alphabet if isinstance(words, WordList) else PLAIN


def merged(word_list: WordList, cause: str = "") -> WordList:
    """The list without its duplicates, whose counts are added up. A notice tells of them."""
    if len(set(word_list)) == len(word_list):
        return word_list
    totals: dict[str, float] = {}
    repeated = []
    for word, amount in zip(word_list, word_list.counts or repeat(0), strict=False):
        if word in totals:
            repeated.append(word)
        totals[word] = totals.get(word, 0) + amount
    counts = word_list.counts and tuple(totals.values())
    notice = f"dropped {counted(len(repeated), 'duplicate')}, such as {repeated[0]!r}{cause}"
    return noting(replace(word_list, words=tuple(totals), counts=counts), notice)


def noting(word_list: WordList, notice: str) -> WordList:
    return replace(word_list, notices=(*word_list.notices, f"{word_list.name}: {notice}"))


def respelt(word_list: WordList, spell: Callable[[str], str]) -> WordList:
    """Each word in another spelling, in which some may be equal."""
    uncounted = tuple(map(spell, word_list.uncounted))
    return replace(word_list, words=tuple(map(spell, word_list)), uncounted=uncounted)


def in_alphabet(word_list: WordList, alphabet: Alphabet) -> WordList:
    """Without a language or symbols, a program's words keep their spelling."""
    if alphabet not in (PLAIN, word_list.alphabet):
        word_list = merged(respelt(replace(word_list, alphabet=alphabet), alphabet.spell))
    return respelt(word_list, in_letters) if alphabet.clusters else word_list


def as_word_list(words: Iterable[str]) -> WordList:
    """`words` itself if it is a `WordList`. Else repeats stay, as weights may stand beside them."""
    return words if isinstance(words, WordList) else WordList(tuple(checked_words(words)))


def is_built_in(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and bool(name in BUILT_IN or CODES.fullmatch(name))


def built_in_words(name: str, alphabet: Alphabet = PLAIN) -> tuple[str, ...]:
    return codes(name, alphabet) if CODES.fullmatch(name) else _shipped(name)


@cache
def _shipped(name: str) -> tuple[str, ...]:
    return tuple((DATA / f"{name}.txt").read_text("utf-8").split())


def is_english(words: Sequence[str]) -> bool:
    """Whether the built-in ranking knows enough of these words to weigh them."""
    ranks = english_ranks()
    # It knows 40% of Wordle's obscure guesses, and 16% of common Spanish words. A whole English
    # dictionary is mostly unknown to it, but then holds much of the ranking.
    known = sum(map(ranks.__contains__, words))
    return 3 * known >= min(len(words), len(ranks)) and not are_codes(words)


@cache
def english_ranks() -> Mapping[str, int]:
    """The place of each English word in the built-in ranking: 0 for the commonest."""
    return dict(zip(_shipped("ranking"), count()))
