"""A set of words that stays quick to search, filter and list while it grows.

A word is kept as a key, the form that numpy sorts, searches and copies fastest. It is padded with
zeros to a multiple of 8 bytes. Up to 8 symbols, its key is those bytes read as one integer, and
beyond that the byte string itself. Either way keys sort in ASCII order.
"""

import string
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

# Each of the 64 symbols has one bit, so a set of them is one integer.
SYMBOLS = "-" + string.digits + string.ascii_uppercase + "_" + string.ascii_lowercase
BIT = {symbol: 1 << place for place, symbol in enumerate(SYMBOLS)}
BIT_OF_BYTE = np.array([BIT.get(chr(byte), 0) for byte in range(256)], dtype=np.uint64)
EVERY_SYMBOL = sum(BIT.values())

BLOCK = 1 << 16  # Items handled in one step, so that the arrays in between stay small.

_RATIO = 4  # Each shelf is this many times the size of the next, or more.
SMALL = 1 << 13  # Bytes. Below this, merging a shelf costs less than visiting it separately.


@dataclass(frozen=True, eq=False)
class Shelf:
    """Distinct words in ASCII order. A shelf never changes, so sets can share it.

    keys     [row]  the word
    symbols  [row]  the bits of the symbols that the word has
    """

    keys: np.ndarray
    symbols: np.ndarray

    @staticmethod
    def of(words: Sequence[str], length: int) -> tuple["Shelf", np.ndarray]:
        """A shelf of valid words, and for each row where the word first stands in `words`."""
        keys, firsts = np.unique(keys_of(words, length), return_index=True)
        return Shelf(keys, _symbols_of(matrix_of(keys)[:, :length])), firsts

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, rows: np.ndarray) -> "Shelf":
        """The shelf of these rows, which must ascend."""
        if len(rows) == len(self):
            return self
        return Shelf(self.keys.take(rows), self.symbols.take(rows))

    def has(self, keys: np.ndarray) -> np.ndarray:
        return self.keys.take(self.keys.searchsorted(keys), mode="clip") == keys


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

    def has(self, keys: np.ndarray) -> np.ndarray:
        """For each key, whether its word is in the set."""
        known = np.zeros(len(keys), dtype=bool)
        for shelf in self._shelves:
            known |= shelf.has(keys)
        return known

    def add(self, shelf: Shelf) -> None:
        """Add a shelf of words that the set lacks."""
        if not shelf:
            return
        merging, size = [shelf], shelf.keys.nbytes
        while self._shelves and self._shelves[-1].keys.nbytes < max(_RATIO * size, SMALL):
            merging.append(self._shelves.pop())
            size += merging[-1].keys.nbytes
        self._shelves.append(_merged(merging))

    def in_order(self) -> np.ndarray:
        """All the keys, in ASCII order."""
        if not self._shelves:
            return np.empty(0, dtype=np.uint64)
        self._shelves = [_merged(self._shelves)]
        return self._shelves[0].keys


def blocks(rows: int, width: int = 1) -> list[slice]:
    """Slices that cut so many rows into blocks of about `BLOCK` items."""
    step = max(1, BLOCK // width)
    return [slice(start, start + step) for start in range(0, rows, step)]


def keys_of(words: Sequence[str], length: int) -> np.ndarray:
    """The keys of valid words.

    >>> hex(keys_of(["AB"], 2)[0]), bytes(keys_of(["wordcheck"], 9)[0])
    ('0x4142000000000000', b'wordcheck')
    """
    padded = np.array(words, dtype=f"S{(length + 7) // 8 * 8}")
    return padded.view(">u8").astype(np.uint64) if length <= 8 else padded


def matrix_of(keys: np.ndarray) -> np.ndarray:
    """A view of the padded words' bytes, [row, position]."""
    matrix = keys.view(np.uint8).reshape(len(keys), keys.itemsize)
    return matrix[:, ::-1] if keys.dtype == np.uint64 and sys.byteorder == "little" else matrix


def lines_of(keys: np.ndarray, length: int) -> bytes:
    r"""The words, each with a newline.

    >>> lines_of(keys_of(["ab", "cd"], 2), 2)
    b'ab\ncd\n'
    """
    padded = keys.astype(">u8").view("S8") if keys.dtype == np.uint64 else keys
    lines = padded.astype(f"S{length + 1}").view(np.uint8)
    lines[length :: length + 1] = ord("\n")
    return lines.tobytes()


def _merged(shelves: list[Shelf]) -> Shelf:
    if len(shelves) == 1:
        return shelves[0]
    keys = np.concatenate([shelf.keys for shelf in shelves])
    symbols = np.concatenate([shelf.symbols for shelf in shelves])
    order = keys.argsort(kind="stable")  # Timsort, which merges sorted runs in linear time.
    return Shelf(keys.take(order), symbols.take(order))


def _symbols_of(matrix: np.ndarray) -> np.ndarray:
    symbols = np.empty(len(matrix), dtype=np.uint64)
    for block in blocks(*matrix.shape):
        bits = BIT_OF_BYTE.take(matrix[block].T)  # [position, row]
        symbols[block] = np.bitwise_or.reduce(bits, axis=0)
    return symbols
