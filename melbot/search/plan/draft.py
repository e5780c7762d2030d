"""The tree under search, as the sum of its parts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from melbot.problem import Position
from melbot.problem.opening import after_opening, opening_paths
from melbot.search.kernel.engine import Paths
from melbot.search.kernel.scale import weighted_sum
from melbot.search.kernel.table import Table
from melbot.search.plan.parts import Part, impossible
from melbot.search.results import Bounds
from melbot.search.running.session import Session


class Draft:
    """It starts as the tree that asks `paths[secret]`, cut off at `limit` queries.

    A length is one part or, after a fixed `opening`, one for each position that this leads to.
    Each goes on from what the session's checkpoint knows of it.
    """

    def __init__(
        self, session: Session, paths: Paths | list[list[int]], limit: int, opening: Sequence[str]
    ) -> None:
        self._session, self.limit, self._opening = session, limit, opening
        self._within = {limit: self}
        problem = replace(session.problem, max_queries=limit)
        self._openings = opening_paths(problem, opening)
        onward = {secret: paths[secret][len(path) :] for secret, path in enumerate(self._openings)}
        self.lengths: dict[Table, list[Part]] = {}
        for table in session.tables.values():
            positions = after_opening(Position(problem, table.length), opening)
            self.lengths[table] = [Part(table, position, onward) for position in positions]
        self.parts = [part for parts in self.lengths.values() for part in parts]
        for part in self.parts:
            session.checkpoint.keep(part)

    @property
    def losing(self) -> list[Part]:
        """The parts in which the best tree so far loses a round."""
        return [part for part in self.parts if part.lost]

    @property
    def worst(self) -> int:
        return max(map(len, self.paths()))

    def within(self, limit: int) -> "Draft":
        """The draft for that limit. A new one starts from the best tree so far."""
        if limit not in self._within:
            self._within[limit] = Draft(self._session, self.paths(), limit, self._opening)
        return self._within[limit]

    def paths(self) -> list[list[int]]:
        """[secret] The queries of its round in the best tree so far."""
        onward = {secret: path for part in self.parts for secret, path in part.paths.items()}
        return [path + onward.get(secret, []) for secret, path in enumerate(self._openings)]

    def bounds(self) -> dict[int, Bounds]:
        return {table.length: self._bounds(table, parts) for table, parts in self.lengths.items()}

    def _bounds(self, table: Table, parts: list[Part]) -> Bounds:
        scale, rows = table.scale, np.arange(len(table.secrets))
        rounds = np.array([len(self._openings[secret]) for secret in scale.secrets])
        for part in parts:
            rounds[part.at.rows] += part.rounds
        # A lost round is charged only the limit, so a losing tree may total less than the bound.
        gap = sum(max(part.charged - part.lower_bound, 0) for part in parts)
        weighted = weighted_sum(scale.given, rounds.tolist())
        least = min(scale.bound(table.weigh(rows, rounds) - gap), weighted)
        return Bounds(
            total=int(rounds.sum()),
            # Fractions may differ in their last digit, which must not show as a gap.
            lower_bound=least if gap or scale.rounded else weighted,
            lost=sorted(word for part in parts for word in part.lost),
            impossible=impossible(parts),
            weighted_total=weighted if table.problem.weights else None,
            rounded=scale.rounded,
            _closed=not gap,
        )
