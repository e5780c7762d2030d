"""From a game and settings to a tree."""

from __future__ import annotations

import numpy as np

from melbot.core.game import FastGame
from melbot.core.grower import Chooser, nodes_by_length
from melbot.core.lookahead import DeepLookahead, QuickLookahead
from melbot.core.meter import Meter
from melbot.core.nodes import Nodes
from melbot.core.rescue import grafted, rescue
from melbot.core.settings import Settings
from melbot.core.splits import Split
from melbot.core.tree import Tree

GREEDY_EFFORT = 8  # With no race to pay for, the shortlist can be long.
# Trials are grown many times over, so they make do with little effort: more only in a wide race.
PLACES_PER_TRIAL_EFFORT, MAX_TRIAL_EFFORT = 7, 3
TIGHT_LIMIT = 8  # Within so few queries, a trial that asks only candidates loses rounds needlessly.


def make_chooser(game: FastGame, settings: Settings, meter: Meter) -> Chooser:
    criterion, width = settings.make_criterion(len(game.lengths)), settings.width
    if settings.depth == 0 or width == 1:
        return settings.greedy(game, criterion, settings.balance, GREEDY_EFFORT, meter)
    effort = 1 if settings.deep else min(1 + width // PLACES_PER_TRIAL_EFFORT, MAX_TRIAL_EFFORT)
    if game.hides_positions and settings.max_queries <= TIGHT_LIMIT:
        effort = max(effort, 2)
    greedy = settings.greedy(game, criterion, settings.balance, effort, meter)
    if settings.deep:
        return DeepLookahead(greedy, width)
    return QuickLookahead(greedy, settings.depth, width)


def learn(game: FastGame, settings: Settings) -> list[Split]:
    """The levels of a tree for all secrets."""
    return learn_from(game, nodes_by_length(game), settings, settings.max_queries, None, Meter())


def learn_from(
    game: FastGame,
    nodes: Nodes,
    settings: Settings,
    queries_left: int,
    openers: np.ndarray | None,
    meter: Meter,
) -> list[Split]:
    """The levels from `nodes` down. Each node asks its query in `openers`, if those are given."""
    keep_freed_memory()
    chooser, secrets = make_chooser(game, settings, meter), len(nodes.candidates)
    levels = [] if openers is None else [Split(game, nodes, openers)]
    fixed = len(levels)
    while len(nodes := levels[-1].children if levels else nodes) and len(levels) < queries_left:
        won = secrets - len(nodes.candidates)
        meter.doing = f"query {len(levels) + 1}, {won:,} of {secrets:,} rounds won"
        levels.append(Split(game, nodes, chooser.choose(nodes, queries_left - len(levels))))
    opening, levels = levels[:fixed], rescue(game, levels[fixed:], chooser, meter)
    if game.weights is not None and levels and len(levels[-1].children):
        # Haste for the heavy secrets may be what loses the light ones.
        top, alike = levels[0].nodes, object.__new__(type(game))
        vars(alike).update(vars(game), weights=None)
        plain = learn_from(alike, top, settings, len(levels), None, Meter(meter.watch))
        levels = grafted(game, levels, np.arange(len(top)), plain)
    levels = opening + levels
    if settings.is_thorough and levels:
        # Every trial is an estimate, and the more of them, the likelier that one flatters a query.
        top, usual = levels[0].nodes, settings.usual()
        usual_levels = learn_from(game, top, usual, queries_left, openers, Meter(meter.watch))
        levels = grafted(game, levels, np.arange(len(top)), usual_levels)
    return levels


def keep_freed_memory() -> None:
    """Spare the work arrays their page faults, which otherwise take a fifth of the time.

    glibc hands freed blocks back to the system unless it has already seen a larger one freed.
    This block is never touched, so it costs nothing.
    """
    np.empty(1 << 24, np.uint8)


def to_tree(game: FastGame, levels: list[Split], query_indices: np.ndarray | None = None) -> Tree:
    """The levels as a `Tree`, with query q stored as `query_indices[q]` if those are given."""
    lengths = game.lengths[levels[0].nodes.first()]
    queries = np.concatenate([level.queries for level in levels])
    inner = levels[:-1]
    responses = [np.zeros(1), lengths] + [level.responses for level in inner]
    child_counts = [np.bincount(level.parents, minlength=len(level.nodes)) for level in inner]
    return Tree(
        np.concatenate([[0], queries if query_indices is None else query_indices[queries]]),
        np.concatenate([part.astype(np.uint64) for part in responses]),
        np.concatenate([[len(lengths)], *child_counts, np.zeros(len(levels[-1].nodes), np.intp)]),
    )
