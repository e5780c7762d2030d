"""Winning back the rounds that a tree loses to the limit on queries."""

from __future__ import annotations

import numpy as np

from melbot.core.criteria import Criterion, ExpectedSize, Queries
from melbot.core.game import FastGame
from melbot.core.greedy import Greedy
from melbot.core.grower import Chooser, grow, trace
from melbot.core.lookahead import Lookahead
from melbot.core.nodes import Nodes
from melbot.core.splits import Split

# Work is counted in candidates times queries tried. A hopeless limit must not take for ever.
RESCUE_WORK = 1_200_000
RETRY_WORK = 60_000
RETRY_WIDTHS = 16, 200
WIDTH_BELOW = 12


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


class Rescue:
    """Grows losing subtrees again with a far wider lookahead, and keeps what loses less."""

    def __init__(self, game: FastGame, criterion: Criterion) -> None:
        self._game = game
        self._greedy = Greedy(game, criterion, balance=0)
        self._work_left = RESCUE_WORK

    def improve(self, levels: list[Split], top: int = 0) -> list[Split]:
        """`levels`, which end at the limit, with fewer losses. Those above `top` stay as they are.

        The lowest subtrees come first: they are cheap, and often all that needs to change.
        """
        for depth in reversed(range(top, len(levels) - 1)):
            if not len(levels[-1].children):
                break
            lost, budget = lost_rounds(levels[depth:]), self._work_left // RETRY_WIDTHS[0]
            losing = affordable(levels[depth].nodes, lost.nonzero()[0], budget)
            if not len(losing):
                break  # The losing nodes further up are larger still.
            certain = self._certain_losses(levels[depth].nodes.take(losing), len(levels) - depth)
            losing = losing[lost[losing] > certain]
            if len(losing):
                levels = levels[:depth] + self._retry(levels[depth:], losing, lost[losing])
        return levels

    def _certain_losses(self, nodes: Nodes, queries_left: int) -> list[int]:
        each = np.split(nodes.candidates, nodes.starts[1:])
        return [self._game.certain_losses(candidates, queries_left) for candidates in each]

    def _retry(self, levels: list[Split], losing: np.ndarray, lost: np.ndarray) -> list[Split]:
        """`levels` after new tries at the top nodes `losing`, which lose `lost` rounds each."""
        nodes, queries_left = levels[0].nodes, len(levels)
        retried = nodes.take(losing)
        regrown = self._regrow(retried, queries_left)
        better = lost_rounds(regrown) < lost
        if not better.any():
            return levels
        changed = np.zeros(len(self._game.lengths), bool)
        changed[retried.candidates] = better[retried.owner]
        return grow(self._game, nodes, Graft(levels, regrown, changed), queries_left)

    def _regrow(self, nodes: Nodes, queries_left: int) -> list[Split]:
        width = int(np.clip(RETRY_WORK // len(nodes.candidates), *RETRY_WIDTHS))
        self._work_left -= width * len(nodes.candidates)
        wide, narrow = (Lookahead(self._greedy, None, tries) for tries in (width, WIDTH_BELOW))
        opening = Split(self._game, nodes, wide.choose(nodes, queries_left))
        below = grow(self._game, opening.children, narrow, queries_left - 1)
        return self.improve([opening, *below], top=1)


def rescue(game: FastGame, levels: list[Split]) -> list[Split]:
    """`levels` with as few rounds lost as can be found, at as little cost to the total."""
    for criterion in (Queries, ExpectedSize):
        if levels and len(levels[-1].children):
            levels = Rescue(game, criterion(len(game.lengths))).improve(levels)
    return levels


def lost_rounds(levels: list[Split]) -> np.ndarray:
    """[node of the first level] How many of its candidates are never won."""
    tops = len(levels[0].nodes)
    return np.bincount(trace(tops, levels)[1], levels[-1].children.sizes, tops)


def affordable(nodes: Nodes, which: np.ndarray, budget: int) -> np.ndarray:
    """The smallest of these nodes, as many as hold `budget` candidates, in their order."""
    by_size = which[nodes.sizes[which].argsort(kind="stable")]
    return np.sort(by_size[nodes.sizes[by_size].cumsum() <= budget])
