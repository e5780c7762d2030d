"""Making a smaller or plainer list out of a word list."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from melbot.core.checks import bad_option, check_count, is_whole, one_column
from melbot.core.errors import MelbotError
from melbot.text import counted
from melbot.words.clusters import in_letters
from melbot.words.word_list import WordList, is_english, merged, noting, respelt


def select_words(
    word_list: WordList,
    *,
    length: int | tuple[int, int] | None = None,
    top: int | None = None,
    fold_accents: bool = False,
    exclude: Iterable[str] | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> WordList:
    """Fold accents, then keep one length or a range of them, then keep the `top` commonest.

    Then leave out the words of `exclude`, and draw a `sample` of so many from the rest. The same
    `seed` draws the same words, in whatever order the list has them.

    The words keep their counts, and their order, except that `top` puts the commonest first. The
    result has the notices of `word_list`, then its own.

    `length` is a number or a pair. Folding makes Latin and Greek letters bare, and merges the words
    that become equal. `ß`, `æ` and `œ` stay, and so do the marks of other scripts and the
    language's own letters.

    >>> list(select_words(WordList(("año", "ano", "niño")), length=3, fold_accents=True))
    ['ano']
    """
    if fold_accents:
        cause = ", left by folding accents; --language keeps a language's own letters"
        word_list = merged(respelt(word_list, word_list.alphabet.without_accents), cause)
    if length is not None:
        word_list = _of_length(word_list, length)
    if top is not None:
        word_list = _commonest(word_list, top)
    if exclude is not None:
        word_list = _without(word_list, exclude, fold_accents)
    if sample is not None:
        word_list = _sampled(word_list, sample, seed)
    return word_list


def _of_length(word_list: WordList, length: Any) -> WordList:
    bounds = length if isinstance(length, tuple | list) else (length, length)
    if not (len(bounds) == 2 and is_whole(bounds[0], 1) and is_whole(bounds[1], bounds[0])):
        raise bad_option("length", length, "at least 1, or a range with the shortest first")
    shortest, longest = bounds
    words = [word for word in word_list if shortest <= len(in_letters(word)) <= longest]
    if not words:
        wanted = f"{shortest} to " * (shortest < longest) + counted(longest, "letter")
        raise MelbotError(f"{word_list.name} has no word of {wanted}")
    return _keeping(word_list, words)


def _commonest(word_list: WordList, top: int) -> WordList:
    check_count("top", top)
    if not word_list.counts:
        if not is_english(word_list):
            notice = "has no counts and is not English, so gave its first entries"
            return _keeping(noting(word_list, notice), word_list[:top], top)
        word_list = noting(word_list, "picked the commonest words by the built-in English ranking")
    return _keeping(word_list, word_list.by_frequency()[:top], top)


def _without(word_list: WordList, exclude: Iterable[str], fold_accents: bool) -> WordList:
    if isinstance(exclude, str):
        raise bad_option("exclude", exclude, "a list of words")

    alphabet = word_list.alphabet
    unwanted = set(map(alphabet.spell, one_column(exclude, "exclude")))
    if fold_accents:
        unwanted = set(map(alphabet.without_accents, unwanted))
    words = [word for word in word_list if word not in unwanted]
    if not words:
        raise MelbotError(f"{word_list.name}: every word is excluded")
    excluded = counted(len(word_list) - len(words), "word")
    return noting(_keeping(word_list, words), f"excluded {excluded}, which leaves {len(words):,}")


def _sampled(word_list: WordList, size: int, seed: int) -> WordList:
    check_count("sample", size)
    if not is_whole(seed, 0):
        raise bad_option("seed", seed, "a whole number from 0")

    # A hash draws each word's lot: `random.sample` goes by the order, and may change with Python.
    def lot(word: str) -> bytes:
        return hashlib.sha256(f"{seed}:{word}".encode()).digest()

    drawn = set(sorted(word_list, key=lot)[:size])
    return _keeping(word_list, [*filter(drawn.__contains__, word_list)], size)


def _keeping(word_list: WordList, words: list[str], wanted: int = 0) -> WordList:
    if len(words) < wanted:
        word_list = noting(word_list, f"has only {counted(len(words), 'word')}, not {wanted:,}")
    count_of = dict(zip(word_list, word_list.counts or (), strict=False))
    counts = word_list.counts and tuple(map(count_of.__getitem__, words))
    uncounted = tuple(filter(set(words).__contains__, word_list.uncounted))
    return replace(word_list, words=tuple(words), counts=counts, uncounted=uncounted)
