"""The response table for secrets of one length: all that the kernel knows of a game."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from melbot.core.game import FastGame
from melbot.core.letters import family_labels
from melbot.problem import Position, Problem
from melbot.rules.base import forbidden_secret
from melbot.rules.full_game import FullGame, Hints
from melbot.search.kernel.scale import Scale
from melbot.search.kernel.state import CACHE_LINE, LANES, LONER
from melbot.search.kernel.swaps import closed_swaps

# Cells worked out in one step: few enough to stay in the processor's cache.
STEP_CELLS = 1 << 16


class Scope(NamedTuple):
    """Which table: enough for any process to make it from the problem.

    named    queries that get a column even where another would do
    secrets  its rows, unless those are all the secrets of the length
    """

    length: int
    named: tuple[int, ...] = ()
    secrets: tuple[int, ...] = ()


class TablePosition(NamedTuple):
    """A position in a table: its candidates' rows, the queries left, and the columns asked."""

    scope: Scope
    rows: np.ndarray
    left: int
    asked: tuple[int, ...] = ()


class Table:
    """Rows are secrets of one length, and the first columns ask the same words.

    secrets  [row] its index in the problem
    weights  [row] whole numbers, heaviest first. Where all the problem's secrets weigh the same it
             is None, since a kernel that only counts is much faster

    It is cheap, as it holds no responses. The arguments after the problem are those of `Scope`.
    """

    def __init__(self, problem: Problem, *scope: Any) -> None:
        self.problem, self.scope = problem, Scope(*scope)
        self.length = self.scope.length
        secrets = self.scope.secrets or np.flatnonzero(problem.game.lengths == self.length).tolist()
        self.scale = Scale(problem, secrets)
        self.secrets = np.array(self.scale.secrets)
        self.weights = None if problem.is_uniform else self.scale.whole.astype(np.int64)
        self._rows = {problem.secrets[secret]: row for row, secret in enumerate(self.scale.secrets)}
        self._bits = problem.game.code_bits(self.length)

    @cached_property
    def words(self) -> np.ndarray:
        """[column] The index in the problem's queries of the word that it asks."""
        is_other = np.zeros(len(self.problem.queries), bool)
        is_other[self.problem.game.distinct_queries(self.length)] = True
        is_other[list(self.scope.named)] = True
        is_other[self.secrets] = False
        return np.concatenate([self.secrets, np.flatnonzero(is_other)])

    @property
    def width(self) -> int:
        """The columns, with the padding that fills the last strip."""
        return _in_strips(len(self.words))

    @cached_property
    def size(self) -> int:
        """The most bytes that the responses can take."""
        rows = len(self.secrets)
        return rows * self.width * (1 if self._bits <= 8 or rows <= 256 else 2)

    def column_of(self, query: int) -> int:
        """It must have one, as a named query does."""
        return int(np.flatnonzero(self.words == query)[0])

    def weigh(self, rows: np.ndarray, queries: np.ndarray | list[int] | int) -> int:
        """The total that the search minimises, if the rounds of these rows take so many queries."""
        return int((self.scale.whole[rows] * queries).sum())

    def least_total(self, rows: np.ndarray) -> int:
        """A tree wins one round at each node, and no node has more children than responses."""
        turns: list[int] = []
        for turn in range(len(rows)):
            turns += [turn + 1] * min(2 ** (self._bits * turn), len(rows) - len(turns))
            if len(turns) == len(rows):
                break
        return self.weigh(rows, turns)

    def locate(self, position: Position) -> TablePosition:
        """Where the rules restrict queries, those of its history must be among the named."""
        rows = np.array(sorted(self._rows[word] for word in position.candidates))
        history = position.history if self.problem.rules.restricts else ()
        asked = tuple(self.column_of(self.problem.query_index(query)) for query, _ in history)
        return TablePosition(self.scope, rows, position.queries_left, asked)


class FilledTable(Table):
    """With the arrays that `State` describes. `check_stop` is called often, and may raise.

    Each has one layout and one type on every platform, since any other would compile a second
    kernel. numpy 1 on Windows makes integers of 32 bits unless it is told otherwise.
    """

    def __init__(
        self, problem: Problem, *scope: Any, check_stop: Callable[[], None] = lambda: None
    ) -> None:
        super().__init__(problem, *scope)
        # Codes that fit a byte stay as they are. A mask then says which positions it shows.
        plain = self._bits <= 8
        fill = self._plain_responses if plain else self._numbered_responses
        self.responses = fill(self.problem.game, check_stop)
        self.letters = self.problem.game.masked_letters(self.secrets).astype(np.int32, order="C")
        by_strip = self.responses.max(axis=0).reshape(-1, LANES).max(axis=1).astype(np.int64) + 1
        self.code_count = int(by_strip.max())
        self.code_counts = np.append(by_strip, by_strip.max())
        # What tells a table from the others seeds its hashes, so that they can share a cache.
        random = np.random.default_rng(list(hashlib.sha256(repr(self.scope).encode()).digest()))
        self.hashes = random.integers(-(2**63), 2**63, (len(self.secrets), 2))
        self.mask_bits = (1 << self.letters.shape[1]) - 1 if plain else 0
        self.families = self._families()
        self.offered, self.revealed, self.kept = self._hints()
        words = [problem.queries[query] for query in self.words.tolist()]
        self.images = closed_swaps(problem.rules, words).T.copy()

    def split(self, at: TablePosition, column: int) -> list[TablePosition]:
        """`Position.split`, read off the table."""
        groups = defaultdict(list)
        responses = self.responses[at.rows, column].tolist()
        for row, response in zip(at.rows.tolist(), responses, strict=True):
            if row != column:
                groups[response].append(row)
        below = at._replace(left=at.left - 1, asked=(*at.asked, column))
        return [below._replace(rows=np.array(rows)) for rows in groups.values()]

    def legal(self, at: TablePosition) -> np.ndarray:
        """`Position.legal_queries`, read off the hints: a bit for each column."""
        hints = self.offered[list(at.asked)].ravel()
        kept = self.kept[hints[self.revealed[hints, at.rows[0]]]]
        everything = self.bit_sets(np.ones((1, len(self.words)), bool))
        return np.bitwise_and.reduce(np.concatenate([everything, kept]))

    def _plain_responses(self, game: FullGame, check_stop: Callable[[], None]) -> np.ndarray:
        responses = aligned_zeros(len(self.secrets), self.width, np.uint8)
        rows_of = game.row_maker(self.words)
        for rows in _steps(len(self.secrets), STEP_CELLS // self.width):
            check_stop()
            responses[rows, : len(self.words)] = rows_of(self.secrets[rows])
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
        """[secret, layer] Families of three or more, padded with those of one; or else LONER."""
        members = defaultdict(list)
        for row, labels in enumerate(family_labels(self.letters).T.tolist()):
            for family in enumerate(labels):
                members[family].append(row)
        # In order of position, since of two equal families a checker takes the leftmost.
        shared = [rows for _, rows in sorted(members.items()) if len(rows) > 2]
        layers = np.zeros(len(self.secrets), np.intp)
        families = np.arange(len(layers) * self.length).reshape(self.length, -1).T + len(shared)
        for number, rows in enumerate(shared):
            families[rows, layers[rows]] = number
            layers[rows] += 1
        families[layers == 0] = LONER
        return families[:, : layers.max()].astype(np.int32, order="C")

    def _hints(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        game = self.problem.game
        if not game.restricts:
            return np.zeros((0, 0), np.int32), np.zeros((0, 0), bool), np.zeros((0, 0), np.int64)
        offered, revealed, kept = hints = game.hints()
        self._check_candidates_stay_legal(hints)
        return (
            np.ascontiguousarray(offered[self.words], np.int32),
            np.ascontiguousarray(revealed[:, self.secrets], bool),
            self.bit_sets(kept[:, self.words]),
        )

    def _check_candidates_stay_legal(self, hints: Hints) -> None:
        barred = hints.revealed[:, self.secrets] & ~hints.kept[:, self.secrets]
        for query, slot in np.argwhere(barred.any(axis=1)[hints.offered]).tolist():
            for secret in self.secrets[barred[hints.offered[query, slot]]].tolist():
                if secret != query:  # That round is over.
                    words = self.problem.queries
                    raise forbidden_secret(self.problem.rules, words[secret], words[query])

    def bit_sets(self, chosen: np.ndarray) -> np.ndarray:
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


def _in_strips(columns: int) -> int:
    return -(-columns // LANES) * LANES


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
