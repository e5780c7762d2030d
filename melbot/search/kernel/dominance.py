"""Dropping the queries that split a node as another does, or more coarsely.

Say that each group of the query f lies within a group of the query c, and that c is no candidate.
Take any tree that asks c. Ask f in its place, and in each group of f play on as the tree did in the
group of c that holds it. No round gets longer. So c is never better than f, under any weights and
limit. This needs rules under which what is asked does not restrict what may follow.

The same then holds in every part of the node. So the node copies the columns that are left to a
*short table*, and the nodes below it survey only that.

    candidates  bat  cat  cot  dog
    f           1    1    2    3      f pairs only bat with cat. c pairs them too, so c goes.
    c           7    7    7    4
"""

import numpy as np

from melbot.search.kernel.columns import query_in, table_of
from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.lanes import strike_lanes
from melbot.search.kernel.legal import restricts
from melbot.search.kernel.stack import candidates_of, uses
from melbot.search.kernel.state import (
    EXACT,
    LANES,
    LOST,
    MAX_LANE_SIZE,
    NEVER,
    REPEATS,
    SIZE_CLASS,
    Device,
    State,
)
from melbot.search.kernel.survey import survey

# Neighbours in a list share letters, so the rows go in a scattered order, in which other queries
# tell a pair apart sooner. Steps of a prime above any size visit every row.
SCATTER = 7919
# Shortening pays where it leaves at most one of so many queries. Each setback doubles the wait.
WORTH_KEEPING = 10
MOST_SETBACKS = 10


@compiled
def plan_shortening(s: State, depth: int, count: int) -> None:
    """Most nodes are answered sooner than they could be shortened. So a node waits until it has
    spent about as much as that will cost, and longer where it has lately been of little use.
    """
    node, control = s.nodes[depth], s.control[0]
    has_room = node.size <= MAX_LANE_SIZE and node.source + 1 < len(s.short_tables)
    applies = uses(s, Device.DOMINANCE) and control.width == EXACT and not restricts(s)
    node.shorten_at = NEVER
    if applies and has_room:
        copying, striking = node.size * count // 2, count * count // LANES
        wait = (copying + striking) * s.patience << s.setbacks[node.size // SIZE_CLASS]
        node.shorten_at = control.work + wait


@compiled_once
def shorten(s: State, depth: int) -> None:
    """Give the node a short table, and rule out the queued queries that are not in it.

    A finer split has fewer repeats. In that order a column can only strike out later ones, and the
    strips at the end soon have nothing left to strike.
    """
    node, count = s.nodes[depth], survey(s, depth)
    if s.stop[0]:
        return
    sort_by_repeats(s, depth, count)
    keep_columns(s, depth, node.source + 1, count)
    node.source, node.shorten_at = node.source + 1, NEVER
    for place in range(node.size):
        s.rows[place] = place * SCATTER % node.size
    s.alive[:count] = 1
    s.alive[count : count + LANES] = 0
    kept = 0
    for column in range(count):
        if column < node.size or s.alive[column]:
            strike_coarser(s, depth, column, count)
            s.columns[kept] = column
            kept += 1
        else:
            s.floors[depth, query_in(s, depth, column)] = LOST
    for place in range(node.size):
        s.rows[place] = place
    keep_columns(s, depth, node.source, kept)
    note_outcome(s, node.size, kept * WORTH_KEEPING <= s.query_count)


@compiled
def note_outcome(s: State, size: int, has_paid: bool) -> None:
    """The more candidates, the fewer queries drop out. So each outcome speaks for other sizes."""
    own = size // SIZE_CLASS
    if has_paid:
        for smaller in range(own + 1):
            s.setbacks[smaller] = max(s.setbacks[smaller] - 1, 0)
    else:
        for larger in range(own, len(s.setbacks)):
            s.setbacks[larger] = min(s.setbacks[larger] + 1, MOST_SETBACKS)


@compiled
def sort_by_repeats(s: State, depth: int, count: int) -> None:
    """Order `s.columns`: those that ask a candidate, and then the others by their repeats."""
    size, repeats, places = s.nodes[depth].size, s.survey[REPEATS], s.counts
    for place in range(size):
        s.columns[place] = s.rows[place]
        repeats[s.rows[place]] = size  # More than any query has, which sets it aside.
    for column in range(count):
        places[np.uint32(repeats[column])] += 1
    start = size
    for figure in range(size):
        places[figure], start = start, start + places[figure]
    for column in range(count):
        own = np.uint32(repeats[column])
        if own < size:
            s.columns[np.uint32(places[own])] = column
            places[own] += 1
    places[: size + 1] = 0


@compiled
def strike_coarser(s: State, depth: int, column: int, count: int) -> None:
    """Strike out each later column that pairs all the candidates which this one pairs."""
    table = table_of(s, depth)
    pairs = list_pairs(s, table, s.nodes[depth].size, column)
    for first in range(column - column % LANES, count, LANES):
        strike_lanes(table, s.pairs[:pairs], s.alive, first)


@compiled
def list_pairs(s: State, table: np.ndarray, size: int, column: int) -> int:
    """Pair each row with the last before it that has its response. Returns how many pairs."""
    pairs, latest = np.uint32(0), s.counts
    for place in range(size):
        row = s.rows[place]
        response = table[np.uint32(row), np.uint32(column)]
        s.pairs[pairs, 0], s.pairs[pairs, 1] = latest[response] - 1, row
        pairs = np.uint32(pairs + np.uint32(latest[response] > 0))
        latest[response], s.spare[place] = row + 1, response
    for place in range(size):
        latest[np.uint32(s.spare[place])] = 0
    return np.int64(pairs)  # type: ignore[return-value]


@compiled_once
def keep_columns(s: State, depth: int, target: int, count: int) -> None:
    """Write the node's `s.rows` and the first of `s.columns` to a short table, even to its own."""
    table, columns = table_of(s, depth), s.columns
    for at in range(count):
        s.short_queries[target, at] = query_in(s, depth, columns[at])
    for place, secret in enumerate(candidates_of(s, depth)):
        s.short_rows[target, secret] = place
        row, short_row = table[s.rows[place]], s.short_tables[target, place]
        for at in range(count):
            short_row[at] = row[np.uint32(columns[at])]
    s.short_counts[target] = count
