"""Comparing secrets under a block of queries at once.

The loops here take one query at a time. They say what `vectors.py` does, and run where it cannot.
"""

import numpy as np

from melbot.search.kernel.jit import compiled, stands_in_for
from melbot.search.kernel.state import BLOCK


@compiled
def bit_of(query: int, block: int) -> int:
    """The query's bit, if it is in this block."""
    return int(query >> 6 == block) << (query & 63)


@stands_in_for("melbot.search.kernel.winning.vectors:confusing")
def confusing(table: np.ndarray, one: int, other: int, block: int) -> int:
    """A bit for each query of the block that gives the two secrets the same response."""
    bits = 0
    for lane in range(BLOCK):
        query = BLOCK * block + lane
        bits |= int(table[one, query] == table[other, query]) << lane
    return bits


@stands_in_for("melbot.search.kernel.winning.vectors:count_pairs")
def count_pairs(table: np.ndarray, rows: np.ndarray, pairs: np.ndarray, block: int) -> None:
    """Write to `pairs[lane]` how many pairs of up to 256 `rows` that query confuses."""
    for lane in range(BLOCK):
        query, count = BLOCK * block + lane, 0
        for place in range(len(rows)):
            for earlier in range(place):
                count += table[rows[place], query] == table[rows[earlier], query]
        pairs[lane] = count
