"""The kernel's one door. It is compiled on first use, and then loaded from disk."""

import numpy as np

from melbot.search.kernel.bounds import bound_shown_sizes, bound_sizes, count_unknowns, family_bound
from melbot.search.kernel.cache import identify, recall
from melbot.search.kernel.descent import close_node, descend, expand
from melbot.search.kernel.jit import EntryPoint, compiled
from melbot.search.kernel.queue import fill_queue, pop_query
from melbot.search.kernel.small_cases import try_candidates
from melbot.search.kernel.stack import must_halt, uses
from melbot.search.kernel.state import LOST, TOP, Device, Job, State
from melbot.search.kernel.survey import list_hopeful, survey

WORK_PER_CALL = 500_000_000


@compiled
def rank(s: State, queries: np.ndarray, totals: np.ndarray) -> int:
    """List the top node's queries that are worth trying, best first, each with its floor."""
    node = s.nodes[TOP]
    count = survey(s, TOP)
    if s.stop[0]:
        return 0
    if uses(s, Device.FAMILIES) and s.families.shape[1]:
        node.total = family_bound(s, TOP)
    list_hopeful(s, TOP, count)
    fill_queue(s, TOP, count)
    listed = node.queued if node.total < node.budget else 0
    for place in range(listed):
        queries[place], floor = pop_query(s, TOP)
        totals[place] = max(floor, node.total)
    return listed


@compiled
def attempt(s: State, queries: np.ndarray, totals: np.ndarray) -> int:
    """Ask each query at the top node, with its entry of `totals` as the budget and then the answer.

    It returns early, with the number done, after a success or a fair amount of work.
    """
    node, until = s.nodes[TOP], s.control[0].work + WORK_PER_CALL
    bound_sizes(s, TOP, 0)
    bound_shown_sizes(s, TOP)
    for place in range(len(queries)):
        node.budget, node.trying, node.queued = totals[place], -1, 1
        s.queue[TOP, 0], s.floors[TOP, queries[place]] = queries[place], 0
        node.sum = node.budget
        descend(s)
        if must_halt(s):
            return place
        totals[place] = min(node.sum, LOST)
        if node.query >= 0 or s.control[0].work > until:
            return place + 1
    return len(queries)


@compiled
def solve(s: State) -> int:
    """Find the first of the top node's best queries. The cache may know their total."""
    node = s.nodes[TOP]
    identify(s, TOP)
    recall(s, TOP)
    if node.solved:
        node.budget, node.solved = node.total + 1, False
    if uses(s, Device.SMALL_CASES):
        try_candidates(s, TOP)
    if not node.solved and expand(s, TOP):
        descend(s)
        if not must_halt(s):
            close_node(s, TOP)
    return 0


@EntryPoint
def run(s: State, job: int, queries: np.ndarray, totals: np.ndarray) -> int:
    count_unknowns(s, TOP)
    if job == Job.RANK:
        return rank(s, queries, totals)
    return attempt(s, queries, totals) if job == Job.ATTEMPT else solve(s)
