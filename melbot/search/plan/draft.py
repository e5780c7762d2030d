"""The tree under search, as the sum of its parts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from melbot.problem import Position
from melbot.problem.opening import after_opening, opening_paths
from melbot.search.kernel.table import Table
from melbot.search.plan.parts import Part, impossible
from melbot.search.results import Bounds, bounds_of


class Draft:
    """It starts as the tree that asks `paths[secret]`, cut off at `limit` queries.

    A length is one part or, after a fixed `opening`, one for each position that this leads to.
    """

    def __init__(
        self, tables: list[Table], paths: list[list[int]], limit: int, opening: Sequence[str]
    ) -> None:
        self.limit, self._opening = limit, opening
        self._openings = [path[:limit] for path in opening_paths(tables[0].problem, opening)]
        problem = replace(tables[0].problem, max_queries=limit)
        onward = [path[len(fixed) :] for path, fixed in zip(paths, self._openings, strict=True)]
        self.lengths: dict[Table, list[Part]] = {}
        for table in tables:
            positions = after_opening(Position(problem, table.length), opening)
            self.lengths[table] = [Part(table, at, onward.__getitem__) for at in positions]
        self.parts = [part for parts in self.lengths.values() for part in parts]

    @property
    def lost(self) -> bool:
        """Whether the best tree so far loses a round."""
        return any(part.lost for part in self.parts)

    @property
    def worst(self) -> int:
        return max(map(len, self.paths()))

    def within(self, limit: int) -> "Draft":
        """A new draft that starts from the best tree so far."""
        return Draft(list(self.lengths), self.paths(), limit, self._opening)

    def paths(self) -> list[list[int]]:
        """[secret] The queries of its round in the best tree so far."""
        paths = list(self._openings)
        for part in self.parts:
            for secret, path in zip(part.secrets, part.paths, strict=True):
                paths[secret] = paths[secret] + path
        return paths

    def bounds(self) -> dict[int, Bounds]:
        return {table.length: self._bounds(table, parts) for table, parts in self.lengths.items()}

    def _bounds(self, table: Table, parts: list[Part]) -> Bounds:
        rows = np.arange(len(table.secrets))
        rounds = np.array([len(self._openings[secret]) for secret in table.secrets.tolist()])
        bound = table.weigh(rows, rounds) + sum(min(p.charged, p.lower_bound) for p in parts)
        for part in parts:
            rounds[part.at.rows] += part.rounds
        lost = [word for part in parts for word in part.lost]
        return bounds_of(table, rows, rounds, bound, lost, impossible(parts))
