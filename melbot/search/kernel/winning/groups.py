"""The groups of a query, in the order that most quickly shows one of them lost.

A group is lost if any part of it is. Its largest *family*, of words that differ in one position,
is the likeliest such part. That is quick to decide and makes a small trap, so families go first.
"""

import numpy as np

from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.stack import candidates_of
from melbot.search.kernel.winning.stack import takes
from melbot.search.kernel.winning.state import Shortcut, State

FAMILY_FIRST = 1 << 32  # More than any size.


@compiled_once
def split(s: State, depth: int) -> None:
    """Lay out the groups of the query being tried, but for those that are won by asking in turn."""
    node, places = s.nodes[depth], s.counts
    found, end, node.groups = count_groups(s, depth, node.trying), 0, 0
    for response in s.spare[:found]:
        size, places[response] = places[response], end
        if size >= node.left:
            add_group(s, depth, end, size, size)
        end += size
    for secret in candidates_of(s, depth):
        if secret != node.trying:
            response = s.responses[secret, node.trying]
            s.candidates[depth + 1, places[response]] = secret
            places[response] += 1
    for response in s.spare[:found]:
        places[response] = 0
    # With two queries left, the whole group is as quick to decide.
    if takes(s, Shortcut.FAMILIES) and node.left > 3:
        for place in range(node.groups):
            end += add_family(s, depth, place, end)


@compiled
def count_groups(s: State, depth: int, query: int) -> int:
    """Leave each group's size in `s.counts`, and their responses in `s.spare`.

    Returns how many there are. The caller sets their counts back to zero.
    """
    found = 0
    for secret in candidates_of(s, depth):
        if secret != query:
            response = s.responses[np.uint32(secret), np.uint32(query)]
            s.spare[found] = response
            found += s.counts[response] == 0
            s.counts[response] += 1
    return found


@compiled
def add_group(s: State, depth: int, start: int, size: int, urgency: int) -> None:
    node = s.nodes[depth]
    group = s.groups[depth, node.groups]
    group.start, group.size, group.urgency = start, size, urgency
    node.groups += 1


@compiled
def add_family(s: State, depth: int, place: int, start: int) -> int:
    """Lay out that group's largest family from `start` on. Returns how many places it takes."""
    group, below = s.groups[depth, place], s.candidates[depth + 1]
    secrets = below[group.start : group.start + group.size]
    size = largest = position = 0
    for secret in secrets:
        for at in range(s.families.shape[1]):
            family = s.families[secret, at]
            s.counts[family] += 1
            if s.counts[family] > size:
                size, largest, position = s.counts[family], family, at
    end = start
    for secret in secrets:
        for family in s.families[secret]:
            s.counts[family] = 0
        below[end] = secret
        end += s.families[secret, position] == largest
    if size == group.size:
        group.urgency += FAMILY_FIRST
    elif size >= s.nodes[depth].left:
        add_group(s, depth, start, size, size + FAMILY_FIRST)
    return size


@compiled
def pop_group(s: State, depth: int) -> None:
    """Make the most urgent group the node below."""
    node, child, groups, best = s.nodes[depth], s.nodes[depth + 1], s.groups[depth], 0
    for place in range(node.groups):
        best = place if groups[place].urgency > groups[best].urgency else best
    child.start, child.size, child.left = groups[best].start, groups[best].size, node.left - 1
    node.groups -= 1
    groups[best] = groups[node.groups]
