"""Nodes that one of their own candidates settles."""

from melbot.search.kernel.jit import compiled
from melbot.search.kernel.stack import candidates_of
from melbot.search.kernel.state import State


@compiled
def try_candidates(s: State, depth: int) -> None:
    """Solve the node if a candidate can, and otherwise raise its bound.

    A candidate that tells all the others apart totals 2n - 1. Any other query totals 2n or more,
    which a candidate that leaves a single pair reaches, if a third query is allowed.
    """
    node, with_one_pair = s.nodes[depth], -1
    for query in candidates_of(s, depth):
        repeats = count_repeats(s, depth, query)
        if repeats == 0:
            node.total, node.query, node.solved = 2 * node.size - 1, query, True
            return
        if repeats == 1 and with_one_pair < 0 and node.left > 2:
            with_one_pair = query
    node.total = max(node.total, 2 * node.size)
    node.query, node.solved = with_one_pair, with_one_pair >= 0


@compiled
def count_repeats(s: State, depth: int, query: int) -> int:
    """How many candidates get the response of an earlier one, counting no further than 2."""
    repeats = seen = 0
    for secret in candidates_of(s, depth):
        response = s.responses[secret, query]
        repeats += s.counts[response]
        s.counts[response] = 1
        s.spare[seen] = response
        seen += 1
        if repeats == 2:
            break
    for response in s.spare[:seen]:
        s.counts[response] = 0
    return repeats
