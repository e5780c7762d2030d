"""Growing a tree, a whole level at a time."""

from __future__ import annotations

import numpy as np

from melbot.core.game import FastGame
from melbot.core.masks import MAX_WORDS
from melbot.core.nodes import Nodes, run_sizes, run_starts
from melbot.core.splits import Split


class Chooser:
    """Picks the query of each node."""

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        """[node] The query to ask, when `queries_left` remain, this one included."""
        raise NotImplementedError


class Remembering(Chooser):
    """Asks another chooser once for each different node. Trials meet the same ones many times."""

    def __init__(self, game: FastGame, chooser: Chooser) -> None:
        self._game = game
        self._chooser = chooser
        self._chosen: dict[int, int] = {}

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        queries, large = self._game.likeliest(nodes)[0], (nodes.sizes > 2).nonzero()[0]
        keys = (nodes.fingerprints()[large] + np.uint64(min(queries_left, MAX_WORDS))).tolist()
        new = {key: node for key, node in zip(keys, large.tolist()) if key not in self._chosen}
        if new:
            chosen = self._chooser.choose(nodes.take(np.array([*new.values()])), queries_left)
            self._chosen.update(zip(new, chosen.tolist()))
        queries[large] = list(map(self._chosen.__getitem__, keys))
        return queries


def nodes_by_length(game: FastGame) -> Nodes:
    """The first level: all secrets, told apart only by their length."""
    order = game.lengths.argsort(kind="stable")
    sizes = run_sizes(run_starts(game.lengths[order]), len(order))
    return Nodes(order, sizes, np.empty((len(sizes), 0), np.intp) if game.restricts else None)


def grow(
    game: FastGame, nodes: Nodes, chooser: Chooser, queries_left: int, max_levels: int | None = None
) -> list[Split]:
    """The levels from `nodes` down, until every round is won or no query is left.

    The children of the last level hold the secrets that have not been won.
    """
    levels: list[Split] = []
    while len(nodes) and len(levels) not in (queries_left, max_levels):
        levels.append(Split(game, nodes, chooser.choose(nodes, queries_left - len(levels))))
        nodes = levels[-1].children
    return levels


def trace(game: FastGame, levels: list[Split]) -> tuple[np.ndarray, np.ndarray]:
    """Follow `levels` down from their top nodes.

    Returns the queries asked under each of those, times their secrets' weights; and, for each node
    that is left at the bottom, the top node that it descends from.
    """
    tops = len(levels[0].nodes)
    total, top = np.zeros(tops), np.arange(tops)
    for level in levels:
        total += np.bincount(top, game.masses(level.nodes), tops)
        top = top[level.parents]
    return total, top
