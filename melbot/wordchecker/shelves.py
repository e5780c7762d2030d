"""A set of words that stays quick to search, filter and list while it grows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from melbot.wordchecker.symbols import BIT_OF_BYTE

BLOCK = 1 << 16  # Symbols handled in one step, so that the arrays in between stay small.

_RATIO = 4  # Each shelf is this many times the size of the next, or more.
_SMALL = 1 << 13  # Bytes. Below this, merging a shelf costs less than visiting it separately.


@dataclass(frozen=True, eq=False)
class Shelf:
    """Distinct words in ASCII order. A shelf never changes, so sets can share it.

    words    [row]  byte strings, padded to a multiple of 8 bytes, which numpy copies fastest
    symbols  [row]  the bits of the symbols that the word has
    """

    words: np.ndarray
    symbols: np.ndarray

    @staticmethod
    def of(words: Sequence[str], length: int) -> tuple["Shelf", np.ndarray]:
        """A shelf of valid words, and for each row where the word first stands in `words`."""
        padded = np.array(words, dtype=f"S{(length + 7) // 8 * 8}")
        firsts = _first_of_each(padded)
        distinct = padded.take(firsts)
        return Shelf(distinct, _symbols_of(_matrix(distinct)[:, :length])), firsts

    def __len__(self) -> int:
        return len(self.words)

    @property
    def matrix(self) -> np.ndarray:
        """The words' bytes, [row, position]."""
        return _matrix(self.words)

    def take(self, rows: np.ndarray) -> "Shelf":
        """The shelf of these rows, which must ascend."""
        if len(rows) == len(self):
            return self
        return Shelf(self.words.take(rows), self.symbols.take(rows))

    def has(self, words: np.ndarray) -> np.ndarray:
        return self.words.take(self.words.searchsorted(words), mode="clip") == words


class Shelves:
    """A set of words, kept on shelves from large to small, none of them empty.

    New words get a shelf of their own, and shelves of about one size merge. So there are
    O(log n) shelves, and a word is moved O(log n) times however small the insertions are.
    """

    def __init__(self, shelves: Iterable[Shelf] = ()) -> None:
        self._shelves: list[Shelf] = []
        for shelf in shelves:
            self.add(shelf)

    def __iter__(self) -> Iterator[Shelf]:
        return iter(self._shelves)

    def __len__(self) -> int:
        return sum(map(len, self._shelves))

    def __contains__(self, word: bytes) -> bool:
        return any(
            shelf.words[shelf.words.searchsorted(word) % len(shelf)] == word for shelf in self
        )

    def lacks(self, words: np.ndarray) -> np.ndarray:
        """The indices of those `words` that are not in the set."""
        known = np.zeros(len(words), dtype=bool)
        for shelf in self:
            known |= shelf.has(words)
        return np.flatnonzero(~known)

    def add(self, shelf: Shelf) -> None:
        """Add a shelf of words that the set lacks."""
        if not shelf:
            return
        merging, size = [shelf], shelf.words.nbytes
        while self._shelves and self._shelves[-1].words.nbytes < max(_RATIO * size, _SMALL):
            merging.append(self._shelves.pop())
            size += merging[-1].words.nbytes
        self._shelves.append(_merged(merging))

    def in_order(self) -> np.ndarray:
        """All the words, in ASCII order."""
        if not self._shelves:
            return np.empty(0, dtype="S8")
        self._shelves = [_merged(self._shelves)]
        return self._shelves[0].words


def _merged(shelves: list[Shelf]) -> Shelf:
    if len(shelves) == 1:
        return shelves[0]
    words = np.concatenate([shelf.words for shelf in shelves])
    symbols = np.concatenate([shelf.symbols for shelf in shelves])
    order = words.argsort(kind="stable")  # Timsort, which merges sorted runs in linear time.
    return Shelf(words.take(order), symbols.take(order))


def _first_of_each(words: np.ndarray) -> np.ndarray:
    """The index of each distinct word's first occurrence, in ASCII order of the words.

    >>> _first_of_each(np.array(["pear", "bear", "pear", "Tear"], dtype="S8")).tolist()
    [3, 1, 0]
    """
    order = words.argsort(kind="stable")
    ordered = words.take(order)
    is_first = np.ones(len(words), dtype=bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return order[is_first]


def _symbols_of(matrix: np.ndarray) -> np.ndarray:
    symbols = np.empty(len(matrix), dtype=np.uint64)
    step = max(1, BLOCK // matrix.shape[1])
    for start in range(0, len(matrix), step):
        bits = BIT_OF_BYTE.take(matrix[start : start + step].T)  # [position, row]
        symbols[start : start + step] = np.bitwise_or.reduce(bits, axis=0)
    return symbols


def _matrix(words: np.ndarray) -> np.ndarray:
    return words.view(np.uint8).reshape(len(words), words.itemsize)
