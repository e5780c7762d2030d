"""The tree under search: a top that stays as it is, and the parts that hang from it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from melbot.problem import Position
from melbot.search.memory import Memory
from melbot.search.parts import Part
from melbot.search.results import Bounds
from melbot.search.table import Table

# Most of what a tree wastes is in small nodes, and a small part soon has something to show.
MAX_SUBTREE_SECRETS = 256


class Draft:
    """It starts as the tree that asks `paths[secret]`, cut off at `limit` queries."""

    def __init__(
        self, tables: list[Table], memory: Memory, paths: list[list[int]], limit: int, opened: bool
    ) -> None:
        self.limit = limit
        self._tables, self._memory, self._opened = tables, memory, opened
        self._start = [path[:limit] for path in paths]
        problem = replace(tables[0].problem, max_queries=limit)
        starts = (Position(problem, table.length) for table in tables)
        self.lengths = [
            LengthDraft(table, start, self._start, opened, memory)
            for table, start in zip(tables, starts, strict=True)
        ]
        self.parts = [part for length in self.lengths for part in length.parts]

    @property
    def lost(self) -> bool:
        """Whether the best tree so far loses a round."""
        return any(bounds.lost for bounds in self.bounds().values())

    @property
    def impossible(self) -> bool:
        return any(part.impossible for part in self.parts)

    @property
    def worst(self) -> int:
        return max(map(len, self.paths()))

    def within(self, limit: int) -> "Draft":
        """A new draft that starts from the best tree so far."""
        return Draft(self._tables, self._memory, self.paths(), limit, self._opened)

    def paths(self) -> list[list[int]]:
        """[secret] The queries of its round in the best tree so far."""
        paths = list(self._start)
        for part in self.parts:
            for secret, path in zip(part.secrets, part.paths, strict=True):
                paths[secret] = paths[secret][: len(part.position.history)] + path
        return paths

    def bounds(self) -> dict[int, Bounds]:
        return {length.table.length: length.bounds() for length in self.lengths}


class LengthDraft:
    """A length is one part or, if a given query has `opened` it, one for each group of that.

    Where its table does not fit, the parts are small subtrees, each with a narrow table of its own.
    """

    def __init__(
        self, table: Table, start: Position, paths: list[list[int]], opened: bool, memory: Memory
    ) -> None:
        self.table, self._paths, self._memory = table, paths, memory
        self._is_whole = memory.fits(table)
        tops = self._children(start) if opened else [start]
        self.parts = [part for top in tops for part in self._parts_at(top)]
        secrets = table.secrets.tolist()
        self._rounds = np.array([len(paths[secret]) for secret in secrets])
        self._rows = [np.sort(table.rows_of(part.position)) for part in self.parts]
        above = set(secrets).difference(*(part.secrets for part in self.parts))
        self._lost_above = [table.problem.secrets[s] for s in above if paths[s][-1] != s]

    def bounds(self) -> Bounds:
        table, parts, rounds = self.table, self.parts, self._rounds.copy()
        for part, rows in zip(parts, self._rows, strict=True):
            rounds[rows] = len(part.position.history) + part.rounds
        rows = np.arange(len(rounds))
        if self._is_whole:
            gaps = (max(part.charged - part.lower_bound, 0) for part in parts)
            bound = table.weigh(rows, rounds) - sum(gaps)
        else:
            bound = table.least_total(rows)
        lost = self._lost_above + [word for part in parts for word in part.lost]
        return table.bounds(rows, rounds, bound, lost, any(part.impossible for part in parts))

    def _parts_at(self, position: Position) -> Iterator[Part]:
        depth, size = len(position.history), len(position.candidates)
        if self._is_whole:
            table = self.table
        elif size <= 2 or not position.queries_left:
            return
        elif size > MAX_SUBTREE_SECRETS or not self._memory.fits(table := self._narrow(position)):
            for child in self._children(position):
                yield from self._parts_at(child)
            return
        yield Part(table, position, lambda secret: self._paths[secret][depth:])

    def _narrow(self, position: Position) -> Table:
        """Its columns hold the tree so far, so that it can match that at least."""
        problem = self.table.problem
        secrets = tuple(problem.indices[word] for word in position.candidates)
        named = tuple(sorted({query for secret in secrets for query in self._paths[secret]}))
        way = tuple(self._paths[secrets[0]][: len(position.history)])
        return Table(problem, position.length, named, secrets, way)

    def _children(self, position: Position) -> list[Position]:
        problem = self.table.problem
        path = self._paths[problem.indices[position.candidates[0]]]
        return list(position.split(problem.queries[path[len(position.history)]]).values())
