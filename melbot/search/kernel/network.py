"""Batcher's merge exchange: a way to sort that compares the same places whatever they hold.

So vector instructions can sort many lanes at once. See Knuth, The Art of Computer Programming,
section 5.2.2, algorithm M.
"""

import numpy as np

from melbot.search.kernel.jit import compiled


@compiled
def list_exchanges(size: int, pairs: np.ndarray) -> int:
    """Write the pairs of places which, each put in order in turn, sort `size` values.

    Returns how many there are.

    >>> pairs = np.zeros((6, 2), int)
    >>> list_exchanges(4, pairs), pairs[:5].tolist()
    (5, [[0, 2], [1, 3], [0, 1], [2, 3], [1, 2]])
    """
    half, count = 1, 0
    while 2 * half < size:
        half *= 2
    bit = half
    while bit:
        distance, wanted, reach = bit, 0, half
        while distance:
            for place in range(size - distance):
                pairs[count, 0], pairs[count, 1] = place, place + distance
                count += place & bit == wanted
            distance, wanted, reach = reach - bit, bit, reach // 2
        bit //= 2
    return count
