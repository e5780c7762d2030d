"""A list of distinct words, and the lists that ship with Melbot."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import repeat
from pathlib import Path
from typing import TypeGuard, overload

from melbot.core.checks import checked_words
from melbot.core.errors import MelbotError
from melbot.text import counted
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
            order = sorted(range(len(self)), key=self.counts.__getitem__, reverse=True)
            return [self.words[at] for at in order]
        ranks = {} if are_codes(self.words) else english_ranks()
        return sorted(self.words, key=lambda word: ranks.get(word, len(ranks)))

    def weights(self) -> dict[str, float]:
        """Each word's count. Without counts, Zipf's law: a million over the word's English rank.

        Words that the built-in ranking lacks share the rank after its last. An empty count is an
        error here: write 0 for a word that is never expected.

        >>> WordList(("the", "and", "qoph")).weights()
        {'the': 1000000, 'and': 333333, 'qoph': 12}
        """
        if self.counts is None:
            if are_codes(self.words):
                raise MelbotError(
                    f"{self.name} holds codes, which no ranking of words can weigh: "
                    "give a list with a count for each"
                )
            ranks = english_ranks()
            return {word: RANK_WEIGHT // (ranks.get(word, len(ranks)) + 1) for word in self}
        if self.uncounted:
            raise MelbotError(
                f"{self.name}: {self.uncounted[0]!r} has no count to weigh it by; "
                "write 0 for a word that is never expected"
            )
        return dict(zip(self.words, self.counts, strict=True))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[str, ...]: ...
    def __getitem__(self, index: int | slice) -> str | tuple[str, ...]:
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


def respelt(word_list: WordList, spell: Callable[[str], str]) -> WordList:
    """Each word in another spelling. Those that become equal are merged, with their counts."""
    totals: dict[str, float] = {}
    for word, count in zip(map(spell, word_list), word_list.counts or repeat(0), strict=False):
        totals[word] = totals.get(word, 0) + count
    counts = None if word_list.counts is None else tuple(totals.values())
    uncounted = tuple(map(spell, word_list.uncounted))
    return replace(word_list, words=tuple(totals), counts=counts, uncounted=uncounted)


def in_alphabet(word_list: WordList, alphabet: Alphabet) -> WordList:
    if alphabet in (PLAIN, word_list.alphabet):
        return word_list
    return replace(respelt(word_list, alphabet.spell), alphabet=alphabet)


def as_word_list(words: Iterable[str]) -> WordList:
    """`words` itself if it is a `WordList`, which may hold counts; else its distinct words."""
    if isinstance(words, WordList):
        return words
    return WordList(tuple(dict.fromkeys(checked_words(words))))


def is_built_in(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and (name in BUILT_IN or bool(CODES.fullmatch(name)))


def built_in_words(name: str, alphabet: Alphabet = PLAIN) -> tuple[str, ...]:
    return codes(name, alphabet) if CODES.fullmatch(name) else _shipped(name)


@cache
def _shipped(name: str) -> tuple[str, ...]:
    return tuple((DATA / f"{name}.txt").read_text(encoding="utf-8").split())


@cache
def english_ranks() -> Mapping[str, int]:
    """The place of each English word in the built-in ranking: 0 for the commonest."""
    return {word: rank for rank, word in enumerate(built_in_words("ranking"))}
