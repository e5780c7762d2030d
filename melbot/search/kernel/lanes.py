"""Measuring the splits of many queries at once, with vector instructions.

Counting groups takes a scattered write for each candidate, which no processor does in parallel.
Comparing each candidate with all earlier ones is quadratic, but does 64 queries in an instruction,
and so is several times faster on the nodes that matter. A candidate's *rank* is the number of
earlier ones that share its response, and every figure of a split follows from the ranks:

    responses  7 3 7 7 3
    ranks      0 0 1 2 1    3 repeats, so 5 - 3 groups; the largest has 2 + 1 candidates

Candidates come heaviest first, so a rank also says how early in its group a candidate can be won.

The loops here take one lane at a time. They say what `vectors.py` does, and run where it cannot.
"""

import numpy as np

from melbot.search.kernel.jit import compiled, stands_in_for
from melbot.search.kernel.state import LANES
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
    survey: np.ndarray,
    column: int,
    cap: int,
    place: int,
    loads: np.ndarray | None,
) -> None:
    """Measure how the `LANES` columns of `table` from `column` on split up to 255 of its `rows`.

    Writes each figure of `tally.py` to `survey[figure, place : place + LANES]`.
    """
    for lane in range(LANES):
        repeats = top_rank = capped = estimate = excess = 0
        for at in range(len(rows)):
            rank = count_equal(table, rows, at, column + lane, table[rows[at], column + lane])
            repeat, cost = min(rank, 1), rank_cost(rank)
            if loads is not None:
                excess += (repeat + (rank >= cap)) * loads[at, WEIGHT]
                cost *= loads[at, SHARE]
            repeats += repeat
            top_rank = max(top_rank, rank)
            capped += rank < cap
            estimate += cost
        figures = repeats, top_rank, capped, estimate, excess
        for figure in range(4 if loads is None else 5):
            survey[figure, place + lane] = figures[figure]


@stands_in_for("melbot.search.kernel.vectors:count_lanes")
def count_lanes(
    table: np.ndarray, rows: np.ndarray, sizes: np.ndarray, column: int, code: int
) -> None:
    """Add to `sizes[lane]` how many of up to 255 `rows` have `code` in column `column + lane`."""
    for lane in range(LANES):
        sizes[lane] += count_equal(table, rows, len(rows), column + lane, code)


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
