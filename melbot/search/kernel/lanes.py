"""Measuring the splits of many queries at once, with the vectors of `vectors.py`.

Counting groups takes a scattered write for each candidate, which no processor does in parallel.
Comparing each candidate with all earlier ones is quadratic, but does 64 queries in an instruction,
and so is several times faster on the nodes that matter. A candidate's *rank* is the number of
earlier ones that share its response, and every figure of a split follows from the ranks:

    responses  7 3 7 7 3
    ranks      0 0 1 2 1    3 repeats, so 5 - 3 groups; the largest has 2 + 1 candidates

For more than a few candidates, it is quicker still to sort each lane, by `network.py`. A rank is
then the place in a run of equal responses. Where there are few codes, `planes.py` counts them.

Candidates come heaviest first, so a rank also says how early in its group a candidate can be won.
"""

import numpy as np

from melbot.search.kernel.jit import compiled
from melbot.search.kernel.state import (
    CACHE_LINE,
    CAPPED,
    ESTIMATE,
    EXCESS,
    LANES,
    REPEATS,
    TOP_RANK,
    State,
)
from melbot.search.kernel.vectors import (
    Lanes,
    Vector,
    greater,
    lesser,
    prefetch,
    read,
    resized,
    where,
    write,
)
from melbot.search.kernel.weights import SHARE, WEIGHT

BYTES, SHORTS, INTS = (Vector(LANES, bits) for bits in (8, 16, 32))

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


@compiled
def rank_lanes(
    s: State,
    loads: np.ndarray | None,
    table: np.ndarray,
    rows: np.ndarray,
    column: int,
    first: int,
    cap: int,
    is_sorted: bool,
    zero: Lanes,
) -> None:
    """Measure how the strip of `table` from `column` on splits these `rows`.

    Writes each figure of `tally.py` from the column `first` on. A rank must fit a lane of `zero`.
    """
    estimates = s.control[0].estimates
    rank = repeats = top_rank = capped = zero
    estimate, weighted_estimate, weighted_excess = SHORTS, INTS, INTS
    last = read(table, rows[0], column, zero) + 1  # Unlike the first, so that it starts a run.
    for place in range(len(rows)):
        own = read(table, rows[place], column, zero)
        if is_sorted:
            rank, last = where(own == last, rank + 1, zero), own
        else:
            fetch_next_strip(table, rows[place], column)
            rank = count_equal(table, rows, place, column, own, zero)
        repeat, within_cap = lesser(rank, 1), rank < cap
        repeats += repeat
        capped += within_cap
        top_rank = greater(top_rank, rank)
        if loads is not None:
            weighted_excess += resized(repeat + ~within_cap, np.uint32) * loads[place, WEIGHT]
            if estimates:
                weighted_estimate += resized(rank_cost(rank), np.uint32) * loads[place, SHARE]
        elif estimates:
            estimate += rank_cost(rank)
    write_survey(s, first, repeats, top_rank, capped)
    if loads is None:
        write_costs(s, first, SHORTS + len(rows) - capped + repeats, estimate)
    else:
        write_costs(s, first, weighted_excess, weighted_estimate)


@compiled
def count_equal(
    table: np.ndarray, rows: np.ndarray, end: int, column: int, wanted: Lanes, count: Lanes
) -> Lanes:
    """`count`, plus how many of `rows[:end]` have the `wanted` response."""
    for place in range(end):
        count += read(table, rows[place], column, count) == wanted
    return count


@compiled
def rank_cost(rank: Lanes) -> Lanes:
    cost = BYTES
    for cap, factor, shift in RANK_COST_TERMS:
        cost += lesser(resized(rank, np.uint8), cap) * factor >> shift
    return cost


@compiled
def copy_lanes(table: np.ndarray, rows: np.ndarray, column: int, tile: np.ndarray) -> None:
    """Copy the strip from `column` on, of these `rows`."""
    for place in range(len(rows)):
        write(tile, place, 0, read(table, rows[place], column, BYTES))
        fetch_next_strip(table, rows[place], column)


@compiled
def sort_lanes(tile: np.ndarray, pairs: np.ndarray) -> None:
    """Put each of these pairs of rows in order, in every lane."""
    for pair in range(len(pairs)):
        low, high = pairs[pair, 0], pairs[pair, 1]
        one, other = read(tile, low, 0, BYTES), read(tile, high, 0, BYTES)
        write(tile, low, 0, lesser(one, other))
        write(tile, high, 0, greater(one, other))


@compiled
def fetch_next_strip(table: np.ndarray, row: int, column: int) -> None:
    """The processor cannot foresee it among so many rows."""
    for ahead in range(LANES, 2 * LANES, CACHE_LINE // table.itemsize):
        prefetch(table, row, column + ahead)


@compiled
def write_survey(s: State, first: int, repeats: Lanes, top_rank: Lanes, capped: Lanes) -> None:
    write(s.survey, REPEATS, first, repeats)
    write(s.survey, TOP_RANK, first, top_rank)
    write(s.survey, CAPPED, first, capped)


@compiled
def write_costs(s: State, first: int, excess: Lanes, estimate: Lanes) -> None:
    write(s.costs, EXCESS, first, excess)
    if s.control[0].estimates:
        write(s.costs, ESTIMATE, first, estimate)
