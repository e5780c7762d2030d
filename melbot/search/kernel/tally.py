"""Measuring how a strip of `LANES` queries splits a node, in whichever of four ways is fastest.

Each writes these figures, with a column for each query. Three go to `s.survey`:

REPEATS   the candidates, less the groups
TOP_RANK  the size of the largest group, less one
CAPPED    the candidates, counting no more than `cap` in each group

Two need more bits, and go to `s.costs`:

EXCESS    what the repeats weigh, plus what the candidates beyond `cap` in each group weigh
ESTIMATE  what the groups are expected to cost beyond one query for each candidate. With weights,
          each candidate counts by its share

Where a response shows unknowns, its group has a lower cap: see `caps.py`. Counting singly uses that
in CAPPED, and counting by code in EXCESS too. So their bounds can be stronger than the other ways'.
The survey then takes off both costs what a candidate saves by winning.
"""

import numpy as np

from melbot.search.kernel.bounds import reach_below, shown_by
from melbot.search.kernel.caps import list_caps
from melbot.search.kernel.jit import compiled
from melbot.search.kernel.lanes import (
    BYTES,
    SHORTS,
    copy_lanes,
    group_costs,
    rank_lanes,
    sort_lanes,
)
from melbot.search.kernel.legal import query_in, restricts
from melbot.search.kernel.network import list_exchanges
from melbot.search.kernel.planes import count_lanes
from melbot.search.kernel.stack import candidates_of, count_groups, uses
from melbot.search.kernel.state import (
    CAPPED,
    ESTIMATE,
    EXACT,
    EXCESS,
    LANES,
    MAX_CODES,
    MAX_LANE_SIZE,
    MAX_SECRETS,
    MAX_SORTED,
    REPEATS,
    TOP,
    TOP_RANK,
    Device,
    State,
)
from melbot.search.kernel.weights import SHARE, WEIGHT

SINGLY, BY_PAIRS, BY_SORTING, BY_CODE = range(4)
# Where one way overtakes another, as measured. By code, estimates and weights are slower.
FEWEST_SORTED = 16
CANDIDATES_PER_CODE = 4

GROUP_COSTS = group_costs(MAX_SECRETS)
RANK_COSTS = np.diff(GROUP_COSTS)


@compiled
def plan_tally(s: State, depth: int) -> None:
    """Decide how to measure the node, and whether with estimates.

    Those take longer than all the other figures. They pick the queries under a width, and settle
    ties at the top. Below that, a proof does as well with the floors.
    """
    control, size, codes = s.control[0], s.nodes[depth].size, s.code_counts[-1]
    control.estimates = control.width != EXACT or depth == TOP
    keeps_order = s.loads is not None  # With weights, it matters which candidate has which rank.
    fewest_by_code = codes * (CANDIDATES_PER_CODE if control.estimates or keeps_order else 1)
    has_planes = codes <= MAX_CODES and not (keeps_order and control.estimates)
    # Sorting has no estimates for ranks beyond a byte.
    most_sorted = MAX_LANE_SIZE if control.estimates else MAX_SORTED
    if not uses(s, Device.VECTORS):
        control.method = SINGLY
    elif has_planes and fewest_by_code <= size <= MAX_SORTED:
        control.method, control.turns = BY_CODE, list_caps(s, depth)
    elif not keeps_order and FEWEST_SORTED <= size <= most_sorted:
        control.method, control.exchanges = BY_SORTING, list_exchanges(size, s.pairs)
    else:
        control.method = BY_PAIRS if size <= MAX_LANE_SIZE else SINGLY


@compiled
def tally(s: State, depth: int, first: int, end: int, cap: int) -> None:
    """The strip is columns `first` to `end` of the survey."""
    control, rows = s.control[0], candidates_of(s, depth)
    size, table, column = len(rows), s.responses, first
    cap = min(cap, size)
    if control.method == SINGLY:
        tally_singly(s, depth, first, end, cap)
        return
    if restricts(s):
        fill_tile(s, rows, first, end)
        table, rows, column = s.tile, s.in_order[:size], 0
    elif control.method != BY_PAIRS:
        copy_lanes(table, rows, first, s.tile)
    if control.method == BY_PAIRS:
        rank_lanes(s, s.loads, table, rows, column, first, cap, False, BYTES)
    elif control.method == BY_CODE:
        tally_by_code(s, size, first, cap)
    else:
        tally_by_sorting(s, s.loads, size, first, cap)


@compiled
def tally_by_sorting(s: State, loads: np.ndarray | None, size: int, first: int, cap: int) -> None:
    """Only without weights, since sorting forgets which candidate had which response."""
    if loads is None:
        rows = s.in_order[:size]
        sort_lanes(s.tile, s.pairs[: s.control[0].exchanges])
        if size <= MAX_LANE_SIZE:  # Ranks that fit in a byte take half as many instructions.
            rank_lanes(s, loads, s.tile, rows, 0, first, cap, True, BYTES)
        else:
            rank_lanes(s, loads, s.tile, rows, 0, first, cap, True, SHORTS)


@compiled
def fill_tile(s: State, candidates: np.ndarray, first: int, end: int) -> None:
    columns = s.columns[first:end]
    for place in range(len(candidates)):
        row, tile_row = s.responses[candidates[place]], s.tile[place]
        for lane in range(len(columns)):
            tile_row[lane] = row[np.uint32(columns[lane])]


@compiled
def tally_by_code(s: State, size: int, first: int, cap: int) -> None:
    """Where responses are few: count them all at once, in all lanes."""
    # With weights the caps must fit the planes, and they are only known to fit the table's codes.
    is_own_strip = s.loads is None and not restricts(s)
    codes = s.code_counts[first // LANES if is_own_strip else -1]
    count_lanes(s, size, codes, first, cap)
    estimate = s.costs[ESTIMATE, first:]
    for code in range(codes if s.control[0].estimates else 0):
        for lane in range(LANES):
            estimate[lane] += GROUP_COSTS[s.sizes[code, lane]]


@compiled
def caps_largest(s: State) -> bool:
    """Whether the excess has the largest group under a cap of its own, which may be below `cap`."""
    return s.loads is not None and s.control[0].method == BY_CODE


@compiled
def tally_singly(s: State, depth: int, first: int, end: int, cap: int) -> None:
    candidates = candidates_of(s, depth)
    for column in range(first, end):
        groups = count_groups(s, candidates, query_in(s, column))
        largest = capped = excess = estimate = 0
        for response in s.spare[:groups]:
            size, s.counts[response] = s.counts[response], 0
            largest = max(largest, size)
            capped += min(size, reach_below(s, depth, shown_by(s, depth, response)).branching)
            excess += size - 1 + max(size - cap, 0)
            estimate += GROUP_COSTS[size]
        s.survey[REPEATS, column] = len(candidates) - groups
        s.survey[TOP_RANK, column] = largest - 1
        s.survey[CAPPED, column] = capped
        s.costs[EXCESS, column] = excess
        s.costs[ESTIMATE, column] = estimate
        weigh_singly(s, s.loads, depth, column, cap)


@compiled
def weigh_singly(s: State, loads: np.ndarray | None, depth: int, column: int, cap: int) -> None:
    if loads is not None:
        candidates = candidates_of(s, depth)
        query, estimate, excess = np.uint32(query_in(s, column)), 0, 0
        for place in range(len(candidates)):
            response = s.responses[np.uint32(candidates[place]), query]
            rank = np.uint32(s.counts[response])
            s.counts[response] = rank + 1
            estimate += RANK_COSTS[rank] * loads[place, SHARE]
            excess += (int(rank > 0) + int(rank >= cap)) * loads[place, WEIGHT]
        for response in s.spare[: len(candidates) - s.survey[REPEATS, column]]:
            s.counts[response] = 0
        s.costs[ESTIMATE, column], s.costs[EXCESS, column] = estimate, excess
