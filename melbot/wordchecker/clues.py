"""What Wordle responses say about the secret, in a form that tests many words at once.

This restates `Wordle.respond` from the other side, and the tests hold it to that definition.
"""

from collections import Counter

import numpy as np

from melbot.rules.wordle import GREEN, GREY
from melbot.wordchecker.shelves import BIT, BIT_OF_BYTE, BLOCK, EVERY_SYMBOL, Shelf, matrix_of


class Clues:
    """The conditions on a word. However many responses they sum up, they stay this small.

    known     the bits of the symbols that the responses have spoken of
    present   the bits of those that must occur. The other known ones must not
    allowed   {position: the bits of the symbols that may stand there}
    at_least  {symbol: how often it must occur, once or more}
    at_most   {symbol: how often it may occur}
    """

    def __init__(self) -> None:
        self.known = self.present = 0
        self.allowed: dict[int, int] = {}
        self.at_least: Counter[str] = Counter()
        self.at_most: dict[str, int] = {}

    def learn(self, query: str, response: str) -> None:
        """Add the conditions that hold for just those secrets that give `query` this response.

        >>> clues = Clues()
        >>> clues.learn("geese", "BYBBG")
        >>> dict(clues.at_least), clues.at_most, list(clues.allowed)
        ({'e': 2}, {'g': 0, 'e': 2, 's': 0}, [4, 1, 2])
        """
        coloured: Counter[str] = Counter()
        # Wordle gives out the greens first, and then yellows from the left. So a grey says that
        # the secret has no more copies than are coloured by then.
        for at in sorted(range(len(query)), key=lambda at: response[at] != GREEN):
            symbol, mark = query[at], response[at]
            if mark == GREY:
                self.at_most[symbol] = min(coloured[symbol], self.at_most.get(symbol, len(query)))
            else:
                coloured[symbol] += 1
            if symbol in coloured:
                allowed = BIT[symbol] if mark == GREEN else ~BIT[symbol]
                self.allowed[at] = allowed & self.allowed.get(at, EVERY_SYMBOL)
        self.at_least |= coloured
        self.known |= sum(map(BIT.__getitem__, set(query)))
        self.present = sum(map(BIT.__getitem__, self.at_least))

    def fitting(self, shelf: Shelf) -> np.ndarray:
        """Whether each row fits. The cheapest test comes first, and each sees only survivors."""
        fits = shelf.symbols & np.uint64(self.known) == np.uint64(self.present)
        # With nothing but greys, there is no more to test.
        if self.present and len(rows := fits.nonzero()[0]):
            fits.fill(False)
            rows = self._with_right_positions(shelf.keys, rows)
            fits[self._with_right_counts(shelf.keys, rows)] = True
        return fits

    def _with_right_positions(self, keys: np.ndarray, rows: np.ndarray) -> np.ndarray:
        matrix = matrix_of(keys)
        positions = np.array([*self.allowed])
        allowed = np.array([*self.allowed.values()], dtype=np.uint64)
        done = 0
        while done < len(positions) and len(rows):
            # One position at a time while the rows are many, and all together once they are few.
            step = slice(done, done + max(1, BLOCK // len(rows)))
            found = BIT_OF_BYTE.take(matrix[rows, positions[step, None]])  # [position, row]
            rows, done = rows.compress((found & allowed[step, None]).all(axis=0)), step.stop
        return rows

    def _with_right_counts(self, keys: np.ndarray, rows: np.ndarray) -> np.ndarray:
        # For any other symbol it is enough to know whether the word has it.
        bounds = [
            (symbol.encode(), times, self.at_most.get(symbol, keys.itemsize))
            for symbol, times in self.at_least.items()
            if times > 1 or symbol in self.at_most
        ]
        if not (bounds and len(rows)):
            return rows
        symbols, at_least, at_most = zip(*bounds, strict=True)
        words = keys[rows, None].view(f"S{keys.itemsize}")
        counts = np.char.count(words, symbols)  # [row, symbol]
        return rows.compress(((counts >= at_least) & (counts <= at_most)).all(axis=1))
