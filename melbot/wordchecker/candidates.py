"""The words of a dictionary that fit one game's responses."""

import numpy as np

from melbot.wordchecker.clues import Clues
from melbot.wordchecker.shelves import Shelf, Shelves

_FEW = 1 << 12  # Copying this many words costs no more than testing them again.


class Candidates:
    """A pool of words, of which those that fit the pending clues are the candidates.

    A game's first responses rule out few words, and copying the rest would cost more than counting
    them. So clues stay pending until they would leave a small part of the pool.
    """

    def __init__(self, dictionary: Shelves) -> None:
        self._dictionary = self._pool = dictionary
        self._clues = Clues()  # All of this game's, for words that are added later.
        self._pending = Clues()
        self.count = len(dictionary)

    def narrow(self, clues: Clues) -> None:
        self._clues.update(clues)
        if self.count < len(self._pool):
            self._pending.update(clues)
        else:  # The whole pool fits the earlier clues.
            self._pending = clues
        fitting = self._fitting()
        self.count = sum(map(len, fitting))
        if self.count <= max(len(self._pool) // 4, _FEW):
            self._keep(fitting)

    def admit(self, new: Shelf) -> None:
        """Take in those that fit of the words that the dictionary has just gained."""
        fitting = new.take(self._clues.fitting(new))
        self.count += len(fitting)
        if self._pool is not self._dictionary:
            self._pool.add(fitting)

    def in_order(self) -> np.ndarray:
        """The candidates' keys, in ASCII order."""
        if self.count < len(self._pool):
            self._keep(self._fitting())
        return self._pool.in_order()

    def _fitting(self) -> list[np.ndarray]:
        return [self._pending.fitting(shelf) for shelf in self._pool]

    def _keep(self, fitting: list[np.ndarray]) -> None:
        self._pool = Shelves(map(Shelf.take, self._pool, fitting))
        self._pending = Clues()
