"""Growing a tree, a whole level at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from melbot.core.game import FastGame
from melbot.core.nodes import Nodes, run_sizes, run_starts
from melbot.core.splits import Split

if TYPE_CHECKING:
    from collections.abc import Callable

    # From some nodes and the queries left, this one included: [node] the query to ask.
    Chooser = Callable[[Nodes, int], np.ndarray]


def remembering(game: FastGame, choose: Chooser) -> Chooser:
    """Asks `choose` once for each different node. Trials meet the same ones many times."""
    memory: dict[int, dict[int, int]] = {}  # [queries left][fingerprint] the query

    def recall(nodes: Nodes, queries_left: int) -> np.ndarray:
        queries, large = game.likeliest(nodes)[0], (nodes.sizes > 2).nonzero()[0]
        keys, chosen = nodes.fingerprints()[large].tolist(), memory.setdefault(queries_left, {})
        if new := {key: node for key, node in zip(keys, large.tolist()) if key not in chosen}:
            unseen = nodes.take(np.array([*new.values()]))
            chosen.update(zip(new, choose(unseen, queries_left).tolist()))
        queries[large] = [*map(chosen.get, keys)]
        return queries

    return recall


def nodes_by_length(game: FastGame) -> Nodes:
    """The first level: all secrets, told apart only by their length."""
    order = game.lengths.argsort(kind="stable")
    sizes = run_sizes(run_starts(game.lengths[order]), len(order))
    return Nodes(order, sizes, np.empty((len(sizes), 0), np.intp) if game.restricts else None)


def grow(
    game: FastGame, nodes: Nodes, choose: Chooser, queries_left: int, max_levels: int | None = None
) -> list[Split]:
    """The levels from `nodes` down, until every round is won or no query is left.

    The children of the last level hold the secrets that have not been won.
    """
    levels: list[Split] = []
    while len(nodes) and len(levels) not in (queries_left, max_levels):
        levels.append(Split(game, nodes, choose(nodes, queries_left - len(levels))))
        nodes = levels[-1].children
    return levels


def tally(game: FastGame, levels: list[Split]) -> tuple[np.ndarray, np.ndarray]:
    """[node of the first level] The rounds not won under it, and its total."""
    lost = levels[-1].children.sizes
    total = 0 * lost
    for level in reversed(levels):
        lost, total = level.sum(lost), level.sum(total) + game.masses(level.nodes)
    return lost, total


def grafted(game: FastGame, levels: list[Split], new: list[Split]) -> list[Split]:
    """`levels`, with those subtrees of `new` that are better. It regrows some of the top nodes."""
    tops, regrown = levels[0].nodes, new[0].nodes
    at = np.isin(tops.first(), regrown.first())
    more_lost, more_asked = np.array(tally(game, new)) - np.array(tally(game, levels))[:, at]
    is_better = np.where(more_lost, more_lost, more_asked) < 0
    changed = regrown.candidates[is_better[regrown.owner]]
    # [depth, secret] The query asked on the way to it.
    paths, new_paths = np.zeros((2, max(len(levels), len(new)), len(game.lengths)), np.intp)
    for asked, level in [*zip(paths, levels), *zip(new_paths, new)]:
        asked[level.nodes.candidates] = level.queries[level.nodes.owner]
    paths[:, changed] = new_paths[:, changed]
    return grow(game, tops, lambda nodes, left: paths[-left, nodes.first()], len(paths))
