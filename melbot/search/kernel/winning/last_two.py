"""Nodes with two queries left. The first must tell all candidates apart, but for one that it is."""

import numpy as np

from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.stack import candidates_of
from melbot.search.kernel.winning.blocks import bit_of, confusing
from melbot.search.kernel.winning.state import NONE, State
from melbot.search.kernel.winning.traps import store_trap

# Candidates among which the start of a trap is sought, and how many are then lined up behind it.
MOST_COMPARED = 64
MOST_LINED_UP = 12


@compiled_once
def settle_last_two(s: State, depth: int) -> int:
    """A small trap in the node, or NONE if it can be won. Its legal queries must be alive."""
    candidates = candidates_of(s, depth)
    chosen = s.chosen[: len(candidates)]
    for place in range(len(chosen)):
        chosen[place] = candidates[place]
    if shortest_trap(s, depth, chosen) > len(chosen):
        return NONE
    line_up(s, chosen)
    return store_trap(s, depth, chosen[: shortest_trap(s, depth, chosen)])


@compiled_once
def shortest_trap(s: State, depth: int, secrets: np.ndarray) -> int:
    """How many of these, from the first on, no query tells apart. More than all, if one does."""
    needed = 0
    for block in range(s.alive.shape[1]):
        telling, count = s.alive[depth, block], 0
        while telling and count < len(secrets):
            secret = secrets[count]
            others = ~bit_of(secret, block)
            for place in range(count):
                earlier = secrets[place]
                failing = confusing(s.responses, secret, earlier, block)
                telling &= ~(failing & others & ~bit_of(earlier, block))
            count += 1
        if telling:
            return len(secrets) + 1
        needed = max(needed, count)
    return needed


@compiled
def line_up(s: State, secrets: np.ndarray) -> None:
    """Bring the most alike to the front, since few of those make a trap. Any order is sound."""
    scores, compared = s.spare[: len(secrets)], min(len(secrets), MOST_COMPARED)
    scores[:] = 0
    for place in range(compared):
        for earlier in range(place):
            close = closeness(s, secrets[place], secrets[earlier]) ** 2
            scores[place] += close
            scores[earlier] += close
    for place in range(min(len(secrets), MOST_LINED_UP)):
        best = place
        for later in range(place, len(secrets)):
            best = later if scores[later] > scores[best] else best
        secrets[place], secrets[best] = secrets[best], secrets[place]
        scores[best] = scores[place]
        for later in range(place + 1, len(secrets)):
            so_far = scores[later] if place else 0
            scores[later] = so_far + closeness(s, secrets[place], secrets[later])


@compiled_once
def closeness(s: State, one: int, other: int) -> int:
    """Grows with the share of queries that confuse the two. The square favours near neighbours."""
    own, others, alike = s.sketches[one], s.sketches[other], np.uint8(0)
    for column in range(len(own)):
        alike = np.uint8(alike + np.uint8(own[column] == others[column]))
    return np.int64(alike) * np.int64(alike)  # type: ignore[return-value]
