"""Building a tree from choices that were made elsewhere: in a file, a tree, or the search.

Our learners play on until the win or the limit. Someone else's tree may end a round early: at a
leaf, or by a forfeit, which is a node whose index lies outside the list of queries.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.grower import nodes_by_length
from melbot.core.learner import to_tree
from melbot.core.nodes import Nodes
from melbot.core.splits import Split
from melbot.core.tree import Tree
from melbot.problem import Problem

# From the nodes of a level and their depth: [node] the query of each, and whether it is a leaf.
Choices = Callable[[Nodes, int], tuple[np.ndarray, np.ndarray]]


def stored_levels(problem: Problem, queries: np.ndarray, child_counts: np.ndarray) -> list[Split]:
    """The levels of the `Tree` with these arrays, which stand in the order that they are needed."""
    end = 1

    def next_level(nodes: Nodes, depth: int) -> tuple[np.ndarray, np.ndarray]:
        nonlocal end
        start, end = end, end + len(nodes)
        if end > min(len(queries), len(child_counts)):
            raise MelbotError("the tree does not find all of its secrets")
        return queries[start:end], child_counts[start:end] == 0

    return replay(problem, next_level)


def tree_from_paths(problem: Problem, paths: Sequence[Sequence[int]]) -> Tree:
    """The tree that asks `paths[secret]`. The paths must agree wherever their responses do."""
    lengths = np.array(list(map(len, paths)))

    def follow_first(nodes: Nodes, depth: int) -> tuple[np.ndarray, np.ndarray]:
        queries = [paths[secret][:depth][-1] for secret in nodes.first().tolist()]
        longest = np.maximum.reduceat(lengths[nodes.candidates], nodes.starts)
        return np.array(queries), longest <= depth

    return to_tree(problem.game, replay(problem, follow_first))


def paths_of(levels: list[Split]) -> dict[int, list[int]]:
    """The queries that these levels ask for each candidate of the first."""
    paths = defaultdict(list)
    for level in levels:
        asked = level.queries[level.nodes.owner].tolist()
        for secret, query in zip(level.nodes.candidates.tolist(), asked, strict=True):
            paths[secret].append(query)
    return paths


def replay(problem: Problem, choices: Choices) -> list[Split]:
    """The levels of the tree that makes these `choices`."""
    levels: list[Split] = []
    nodes = nodes_by_length(problem.game)
    while len(nodes) and len(levels) < problem.max_queries:
        queries, leaves = choices(nodes, len(levels) + 1)
        inner = (~leaves & (queries != problem.forfeit_index)).nonzero()[0]
        level = Split(problem.game, nodes.take(inner), queries[inner])
        # The leaves are not split, but belong to the level.
        level.nodes, level.queries, level.parents = nodes, queries, inner[level.parents]
        levels.append(level)
        nodes = level.children
    return levels
