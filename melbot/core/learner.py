"""From a game and settings to a tree."""

from __future__ import annotations

import numpy as np

from melbot.core.game import FastGame
from melbot.core.greedy import Greedy
from melbot.core.grower import grafted, grow
from melbot.core.lookahead import Lookahead, deep_lookahead, quick_lookahead
from melbot.core.meter import Meter
from melbot.core.nodes import Nodes
from melbot.core.rescue import rescue
from melbot.core.settings import Settings
from melbot.core.splits import Split
from melbot.core.tree import Tree

GREEDY_EFFORT = 8  # With no race to pay for, the shortlist can be long.
# Trials are grown many times over, so they make do with little effort: more only in a wide race.
PLACES_PER_TRIAL_EFFORT, MAX_TRIAL_EFFORT = 7, 3
TIGHT_LIMIT = 8  # Within so few queries, a trial that asks only candidates loses rounds needlessly.


def make_chooser(game: FastGame, settings: Settings, meter: Meter) -> Greedy | Lookahead:
    criterion, width = settings.make_criterion(), settings.width
    if settings.depth == 0 or width == 1:
        return settings.greedy(game, criterion, settings.balance, GREEDY_EFFORT, meter)
    is_deep = settings.lookahead == "deep"
    effort = 1 if is_deep else min(1 + width // PLACES_PER_TRIAL_EFFORT, MAX_TRIAL_EFFORT)
    if game.hides_positions and settings.max_queries <= TIGHT_LIMIT:
        effort = max(effort, 2)
    greedy = settings.greedy(game, criterion, settings.balance, effort, meter)
    if is_deep:
        return deep_lookahead(greedy, width)
    return quick_lookahead(greedy, settings.depth, width)


def learn_from(
    game: FastGame,
    nodes: Nodes,
    settings: Settings,
    queries_left: int,
    openers: np.ndarray | None,
    meter: Meter,
) -> list[Split]:
    """The levels from `nodes` down. Each node asks its query in `openers`, if those are given."""
    if not len(nodes) or queries_left < 1:
        return []
    if openers is not None:
        opening = Split(game, nodes, openers)
        return [
            opening,
            *learn_from(game, opening.children, settings, queries_left - 1, None, meter),
        ]
    keep_freed_memory()
    chooser, secrets = make_chooser(game, settings, meter), len(nodes.candidates)

    def choose(level: Nodes, left: int) -> np.ndarray:
        asked, won = settings.max_queries - left, secrets - len(level.candidates)
        meter.doing = f"query {asked + 1}, {won:,} of {secrets:,} rounds won"
        return chooser.choose(level, left)

    def learnt_again(game: FastGame, settings: Settings) -> list[Split]:
        return learn_from(game, nodes, settings, queries_left, None, Meter(meter.watch))

    levels = rescue(game, grow(game, nodes, choose, queries_left), chooser.choose, meter)
    if game.weights is not None and len(levels[-1].children):
        # Haste for the heavy secrets may be what loses the light ones.
        levels = grafted(game, levels, learnt_again(game.without_weights(), settings))
    if settings.is_thorough:
        # Every trial is an estimate, and the more of them, the likelier that one flatters a query.
        levels = grafted(game, levels, learnt_again(game, settings.usual()))
    return levels


def keep_freed_memory() -> None:
    """Spare the work arrays their page faults, which otherwise take a fifth of the time.

    glibc hands freed blocks back to the system unless it has already seen a larger one freed.
    This block is never touched, so it costs nothing.
    """
    np.empty(1 << 24, np.uint8)


def to_tree(game: FastGame, levels: list[Split]) -> Tree:
    """The levels under a root that tells the lengths apart. The last level's nodes are leaves."""
    *inner, last = levels
    lengths = game.lengths[levels[0].nodes.first()]
    responses = [[0], lengths, *(level.responses for level in inner)]
    return Tree(
        np.concatenate([[0], *(level.queries for level in levels)]),
        np.concatenate(responses, dtype=np.uint64, casting="unsafe"),
        np.concatenate([[len(lengths)], *map(Split.sum, inner), 0 * last.nodes.sizes]),
    )
