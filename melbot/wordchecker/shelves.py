"""A set of words that stays quick to search, filter and list while it grows.

A word is kept as a key, the form that numpy sorts, searches and copies fastest. It is padded with
zeros to a multiple of 8 bytes. Up to 8 symbols, its key is those bytes read as one integer, and
beyond that the byte string itself. Either way keys sort in ASCII order.
"""

import string
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

# Each of the 64 symbols has one bit, so a set of them is one integer.
SYMBOLS = string.ascii_letters + string.digits + "-_"
BIT = {symbol: 1 << place for place, symbol in enumerate(SYMBOLS)}
BIT_OF_BYTE = np.array([BIT.get(chr(byte), 0) for byte in range(256)], dtype=np.uint64)
EVERY_SYMBOL = sum(BIT.values())

BLOCK = 1 << 16  # Items handled in one step, so that the arrays in between stay small.

_RATIO = 4  # Each shelf is this many times the size of the next, or more.
SMALL = 1 << 13  # Bytes. Below this, merging a shelf costs less than visiting it separately.


class Shelf(NamedTuple):
    """Distinct words in ASCII order. A shelf never changes, so sets can share it.

    keys     [row]  the word
    symbols  [row]  the bits of the symbols that the word has
    """

    keys: np.ndarray
    symbols: np.ndarray

    def where(self, fits: np.ndarray) -> "Shelf":
        (rows,) = fits.nonzero()
        if len(rows) == len(fits):
            return self
        return Shelf(self.keys.take(rows), self.symbols.take(rows))


class Shelves(list[Shelf]):
    """A set of words, kept on shelves from large to small.

    New words get a shelf of their own, and shelves of about one size merge. So there are
    O(log n) shelves, and a word is moved O(log n) times however small the insertions are.
    """

    def size(self) -> int:
        return sum(len(keys) for keys, _ in self)

    def has(self, wanted: np.ndarray) -> np.ndarray:
        """For each key, whether its word is in the set."""
        known = np.zeros(len(wanted), dtype=bool)
        for keys, _ in self:
            known |= keys.take(keys.searchsorted(wanted), mode="clip") == wanted
        return known

    def add(self, shelf: Shelf) -> None:
        """Add a shelf of words that the set lacks."""
        merging, size = [shelf], shelf.keys.nbytes
        if size:
            while self and self[-1].keys.nbytes < max(_RATIO * size, SMALL):
                size += self[-1].keys.nbytes
                merging.append(self.pop())
            self.append(merged(merging))


def shelf_of(keys: np.ndarray, length: int) -> Shelf:
    """Of distinct keys in order."""
    symbols = np.empty(len(keys), dtype=np.uint64)
    for block in blocks(keys):
        bits = BIT_OF_BYTE.take(matrix_of(keys)[block, :length].T)  # [position, row]
        symbols[block] = np.bitwise_or.reduce(bits, axis=0)
    return Shelf(keys, symbols)


def merged(shelves: list[Shelf]) -> Shelf:
    if len(shelves) == 1:
        return shelves[0]
    keys, symbols = map(np.concatenate, zip(*shelves, strict=True))
    order = keys.argsort(kind="stable")  # Timsort, which merges sorted runs in linear time.
    return Shelf(keys.take(order), symbols.take(order))


def blocks(keys: np.ndarray) -> Iterator[slice]:
    """Slices that cut `keys` into blocks of about `BLOCK` bytes."""
    step = BLOCK // keys.itemsize + 1
    return (slice(start, start + step) for start in range(0, len(keys), step))


def keys_of(words: Sequence[str], length: int) -> np.ndarray:
    """The keys of valid words.

    >>> hex(keys_of(["AB"], 2)[0]), bytes(keys_of(["wordcheck"], 9)[0])
    ('0x4142000000000000', b'wordcheck')
    """
    packed = np.frombuffer("".join(words).encode(), dtype=f"S{length}")
    padded = packed.astype(f"S{(length + 7) // 8 * 8}")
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
