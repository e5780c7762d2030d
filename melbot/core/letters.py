"""Words as a matrix of small integers."""

from __future__ import annotations

import numpy as np


def word_lengths(words: list[str]) -> np.ndarray:
    """[word] The number of letters."""
    return np.fromiter(map(len, words), np.intp, len(words))


def letter_matrix(words: list[str], lengths: np.ndarray, columns: int) -> np.ndarray:
    """[word, position] Letters numbered from 1 in Unicode order, and 0 past a word's end.

    The type is the narrowest that leaves its largest value unused.

    >>> letter_matrix(["ace", "ea"], np.array([3, 2]), 4).tolist()
    [[1, 2, 3, 0], [3, 1, 0, 0]]
    """
    points = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), "<u4")
    used = np.zeros(int(points.max()) + 1, bool)
    used[points] = True
    numbers = used.cumsum()
    letters = np.zeros((len(words), columns), np.min_scalar_type(int(numbers[-1]) + 1))
    letters[np.arange(columns) < lengths[:, None]] = numbers.astype(letters.dtype)[points]
    return letters
