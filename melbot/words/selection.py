"""Making a smaller or plainer list out of a word list."""

from collections import Counter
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
) -> WordList:
    """Fold accents, then keep one length or a range of them, then keep the `top` commonest.

    The words keep their order, except that `top` puts the commonest first. The result has the
    notices of `word_list`, then its own.

    >>> list(select_words(WordList(("año", "ano", "niño")), length=3, fold_accents=True))
    ['ano']
    """
    if fold_accents:
        word_list = _folded(word_list)
    if length is not None:
        word_list = _of_length(word_list, *_length_range(length))
    if top is not None:
        word_list = _commonest(word_list, top)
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
        chosen = _noting(chosen, f"has no counts, so went by the built-in English ranking{rest}")
    return chosen


def _keeping(word_list: WordList, words: list[str]) -> WordList:
    if word_list.counts is None:
        return replace(word_list, words=tuple(words))
    count_of = dict(zip(word_list.words, word_list.counts, strict=True))
    counts = tuple(count_of[word] for word in words)
    uncounted = tuple(filter(set(words).__contains__, word_list.uncounted))
    return replace(word_list, words=tuple(words), counts=counts, uncounted=uncounted)


def _noting(word_list: WordList, notice: str) -> WordList:
    return replace(word_list, notices=(*word_list.notices, f"{word_list.name}: {notice}"))
