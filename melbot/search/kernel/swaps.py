"""The swaps of letters and of positions that turn a list of words into itself."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, reduce
from itertools import combinations, islice, product

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.letters import letter_matrix, word_lengths
from melbot.rules import Rules
from melbot.rules.built_in import is_swap_invariant
from melbot.text import quoted

# Leaving swaps out costs only time, and the kernel looks at each one for each node.
MAX_SWAPS = 2048
MAX_CELLS = 1 << 22
SPOT_CHECKS = 1000

Pair = tuple[int, int]
Swaps = dict[Pair, np.ndarray]


def closed_swaps(rules: Rules, words: list[str]) -> np.ndarray:
    """[swap, word] The index of the word that it becomes, simplest swaps first.

    Each exchanges up to two pairs of letters and up to two pairs of positions.

    >>> from melbot.rules import Melbot
    >>> closed_swaps(Melbot(), ["ab", "ba"]).tolist()
    [[1, 0], [1, 0], [0, 1]]
    """
    length, most = len(words[0]), min(MAX_SWAPS, MAX_CELLS // len(words))
    found: list[np.ndarray] = []
    if is_swap_invariant(rules) and all(len(word) == length for word in words):
        spellings = Spellings(words)
        letters, positions = spellings.letter_swaps(most), spellings.position_swaps(most)
        if letters or positions:
            _spot_check(rules, words, [*letters.values(), *positions.values()])
        found = list(islice(_products(letters, positions), most))
    return np.array(found, np.int32).reshape(len(found), len(words))


class Spellings:
    """Words of one length. Counts of letters rule out most swaps, so few are tried on the words."""

    def __init__(self, words: list[str]) -> None:
        self._letters = letters = letter_matrix(words, word_lengths(words), len(words[0]))
        alphabet = int(letters.max()) + 1
        self._counts = np.array([np.bincount(column, minlength=alphabet) for column in letters.T])

    def letter_swaps(self, most: int) -> Swaps:
        def swapped(one: int, other: int) -> np.ndarray:
            renamed = np.arange(self._counts.shape[1], dtype=self._letters.dtype)
            renamed[[one, other]] = other, one
            return renamed[self._letters]

        return self._closed(self._counts.T, swapped, most)

    def position_swaps(self, most: int) -> Swaps:
        def swapped(one: int, other: int) -> np.ndarray:
            moved = self._letters.copy()
            moved[:, [one, other]] = moved[:, [other, one]]
            return moved

        return self._closed(self._counts, swapped, most)

    def _closed(
        self, counts: np.ndarray, swapped: Callable[[int, int], np.ndarray], most: int
    ) -> Swaps:
        alike = defaultdict(list)
        for item, own in enumerate(counts):
            alike[own.tobytes()].append(item)
        pairs = islice((pair for items in alike.values() for pair in combinations(items, 2)), most)
        images = ((pair, self._find(swapped(*pair))) for pair in pairs)
        return {pair: image for pair, image in images if image is not None}

    def _find(self, letters: np.ndarray) -> np.ndarray | None:
        """[word] The index of each of these spellings, unless one is missing."""
        keys, order = self._sorted
        wanted = _keys(letters)
        places = keys.searchsorted(wanted).clip(max=len(keys) - 1)
        return order[places] if (keys[places] == wanted).all() else None

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, np.ndarray]:
        keys = _keys(self._letters)
        order = keys.argsort()
        return keys[order], order


def _keys(letters: np.ndarray) -> np.ndarray:
    return letters.view(f"S{letters[0].nbytes}").ravel()


def _products(letters: Swaps, positions: Swaps) -> Iterator[np.ndarray]:
    """Together these keep a query such as aabc as it is, which neither does alone."""
    for of_letters, of_positions in sorted(product(range(3), repeat=2), key=sum)[1:]:
        for moves in _disjoint(positions, of_positions):
            for renames in _disjoint(letters, of_letters):
                yield reduce(np.take, [*moves, *renames])


def _disjoint(swaps: Swaps, count: int) -> Iterator[list[np.ndarray]]:
    for pairs in combinations(swaps, count):
        if len(set().union(*pairs)) == 2 * count:
            yield [swaps[pair] for pair in pairs]


def _spot_check(rules: Rules, words: list[str], swaps: list[np.ndarray]) -> None:
    """A false `swap_invariant` would give false proofs."""

    def facts(query: str, secret: str, other: str) -> tuple[bool, bool]:
        response = rules.respond(query, secret)
        return response == rules.respond(query, other), rules.allows(other, query, response)

    draw = random.Random(0)
    for _ in range(SPOT_CHECKS):
        swap, drawn = draw.choice(swaps), draw.choices(range(len(words)), k=3)
        before, after = ([words[word] for word in some] for some in (drawn, swap[drawn]))
        if facts(*before) != facts(*after):
            raise MelbotError(
                f"the rules {quoted(rules.name)} say that they are swap_invariant, but {before[0]} "
                f"does not treat {before[1]} and {before[2]} as {after[0]} does "
                f"{after[1]} and {after[2]}"
            )
