"""Building a tree from choices that were made elsewhere: in a file, a tree, or the search."""

from collections.abc import Sequence

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.grower import Chooser, grow, nodes_by_length
from melbot.core.learner import to_tree
from melbot.core.nodes import Nodes
from melbot.core.splits import Split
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


class Stored(Chooser):
    """Asks a `Tree`'s queries, which stand in the order that the grower needs them."""

    def __init__(self, queries: np.ndarray) -> None:
        self._queries = queries[1:]

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        chosen, self._queries = self._queries[: len(nodes)], self._queries[len(nodes) :]
        if len(chosen) < len(nodes):
            raise MelbotError("the tree does not find all of its secrets")
        return chosen


def replay(problem: Problem, chooser: Chooser) -> list[Split]:
    return grow(problem.game, nodes_by_length(problem.game), chooser, problem.max_queries)


def tree_from_paths(problem: Problem, paths: Sequence[Sequence[int]]) -> Tree:
    """The tree that asks `paths[secret]`. The paths must agree wherever their responses do."""
    return to_tree(problem.game, replay(problem, FollowPaths(paths, problem.max_queries)))
