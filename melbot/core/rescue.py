"""Winning back the rounds that a tree loses to the limit on queries."""

from __future__ import annotations

import numpy as np

from melbot.core.game import Game
from melbot.core.grower import Chooser, grow, trace
from melbot.core.nodes import Nodes
from melbot.core.splits import Split

# How many candidates may be grown again in all, so that a hopeless limit cannot take for ever.
RESCUE_BUDGET = 12_000


class Graft(Chooser):
    """Repeats the `old` levels, but the `new` ones for the secrets marked in `changed`."""

    def __init__(self, old: list[Split], new: list[Split], changed: np.ndarray) -> None:
        self._plans = iter(old), iter(new)
        self._changed = changed

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        old, new = (self._query_by_secret(next(plan, None)) for plan in self._plans)
        return np.where(self._changed, new, old)[nodes.first()]

    def _query_by_secret(self, level: Split | None) -> np.ndarray:
        queries = np.zeros(len(self._changed), np.intp)
        if level is not None:
            queries[level.nodes.candidates] = level.queries[level.nodes.owner]
        return queries


def rescue(game: Game, levels: list[Split], rescuer: Chooser, max_queries: int) -> list[Split]:
    """Grow the losing subtrees again with `rescuer`, smallest first, and keep what loses less."""
    budget = RESCUE_BUDGET
    for depth in reversed(range(len(levels) - 1)):
        if not len(levels[-1].children):
            break
        nodes, queries_left = levels[depth].nodes, max_queries - depth
        lost = lost_rounds(levels[depth:])
        losing = affordable(nodes, lost.nonzero()[0], budget)
        if not len(losing):
            continue
        retried = nodes.take(losing)
        budget -= len(retried.candidates)
        regrown = grow(game, retried, rescuer, queries_left)
        better = lost_rounds(regrown) < lost[losing]
        if better.any():
            changed = np.zeros(len(game.lengths), bool)
            changed[retried.candidates] = better[retried.owner]
            graft = Graft(levels[depth:], regrown, changed)
            levels = levels[:depth] + grow(game, nodes, graft, queries_left)
    return levels


def lost_rounds(levels: list[Split]) -> np.ndarray:
    """[node of the first level] How many of its candidates are never won."""
    tops = len(levels[0].nodes)
    return np.bincount(trace(tops, levels)[1], levels[-1].children.sizes, tops)


def affordable(nodes: Nodes, which: np.ndarray, budget: int) -> np.ndarray:
    """The smallest of these nodes, as many as hold `budget` candidates, in their order."""
    by_size = which[nodes.sizes[which].argsort(kind="stable")]
    return np.sort(by_size[nodes.sizes[by_size].cumsum() <= budget])
