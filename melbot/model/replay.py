"""Building a tree from choices that were made elsewhere: in a file, a tree, or the search.

Our learners play on until the win or the limit. Someone else's tree may end a round early: at a
leaf, or by a forfeit, which is a node whose index lies outside the list of queries.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.grower import nodes_by_length
from melbot.core.learner import to_tree
from melbot.core.nodes import Nodes
from melbot.core.splits import Split
from melbot.core.tree import Tree
from melbot.problem import Position, Problem
from melbot.problem.position import Place
from melbot.rules.base import History
from melbot.text import located

FORFEIT = "an index outside the list"

# [secret] The query of each node that its round visits.
Paths = Mapping[int, Sequence[int]]
# From the nodes of a level and the number of queries asked before:
# [node] the query of each, and whether it is a leaf.
Choices = Callable[[Nodes, int], tuple[np.ndarray, np.ndarray]]


def stored_levels(problem: Problem, queries: np.ndarray, child_counts: np.ndarray) -> list[Split]:
    """The levels of the `Tree` with these arrays, which stand in the order that they are needed."""
    end = 1

    def next_level(nodes: Nodes, asked: int) -> tuple[np.ndarray, np.ndarray]:
        nonlocal end
        start, end = end, end + len(nodes)
        if end > min(len(queries), len(child_counts)):
            raise MelbotError("the tree does not find all of its secrets")
        return queries[start:end], child_counts[start:end] == 0

    return replay(problem, next_level)


def tree_from_paths(problem: Problem, paths: Paths | Sequence[Sequence[int]]) -> Tree:
    """The tree that asks `paths[secret]`. They must be such as `check_paths` accepts."""
    lengths = np.array([len(paths[secret]) for secret in range(len(paths))])

    def follow_first(nodes: Nodes, asked: int) -> tuple[np.ndarray, np.ndarray]:
        queries = [paths[secret][asked] for secret in nodes.first().tolist()]
        longest = np.maximum.reduceat(lengths[nodes.candidates], nodes.starts)
        return np.array(queries), longest == asked + 1

    return to_tree(problem.game, replay(problem, follow_first))


def check_paths(
    problem: Problem,
    paths: Paths,
    history: History = (),
    name: Callable[[str], str] = "the round for {!r}".format,
) -> None:
    """Refuse `paths[secret]` unless one legal tree asks them all, by the rules' own definition.

    They go on from `history`, and may stop early at a leaf. Messages call a round by its `name`.
    """
    firsts: dict[Place, int] = {}  # The first secret that comes to each position.
    missed: dict[tuple[int, int], int] = {}  # The first that misses at this secret's node and turn.
    for index, path in paths.items():
        secret = problem.secrets[index]
        at = Position(problem, len(secret), history)
        with located(name(secret)):
            if index in path[:-1]:
                raise MelbotError(f"queries follow the win of {secret}")
            if not 0 < len(path) <= at.queries_left:
                raise MelbotError("it asks nothing, or more than the limit allows")
            for turn, asked in enumerate(path):
                first, query = firsts.setdefault(at.place, index), problem.words[asked]
                if (other := problem.words[paths[first][turn]]) != query:
                    raise MelbotError(
                        f"asks {query or FORFEIT} where {name(problem.secrets[first])}, after the "
                        f"same responses, asks {other or FORFEIT}"
                    )
                is_last = turn + 1 == len(path)
                peer = index if asked == index else missed.setdefault((first, turn), index)
                if (turn + 1 == len(paths[peer])) != is_last:
                    raise MelbotError(
                        f"misses with {query} as {name(problem.secrets[peer])} does, "
                        "but only one of them stops there"
                    )
                if query and first == index:
                    at.check_legal(query)
                if not is_last:
                    at = at.after(query, problem.rules.respond(query, secret))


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
        queries, leaves = choices(nodes, len(levels))
        inner = (~leaves & (queries != problem.forfeit_index)).nonzero()[0]
        level = Split(problem.game, nodes.take(inner), queries[inner])
        # The leaves are not split, but belong to the level.
        level.nodes, level.queries, level.parents = nodes, queries, inner[level.parents]
        levels.append(level)
        nodes = level.children
    return levels
