"""What Wordle responses say about the secret, in a form that tests many words at once.

This restates `Wordle.respond` from the other side, and the tests hold it to that definition.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from melbot.rules.wordle import GREEN, GREY, YELLOW
from melbot.wordchecker.shelves import (
    BIT,
    BIT_OF_BYTE,
    BLOCK,
    EVERY_SYMBOL,
    Shelf,
    blocks,
    matrix_of,
)


@dataclass
class Clues:
    """The conditions on a word. However many responses they sum up, they stay this small.

    allowed   {position: the bits of the symbols that may stand there}
    at_least  {symbol: how often it must occur, once or more}
    at_most   {symbol: how often it may occur}
    """

    allowed: dict[int, int] = field(default_factory=dict)
    at_least: dict[str, int] = field(default_factory=dict)
    at_most: dict[str, int] = field(default_factory=dict)

    @staticmethod
    def of(query: str, response: str) -> "Clues":
        """The conditions that hold for just those secrets that give `query` this response.

        >>> clues = Clues.of("geese", "BYBBG")
        >>> clues.at_least, clues.at_most, list(clues.allowed)
        ({'e': 2}, {'g': 0, 'e': 2, 's': 0}, [4, 1, 2])
        """
        marked = list(enumerate(zip(query, response, strict=True)))
        # Greens come first, since they rule out the most words.
        allowed = {at: BIT[symbol] for at, (symbol, mark) in marked if mark == GREEN}
        coloured = Counter(query[at] for at in allowed)
        at_most: dict[str, int] = {}
        for _, (symbol, mark) in marked:
            if mark == YELLOW:
                coloured[symbol] += 1
            elif mark == GREY:
                # Yellows go to the leftmost copies, so no word fits a yellow after this grey.
                at_most.setdefault(symbol, coloured[symbol])
        for at, (symbol, mark) in marked:
            if mark != GREEN and symbol in coloured:
                allowed[at] = EVERY_SYMBOL ^ BIT[symbol]
        return Clues(allowed, dict(coloured), at_most)

    def update(self, other: "Clues") -> None:
        """Take on the conditions of `other` as well."""
        for at, symbols in other.allowed.items():
            self.allowed[at] = symbols & self.allowed.get(at, symbols)
        for symbol, times in other.at_least.items():
            self.at_least[symbol] = max(times, self.at_least.get(symbol, times))
        for symbol, times in other.at_most.items():
            self.at_most[symbol] = min(times, self.at_most.get(symbol, times))

    def fitting(self, shelf: Shelf) -> np.ndarray:
        """The rows that fit. The cheapest test comes first, and each sees only the survivors."""
        rows = self._with_right_symbols(shelf.symbols)
        if not self.at_least:  # With nothing but greys, there is no more to test.
            return rows
        matrix = matrix_of(shelf.keys)
        return self._with_right_counts(matrix, self._with_right_positions(matrix, rows))

    def _with_right_symbols(self, symbols: np.ndarray) -> np.ndarray:
        present = sum(BIT[symbol] for symbol in self.at_least)
        absent = sum(BIT[symbol] for symbol, times in self.at_most.items() if times == 0)
        known, wanted = np.uint64(present | absent), np.uint64(present)
        fits = np.empty(len(symbols), dtype=bool)
        for block in blocks(len(symbols)):
            fits[block] = symbols[block] & known == wanted
        return fits.nonzero()[0]

    def _with_right_positions(self, matrix: np.ndarray, rows: np.ndarray) -> np.ndarray:
        positions = np.array(list(self.allowed), dtype=np.intp)[:, None]
        allowed = np.array(list(self.allowed.values()), dtype=np.uint64)[:, None]
        done = 0
        while done < len(positions) and len(rows):
            # One position at a time while the rows are many, and all together once they are few.
            step = slice(done, done + max(1, BLOCK // len(rows)))
            found = BIT_OF_BYTE.take(matrix[rows, positions[step]])  # [position, row]
            rows = rows.compress((found & allowed[step]).all(axis=0))
            done = step.stop
        return rows

    def _with_right_counts(self, matrix: np.ndarray, rows: np.ndarray) -> np.ndarray:
        # For any other symbol it is enough to know whether the word has it.
        symbols = [s for s, times in self.at_least.items() if times > 1 or s in self.at_most]
        if not symbols or not len(rows):
            return rows
        width = matrix.shape[1]
        at_least = np.array([[self.at_least[symbol]] for symbol in symbols])
        at_most = np.array([[self.at_most.get(symbol, width)] for symbol in symbols])
        fits = np.empty(len(rows), dtype=bool)
        for block in blocks(len(rows), width):
            counts = _counts(matrix[rows[block]], symbols)
            fits[block] = ((at_least <= counts) & (counts <= at_most)).all(axis=0)
        return rows.compress(fits)


def _counts(matrix: np.ndarray, symbols: list[str]) -> np.ndarray:
    """How often each of `symbols` occurs in each word, [symbol, row].

    >>> _counts(np.array([list(b"geese"), list(b"sassy")], dtype=np.uint8), ["e", "s"]).tolist()
    [[3, 0], [1, 3]]
    """
    words, others = len(matrix), len(symbols)
    slot_of_byte = np.full(256, others)
    slot_of_byte[[ord(symbol) for symbol in symbols]] = range(len(symbols))
    cells = slot_of_byte.take(matrix) * words + np.arange(words)[:, None]
    return np.bincount(cells.ravel(), minlength=(others + 1) * words).reshape(-1, words)[:others]
