"""Comparing secrets under a block of queries at once."""

import numpy as np

from melbot.search.kernel.jit import compiled
from melbot.search.kernel.lanes import count_equal
from melbot.search.kernel.state import BLOCK
from melbot.search.kernel.vectors import BLOCK_BYTES, as_bits, read, resized, write


@compiled
def bit_of(query: int, block: int) -> int:
    """The query's bit, if it is in this block."""
    return int(query >> 6 == block) << (query & 63)


@compiled
def confusing(table: np.ndarray, one: int, other: int, block: int) -> int:
    """A bit for each query of the block that gives the two secrets the same response."""
    first = BLOCK * block
    return as_bits(read(table, one, first, BLOCK_BYTES) == read(table, other, first, BLOCK_BYTES))


@compiled
def count_pairs(table: np.ndarray, rows: np.ndarray, pairs: np.ndarray, block: int) -> None:
    """Write to `pairs[0, lane]` how many pairs of up to 256 `rows` that query confuses."""
    count, first = resized(BLOCK_BYTES, np.uint16), BLOCK * block
    for place in range(len(rows)):
        own = read(table, rows[place], first, BLOCK_BYTES)
        count += count_equal(table, rows, place, first, own, BLOCK_BYTES)
    write(pairs, 0, 0, count)
