"""Measuring how a strip of `LANES` queries splits a node, in whichever of three ways is fastest.

All three write the same figures to `s.survey`, with a column for each query:

REPEATS   the candidates, less the groups
TOP_RANK  the size of the largest group, less one
CAPPED    the candidates, counting no more than `cap` in each group
ESTIMATE  what the groups are expected to cost beyond one query for each candidate

With weights, each candidate counts in the estimate by its share, and there is one more figure:

EXCESS    what the repeats weigh, plus what the candidates beyond `cap` in each group weigh
"""

import numpy as np

from melbot.search.kernel.jit import compiled
from melbot.search.kernel.lanes import count_lanes, group_costs, rank_lanes
from melbot.search.kernel.legal import query_in, restricts
from melbot.search.kernel.stack import count_groups, uses
from melbot.search.kernel.state import LANES, MAX_LANE_SIZE, MAX_SECRETS, Device, State
from melbot.search.kernel.weights import SHARE, WEIGHT

REPEATS, TOP_RANK, CAPPED, ESTIMATE, EXCESS = range(5)

GROUP_COSTS = group_costs(MAX_SECRETS)
RANK_COSTS = np.diff(GROUP_COSTS)
TILE_ROWS = np.arange(MAX_LANE_SIZE, dtype=np.int32)


@compiled
def tally(s: State, candidates: np.ndarray, first: int, end: int, cap: int) -> None:
    """The strip is columns `first` to `end` of the survey."""
    size, vectors = len(candidates), uses(s, Device.VECTORS)
    few_codes = s.code_count <= min(size // 2 - 16, 128)
    if vectors and few_codes and not restricts(s) and s.loads is None:
        tally_by_code(s, candidates, first, cap)
    elif size > MAX_LANE_SIZE or not vectors:
        tally_singly(s, candidates, first, end, cap)
    elif restricts(s):
        fill_tile(s, candidates, first, end)
        rank_lanes(s.tile, TILE_ROWS[:size], s.survey, 0, min(cap, size), first, s.loads)
    else:
        rank_lanes(s.responses, candidates, s.survey, first, min(cap, size), first, s.loads)


@compiled
def fill_tile(s: State, candidates: np.ndarray, first: int, end: int) -> None:
    columns = s.columns[first:end]
    for place in range(len(candidates)):
        row, tile_row = s.responses[candidates[place]], s.tile[place]
        for lane in range(len(columns)):
            tile_row[lane] = row[np.uint32(columns[lane])]


@compiled
def tally_by_code(s: State, candidates: np.ndarray, first: int, cap: int) -> None:
    """Where responses are few and candidates many: count each response in turn, in all lanes."""
    for figure in range(len(s.survey)):
        s.survey[figure, first : first + LANES] = 0
    for code in range(s.code_count):
        for start in range(0, len(candidates), MAX_LANE_SIZE):
            rows = candidates[start : start + MAX_LANE_SIZE]
            count_lanes(s.responses, rows, s.sizes, first, code)
        add_groups(s, first, cap)


@compiled
def add_groups(s: State, first: int, cap: int) -> None:
    """Move `s.sizes` into the survey. Each loop stays simple enough for LLVM to vectorise."""
    sizes, repeats, top_rank = s.sizes, s.survey[REPEATS, first:], s.survey[TOP_RANK, first:]
    capped, estimate = s.survey[CAPPED, first:], s.survey[ESTIMATE, first:]
    for lane in range(len(sizes)):
        repeats[lane] += max(np.int32(sizes[lane] - 1), np.int32(0))
    for lane in range(len(sizes)):
        top_rank[lane] = max(top_rank[lane], np.int32(sizes[lane] - 1))
    for lane in range(len(sizes)):
        capped[lane] += min(sizes[lane], np.int32(cap))
    for lane in range(len(sizes)):
        estimate[lane] += GROUP_COSTS[np.uint32(sizes[lane])]
    for lane in range(len(sizes)):
        sizes[lane] = 0


@compiled
def tally_singly(s: State, candidates: np.ndarray, first: int, end: int, cap: int) -> None:
    for column in range(first, end):
        groups = count_groups(s, candidates, query_in(s, column))
        largest = capped = estimate = 0
        for response in s.spare[:groups]:
            size, s.counts[response] = s.counts[response], 0
            largest = max(largest, size)
            capped += min(size, cap)
            estimate += GROUP_COSTS[size]
        s.survey[REPEATS, column] = len(candidates) - groups
        s.survey[TOP_RANK, column] = largest - 1
        s.survey[CAPPED, column] = capped
        s.survey[ESTIMATE, column] = estimate
        weigh_singly(s, s.loads, candidates, column, cap)


@compiled
def weigh_singly(
    s: State, loads: np.ndarray | None, candidates: np.ndarray, column: int, cap: int
) -> None:
    if loads is not None:
        query, estimate, excess = np.uint32(query_in(s, column)), 0, 0
        for place in range(len(candidates)):
            response = s.responses[np.uint32(candidates[place]), query]
            rank = np.uint32(s.counts[response])
            s.counts[response] = rank + 1
            estimate += RANK_COSTS[rank] * loads[place, SHARE]
            excess += (int(rank > 0) + int(rank >= cap)) * loads[place, WEIGHT]
        for response in s.spare[: len(candidates) - s.survey[REPEATS, column]]:
            s.counts[response] = 0
        s.survey[ESTIMATE, column], s.survey[EXCESS, column] = estimate, excess
