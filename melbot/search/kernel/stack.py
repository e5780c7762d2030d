"""Small questions about the state."""

from typing import Any

import numpy as np

from melbot.search.kernel.jit import compiled, inlined
from melbot.search.kernel.state import Device, State


@inlined
def candidates_of(s: Any, depth: int) -> np.ndarray:
    """In the state of either kernel."""
    node = s.nodes[depth]
    return s.candidates[depth, node.start : node.start + node.size]


@compiled
def count_groups(s: State, candidates: np.ndarray, query: int) -> int:
    """Leave each response's count in `s.counts`, and the different responses in `s.spare`.

    Returns how many there are. The caller sets their counts back to zero.
    """
    # Unsigned indices spare numba the check for negative ones.
    groups, column = np.uint32(0), np.uint32(query)
    for place in range(len(candidates)):
        response = s.responses[np.uint32(candidates[place]), column]
        count = s.counts[response]
        s.counts[response] = count + 1
        s.spare[groups] = response
        groups = np.uint32(groups + np.uint32(count == 0))
    return np.int64(groups)  # type: ignore[return-value]


@compiled
def must_halt(s: State) -> bool:
    return s.stop[0] != 0 or s.control[0].stores > s.control[0].room


@compiled
def uses(s: State, device: Device) -> bool:
    return s.control[0].devices & device.value != 0


@compiled
def scramble(number: int) -> int:
    """A 64-bit hash in which each bit depends on all bits of `number`."""
    bits = np.uint64(number)
    for _ in range(2):
        bits = (bits ^ bits >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return np.int64(bits ^ bits >> np.uint64(32))  # type: ignore[return-value]


@compiled
def contains(values: np.ndarray, wanted: int) -> bool:
    found = False
    for at in range(len(values)):
        found |= values[at] == wanted
    return found
