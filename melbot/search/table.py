"""The response table for the secrets of one length: all that the kernel knows of a game."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from melbot.core.game import FastGame
from melbot.core.letters import family_labels
from melbot.problem import Position, Problem
from melbot.rules.full_game import Hints
from melbot.search.kernel.state import LANES
from melbot.search.scale import Scale, weighted_sum
from melbot.search.verify import forbidden_secret

# Cells worked out in one step: few enough to stay in the processor's cache.
STEP_CELLS = 1 << 16
CACHE_LINE = 64


class TablePosition(NamedTuple):
    """A position in the table for `length`: its candidates' rows, and the columns asked so far."""

    length: int
    rows: np.ndarray
    asked: tuple[int, ...] = ()


class Table:
    """Rows are the secrets of one length, and the first columns ask the same words.

    weights  [row] whole numbers, heaviest first; or None where all secrets weigh the same
    words    [column] the index in the problem's queries of the word that the column asks
    columns  [query] the reverse, or -1 for a query that is left out

    It is cheap, as it holds no responses. `named` queries get a column even where another would do.
    """

    def __init__(self, problem: Problem, length: int, named: Sequence[int] = ()) -> None:
        self.problem = problem
        self.length = length
        self.scale = Scale(problem, length)
        self.secrets, self.weights = np.array(self.scale.secrets), self.scale.whole
        is_other = np.zeros(len(problem.queries), bool)
        is_other[problem.game.distinct_queries(length)] = is_other[list(named)] = True
        is_other[self.secrets] = False
        self.words = np.concatenate([self.secrets, np.flatnonzero(is_other)])
        self.columns = np.full(len(problem.queries), -1)
        self.columns[self.words] = np.arange(len(self.words))
        self.width = -(-len(self.words) // LANES) * LANES
        self._bits = problem.game.code_bits(length)

    @property
    def size(self) -> int:
        """The most bytes that the responses can take."""
        narrow = self._bits <= 8 or len(self.secrets) <= 256
        return len(self.secrets) * self.width * (1 if narrow else 2)

    def weigh(self, rows: np.ndarray, queries: Iterable[int]) -> int:
        """The total that the search minimises, if the rounds of these rows take so many queries."""
        if self.weights is None:
            return sum(queries)
        return int(weighted_sum(self.weights[rows].tolist(), queries))

    def least_total(self, rows: np.ndarray) -> int:
        """One round may end with the first query. The others need two."""
        return self.weigh(rows, [1] + [2] * (len(rows) - 1))

    def locate(self, position: Position) -> TablePosition:
        indices = self.problem.indices
        rows = self.columns[[indices[word] for word in position.candidates]]
        rows.sort()
        asked = tuple(int(self.columns[indices[query]]) for query, _ in position.history)
        return TablePosition(self.length, rows, asked)


class FilledTable(Table):
    """With the arrays that `State` describes. `check_stop` is called often, and may raise."""

    def __init__(
        self,
        problem: Problem,
        length: int,
        named: Sequence[int] = (),
        check_stop: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(problem, length, named)
        # With few codes the kernel is faster.
        plain = self._bits <= self.problem.game.dense_bits
        fill = self._plain_responses if plain else self._numbered_responses
        self.responses = fill(self.problem.game, check_stop)
        self.code_count = int(self.responses.max()) + 1
        # The length and the words seed the hashes, so that tables can share a cache.
        random = np.random.default_rng([self.length, len(self.words)])
        self.hashes = random.integers(-(2**63), 2**63, (len(self.secrets), 2))
        self.letters = self.problem.game.masked_letters(self.secrets).astype(np.int32)
        self.families = self._families()
        self.offered, self.revealed, self.kept = self._hints()

    def split(self, at: TablePosition, column: int) -> list[TablePosition]:
        """`Position.split`, read off the table."""
        groups = defaultdict(list)
        responses = self.responses[at.rows, column].tolist()
        for row, response in zip(at.rows.tolist(), responses, strict=True):
            if row != column:
                groups[response].append(row)
        asked = *at.asked, column
        return [TablePosition(self.length, np.array(rows), asked) for rows in groups.values()]

    def legal(self, at: TablePosition) -> np.ndarray:
        """`Position.legal_queries`, read off the hints: a bit for each column."""
        hints = self.offered[list(at.asked)].ravel()
        kept = self.kept[hints[self.revealed[hints, at.rows[0]]]]
        everything = self._bit_sets(np.ones((1, len(self.words)), bool))
        return np.bitwise_and.reduce(np.concatenate([everything, kept]))

    def _plain_responses(self, game: FastGame, check_stop: Callable[[], None]) -> np.ndarray:
        responses = aligned_zeros(len(self.secrets), self.width, np.uint8)
        for rows in _steps(len(self.secrets), STEP_CELLS // self.width):
            check_stop()
            codes = game.responses(self.words[None], self.secrets[rows, None])
            responses[rows, : len(self.words)] = codes
        return responses

    def _numbered_responses(self, game: FastGame, check_stop: Callable[[], None]) -> np.ndarray:
        """Codes numbered afresh in each column. Mostly they then fit in a byte."""
        responses = aligned_zeros(len(self.secrets), self.width, np.uint8)
        for columns in _steps(len(self.words), STEP_CELLS // len(self.secrets)):
            check_stop()
            numbers = _number_rows(game.responses(self.words[columns, None], self.secrets))
            if numbers.max() > np.iinfo(responses.dtype).max:
                narrow, responses = responses, aligned_zeros(len(responses), self.width, np.uint16)
                responses[:] = narrow
            responses[:, columns] = numbers.T
        return responses

    def _families(self) -> np.ndarray:
        """[secret, layer] Families of three or more, numbered from 1. They bound only masks."""
        members = defaultdict(list)
        for row, labels in enumerate(family_labels(self.letters).T.tolist()):
            for family in enumerate(labels):
                members[family].append(row)
        families = np.zeros((len(self.secrets), self.length), np.int32)
        layers = np.zeros(len(self.secrets), np.intp)
        for number, rows in enumerate((rows for rows in members.values() if len(rows) > 2), 1):
            families[rows, layers[rows]] = number
            layers[rows] += 1
        return families[:, : layers.max()].copy()

    def _hints(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        game = self.problem.game
        if not game.restricts:
            return np.zeros((0, 0), np.int32), np.zeros((0, 0), bool), np.zeros((0, 0), np.int64)
        offered, revealed, kept = hints = game.hints()
        self._check_candidates_stay_legal(hints)
        return (
            np.ascontiguousarray(offered[self.words], np.int32),
            np.ascontiguousarray(revealed[:, self.secrets]),
            self._bit_sets(kept[:, self.words]),
        )

    def _check_candidates_stay_legal(self, hints: Hints) -> None:
        barred = hints.revealed[:, self.secrets] & ~hints.kept[:, self.secrets]
        for query, slot in np.argwhere(barred.any(axis=1)[hints.offered]).tolist():
            for secret in self.secrets[barred[hints.offered[query, slot]]].tolist():
                if secret != query:  # That round is over.
                    words = self.problem.queries
                    raise forbidden_secret(self.problem.rules, words[secret], words[query])

    def _bit_sets(self, chosen: np.ndarray) -> np.ndarray:
        """[set, word] 64 columns to a word, given `chosen[set, column]`."""
        padded = np.zeros((len(chosen), self.width), bool)
        padded[:, : len(self.words)] = chosen
        return np.packbits(padded, axis=1, bitorder="little").view("<i8").astype(np.int64)


def aligned_zeros(rows: int, columns: int, kind: DTypeLike) -> np.ndarray:
    """A matrix that starts on a cache line. A vector that straddles two takes twice as long."""
    size = rows * columns * np.dtype(kind).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(kind).reshape(rows, columns)


def _steps(count: int, step: int) -> list[slice]:
    step = max(step, 1)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def _number_rows(codes: np.ndarray) -> np.ndarray:
    """Each row's different values, numbered from 0."""
    order = codes.argsort(axis=1, kind="stable")
    in_order = np.take_along_axis(codes, order, axis=1)
    numbers = np.zeros(codes.shape, np.uint16)
    steps = (in_order[:, 1:] != in_order[:, :-1]).cumsum(axis=1, dtype=np.uint16)
    np.put_along_axis(numbers, order[:, 1:], steps, axis=1)
    return numbers
