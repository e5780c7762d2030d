"""Building a tree from choices that were made elsewhere: in a file, or by the search."""

from collections.abc import Sequence

import numpy as np

from melbot.core.grower import Chooser, grow, nodes_by_length
from melbot.core.learner import to_tree
from melbot.core.nodes import Nodes
from melbot.core.tree import Tree
from melbot.problem import Problem


class FollowPaths(Chooser):
    """Asks at each node what the path of its first candidate asks."""

    def __init__(self, paths: Sequence[Sequence[int]], max_queries: int) -> None:
        self._paths = paths
        self._max_queries = max_queries

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        asked = self._max_queries - queries_left
        return np.array([self._paths[secret][asked] for secret in nodes.first().tolist()])


def replay(problem: Problem, chooser: Chooser) -> Tree:
    game = problem.game
    return to_tree(game, grow(game, nodes_by_length(game), chooser, problem.max_queries))


def tree_from_paths(problem: Problem, paths: Sequence[Sequence[int]]) -> Tree:
    """The tree that asks `paths[secret]`. The paths must agree wherever their responses do."""
    return replay(problem, FollowPaths(paths, problem.max_queries))
