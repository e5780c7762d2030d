"""What a move is worth, beside the best that could have been made in its place."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from melbot.core.checks import check_count
from melbot.problem import Position
from melbot.search.plan.passes import MAX_WIDTH
from melbot.search.positions import Optimum, Paths, optima

# The candidates for which a proof seldom takes a second: where a query has few responses, and many.
CHEAP_TO_PROVE = 50, 300
QUERIES_SAMPLED = 8


class Worth(NamedTuple):
    """How the rounds end from a position on, if `query` is asked there.

    total   the queries from there on, each times its secret's weight
    proven  whether the total is the least; if rounds are `lost`, whether some must be
    """

    query: str
    lost: int
    total: float
    proven: bool

    def beats(self, other: "Worth") -> bool:
        if self.lost != other.lost:
            return self.lost < other.lost
        # Sums of fractions differ in their last digits with the order of the terms.
        return other.total - self.total > 64 * math.ulp(other.total) * isinstance(self.total, float)

    def followed_by(self, groups: Collection["Worth"]) -> "Worth":
        """This one query's share, with what becomes of the groups that it makes."""
        parts = self, *groups
        losing = [part.proven for part in parts if part.lost]
        proven = any(losing) if losing else all(part.proven for part in parts)
        lost, total = sum(part.lost for part in parts), sum(part.total for part in parts)
        return Worth(self.query, lost, total, proven)


def best_of(found: Worth, played: Worth) -> Worth:
    """A position's worth. The move that was played there stands, unless the search's beats it."""
    return found if found.beats(played) else played._replace(proven=found.proven)


def searched(
    positions: Sequence[Position],
    *,
    paths: Sequence[Paths | None] | None = None,
    width: int | None = None,
    exact: bool = False,
) -> list[Optimum]:
    """`optima` for someone who is waiting: unless `exact`, it proves only what is cheap."""
    if width is not None:
        check_count("width", width, MAX_WIDTH)
    most = math.inf if exact else _cheap_to_prove(max(positions, key=lambda at: len(at.candidates)))
    return optima(positions, paths=paths, width=width, prove_up_to=most)


def _cheap_to_prove(position: Position) -> int:
    """A proof's time goes by the depth of the tree, so by how many groups a query makes."""
    words, (least, most) = position.candidates, CHEAP_TO_PROVE
    groups = max(
        len(position.split(query)) for query in words[:: len(words) // QUERIES_SAMPLED + 1]
    )
    return min(max(4 * groups**2, least), most)


def worth_of(optimum: Optimum) -> Worth:
    query, bounds = optimum
    total = bounds.total if bounds.weighted_total is None else bounds.weighted_total
    return Worth(query, len(bounds.lost), total, bounds.proven or bounds.impossible)
