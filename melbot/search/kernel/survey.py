"""Measuring how every legal query splits a node, and the bounds that follow."""

import numpy as np

from melbot.search.kernel.bounds import size_bound
from melbot.search.kernel.jit import compiled
from melbot.search.kernel.lanes import MAX_SIZE, UNIT, group_costs, tally_lanes
from melbot.search.kernel.legal import list_legal, restricts
from melbot.search.kernel.stack import candidates_of, count_groups, uses
from melbot.search.kernel.state import LANES, LOST, MAX_SECRETS, Device, State

# The rows of `State.survey`. `lanes.py` explains the first two.
REPEATS, TOP_RANK, ESTIMATE = range(3)

GROUP_COSTS = group_costs(MAX_SECRETS)
TILE_ROWS = np.arange(MAX_SIZE, dtype=np.int32)


@compiled
def survey(s: State, depth: int) -> int:
    """Fill in `s.survey` and the node's floors, a column for each legal query. Returns how many."""
    node, candidates = s.nodes[depth], candidates_of(s, depth)
    count = list_legal(s, depth) if restricts(s) else s.query_count
    for first in range(0, count, LANES):
        if node.size > MAX_SIZE or not uses(s, Device.VECTORS):
            tally_singly(s, candidates, first, min(first + LANES, count))
        elif restricts(s):
            fill_tile(s, candidates, first, min(first + LANES, count))
            tally_lanes(s.tile, TILE_ROWS[: node.size], 0, s.survey, first)
        else:
            tally_lanes(s.responses, candidates, first, s.survey, first)
    s.control[0].work += count * (2 + node.size * min(node.size + 32, 400) // 128)
    bound_sizes(s, depth, count)
    set_floors(s, depth, count)
    return count


@compiled
def query_in(s: State, column: int) -> int:
    return s.columns[column] if restricts(s) else column


@compiled
def fill_tile(s: State, candidates: np.ndarray, first: int, end: int) -> None:
    columns = s.columns[first:end]
    for place in range(len(candidates)):
        row, tile_row = s.responses[candidates[place]], s.tile[place]
        for lane in range(len(columns)):
            tile_row[lane] = row[np.uint32(columns[lane])]


@compiled
def tally_singly(s: State, candidates: np.ndarray, first: int, end: int) -> None:
    """What `tally_lanes` does, by counting."""
    for column in range(first, end if not s.stop[0] else first):
        groups = count_groups(s, candidates, query_in(s, column))
        largest = estimate = 0
        for response in s.spare[:groups]:
            size, s.counts[response] = s.counts[response], 0
            largest = max(largest, size)
            estimate += GROUP_COSTS[size]
        s.survey[REPEATS, column] = len(candidates) - groups
        s.survey[TOP_RANK, column] = largest - 1
        s.survey[ESTIMATE, column] = estimate


@compiled
def least(values: np.ndarray) -> int:
    smallest = np.int32(LOST)
    for at in range(len(values)):
        smallest = min(smallest, values[at])
    return smallest


@compiled
def bound_sizes(s: State, depth: int, count: int) -> None:
    """No query does more for a part of the node than the best ones do for the whole."""
    node = s.nodes[depth]
    node.branching = node.ruled_out = node.size
    if uses(s, Device.SIZE_BOUNDS) and not s.stop[0]:
        node.branching = node.size - least(s.survey[REPEATS, :count])
        node.ruled_out = node.size - 1 - least(s.survey[TOP_RANK, :count])
    for size in range(1, node.size):
        s.by_size[depth, size] = size_bound(size, node.left - 1, node.branching, node.ruled_out)
    s.by_size[depth, node.size] = LOST  # A query that splits nothing is never worth asking.


@compiled
def set_floors(s: State, depth: int, count: int) -> None:
    """A group of k takes at least 2k - 1 queries. The largest gets its bound by size instead."""
    size, by_size, floors = s.nodes[depth].size, s.by_size[depth], s.floors[depth]
    repeats, top_ranks, beyond = s.survey[REPEATS], s.survey[TOP_RANK], s.spare
    for rank in range(size):
        beyond[rank] = 2 * size + by_size[rank + 1] - (2 * rank + 1)
    for column in range(count if not s.stop[0] else 0):
        floors[column] = beyond[np.uint32(top_ranks[column])] + repeats[column]
    column = 0
    for secret in candidates_of(s, depth):
        while restricts(s) and column < count - 1 and s.columns[column] < secret:
            column += 1
        winning = column if restricts(s) else secret
        floors[winning] -= 1
        s.survey[ESTIMATE, winning] -= UNIT
