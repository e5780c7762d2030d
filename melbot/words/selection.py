"""Making a smaller or plainer list out of a word list."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from melbot.core.checks import bad_option, check_count, is_whole
from melbot.core.errors import MelbotError
from melbot.text import counted
from melbot.words.codes import are_codes
from melbot.words.word_list import WordList, english_ranks, respelt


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
        word_list = _folded(word_list)
    if length is not None:
        word_list = _of_length(word_list, *_length_range(length))
    if top is not None:
        word_list = _commonest(word_list, top)
    if exclude is not None:
        word_list = _without(word_list, exclude, fold_accents)
    if sample is not None:
        word_list = _sampled(word_list, sample, seed)
    return word_list


def _folded(word_list: WordList) -> WordList:
    folded = respelt(word_list, word_list.alphabet.without_accents)
    if len(folded) == len(word_list):
        return folded
    copies = Counter(map(word_list.alphabet.without_accents, word_list))
    example = next(word for word in folded if copies[word] > 1)
    duplicates = counted(len(word_list) - len(folded), "duplicate")
    notice = f"dropped {duplicates} left by folding accents, such as {example!r}"
    advice = "" if word_list.alphabet.language else "; --language keeps a language's own letters"
    return _noting(folded, notice + advice)


def _length_range(length: int | tuple[int, int]) -> tuple[int, int]:
    bounds = length if isinstance(length, tuple | list) else (length, length)
    if not (len(bounds) == 2 and is_whole(bounds[0], 1) and is_whole(bounds[1], bounds[0])):
        raise bad_option("length", length, "at least 1, or a range with the shortest first")
    return bounds[0], bounds[1]


def _of_length(word_list: WordList, shortest: int, longest: int) -> WordList:
    words = [word for word in word_list if shortest <= len(word) <= longest]
    if not words:
        wanted = counted(longest, "letter")
        wanted = wanted if shortest == longest else f"{shortest} to {wanted}"
        raise MelbotError(f"{word_list.name} has no word of {wanted}")
    return _keeping(word_list, words)


def _commonest(word_list: WordList, top: int) -> WordList:
    check_count("top", top)
    chosen = _keeping(word_list, word_list.by_frequency()[:top])
    if len(chosen) < top:
        chosen = _noting(chosen, f"has only {counted(len(chosen), 'word')} for the top {top:,}")
    if chosen.counts is None and are_codes(word_list):
        chosen = _noting(chosen, "has no counts, so gave its first codes")
    elif chosen.counts is None:
        ranks = english_ranks()
        unranked = sum(word not in ranks for word in chosen)
        rest = f", and by file order for the {unranked:,} that it lacks" if unranked else ""
        ranking = "Melbot's built-in English ranking"
        chosen = _noting(chosen, f"picked the commonest words by {ranking}{rest}")
    return chosen


def _without(word_list: WordList, exclude: Iterable[str], fold_accents: bool) -> WordList:
    if isinstance(exclude, str):
        raise bad_option("exclude", exclude, "a list of words")

    def spelt(word: str) -> str:
        word = word_list.alphabet.spell(word)
        return word_list.alphabet.without_accents(word) if fold_accents else word

    unwanted = set(map(spelt, exclude))
    words = [word for word in word_list if spelt(word) not in unwanted]
    if not words:
        raise MelbotError(f"{word_list.name}: every word is excluded")
    excluded = counted(len(word_list) - len(words), "word")
    return _noting(_keeping(word_list, words), f"excluded {excluded}, which leaves {len(words):,}")


def _sampled(word_list: WordList, size: int, seed: int) -> WordList:
    check_count("sample", size)
    if not is_whole(seed, 0):
        raise bad_option("seed", seed, "a whole number from 0")
    if len(word_list) < size:
        available = counted(len(word_list), "word")
        return _noting(word_list, f"has only {available} for a sample of {size:,}")

    # A hash draws each word's lot: `random.sample` goes by the order, and may change with Python.
    def lot(word: str) -> bytes:
        return hashlib.sha256(f"{seed}:{word}".encode()).digest()

    drawn = set(sorted(word_list, key=lot)[:size])
    return _keeping(word_list, [word for word in word_list if word in drawn])


def _keeping(word_list: WordList, words: list[str]) -> WordList:
    if word_list.counts is None:
        return replace(word_list, words=tuple(words))
    count_of = dict(zip(word_list.words, word_list.counts, strict=True))
    counts = tuple(count_of[word] for word in words)
    uncounted = tuple(filter(set(words).__contains__, word_list.uncounted))
    return replace(word_list, words=tuple(words), counts=counts, uncounted=uncounted)


def _noting(word_list: WordList, notice: str) -> WordList:
    return replace(word_list, notices=(*word_list.notices, f"{word_list.name}: {notice}"))
