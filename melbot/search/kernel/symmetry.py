"""Trying one query of each class that the game's symmetries make alike.

A swap that maps a node onto itself maps each tree for it to another with the same total. So a query
that such a swap maps to an earlier one need not be tried. The first of a class is never dropped.
"""

import numpy as np

from melbot.search.kernel.jit import compiled
from melbot.search.kernel.legal import query_in, restricts
from melbot.search.kernel.stack import candidates_of, uses
from melbot.search.kernel.state import LOST, Device, State
from melbot.search.kernel.tally import ESTIMATE
from melbot.search.kernel.weights import weight_of


@compiled
def drop_images(s: State, depth: int, count: int) -> None:
    """Strike those queries out of the survey."""
    if not (len(s.swaps) and uses(s, Device.SYMMETRY)):
        return
    candidates, is_candidate = candidates_of(s, depth), s.counts
    for secret in candidates:
        is_candidate[secret] = 1
    for swap in range(len(s.swaps)):
        if keeps_candidates(s, swap, candidates) and keeps_legal(s, swap, depth, count):
            for column in range(count):
                query = np.uint32(query_in(s, column))
                if s.swaps[swap, query] < query:
                    s.surveyed[column] = s.survey[ESTIMATE, column] = LOST
    for secret in candidates:
        is_candidate[secret] = 0


@compiled
def keeps_candidates(s: State, swap: int, candidates: np.ndarray) -> bool:
    """They are marked in `s.counts`."""
    for secret in candidates:
        image = np.uint32(s.swaps[swap, np.uint32(secret)])
        if image >= len(s.hashes) or not s.counts[image]:
            return False
        if weight_of(s.weights, s.swaps[swap, secret]) != weight_of(s.weights, secret):
            return False
    return True


@compiled
def keeps_legal(s: State, swap: int, depth: int, count: int) -> bool:
    for column in range(count if restricts(s) else 0):
        image = s.swaps[swap, s.columns[column]]
        if not s.legal[depth, image >> 6] >> (image & 63) & 1:
            return False
    return True
