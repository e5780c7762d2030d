"""The queries that a node will try: first those that confuse the fewest pairs of candidates."""

import numpy as np

from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.stack import candidates_of
from melbot.search.kernel.state import BLOCK, QUERY_BITS, QUERY_MASK
from melbot.search.kernel.vectors import trailing_zeros
from melbot.search.kernel.winning.blocks import count_pairs
from melbot.search.kernel.winning.state import MAX_SAMPLE, State


@compiled_once
def fill_queue(s: State, depth: int) -> None:
    """Queue all that are alive."""
    candidates, queue, queued = candidates_of(s, depth), s.queue[depth], 0
    sample = s.chosen[: min(len(candidates), MAX_SAMPLE)]
    for place in range(len(sample)):
        sample[place] = candidates[place * len(candidates) // len(sample)]
    for block in range(s.alive.shape[1]):
        bits = s.alive[depth, block]
        if bits:
            count_pairs(s.responses, sample, s.pairs, block)
        while bits:
            lane = trailing_zeros(bits)
            queue[queued] = np.int64(s.pairs[0, lane]) << QUERY_BITS | BLOCK * block + lane
            queued += 1
            bits &= bits - 1
    s.nodes[depth].queued = queued


@compiled
def first_alive(s: State, depth: int) -> int:
    """The next query, or -1. A trap strikes out many at once, so sorting them would not pay."""
    node, queue, alive = s.nodes[depth], s.queue[depth], s.alive[depth]
    kept, first = 0, 1 << 62
    for place in range(node.queued):
        entry = queue[place]
        query = entry & QUERY_MASK
        is_alive = alive[query >> 6] >> (query & 63) & 1
        queue[np.uint32(kept)] = entry
        kept += is_alive
        first = min(first, entry if is_alive else first)
    node.queued = kept
    return first & QUERY_MASK if kept else -1
