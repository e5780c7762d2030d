"""The engine: a dictionary that grows, and the words in it that fit the responses so far."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from melbot.core.checks import check_count
from melbot.core.errors import MelbotError
from melbot.rules.wordle import GREEN, GREY, MARKS, YELLOW
from melbot.text import counted, quoted
from melbot.wordchecker.clues import Clues
from melbot.wordchecker.shelves import (
    SYMBOLS,
    Shelf,
    Shelves,
    blocks,
    keys_of,
    lines_of,
    merged,
    shelf_of,
)

MAX_LENGTH = 10_000
MAX_WORDS = 20_000_000
FEW = 1 << 12  # Copying this many words costs no more than testing them again.

SIGNS = {GREEN: "+", YELLOW: "|", GREY: "/"}
_MARK_OF_SIGN = str.maketrans({sign: mark for mark, sign in SIGNS.items()})


class WordChecker:
    """A dictionary of words of one length, and its candidates: those that fit every response.

    `len` and `in` ask about the whole dictionary. A bad argument raises `MelbotError`, and changes
    nothing.

    A stored word takes its length, rounded up to a multiple of 8, plus 8 bytes. Allow up to four
    times that for the moments when the dictionary is merged or filtered.

    Words are kept in a few sorted arrays that merge as they grow, each word with a 64-bit mask of
    its symbols. A response is tested on the masks first, and then on positions and repeats for the
    survivors alone. A game's responses are summed up, so that a late word is tested only once.

    >>> checker = WordChecker(4, ["pear", "bear", "reap"])
    >>> checker.narrow("pear", "/+++")
    1
    >>> checker.add(["Year", "bear", "tuna"])
    [1]
    >>> checker.candidates(), len(checker), "tuna" in checker
    (['Year', 'bear'], 5, True)
    """

    def __init__(self, length: int, words: Iterable[str] = ()) -> None:
        check_count("the word length", length, MAX_LENGTH)
        self._length = int(length)
        self._dictionary = Shelves()
        self.reset()
        self.add(words)

    @property
    def length(self) -> int:
        """The number of symbols in every word."""
        return self._length

    def __len__(self) -> int:
        return self._dictionary.size()

    def __contains__(self, word: object) -> bool:
        words: list[Any] = [word]
        return _are_words(words, self._length) and bool(
            self._dictionary.has(keys_of(words, self._length))[0]
        )

    def __repr__(self) -> str:
        return f"<WordChecker length={self._length} words={len(self)} candidates={self.count()}>"

    def add(self, words: Iterable[str]) -> list[int]:
        """Add words for good; those that fit become candidates. After an error, none is added.

        Returns the indices in `words` of the duplicates, which are ignored. Batches are much faster
        than single words.
        """
        if isinstance(words, str | bytes) or not isinstance(words, Iterable):
            raise MelbotError(f"words must be a list of strings, not {type(words).__name__}")
        words = list(words)
        if not _are_words(words, self._length):
            for word in words:
                check_word(word, self._length)
        keys, firsts = np.unique(keys_of(words, self._length), return_index=True)
        is_new = ~self._dictionary.has(keys)
        self._admit(shelf_of(keys[is_new], self._length))
        is_duplicate = np.ones(len(words), dtype=bool)
        is_duplicate[firsts[is_new]] = False
        return is_duplicate.nonzero()[0].tolist()

    def narrow(self, query: str, response: str) -> int:
        """Keep the candidates that would give `query` this response, and count them.

        The response has `+` or `G` for in place, `|` or `Y` for elsewhere, `/` or `B` for absent.

        The query need not be in the dictionary. A response that no secret could give leaves no
        candidates.
        """
        check_word(query, self._length)
        marks = response.translate(_MARK_OF_SIGN) if isinstance(response, str) else ""
        if len(marks) != self._length or marks.strip(MARKS):
            raise MelbotError(
                f"the response {quoted(str(response))} must have one of +, | and / (or G, Y and B) "
                f"for each symbol of the query"
            )
        self._clues.learn(query, marks)
        # A game's first responses rule out few words, and copying the rest would cost more than
        # testing them again.
        self._sift(most_copied=max(self._pool.size() // 4, FEW))
        return self._count

    def reset(self) -> None:
        """Forget the responses, so that every word is a candidate again."""
        # The candidates are the words of the pool that fit the clues.
        self._pool, self._clues, self._count = self._dictionary, Clues(), len(self)

    def count(self) -> int:
        """The number of candidates."""
        return self._count

    def candidates(self) -> list[str]:
        """The candidates, in ASCII order."""
        return [word for block in self.listing() for word in block.decode().split()]

    def listing(self) -> Iterator[bytes]:
        """The candidates in ASCII order, one to a line, in blocks that are ready to write."""
        if self._count < self._pool.size():
            self._sift(most_copied=MAX_WORDS)
        if self._pool[1:]:
            self._pool[:] = [merged(self._pool)]
        parts = [keys[block] for keys, _ in self._pool for block in blocks(keys)]
        return (lines_of(part, self._length) for part in parts)

    def _admit(self, new: Shelf) -> None:
        if len(self) + len(new.keys) > MAX_WORDS:
            raise MelbotError(f"the dictionary is limited to {MAX_WORDS:,} words")
        self._dictionary.add(new)
        fitting = new.where(self._clues.fitting(new))
        self._count += len(fitting.keys)
        if self._pool is not self._dictionary:
            self._pool.add(fitting)

    def _sift(self, most_copied: int) -> None:
        """Count the candidates. If there are few enough, the pool keeps only them."""
        pool, fitting = self._pool, list(map(self._clues.fitting, self._pool))
        self._count = int(sum(map(np.count_nonzero, fitting)))
        if self._count <= most_copied:
            self._pool = Shelves()
            for shelf in map(Shelf.where, pool, fitting):
                self._pool.add(shelf)


def check_word(word: object, length: int) -> None:
    """Refuse anything but a word of `length` symbols."""
    if not isinstance(word, str):
        raise MelbotError(f"a word must be a string, not {type(word).__name__}")
    if foreign := word.lstrip(SYMBOLS):
        raise MelbotError(
            f"{quoted(word)} has the foreign symbol {foreign[0]!r} at position "
            f"{len(word) - len(foreign) + 1}; words are made of -, 0-9, A-Z, _ and a-z"
        )
    if len(word) != length:
        raise MelbotError(
            f"{quoted(word)} has {counted(len(word), 'symbol')}, but the word length is {length:,}"
        )


def _are_words(words: Sequence[str], length: int) -> bool:
    """Whether `check_word` would pass them all, found without a Python loop.

    >>> _are_words(["a-1", "B_2"], 3), _are_words(["a-1", "B.2"], 3), _are_words(["ab", "cdef"], 3)
    (True, False, False)
    """
    try:
        text = "".join(words).encode("ascii")
    except (TypeError, UnicodeEncodeError):
        return False
    return set(map(len, words)) <= {length} and not text.translate(None, SYMBOLS.encode())
