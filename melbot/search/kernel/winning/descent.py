"""Deciding whether a node can be won: depth first, on an explicit stack.

A node tries its queries until one leaves only groups that can be won. A group that is lost answers
with a trap, which strikes out that query and all others that keep it whole. See `traps.py`.
"""

import numpy as np

from melbot.search.kernel.jit import EntryPoint, compiled, compiled_once
from melbot.search.kernel.stack import candidates_of, scramble
from melbot.search.kernel.state import BLOCK, QUERY_BITS, TOP
from melbot.search.kernel.winning.blocks import bit_of
from melbot.search.kernel.winning.groups import count_groups, pop_group, split
from melbot.search.kernel.winning.last_two import settle_last_two
from melbot.search.kernel.winning.queue import fill_queue, first_alive
from melbot.search.kernel.winning.stack import (
    hints_of,
    inherit_hints,
    revive_legal,
    takes,
)
from melbot.search.kernel.winning.state import NONE, Shortcut, State
from melbot.search.kernel.winning.traps import (
    blame,
    members_of,
    spring,
    spring_known_traps,
    store_blamed,
    store_trap,
    strike,
)

OPEN = -1  # The answer of a node that has to try its queries. Any other is a trap, or NONE.
FEW = 32  # Among more candidates than this, one that wins at a glance is rare.


@EntryPoint
def first_winner(s: State, queries: np.ndarray) -> int:
    """The first of these legal queries that can win the top node, or -1 if none can."""
    open_top(s, queries)
    depth, has_query = TOP, next_query(s, TOP)
    while not s.stop[0]:
        node = s.nodes[depth]
        if has_query and node.groups:
            pop_group(s, depth)
            depth += 1
            answer = open_node(s, depth)
        elif depth == TOP:
            break
        else:
            answer = note_win(s, depth) if has_query else store_blamed(s, depth)
        if answer != OPEN:
            depth -= 1
        if answer > NONE:
            refute(s, depth, answer)
        has_query = answer == NONE or next_query(s, depth)
    return s.nodes[TOP].trying


@compiled
def open_top(s: State, queries: np.ndarray) -> None:
    s.alive[TOP, :] = 0
    for place in range(len(queries)):
        query = queries[place]
        s.alive[TOP, query // BLOCK] |= bit_of(query, query // BLOCK)
        s.queue[TOP, place] = place << QUERY_BITS | query
    s.nodes[TOP].queued = len(queries)
    if takes(s, Shortcut.TRAPS):
        spring_known_traps(s, TOP)


@compiled_once
def open_node(s: State, depth: int) -> int:
    """Answer for a node that has more candidates than queries left, or else queue its queries."""
    node, candidates = s.nodes[depth], candidates_of(s, depth)
    if node.size > s.control[0].largest:
        return NONE
    inherit_hints(s, depth)
    if node.left <= 1:
        return store_trap(s, depth, candidates[: node.left + 1])
    identify(s, depth)
    if was_won(s, depth) or candidate_wins(s, depth):
        return NONE
    revive_legal(s, depth)
    if node.left == 2 and takes(s, Shortcut.LAST_TWO):
        trap = settle_last_two(s, depth)
        return note_win(s, depth) if trap == NONE else trap
    for secret in candidates:
        s.blamed[depth, secret] = False
    strike(s, depth, candidates, s.spare[:0])
    if takes(s, Shortcut.TRAPS):
        spring_known_traps(s, depth)
    fill_queue(s, depth)
    return OPEN


@compiled_once
def next_query(s: State, depth: int) -> bool:
    """Start on the next query. Returns False when all are struck out."""
    node = s.nodes[depth]
    node.trying = first_alive(s, depth)
    if node.trying >= 0:
        split(s, depth)
    return node.trying >= 0


@compiled
def refute(s: State, depth: int, trap: int) -> None:
    """The query being tried keeps this trap whole."""
    query = s.nodes[depth].trying
    s.alive[depth, query // BLOCK] &= ~bit_of(query, query // BLOCK)
    blame(s, depth, members_of(s, trap))
    if takes(s, Shortcut.TRAPS):
        spring(s, depth, trap)


@compiled
def candidate_wins(s: State, depth: int) -> bool:
    """Whether one leaves groups so small that their candidates can be asked in turn."""
    node = s.nodes[depth]
    if node.size > FEW or not takes(s, Shortcut.CANDIDATES):
        return False
    for query in candidates_of(s, depth):
        largest = 0
        for response in s.spare[: count_groups(s, depth, query)]:
            largest = max(largest, s.counts[response])
            s.counts[response] = 0
        if largest < node.left:
            return True
    return False


@compiled
def identify(s: State, depth: int) -> None:
    node = s.nodes[depth]
    node.key = scramble(-node.left)
    for secret in candidates_of(s, depth):
        node.key += s.hashes[secret, 0]
    for hint in hints_of(s, depth):
        node.key += scramble(hint + 1)


@compiled
def was_won(s: State, depth: int) -> bool:
    """A false match could only let a losing query pass, and no proof rests on one that passes."""
    key = s.nodes[depth].key
    return takes(s, Shortcut.WINS) and s.wins[key & len(s.wins) - 1] == key


@compiled
def note_win(s: State, depth: int) -> int:
    key = s.nodes[depth].key
    s.wins[key & len(s.wins) - 1] = key
    return NONE
