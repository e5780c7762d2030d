"""Winning back the rounds that a tree loses to the limit on queries."""

from __future__ import annotations

import numpy as np

from melbot.core.criteria import Entropy, Queries
from melbot.core.game import FastGame
from melbot.core.greedy import Greedy
from melbot.core.grower import Chooser, Remembering, grow, trace
from melbot.core.lookahead import WIDEST_EFFORT, Heat, Lookahead
from melbot.core.meter import Meter, OutOfWork
from melbot.core.nodes import Nodes
from melbot.core.splits import Outcomes, Split

# The rescue may do this many times the work that the tree took. A few lost rounds can often all be
# won, so then it may do the second figure over their number, if that is more, up to the third.
WORK_SHARE = 1.5
NEAR_WIN_SHARE = 40
MAX_NEAR_WIN_WORK = 150_000_000
# A tree that loses more than this share of its rounds is hopeless: no other will win them all.
HOPELESS = 0.02
# A retry races as many queries as this figure over the candidates, within the bounds.
RETRY_PAIRS = 30_000
RETRY_WIDTHS = 6, 100
# Where much work is left, a race has one pair for so much of it: a safe opener may rank far down.
WORK_PER_PAIR = 1000
WIDTH_BELOW, EFFORT_BELOW = 6, 4


class MostGroups(Entropy):
    """Under a hopeless limit, each group that a query makes is about one more round won."""

    def __call__(self, outcomes: Outcomes, node_sizes: np.ndarray) -> np.ndarray:
        return super().__call__(outcomes, node_sizes) / 32 - outcomes.groups()


class Graft(Chooser):
    """Repeats the `old` levels, but the `new` ones for the secrets marked in `changed`."""

    def __init__(
        self, game: FastGame, old: list[Split], new: list[Split], changed: np.ndarray
    ) -> None:
        self._game = game
        self._plans = iter(old), iter(new)
        self._changed = changed

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        old, new = (self._query_by_secret(next(plan, None)) for plan in self._plans)
        planned = np.where(self._changed, new, old)[nodes.first()]
        return np.where(nodes.sizes > 2, planned, self._game.likeliest(nodes)[0])

    def _query_by_secret(self, level: Split | None) -> np.ndarray:
        queries = np.zeros(len(self._changed), np.intp)
        if level is not None:
            queries[level.nodes.candidates] = level.queries[level.nodes.owner]
        return queries


class Rescue:
    """Grows losing subtrees again with a far wider lookahead, and keeps what loses less."""

    def __init__(self, game: FastGame, levels: list[Split], meter: Meter) -> None:
        self.levels = levels
        self._game = game
        self._meter = meter
        self._tree_work = meter.work
        self._greedy = Greedy(game, Queries(len(game.lengths)), 0, 1, meter)
        self._quick = Remembering(game, self._greedy)
        self._below = Remembering(game, lookahead_below(self._greedy, self._quick))
        self._ranked: dict[tuple[int, int], list[int]] = {}

    def run(self) -> None:
        """Improve `levels` until nothing is lost or left to try. Raises `OutOfWork` before that."""
        top, queries_left = self.levels[0].nodes, len(self.levels)
        if self._lost() > max(HOPELESS * len(top.candidates), NEAR_WIN_SHARE):
            self._meter.allowed = 1 << 62
            greedy = Greedy(self._game, MostGroups(len(self._game.lengths)), 0, 1, self._meter)
            chooser = lookahead_below(greedy, Remembering(self._game, greedy))
            regrown = grow(self._game, top, chooser, queries_left)
            self.levels = grafted(self._game, self.levels, np.arange(len(top)), regrown)
        attempt = 0
        while self._sweep(attempt):
            attempt += 1

    def _lost(self) -> int:
        lost = len(self.levels[-1].children.candidates)
        self._meter.doing = f"trying to win back {lost:,} lost rounds"
        return lost

    def _sweep(self, attempt: int) -> bool:
        """Try each losing node's next query. Returns whether any had one left.

        The lowest subtrees come first: they are cheap, and often all that needs to change.
        """
        tried = False
        for depth in reversed(range(len(self.levels) - 1)):
            if not (lost := self._lost()):
                return False
            self._meter.allowed = self._allowance(lost)
            retried = self._retry(self.levels[depth:], attempt)
            self.levels = self.levels[:depth] + (retried or self.levels[depth:])
            tried |= bool(retried)
        return tried

    def _allowance(self, lost: int) -> int:
        near_win = min(self._tree_work * NEAR_WIN_SHARE // lost, MAX_NEAR_WIN_WORK)
        return self._tree_work + max(int(self._tree_work * WORK_SHARE), near_win)

    def _retry(self, levels: list[Split], attempt: int) -> list[Split]:
        """`levels` after another try at each top node that loses; nothing if there is none."""
        nodes, queries_left, lost = levels[0].nodes, len(levels), lost_rounds(self._game, levels)
        losing = lost.nonzero()[0]
        each = np.split(nodes.take(losing).candidates, nodes.sizes[losing].cumsum())[:-1]
        losing = losing[lost[losing] > [self._game.certain_losses(c, queries_left) for c in each]]
        if not len(losing):
            return []
        rankings = self._rankings(nodes.take(losing), queries_left)
        losing = losing[[attempt < len(ranking) for ranking in rankings]]
        if not len(losing):
            return []
        queries = np.array([ranking[attempt] for ranking in rankings if attempt < len(ranking)])
        return grafted(
            self._game, levels, losing, self._regrow(nodes.take(losing), queries, queries_left)
        )

    def _regrow(self, nodes: Nodes, queries: np.ndarray, queries_left: int) -> list[Split]:
        levels = [Split(self._game, nodes, queries)]
        levels += grow(self._game, levels[0].children, self._below, queries_left - 1)
        for depth in reversed(range(1, len(levels) - 1)):
            if len(levels[-1].children):
                levels[depth:] = self._retry(levels[depth:], 0) or levels[depth:]
        return levels

    def _rankings(self, nodes: Nodes, queries_left: int) -> list[list[int]]:
        """[node] Its queries, by the rounds that their trials lose and then by the total."""
        keys = [(fingerprint, queries_left) for fingerprint in nodes.fingerprints().tolist()]
        new = np.array([at for at, key in enumerate(keys) if key not in self._ranked], np.intp)
        if len(new):
            unranked = nodes.take(new)
            work_left = (self._meter.allowed or 0) - self._meter.work
            pairs = max(RETRY_PAIRS, work_left // WORK_PER_PAIR)
            width = int(np.clip(pairs // len(unranked.candidates), *RETRY_WIDTHS))
            lookahead = Lookahead(
                self._greedy, min(width, WIDEST_EFFORT), [Heat(width, self._quick)]
            )
            best, results = lookahead.race(unranked, queries_left)
            for node, at in enumerate(new.tolist()):
                raced = [trials.query[trials.node == node].tolist() for trials in results]
                self._ranked[keys[at]] = (raced and raced[0]) or [int(best[node])]
        return [self._ranked[key] for key in keys]


def rescue(game: FastGame, levels: list[Split], meter: Meter) -> list[Split]:
    """`levels` with as few rounds lost as can be found, at as little cost to the total."""
    if not levels or not len(levels[-1].children):
        return levels
    rescuer = Rescue(game, levels, meter)
    try:  # noqa: SIM105 (the single file imports nothing but numpy)
        rescuer.run()
    except OutOfWork:
        pass
    meter.allowed = None
    return rescuer.levels


def grafted(
    game: FastGame, levels: list[Split], retried: np.ndarray, new: list[Split]
) -> list[Split]:
    """`levels`, with the `new` subtrees of the top nodes `retried` where those lose less."""
    changed, nodes = np.zeros(len(game.lengths), bool), new[0].nodes
    changed[nodes.candidates] = (lost_rounds(game, new) < lost_rounds(game, levels)[retried])[
        nodes.owner
    ]
    if not changed.any():
        return levels
    return grow(game, levels[0].nodes, Graft(game, levels, new, changed), len(levels))


def lookahead_below(greedy: Greedy, trial_chooser: Chooser) -> Lookahead:
    return Lookahead(greedy, EFFORT_BELOW, [Heat(WIDTH_BELOW, trial_chooser)])


def lost_rounds(game: FastGame, levels: list[Split]) -> np.ndarray:
    """[node of the first level] How many of its candidates are never won."""
    return np.bincount(trace(game, levels)[1], levels[-1].children.sizes, len(levels[0].nodes))
