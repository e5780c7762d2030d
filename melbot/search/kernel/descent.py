"""The search itself: depth first, on an explicit stack.

A node is asked whether its total is below a budget. It answers with its best total if so, and with
a lower bound of at least the budget if not. To try a query it sums bounds for the groups, and
raises them in three rounds of growing cost, until the sum reaches the budget or is exact:

1. at a glance: the unknowns, the cache, the small cases and the families;
2. by shares: each group, smallest first, proves its share of what the sum is short of;
3. in full: each group gets all of the budget that the others leave.

Most queries are far from the best, and proving several loose bounds is far cheaper than solving one
group exactly. So few queries reach the third round.
"""

import math

from melbot.search.kernel.bounds import (
    NO_FAMILIES,
    bound_shown_sizes,
    count_unknowns,
    family_bound,
    has_unknowns,
    turn_bound,
)
from melbot.search.kernel.cache import LOOK_UP_WORK, identify, recall, remember
from melbot.search.kernel.groups import split
from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.journal import keeps_journal, write_entry
from melbot.search.kernel.legal import inherit_legal, restricts
from melbot.search.kernel.queue import fill_queue, pop_query
from melbot.search.kernel.small_cases import try_candidates
from melbot.search.kernel.stack import must_halt, uses
from melbot.search.kernel.state import LOST, TOP, Device, State
from melbot.search.kernel.survey import list_hopeful, survey
from melbot.search.kernel.weights import lightest

DOUBT_UNIT = 1024  # Doubts are whole numbers, so that they add up exactly.


@compiled_once
def descend(s: State) -> None:
    """Try the queued queries of the top node, unless the search must halt."""
    depth = TOP
    while not must_halt(s):
        if next_group(s, depth):
            if open_node(s, depth + 1):
                depth += 1
            else:
                report(s, depth + 1)
        elif not next_query(s, depth):
            if depth == TOP:
                return
            close_node(s, depth)
            report(s, depth)
            depth -= 1


@compiled
def glance(s: State, depth: int) -> None:
    """Raise the node's bound, or solve it, by what costs little."""
    node = s.nodes[depth]
    s.control[0].work += LOOK_UP_WORK
    identify(s, depth)
    if recall(s, depth):
        return
    if uses(s, Device.FAMILIES) and s.families.shape[1]:
        node.total = max(node.total, family_bound(s, depth))
    if uses(s, Device.SMALL_CASES) and node.total <= 2 * node.mass:
        try_candidates(s, depth)
        remember(s, depth)


@compiled
def open_node(s: State, depth: int) -> bool:
    """Returns False if the cache or the survey already answers the node."""
    node = s.nodes[depth]
    identify(s, depth)
    recall(s, depth)
    if node.solved or node.total >= node.budget:
        return False
    return expand(s, depth)


@compiled_once
def expand(s: State, depth: int) -> bool:
    """Survey the node and queue its queries. Returns False if the survey already answers it."""
    node = s.nodes[depth]
    count = survey(s, depth)
    if s.stop[0]:
        return True
    node.total = max(node.total, list_hopeful(s, depth, count))
    node.trying, node.groups, node.group = -1, 0, 0
    if node.total >= node.budget:
        close_node(s, depth)
        return False
    if keeps_journal(s):  # Entries below will name this node, even if it is never closed.
        write_entry(s, depth)
    fill_queue(s, depth, count)
    bound_shown_sizes(s, depth)
    return True


@compiled
def close_node(s: State, depth: int) -> None:
    node = s.nodes[depth]
    node.solved = node.query >= 0
    node.total = max(node.total, node.budget)
    if node.total > node.mass * node.left:
        node.total = LOST
    remember(s, depth)


@compiled
def next_query(s: State, depth: int) -> bool:
    """Note how the last query did, and start on the next. Returns False when none is left."""
    node = s.nodes[depth]
    if node.trying >= 0 and node.sum < node.budget:
        node.budget, node.query = node.sum, node.trying
    while node.queued and node.total < node.budget:
        node.trying, node.sum = pop_query(s, depth)
        if node.sum < node.budget:
            split(s, depth)
            if has_unknowns(s) and not s.mask_bits:  # or else `split` has seen to that
                bound_by_unknowns(s, depth)
            glance_at_groups(s, depth)
            return True
    return False


@compiled
def bound_by_unknowns(s: State, depth: int) -> None:
    """This often refutes the query without a look into the cache, which is far slower."""
    child = s.nodes[depth + 1]
    for place in range(s.nodes[depth].groups):
        enter_group(s, depth, place)
        child.total = max(child.total, turn_bound(s, depth + 1, NO_FAMILIES))
        report(s, depth + 1)


@compiled
def glance_at_groups(s: State, depth: int) -> None:
    node = s.nodes[depth]
    node.doubt = 0
    for place in range(node.groups - 1, -1, -1):
        if node.sum >= node.budget:
            return
        enter_group(s, depth, place)
        glance(s, depth + 1)
        report(s, depth + 1)
        group = s.groups[depth, place]
        if not group.solved and uses(s, Device.SHARES):
            group.doubt = doubt_in(s, depth + 1)
            node.doubt += group.doubt
    node.group = 0


@compiled
def doubt_in(s: State, depth: int) -> int:
    """How readily the node's bound can be raised, which decides its share.

    Each candidate beyond two leaves some room. But the more queries a round already takes by the
    bound, the deeper a proof must go to add to it. The square did best of the powers from 0 to 5.
    """
    node = s.nodes[depth]
    average = max(node.total, 1) / max(node.mass, 1)
    return math.ceil(DOUBT_UNIT * max(lightest(s, s.weights, depth, node.size - 2), 1) / average**2)


@compiled
def next_group(s: State, depth: int) -> bool:
    """Set up the next group as the node below. Returns False when the query has its answer."""
    node = s.nodes[depth]
    while node.trying >= 0 and node.sum < node.budget and node.group < node.groups:
        group = s.groups[depth, node.group]
        if group.solved:
            node.group += 1
            continue
        enter_group(s, depth, node.group)
        short = node.budget - node.sum
        if node.doubt:
            short = math.ceil(short * (group.doubt / node.doubt))
            node.doubt -= group.doubt
            # After the last share, the groups come round again.
            node.group = node.group if node.doubt else 0
        child = s.nodes[depth + 1]
        child.budget = min(group.total + short, child.mass * child.left + 1)
        return True
    return False


@compiled
def enter_group(s: State, depth: int, place: int) -> None:
    node, group, child = s.nodes[depth], s.groups[depth, place], s.nodes[depth + 1]
    child.start, child.size, child.left = group.start, group.size, node.left - 1
    child.mass = lightest(s, s.weights, depth + 1, group.size)
    child.total, child.solved, child.query = group.total, False, -1
    child.branching, child.ruled_out = node.branching, node.ruled_out
    child.within_three, child.unknowns = node.within_three, node.unknowns
    child.place, node.group = place, place + 1
    count_unknowns(s, depth + 1)
    if restricts(s):
        inherit_legal(s, depth + 1, node.trying, s.candidates[depth + 1, group.start])


@compiled
def report(s: State, depth: int) -> None:
    """Pass the node's answer up to the group that it stands for."""
    parent, node = s.nodes[depth - 1], s.nodes[depth]
    group = s.groups[depth - 1, node.place]
    parent.sum += node.total - group.total
    group.total, group.solved = node.total, node.solved
