"""Lower bounds on a node's total.

The total is the sum, over each turn t, of the rounds that are still going at turn t. So each bound
counts such rounds, and bounds combine by taking the largest count for each turn.
"""

import numpy as np

from melbot.search.kernel.jit import compiled
from melbot.search.kernel.stack import candidates_of
from melbot.search.kernel.state import LOST, State


@compiled
def size_bound(size: int, left: int, branching: int, ruled_out: int) -> int:
    return turn_bound(size, left, branching, ruled_out, NO_FAMILIES)


NO_FAMILIES = np.zeros(0, np.int32)


@compiled
def turn_bound(size: int, left: int, branching: int, ruled_out: int, going: np.ndarray) -> int:
    """The bound for `size` candidates, of which `going[t]` are known to outlast t queries.

    t queries that make `branching` groups each can win `branching ** (t - 1)` rounds at most. And
    if each parts only `ruled_out` candidates from the largest group, the rest stay together.
    """
    if size - (left - 1) * ruled_out > 1:
        return LOST
    total, won = 0, 0
    for asked in range(left + 1):
        rounds = max(
            size - won, size - asked * ruled_out, going[asked] if asked < len(going) else 0
        )
        if rounds <= 0:
            return total
        total += rounds
        won = min(max(won * branching, 1), size)
    return LOST


@compiled
def family_bound(s: State, depth: int, branching: int, ruled_out: int) -> int:
    """The bound that counts families: under Melbot's rules, words that differ in one position.

    A query singles out one member of a family at most, so all but t of them outlast t queries.
    Families that do not overlap add up, so each candidate counts for its largest only.
    """
    node, candidates, members = s.nodes[depth], candidates_of(s, depth), s.counts
    chosen, going = s.spare[: node.size], s.spare[node.size : node.size + node.left + 1]
    for secret in candidates:
        for family in s.families[secret]:
            members[family] += family > 0
    for place, secret in enumerate(candidates):
        chosen[place] = 0
        for family in s.families[secret]:
            if members[family] > members[chosen[place]]:
                chosen[place] = family
    for secret in candidates:
        for family in s.families[secret]:
            members[family] = 0
    going[:] = 0
    for family in chosen:
        for asked in range(min(members[family], node.left) + 1):
            going[asked] += 1
        members[family] += family > 0
    for family in chosen:
        members[family] = 0
    return turn_bound(node.size, node.left, branching, ruled_out, going)
