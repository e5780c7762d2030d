"""Lower bounds on a node's total.

The total is the sum, over each turn t, of what the rounds weigh that are still going at turn t. So
each bound weighs such rounds, and bounds combine by taking the largest figure for each turn.

Under masks, t queries win at most t ** d rounds among words that differ in only d positions, their
*unknowns*. By induction: a response that shows k of those leaves d - k, so the groups yield at most
the sum over k of C(d, k) * (t - 1) ** (d - k), which is t ** d. The term for k = d is the win.
"""

import numpy as np

from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.stack import candidates_of, uses
from melbot.search.kernel.state import (
    LONER,
    LOST,
    MANY_UNKNOWNS,
    MAX_DEPTH,
    MAX_SECRETS,
    MAX_SHOWN,
    Device,
    Reach,
    State,
)
from melbot.search.kernel.weights import lightest, weight_of

FAMILY_RANGE = 1 << 32  # Above every family's number, so that one integer ranks by size and number.
NO_FAMILIES = np.zeros(0, np.int32)
# [unknowns, queries] The most rounds won. A bound looks up to two queries past the deepest node.
MOST_WINS = (
    np.minimum(np.arange(MAX_DEPTH + 3.0) ** np.arange(MANY_UNKNOWNS + 1)[:, None], MAX_SECRETS)
    .round()
    .astype(np.int32)
)
SHOWN = np.array([min(code.bit_count(), MAX_SHOWN) for code in range(256)], np.int32)


@compiled
def reach_of(s: State, depth: int) -> Reach:
    node = s.nodes[depth]
    return Reach(node.branching, node.ruled_out, node.within_three, node.unknowns)


@compiled
def reach_below(s: State, depth: int, shown: int) -> Reach:
    """That of a group whose response shows so many of the node's unknowns."""
    node = s.nodes[depth]
    unknowns = max(node.unknowns - shown, 0)
    return Reach(min(node.branching, 1 << unknowns), node.ruled_out, node.within_three, unknowns)


@compiled
def has_unknowns(s: State) -> bool:
    return uses(s, Device.UNKNOWNS) and s.letters.shape[1] > 0


@compiled
def count_unknowns(s: State, depth: int) -> None:
    """Narrow the reach that the node has from its parent to what its own letters allow."""
    if not has_unknowns(s):
        return
    node, candidates, unknowns = s.nodes[depth], candidates_of(s, depth), 0
    node.open_bits = 0
    for position in range(s.letters.shape[1]):
        for secret in candidates:
            if s.letters[secret, position] != s.letters[candidates[0], position]:
                unknowns += 1
                node.open_bits |= 1 << position & s.mask_bits if s.mask_bits else 0
                break
    node.unknowns = min(unknowns, MANY_UNKNOWNS)
    node.branching = min(node.branching, 1 << node.unknowns)


@compiled
def wins_after(reach: Reach, asked: int, won: int) -> int:
    """The most rounds that `asked` queries can win, if one query fewer can win `won`.

    The first query's largest group yields `won` at most. So does each other group, and together
    those hold no more than `ruled_out` candidates.
    """
    if asked == 1:
        return 1
    won += min(reach.ruled_out, (reach.branching - 1) * won)
    won = min(won, MOST_WINS[reach.unknowns, asked])
    return min(won, reach.within_three) if asked == 3 else won


@compiled_once
def bound_sizes(s: State, depth: int, shown: int) -> None:
    """Fill in a row of `s.by_size`. Each further candidate adds the earliest turn left to it."""
    node, by_size = s.nodes[depth], s.by_size[depth, shown]
    reach = reach_below(s, depth, shown)
    total = won = asked = 0
    for size in range(1, node.size + 1):
        while won < size and asked < node.left - 1:
            asked += 1
            won = wins_after(reach, asked, won)
        total += asked
        by_size[size] = total if won >= size else LOST


@compiled
def bound_shown_sizes(s: State, depth: int) -> None:
    """The rows for responses that show an unknown, which only a node that tries queries needs."""
    for shown in range(1, MAX_SHOWN + 1 if s.nodes[depth].open_bits else 0):
        bound_sizes(s, depth, shown)


@compiled
def shown_by(s: State, depth: int, response: int) -> int:
    """How many of the node's unknowns the response shows, as far as its code tells."""
    return SHOWN[np.uint32(response & s.nodes[depth].open_bits)]


@compiled
def turn_bound(s: State, depth: int, going: np.ndarray) -> int:
    """The node's bound, given that rounds which weigh `going[t]` outlast t queries."""
    node, reach = s.nodes[depth], reach_of(s, depth)
    total = won = 0
    for asked in range(node.left + 1):
        known = going[asked] if asked < len(going) else 0
        if won >= node.size and not known:
            return total
        total += max(lightest(s, s.weights, depth, node.size - won), known)
        won = wins_after(reach, asked + 1, won)
    return LOST


@compiled_once
def family_bound(s: State, depth: int) -> int:
    """The bound that counts families: under Melbot's rules, words that differ in one position.

    A query singles out one member of a family at most, so all but t of them outlast t queries.
    Families that do not overlap add up, so each candidate counts for its largest only.
    """
    node, candidates, members = s.nodes[depth], s.kin[: list_kin(s, depth)], s.counts
    chosen, going = s.spare[: node.size], s.spare[node.size : node.size + node.left + 1]
    # Unsigned indices, and a maximum in place of a branch, make these loops much faster.
    for place in range(len(candidates)):
        for layer in range(s.families.shape[1]):
            members[family_of(s, candidates[place], layer)] += 1
    for place in range(len(candidates)):
        largest = 0
        for layer in range(s.families.shape[1]):
            family = family_of(s, candidates[place], layer)
            largest = max(largest, members[family] * FAMILY_RANGE - family)
        chosen[place] = -largest % FAMILY_RANGE
    for place in range(len(candidates)):
        for layer in range(s.families.shape[1]):
            members[family_of(s, candidates[place], layer)] = 0
    going[:] = 0
    for place in range(len(candidates)):
        own = np.uint32(chosen[place])
        outlasts = np.uint32(min(members[own], node.left))
        going[outlasts] += weight_of(s.weights, candidates[place])
        members[own] += 1
    for place in range(len(candidates)):
        members[np.uint32(chosen[place])] = 0
    for asked in range(node.left, 0, -1):
        going[asked - 1] += going[asked]
    return turn_bound(s, depth, going)


@compiled
def list_kin(s: State, depth: int) -> int:
    """Write to `s.kin` the candidates that have a family. Returns how many there are."""
    count = np.uint32(0)
    for secret in candidates_of(s, depth):
        s.kin[count] = secret
        count = np.uint32(count + np.uint32(s.families[np.uint32(secret), 0] != LONER))
    return np.int64(count)  # type: ignore[return-value]


@compiled
def family_of(s: State, secret: int, layer: int) -> int:
    return np.uint32(s.families[np.uint32(secret), layer])  # type: ignore[return-value]
