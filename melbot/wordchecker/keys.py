"""Words as the items of an array, in the form that numpy sorts, searches and copies fastest.

A word is padded with zeros to a multiple of 8 bytes. Up to 8 symbols, its key is those bytes read
as one integer, and beyond that the byte string itself. Either way keys sort in ASCII order.
"""

import sys
from collections.abc import Sequence

import numpy as np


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
