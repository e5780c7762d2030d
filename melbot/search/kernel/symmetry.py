"""Trying one query of each class that the game's symmetries make alike.

A swap that maps a node onto itself maps each tree for it to another with the same total. So a query
that such a swap maps to an earlier one need not be tried. The first of a class is never dropped.
"""

import numpy as np

from melbot.search.kernel.jit import compiled
from melbot.search.kernel.legal import restricts
from melbot.search.kernel.stack import candidates_of, uses
from melbot.search.kernel.state import Device, State
from melbot.search.kernel.weights import weight_of


@compiled
def list_swaps(s: State, depth: int, count: int) -> int:
    """Write to `s.swaps` those that map the node onto itself. Returns how many there are."""
    if not uses(s, Device.SYMMETRY):
        return 0
    candidates, is_candidate, kept = candidates_of(s, depth), s.counts, len(s.swaps)
    for secret in candidates:
        is_candidate[secret] = 1
    for swap in range(kept):
        s.swaps[swap] = swap
    for secret in candidates:
        kept = keep_those_within(s, secret, kept)
    for secret in candidates:
        is_candidate[secret] = 0
    listed = 0
    for swap in s.swaps[:kept]:
        s.swaps[listed] = swap
        listed += keeps_legal(s, swap, depth, count)
    return listed


@compiled
def keep_those_within(s: State, secret: int, swaps: int) -> int:
    """Keep the swaps that turn this candidate into one of its weight, as marked in `s.counts`."""
    images, kept, secrets = s.images[secret], np.uint32(0), len(s.hashes)
    for place in range(swaps):
        s.swaps[kept] = swap = s.swaps[place]
        image = min(images[np.uint32(swap)], secrets)
        alike = s.counts[image] != 0 and weight_of(s.weights, image) == weight_of(s.weights, secret)
        kept = np.uint32(kept + np.uint32(alike))
    return np.int64(kept)  # type: ignore[return-value]


@compiled
def is_image(s: State, query: int, swaps: int) -> bool:
    """Whether one of the listed swaps maps the query to an earlier one."""
    place = 0
    while place < swaps and s.images[query, np.uint32(s.swaps[place])] >= query:
        place += 1
    return place < swaps


@compiled
def keeps_legal(s: State, swap: int, depth: int, count: int) -> bool:
    for column in range(count if restricts(s) else 0):
        image = s.images[s.columns[column], swap]
        if not s.legal[depth, image >> 6] >> (image & 63) & 1:
            return False
    return True
