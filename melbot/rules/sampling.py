"""Shortlisting queries by their responses, for games in which no trait of a word foretells them."""

import numpy as np

from melbot.core.criteria import entropy
from melbot.core.game import FastGame
from melbot.core.greedy import Greedy
from melbot.core.lookahead import repeats
from melbot.core.meter import Meter
from melbot.core.nodes import Nodes


def some_candidates(nodes: Nodes, count: int) -> np.ndarray:
    """[rank, node] At most `count` of each node's, evenly spaced. A small node repeats its last."""
    sizes = np.minimum(nodes.sizes, count)
    ranks = np.minimum(np.arange(sizes.max())[:, None], sizes - 1)
    return nodes.candidates[nodes.starts + ranks * nodes.sizes // sizes]


def most_telling(game: FastGame, nodes: Nodes, queries: np.ndarray, count: int) -> np.ndarray:
    """[rank, node] The best `count` of `queries[rank, node]`, and then a candidate.

    Of queries that split alike, as a symmetry makes many do, it takes only one.
    """
    greedy = Greedy(game, entropy, 0, 1, Meter())
    scores = greedy.score(nodes, queries, len(game.lengths) + 2)
    # The bits that each query leaves unknown; a little less for one that can win.
    unknown = scores.cost - scores.wins / game.masses(nodes)
    unknown[repeats(unknown)] = np.inf
    places = np.minimum(np.arange(count)[:, None], np.isfinite(unknown).sum(axis=0) - 1)
    node = np.arange(len(nodes))
    best = queries[unknown.argsort(axis=0, kind="stable")[places, node], node]
    return np.vstack([best, nodes.first()])
