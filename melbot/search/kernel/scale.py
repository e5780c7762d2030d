"""Between the user's weights and the whole numbers that the search adds up."""

import math
import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from melbot.core.weights import whole_weights
from melbot.problem import Problem
from melbot.search.kernel.state import LOST

# A floor may count a round as this many queries, whatever the limit.
FLOOR_QUERIES = 4


def weighted_sum(weights: Iterable[float], queries: Iterable[int]) -> float:
    """Whole if the weights are, and otherwise the same in any order."""
    products = list(map(operator.mul, weights, queries))
    return total if isinstance(total := sum(products), int) else math.fsum(products)


class Scale:
    """The weights of one table. Tables are independent, so each gets all the precision there is.

    secrets  heaviest first
    given    their weights
    whole    integers in those proportions, small enough that no total reaches LOST
    rounded  whether the proportions are only nearly the same
    """

    def __init__(self, problem: Problem, secrets: Sequence[int]) -> None:
        self.secrets = sorted(secrets, key=problem.masses.__getitem__, reverse=True)
        self.given = [problem.masses[secret] for secret in self.secrets]
        self.whole = np.full(len(secrets), int(any(self.given)), np.int64)
        self.rounded = False
        self._unit, self._least_error = Fraction(self.given[0]), Fraction()
        self._is_whole = isinstance(sum(self.given), int)
        if any(self.given) and not problem.is_uniform:
            # Each query of a round parts some candidates, except perhaps a given opener.
            self._make_whole(longest_round=min(problem.max_queries, len(secrets) + 1))

    def bound(self, whole_bound: int) -> float:
        """A bound on the total under the given weights, from one under the whole ones."""
        bound = max(self._unit * whole_bound + self._least_error, Fraction())
        return math.ceil(bound) if self._is_whole else float(bound)

    def _make_whole(self, longest_round: int) -> None:
        # Rounding may add up to 1 for each secret.
        most = (LOST - 1) // max(longest_round, FLOOR_QUERIES) - len(self.given)
        self.whole, exact = whole_weights(self.given, max(most, 1))
        self.rounded = not exact
        self._unit /= int(self.whole[0])
        if self.rounded:
            # At worst, each secret that was rounded up is won last, and each other one at once.
            pairs = zip(self.given, self.whole.tolist(), strict=True)
            errors = (Fraction(given) - self._unit * whole for given, whole in pairs)
            self._least_error += sum(min(error, error * longest_round) for error in errors)
