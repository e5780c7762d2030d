"""The queries that a node will try, best estimate first.

An entry packs the estimate above the query, so ties go to the earlier query. Under a width, and at
the top, the order depends on the node alone, never on its budget or the cache. Each node of a tree
is put on top to find its query, so the search finds the same tree however its work is divided.
"""

import numpy as np

from melbot.search.kernel.bounds import wins_after
from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.legal import query_in
from melbot.search.kernel.stack import candidates_of, contains, scramble
from melbot.search.kernel.state import (
    ESTIMATE,
    EXACT,
    LOST,
    QUERY_BITS,
    QUERY_MASK,
    TOP_RANK,
    Reach,
    State,
)
from melbot.search.kernel.survey import floor_of
from melbot.search.kernel.symmetry import is_image, list_swaps


@compiled_once
def fill_queue(s: State, depth: int, count: int) -> None:
    """Queue the queries that might come in under budget: the hopeful, or the `width` best."""
    node, queue = s.nodes[depth], s.queue[depth]
    swaps = list_swaps(s, depth, count)
    if s.control[0].width == EXACT:
        hopeful, node.queued = s.hopeful[: node.queued], 0
        for column in hopeful:
            if not is_image(s, query_in(s, column), swaps):
                queue[node.queued] = entry_for(s, depth, column)
                node.queued += 1
        for place in range(node.queued // 2 - 1, -1, -1):
            sift_down(queue, place, node.queued)
    else:
        node.queued = pick_best(s, depth, count, s.control[0].width, swaps)


@compiled
def entry_for(s: State, depth: int, column: int) -> int:
    """The query's entry. Its floor is put by, since the next survey will overwrite this one."""
    query = query_in(s, column)
    s.floors[depth, query] = floor = floor_of(s, column)
    merit = s.costs[ESTIMATE, column] if s.control[0].estimates else floor
    return np.int64(merit) << QUERY_BITS | query  # type: ignore[return-value]


@compiled
def pop_query(s: State, depth: int) -> tuple[int, int]:
    """The next query, and its floor."""
    node, queue = s.nodes[depth], s.queue[depth]
    query = queue[0] & QUERY_MASK
    node.queued -= 1
    queue[0] = queue[node.queued]
    sift_down(queue, 0, node.queued)
    return query, s.floors[depth, query]


@compiled
def sift_down(heap: np.ndarray, place: int, size: int) -> None:
    entry = heap[place]
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and heap[child + 1] < heap[child]:
            child += 1
        if entry <= heap[child]:
            break
        heap[place], place = heap[child], child
    heap[place] = entry


@compiled
def pick_best(s: State, depth: int, count: int, width: int, swaps: int) -> int:
    """Queue the `width` best queries that split the node differently. Sorted, they are a heap."""
    # The row below is not in use until a child is opened.
    queue, splits = s.queue[depth], s.queue[depth + 1]
    estimates, top_ranks = s.costs[ESTIMATE], s.survey[TOP_RANK]
    picked, to_beat, largest = 0, LOST, largest_winnable(s, depth)
    for column in range(count):
        if estimates[column] >= to_beat or top_ranks[column] >= largest:
            continue
        query = query_in(s, column)
        if is_image(s, query, swaps):
            continue
        split = split_hash(s, depth, query)
        if contains(splits[:picked], split):
            continue
        picked = min(picked + 1, width)
        place, entry = picked - 1, entry_for(s, depth, column)
        while place and queue[place - 1] > entry:
            queue[place], splits[place] = queue[place - 1], splits[place - 1]
            place -= 1
        queue[place], splits[place] = entry, split
        if picked == width:
            to_beat = queue[picked - 1] >> QUERY_BITS
    return picked


@compiled
def largest_winnable(s: State, depth: int) -> int:
    """The largest group that a query may leave, by what the node's own survey shows.

    `within_three` is left out, since it depends on the way by which the search came here.
    """
    node, won = s.nodes[depth], 0
    reach = Reach(node.branching, node.ruled_out, node.size, node.unknowns)
    for asked in range(1, node.left):
        won = wins_after(reach, asked, won)
    return min(won, node.size - 1)


@compiled
def split_hash(s: State, depth: int, query: int) -> int:
    """Equal for queries that make the same groups and win the same candidate."""
    candidates, hashed, groups = candidates_of(s, depth), 0, 0
    for secret in candidates:
        response = s.responses[secret, query]
        if s.counts[response] == 0:
            s.spare[groups] = response
            groups += 1
            s.counts[response] = groups
        hashed = (hashed + 2 * s.counts[response] + (secret == query)) * 0x2545F4914F6CDD1D
    for response in s.spare[:groups]:
        s.counts[response] = 0
    return scramble(hashed)
