"""Splitting a node by the query being tried."""

import numpy as np

from melbot.search.kernel.bounds import shown_by
from melbot.search.kernel.jit import compiled
from melbot.search.kernel.stack import candidates_of, contains, count_groups
from melbot.search.kernel.state import LOST, State


@compiled
def split(s: State, depth: int) -> None:
    """Set the node's `sum` by the floors of its groups; if that is under budget, lay them out."""
    node, candidates, sizes = s.nodes[depth], candidates_of(s, depth), s.counts
    weigh_groups(s, s.weights, depth)
    found = count_groups(s, candidates, node.trying)
    # A candidate that is asked is a group of one that needs no further query.
    if contains(candidates, node.trying):
        sizes[s.responses[node.trying, node.trying]] = 0
    node.sum, node.groups, node.group = node.mass, 0, 0
    for response in s.spare[:found]:
        node.sum += group_floor(s, s.weights, depth, response, sizes[response])
    if node.sum < node.budget:
        lay_out(s, depth, found)
    for response in s.spare[:found]:
        sizes[response] = 0
    s.control[0].work += 8 * node.size


@compiled
def weigh_groups(s: State, weights: np.ndarray | None, depth: int) -> None:
    """Fill in `s.by_response`. What one more candidate adds to `by_size` is its earliest turn."""
    if weights is not None:
        query = s.nodes[depth].trying
        for secret in candidates_of(s, depth):
            response = s.responses[secret, query]
            rank = s.counts[response]
            s.counts[response] = rank + 1
            by_size = s.by_size[depth, shown_by(s, depth, response)]
            own = weights[secret] * (by_size[rank + 1] - by_size[rank])
            s.by_response[response] = own + (rank > 0) * s.by_response[response]
        for secret in candidates_of(s, depth):
            s.counts[s.responses[secret, query]] = 0


@compiled
def group_floor(s: State, weights: np.ndarray | None, depth: int, response: int, size: int) -> int:
    plain = s.by_size[depth, shown_by(s, depth, response), size]
    if weights is None:
        return plain
    return s.by_response[response] if 0 < plain < LOST else plain


@compiled
def lay_out(s: State, depth: int, found: int) -> None:
    """Copy the groups of three or more to the next depth. For smaller ones the bound is exact."""
    node, places, start = s.nodes[depth], s.counts, 0
    for response in s.spare[:found]:
        size, places[response] = places[response], start
        if size > 2:
            add_group(s, depth, start, size, group_floor(s, s.weights, depth, response, size))
        start += size
    query, below = np.uint32(node.trying), s.candidates[depth + 1]
    for secret in candidates_of(s, depth):
        if secret != query:
            response = s.responses[np.uint32(secret), query]
            place = np.uint32(places[response])
            below[place], places[response] = secret, place + 1


@compiled
def add_group(s: State, depth: int, start: int, size: int, floor: int) -> None:
    node, groups = s.nodes[depth], s.groups[depth]
    place = node.groups
    node.groups += 1
    while place and groups[place - 1].size > size:
        groups[place] = groups[place - 1]
        place -= 1
    group = groups[place]
    group.start, group.size, group.total, group.solved = start, size, floor, False
