"""Measuring how every legal query splits a node, and the bounds that follow."""

import numpy as np

from melbot.search.kernel.bounds import bound_sizes
from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.lanes import UNIT
from melbot.search.kernel.legal import list_legal, restricts
from melbot.search.kernel.stack import candidates_of, uses
from melbot.search.kernel.state import (
    BLOCK,
    CAPPED,
    ESTIMATE,
    EXCESS,
    LANES,
    LOST,
    MAX_SECRETS,
    REPEATS,
    TOP_RANK,
    Device,
    State,
)
from melbot.search.kernel.tally import caps_largest, plan_tally, tally
from melbot.search.kernel.vectors import BLOCK_BYTES, as_bits, read, trailing_zeros
from melbot.search.kernel.weights import lightest, list_loads, share_at, weight_of

MAX_POSITIVE = (1 << 31) - 1  # Lanes have no sign, so a negative number wraps round to above this.


@compiled_once
def survey(s: State, depth: int) -> int:
    """Fill in `s.survey` and `s.costs`, a column for each legal query. Returns how many."""
    node = s.nodes[depth]
    count = list_legal(s, depth) if restricts(s) else s.query_count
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
    # `by_size` charges a third query from the node's own `branching` on. Where the excess may have
    # charged all of those already, the price must leave them out.
    price_largest_groups(s, depth, node.branching if caps_largest(s) else cap)
    credit_wins(s, depth, count)
    return count


@compiled
def measure_reach(s: State, depth: int, count: int) -> None:
    node = s.nodes[depth]
    fewest_repeats = least_top_rank = np.uint16(MAX_SECRETS)
    most_capped = np.uint16(0)
    for column in range(count):
        fewest_repeats = min(fewest_repeats, s.survey[REPEATS, column])
        least_top_rank = min(least_top_rank, s.survey[TOP_RANK, column])
        most_capped = max(most_capped, s.survey[CAPPED, column])
    node.within_three = min(node.within_three, most_capped)
    node.branching = node.size - fewest_repeats
    node.ruled_out = node.size - 1 - least_top_rank


@compiled
def price_largest_groups(s: State, depth: int, cap: int) -> None:
    """Fill in `s.by_top_rank`: twice the mass, plus a price for the largest group.

    Twice the mass and the excess count 2k - 1 further queries for a group of k, and one more for
    each candidate beyond `cap`. The largest group's size is known, so it gets its full bound by
    size instead. Each query that this adds costs the least weight or more.
    """
    node, least_weight = s.nodes[depth], lightest(s, s.weights, depth, 1)
    for k in range(1, node.size + 1):
        added = s.by_size[depth, 0, k] - (2 * k - 1 + max(k - cap, 0))
        winnable = s.by_size[depth, 0, k] < LOST
        s.by_top_rank[k - 1] = 2 * node.mass + (added * least_weight if winnable else LOST)


@compiled
def credit_wins(s: State, depth: int, count: int) -> None:
    """A candidate that is asked needs no second query for itself."""
    column = 0
    for place, secret in enumerate(candidates_of(s, depth)):
        while restricts(s) and column < count - 1 and s.columns[column] < secret:
            column += 1
        winning = column if restricts(s) else secret
        s.costs[EXCESS, winning] -= weight_of(s.weights, secret)
        s.costs[ESTIMATE, winning] -= UNIT * share_at(s.loads, place)


@compiled
def floor_of(s: State, column: int) -> int:
    """A lower bound on the total, if the node that was last surveyed asks this column's query."""
    return s.by_top_rank[s.survey[TOP_RANK, column]] + s.costs[EXCESS, column]


@compiled_once
def list_hopeful(s: State, depth: int, count: int) -> int:
    """Leave in `s.hopeful` the node's `queued` columns with floors below its budget.

    Returns the least floor of all. The excess alone rules out most columns, a block at a time.
    """
    node, least, listed = s.nodes[depth], LOST, 0
    # The price never falls with the size, and no query's largest group is smaller than this.
    least_price = s.by_top_rank[max(node.size - 1 - node.ruled_out, 0)]
    for first in range(0, count, BLOCK):
        limit = max(least, node.budget) - least_price
        surplus = read(s.costs, EXCESS, first, BLOCK_BYTES) - limit
        bits = as_bits(surplus > MAX_POSITIVE)
        while bits:
            lane = trailing_zeros(bits)
            bits ^= 1 << lane
            column = first + lane
            floor = floor_of(s, column) if column < count else LOST
            least = min(least, floor)
            s.hopeful[listed] = column
            listed += floor < node.budget
    node.queued = listed
    return least
