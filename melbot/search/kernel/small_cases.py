"""Nodes that one of their own candidates settles."""

from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.stack import candidates_of
from melbot.search.kernel.state import State
from melbot.search.kernel.weights import weight_of


@compiled_once
def try_candidates(s: State, depth: int) -> None:
    """Solve the node if a candidate can, and otherwise raise its bound.

    A query that cannot win totals twice the mass or more. A candidate saves its own weight on that,
    and loses that of each *repeat*, which shares its response with a heavier candidate. That is its
    very total if it leaves only pairs, and a third query is allowed. With equal weights the cases
    are 2n - 1 for a candidate that tells the others apart, and 2n for one that leaves one pair.
    """
    node, best, saved = s.nodes[depth], -1, 0
    for query in candidates_of(s, depth):
        own = weight_of(s.weights, query)
        if own < saved + (best >= 0):
            break
        lost, top_rank = weigh_repeats(s, depth, query, own - saved)
        if own - lost > saved:
            best, saved = -1, own - lost
        if own - lost == saved and best < 0 and top_rank <= (node.left > 2):
            best = query
    node.total = max(node.total, 2 * node.mass - saved)
    node.query, node.solved = best, best >= 0


@compiled
def weigh_repeats(s: State, depth: int, query: int, most: int) -> tuple[int, int]:
    """What the repeats weigh, and the most in one group. It stops once they outweigh `most`."""
    lost = top_rank = seen = 0
    for secret in candidates_of(s, depth):
        response = s.responses[secret, query]
        rank = s.counts[response]
        s.counts[response] = rank + 1
        s.spare[seen] = response
        seen += 1
        lost += (rank > 0) * weight_of(s.weights, secret)
        top_rank = max(top_rank, rank)
        if lost > most:
            break
    for response in s.spare[:seen]:
        s.counts[response] = 0
    return lost, top_rank
