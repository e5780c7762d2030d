"""What a query is worth at a position: how the rounds end if it is asked there."""

import math
from collections.abc import Collection, Iterable
from itertools import compress
from typing import NamedTuple


class Worth(NamedTuple):
    """The rounds of a position's candidates, from `query` on.

    lost            how many of them are lost
    total           the queries that they take
    weighted_total  the same, with each times its secret's weight; this is what counts
    proven          whether no play does better; if rounds are lost, whether some must be
    """

    query: str
    lost: int = 0
    total: int = 0
    weighted_total: float = 0
    proven: bool = False

    def beats(self, other: "Worth") -> bool:
        if self.lost != other.lost:
            return self.lost < other.lost
        own, others = self.weighted_total, other.weighted_total
        # Sums of fractions differ in their last digits with the order of the terms.
        return others - own > 64 * math.ulp(others) * isinstance(own, float)

    def followed_by(self, groups: Collection["Worth"]) -> "Worth":
        """This one query's share, with what becomes of the groups that it makes."""
        return summed([self, *groups]) if groups else self


def summed(parts: Iterable[Worth]) -> Worth:
    """The rounds of all these together, under the query of the first."""
    queries, lost, total, weighted_total, proofs = zip(*parts, strict=True)
    proven = any(compress(proofs, lost)) if any(lost) else all(proofs)
    return Worth(queries[0], sum(lost), sum(total), sum(weighted_total), proven)


def best_of(found: Worth, played: Worth) -> Worth:
    """A position's worth. The move that was played there stands, unless the search's beats it."""
    return found if found.beats(played) else played._replace(proven=found.proven)
