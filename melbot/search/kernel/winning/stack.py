"""The hints that restrict a node's queries."""

import numpy as np

from melbot.search.kernel.jit import compiled, inlined
from melbot.search.kernel.stack import contains
from melbot.search.kernel.winning.state import Shortcut, State


@inlined
def hints_of(s: State, depth: int) -> np.ndarray:
    return s.in_force[: s.nodes[depth].hints]


@compiled
def takes(s: State, shortcut: Shortcut) -> bool:
    return s.control[0].shortcuts & shortcut.value != 0


@compiled
def inherit_hints(s: State, depth: int) -> None:
    """The parent's, and those that its query has revealed."""
    parent, node = s.nodes[depth - 1], s.nodes[depth]
    secret = s.candidates[depth, node.start]
    node.hints = parent.hints
    for slot in range(s.offered.shape[1]):
        hint = s.offered[parent.trying, slot]
        if s.revealed[hint, secret] and not contains(hints_of(s, depth), hint):
            s.in_force[node.hints] = hint
            node.hints += 1


@compiled
def revive_legal(s: State, depth: int) -> None:
    """Make the legal queries alive, and no others."""
    alive = s.alive[depth]
    for block in range(len(alive)):
        alive[block] = s.everything[block]
    for hint in hints_of(s, depth):
        kept = s.kept[hint]
        for block in range(len(alive)):
            alive[block] &= kept[block]
