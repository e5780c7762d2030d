"""Words as a matrix of small integers."""

from __future__ import annotations

import numpy as np

from melbot.core.nodes import ranks_of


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
    if len(points) > lengths.sum():  # Some word takes several characters for one letter.
        points = ranks_of(np.array([letter for word in words for letter in word], object))
    used = np.zeros(int(points.max()) + 1, bool)
    used[points] = True
    numbers = used.cumsum()
    letters = np.zeros((len(words), columns), np.min_scalar_type(int(numbers[-1]) + 1))
    letters[np.arange(columns) < lengths[:, None]] = numbers.astype(letters.dtype)[points]
    return letters


def family_labels(letters: np.ndarray) -> np.ndarray:
    """[position, word] A label for each family: words that differ in that position only.

    >>> family_labels(np.array([[1, 5], [2, 5], [2, 6]])).tolist()
    [[0, 0, 1], [0, 1, 1]]
    """
    labels = np.empty(letters.shape[::-1], np.intp)
    for at in range(letters.shape[1]):
        rest = letters.copy()
        rest[:, at] = 0
        labels[at] = ranks_of(rest.view(f"S{rest[0].nbytes}").ravel())
    return labels
