"""Measuring the splits of many queries at once, with vector instructions.

Counting groups takes a scattered write for each candidate, which no processor does in parallel.
Comparing each candidate with all earlier ones is quadratic, but does 64 queries in an instruction,
and so is several times faster on the nodes that matter. A candidate's *rank* is the number of
earlier ones that share its response, and every figure of a split follows from the ranks:

    responses  7 3 7 7 3
    ranks      0 0 1 2 1    3 repeats, so 5 - 3 groups; the largest has 2 + 1 candidates

For more than a few candidates, it is quicker still to sort each lane, by `network.py`. A rank is
then the place in a run of equal responses. Where there are few codes, `planes.py` counts them.

Candidates come heaviest first, so a rank also says how early in its group a candidate can be won.

The loops here take one lane at a time. They say what the vectors do, and run where it cannot.
"""

import numpy as np

from melbot.search.kernel.jit import compiled, stands_in_for
from melbot.search.kernel.state import BLOCK, CAPPED, ESTIMATE, EXCESS, LANES, REPEATS, TOP_RANK
from melbot.search.kernel.weights import SHARE, WEIGHT

UNIT = 16  # Estimates are in sixteenths of a query.

# What a candidate of rank r adds to the estimate, as a sum of min(r, cap) * factor >> shift.
# It follows the steps of the learner's estimate, 2k - 1 + 0.2 k log2(k / 2) for a group of k.
RANK_COST_TERMS = ((1, 11, 0), (2, 4, 0), (8, 1, 0), (40, 1, 3), (192, 1, 5))


def group_costs(max_size: int) -> np.ndarray:
    """[size] The same costs summed over a group. They go on growing for ranks beyond a byte."""
    ranks = np.arange(max_size)
    costs = sum(np.minimum(ranks, cap) * factor >> shift for cap, factor, shift in RANK_COST_TERMS)
    costs += np.searchsorted([step << shift for shift in range(6, 14) for step in (4, 5, 6)], ranks)
    return np.concatenate([[0], np.cumsum(costs)]).astype(np.int32)


@stands_in_for("melbot.search.kernel.vectors:rank_lanes")
def rank_lanes(
    table: np.ndarray,
    rows: np.ndarray,
    column: int,
    loads: np.ndarray | None,
    survey: np.ndarray,
    costs: np.ndarray,
    place: int,
    cap: int,
    estimates: bool,
) -> None:
    """Measure how the `LANES` columns of `table` from `column` on split up to 255 of its `rows`.

    Writes each figure of `tally.py` to the columns of `survey` and `costs` from `place` on. Unless
    `estimates` are wanted, their row means nothing afterwards.
    """
    for lane in range(LANES):
        repeats = top_rank = capped = estimate = excess = 0
        for at in range(len(rows)):
            rank = count_equal(table, rows, at, column + lane, table[rows[at], column + lane])
            repeat, cost = min(rank, 1), rank_cost(rank) * estimates
            charge = repeat + (rank >= cap)
            if loads is not None:
                charge *= loads[at, WEIGHT]
                cost *= loads[at, SHARE]
            excess += charge
            repeats += repeat
            top_rank = max(top_rank, rank)
            capped += rank < cap
            estimate += cost
        write_figures(survey, place + lane, repeats, top_rank, capped)
        costs[EXCESS, place + lane], costs[ESTIMATE, place + lane] = excess, estimate


@stands_in_for("melbot.search.kernel.vectors:copy_lanes")
def copy_lanes(table: np.ndarray, rows: np.ndarray, tile: np.ndarray, column: int) -> None:
    """Copy the `LANES` columns from `column` on, of these `rows`."""
    for place in range(len(rows)):
        for lane in range(LANES):
            tile[place, lane] = table[rows[place], column + lane]


@stands_in_for("melbot.search.kernel.vectors:sort_lanes")
def sort_lanes(tile: np.ndarray, pairs: np.ndarray) -> None:
    """Put each of these pairs of rows in order, in every lane."""
    for pair in range(len(pairs)):
        low, high = pairs[pair, 0], pairs[pair, 1]
        for lane in range(LANES):
            one, other = tile[low, lane], tile[high, lane]
            tile[low, lane], tile[high, lane] = min(one, other), max(one, other)


@stands_in_for("melbot.search.kernel.vectors:rank_sorted_lanes")
def rank_sorted_lanes(
    tile: np.ndarray, survey: np.ndarray, costs: np.ndarray, place: int, cap: int, estimates: bool
) -> None:
    """As `rank_lanes` without weights, for all the rows of a tile whose lanes are sorted."""
    for lane in range(LANES):
        rank = repeats = top_rank = estimate = 0
        capped = 1
        for at in range(1, len(tile)):
            rank = rank + 1 if tile[at, lane] == tile[at - 1, lane] else 0
            repeats += min(rank, 1)
            top_rank = max(top_rank, rank)
            capped += rank < cap
            estimate += rank_cost(rank) * estimates
        write_figures(survey, place + lane, repeats, top_rank, capped)
        costs[EXCESS, place + lane] = repeats + len(tile) - capped
        costs[ESTIMATE, place + lane] = estimate


@stands_in_for("melbot.search.kernel.planes:count_lanes")
def count_lanes(
    tile: np.ndarray,
    sizes: np.ndarray,
    caps: np.ndarray,
    survey: np.ndarray,
    costs: np.ndarray,
    place: int,
    cap: int,
    wanted: bool,
) -> None:
    """Write a tile's figures. An estimate of 0 and `sizes[code, lane]` are due only if `wanted`.

    The largest group has the plain `cap`, since the survey prices it further. Others have `caps`.
    """
    for lane in range(LANES):
        repeats = largest = leader = 0
        for code in range(len(sizes)):
            size = 0
            for at in range(len(tile)):
                size += tile[at, lane] == code
            sizes[code, lane] = size
            repeats += max(size - 1, 0)
            if size > largest:
                largest, leader = size, code
        beyond = max(largest - cap, 0)
        for turn in range(len(caps)):
            for code in range(len(sizes)):
                beyond += (code != leader) * beyond_cap(caps[turn], code, sizes[code, lane])
            if turn == 0:
                write_figures(survey, place + lane, repeats, largest - 1, len(tile) - beyond)
        costs[EXCESS, place + lane], costs[ESTIMATE, place + lane] = repeats + beyond, 0


@stands_in_for("melbot.search.kernel.planes:weigh_lanes")
def weigh_lanes(
    tile: np.ndarray, codes: int, caps: np.ndarray, loads: np.ndarray, costs: np.ndarray, place: int
) -> None:
    """Write a tile's weighted excess, under one turn's `caps`. No cap may exceed `codes`."""
    for lane in range(LANES):
        excess = 0
        for code in range(codes):
            size = 0
            for at in range(len(tile)):
                if tile[at, lane] == code:
                    size += 1
                    is_beyond = beyond_cap(caps, code, size) > 0
                    excess += (int(size > 1) + int(is_beyond)) * loads[at, WEIGHT]
        costs[EXCESS, place + lane] = excess


@stands_in_for("melbot.search.kernel.vectors:strike_lanes")
def strike_lanes(table: np.ndarray, pairs: np.ndarray, alive: np.ndarray, column: int) -> None:
    """Of the `LANES` columns from `column` on, leave alive those that tell a pair of rows apart."""
    for at in range(column, column + LANES):
        parts = False
        for pair in range(len(pairs)):
            parts |= table[pairs[pair, 0], at] != table[pairs[pair, 1], at]
        alive[at] &= parts


@stands_in_for("melbot.search.kernel.vectors:lanes_below")
def lanes_below(values: np.ndarray, first: int, limit: int) -> int:
    """A bit for each of the `BLOCK` values from `first` on that is below the limit."""
    bits = 0
    for lane in range(BLOCK):
        bits |= int(values[first + lane] < limit) << lane
    return bits


@compiled
def write_figures(survey: np.ndarray, at: int, repeats: int, top_rank: int, capped: int) -> None:
    survey[REPEATS, at], survey[TOP_RANK, at], survey[CAPPED, at] = repeats, top_rank, capped


@compiled
def beyond_cap(caps: np.ndarray, code: int, size: int) -> int:
    """How far a group exceeds the cap for its code, in one turn's row of `caps.py`."""
    cap = 0
    for digit in range(len(caps)):
        cap += (caps[digit] >> code & 1) << digit
    return max(size - cap, 0)


@compiled
def count_equal(table: np.ndarray, rows: np.ndarray, end: int, column: int, code: int) -> int:
    """How many of `rows[:end]` have `code` in that column."""
    count = 0
    for at in range(end):
        count += table[rows[at], column] == code
    return count


@compiled
def rank_cost(rank: int) -> int:
    cost = 0
    for cap, factor, shift in RANK_COST_TERMS:
        cost += min(rank, cap) * factor >> shift
    return cost
