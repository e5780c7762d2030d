"""What the secrets weigh. A total is the sum of weight times queries.

Rows of the table are in order of weight, heaviest first, and every node keeps that order. So any
bound on how many rounds are won by each turn becomes one on the total, by giving the earliest wins
to the first candidates.

Without weights each secret weighs 1, and the arrays are None. numba settles `is None` for an
argument before it compiles a part, so each case gets its own kernel and pays nothing for the other.
"""

import numpy as np

from melbot.search.kernel.jit import compiled
from melbot.search.kernel.stack import candidates_of
from melbot.search.kernel.state import State

WEIGHT, SHARE = range(2)
WHOLE_SHARE = 1 << 20


@compiled
def weight_of(weights: np.ndarray | None, secret: int) -> int:
    return 1 if weights is None else int(weights[secret])


@compiled
def lightest(s: State, weights: np.ndarray | None, depth: int, count: int) -> int:
    """What the node's `count` lightest candidates weigh together."""
    if weights is None:
        return count
    candidates, mass = candidates_of(s, depth), 0
    for place in range(len(candidates) - count, len(candidates)):
        mass += weights[np.uint32(candidates[place])]
    return mass


@compiled
def list_loads(s: State, loads: np.ndarray | None, depth: int) -> None:
    """Set out each candidate's weight for the floors, and its share of the node for the estimates.

    No share is 0, since every round must be won.
    """
    if loads is not None:
        mass = max(s.nodes[depth].mass, 1)
        for place, secret in enumerate(candidates_of(s, depth)):
            loads[place, WEIGHT] = weight = weight_of(s.weights, secret)
            loads[place, SHARE] = 1 + weight * WHOLE_SHARE // mass


@compiled
def share_at(loads: np.ndarray | None, place: int) -> int:
    return 1 if loads is None else int(loads[place, SHARE])
