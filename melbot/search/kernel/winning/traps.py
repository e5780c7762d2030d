"""Traps: sets of secrets that cannot be won in so many queries, while certain hints are in force.

In Wordle {bills, fills, gills, hills, jills, kills, vills, zills} is a trap for two queries. All
that this kernel proves follows from three facts, which hold under any rules and any weights.

1. A node is lost if it holds a trap for its queries left, with the trap's hints in force. A tree
   that won the node would win the trap too, since further hints only forbid further queries.
2. So a query loses if it *keeps whole* a trap for one query fewer: it is no member of the trap, it
   gives all members one response, and it offers each of the trap's hints that is not yet in force.
   Such a query is *struck out*. A member is never struck out, since it wins its own round.
3. If every legal query is struck out, the traps that did it together make a trap for the node's
   queries left and hints: the same reasons hold for them alone. A query that keeps the whole node
   whole needs no reason. It only uses up a turn, there and in any part of the node.

A trap is mostly far smaller than the node where it was found, so it serves again in many others.
It is stored in full, as a header, its members and its hints, so no hash can make a proof false.
"""

import numpy as np

from melbot.search.kernel.jit import compiled, compiled_once, inlined
from melbot.search.kernel.stack import candidates_of, contains
from melbot.search.kernel.winning.blocks import bit_of, confusing
from melbot.search.kernel.winning.stack import hints_of
from melbot.search.kernel.winning.state import NONE, State

# The header: the trap before it with the same first member and queries left, and two lengths.
EARLIER, MEMBERS, HINTS, HEADER = range(4)


@inlined
def members_of(s: State, trap: int) -> np.ndarray:
    return s.traps[trap + HEADER : trap + HEADER + s.traps[trap + MEMBERS]]


@compiled_once
def store_trap(s: State, depth: int, members: np.ndarray) -> int:
    """These candidates of the node are a trap. Where there is no room, all others are forgotten."""
    control, left, hints = s.control[0], s.nodes[depth].left, hints_of(s, depth)
    length = HEADER + len(members) + len(hints)
    if control.free + length > len(s.traps):
        s.latest[:] = NONE
        control.free = NONE + 1
    trap = control.free
    control.free += length
    s.traps[trap + EARLIER], s.latest[left, members[0]] = s.latest[left, members[0]], trap
    s.traps[trap + MEMBERS], s.traps[trap + HINTS] = len(members), len(hints)
    for place in range(len(members)):
        s.traps[trap + HEADER + place] = members[place]
    for place in range(len(hints)):
        s.traps[trap + HEADER + len(members) + place] = hints[place]
    return trap


@compiled
def store_blamed(s: State, depth: int) -> int:
    """The trap of a node whose queries are all struck out."""
    count = 0
    for secret in candidates_of(s, depth):
        s.chosen[count] = secret
        count += s.blamed[depth, secret]
    return store_trap(s, depth, s.chosen[:count])


@compiled_once
def spring_known_traps(s: State, depth: int) -> None:
    """Spring each trap for one query fewer that the node holds."""
    candidates, latest = candidates_of(s, depth), s.latest[s.nodes[depth].left - 1]
    for secret in candidates:
        s.marked[secret] = True
    any_alive = True
    for secret in candidates:
        trap = latest[secret]
        while trap != NONE and any_alive:
            if all_marked(s, members_of(s, trap)):
                any_alive = spring(s, depth, trap)
            trap = s.traps[trap + EARLIER]
    for secret in candidates:
        s.marked[secret] = False


@compiled
def all_marked(s: State, secrets: np.ndarray) -> bool:
    place = len(secrets) - 1
    while place >= 0 and s.marked[np.uint32(secrets[place])]:
        place -= 1
    return place < 0


@compiled_once
def spring(s: State, depth: int, trap: int) -> bool:
    """Strike out the queries that keep the trap whole. Returns whether any query is still alive."""
    members, missing = members_of(s, trap), 0
    first_hint = trap + HEADER + len(members)
    for hint in s.traps[first_hint : first_hint + s.traps[trap + HINTS]]:
        s.spare[missing] = hint
        missing += not contains(hints_of(s, depth), hint)
    any_struck, any_alive = strike(s, depth, members, s.spare[:missing])
    if any_struck:
        blame(s, depth, members)
    return any_alive


@compiled
def blame(s: State, depth: int, members: np.ndarray) -> None:
    for secret in members:
        s.blamed[depth, secret] = True


@compiled
def strike(s: State, depth: int, members: np.ndarray, hints: np.ndarray) -> tuple[bool, bool]:
    """Strike out the queries that keep these whole. Returns whether any was, and any is left."""
    alive, struck, left = s.alive[depth], 0, 0
    for block in range(len(alive)):
        whole = alive[block]
        for place in range(len(hints)):
            whole &= s.offering[np.uint32(hints[place]), block]
        place = 0
        while whole and place < len(members):
            member = members[place]
            whole &= confusing(s.responses, members[0], member, block)
            whole &= ~bit_of(member, block)
            place += 1
        alive[block] &= ~whole
        struck |= whole
        left |= alive[block]
    return struck != 0, left != 0
