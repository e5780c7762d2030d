"""Measuring how every legal query splits a node, and the bounds that follow."""

import numpy as np

from melbot.search.kernel.bounds import bound_sizes
from melbot.search.kernel.columns import list_columns
from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.lanes import UNIT
from melbot.search.kernel.legal import restricts
from melbot.search.kernel.stack import candidates_of, uses
from melbot.search.kernel.state import LANES, LOST, Device, State
from melbot.search.kernel.tally import (
    CAPPED,
    ESTIMATE,
    EXCESS,
    REPEATS,
    TOP_RANK,
    plan_tally,
    tally,
)
from melbot.search.kernel.weights import lightest, list_loads, share_at, weight_of


@compiled_once
def survey(s: State, depth: int) -> int:
    """Fill in `s.survey` and `s.surveyed`, a column for each legal query. Returns how many."""
    node = s.nodes[depth]
    count = list_columns(s, depth)
    # Two more queries win no more of a group than this. It comes from the parent, so it is known.
    cap = node.branching
    list_loads(s, s.loads, depth)
    plan_tally(s, depth)
    for first in range(0, count, LANES):
        if s.stop[0]:
            return count
        tally(s, depth, first, min(first + LANES, count), cap)
    s.control[0].work += count * (2 + node.size * min(node.size + 32, 400) // 128)
    if uses(s, Device.SIZE_BOUNDS):
        measure_reach(s, depth, count)
    bound_sizes(s, depth, 0)
    s.by_size[depth, 0, node.size] = LOST  # A query that splits nothing is never worth asking.
    set_floors(s, depth, count, cap)
    credit_wins(s, depth, count)
    return count


@compiled
def least(values: np.ndarray) -> int:
    smallest = np.int32(LOST)
    for at in range(len(values)):
        smallest = min(smallest, values[at])
    return int(smallest)


@compiled
def most(values: np.ndarray) -> int:
    largest = np.int32(0)
    for at in range(len(values)):
        largest = max(largest, values[at])
    return int(largest)


@compiled
def measure_reach(s: State, depth: int, count: int) -> None:
    node = s.nodes[depth]
    node.within_three = min(node.within_three, most(s.survey[CAPPED, :count]))
    node.branching = node.size - least(s.survey[REPEATS, :count])
    node.ruled_out = node.size - 1 - least(s.survey[TOP_RANK, :count])


@compiled
def set_floors(s: State, depth: int, count: int, cap: int) -> None:
    """A group of k takes 2k - 1 queries, and one more for each candidate beyond `cap`.

    The survey knows the size of the largest group, so that gets its full bound by size instead.
    Each query that this adds costs the least weight or more.
    """
    node, floors, by_top_rank, top_ranks = s.nodes[depth], s.surveyed, s.spare, s.survey[TOP_RANK]
    size, least_weight = node.size, lightest(s, s.weights, depth, 1)
    for k in range(1, size + 1):
        added = s.by_size[depth, 0, k] - (2 * k - 1 + max(k - cap, 0))
        winnable = s.by_size[depth, 0, k] < LOST
        by_top_rank[k - 1] = 2 * node.mass + (added * least_weight if winnable else LOST)
    for column in range(count):
        largest = by_top_rank[np.uint32(top_ranks[column])]
        floors[column] = largest + excess(s, s.weights, size, column)


@compiled
def excess(s: State, weights: np.ndarray | None, size: int, column: int) -> int:
    if weights is None:
        return s.survey[REPEATS, column] + size - s.survey[CAPPED, column]
    return s.survey[EXCESS, column]


@compiled
def credit_wins(s: State, depth: int, count: int) -> None:
    """A candidate that is asked needs no second query for itself."""
    column = 0
    for place, secret in enumerate(candidates_of(s, depth)):
        while restricts(s) and column < count - 1 and s.columns[column] < secret:
            column += 1
        winning = column if restricts(s) else s.rows[place]
        s.surveyed[winning] -= weight_of(s.weights, secret)
        s.survey[ESTIMATE, winning] -= UNIT * share_at(s.loads, place)
