"""`my_fit`, the function that the grader calls."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from melbot.core.checks import checked_words
from melbot.core.grower import nodes_by_length
from melbot.core.learner import learn_from, to_tree
from melbot.core.mask_game import MaskGame
from melbot.core.meter import Meter
from melbot.core.settings import (
    DEFAULT_BALANCE,
    DEFAULT_CRITERION,
    DEFAULT_LOOKAHEAD,
    DEFAULT_MAX_QUERIES,
    DEFAULT_WIDTH,
    Settings,
)
from melbot.core.splits import Split
from melbot.core.tree import Tree
from melbot.core.weights import weights_of

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping


def my_fit(
    words: Iterable[str],
    verbose: bool = False,
    *,
    criterion: str | Callable[[np.ndarray], float] = DEFAULT_CRITERION,
    lookahead: int | str = DEFAULT_LOOKAHEAD,
    width: int | None = DEFAULT_WIDTH,
    balance: float = DEFAULT_BALANCE,
    max_queries: int = DEFAULT_MAX_QUERIES,
    weights: Iterable[float] | Mapping[str, float] | None = None,
) -> Tree:
    """Learn a tree that plays Melbot on `words`. Its queries are indices into that list.

    verbose      Print a line for each level of the tree.
    criterion    What makes a split good: "queries" (the estimated total), "entropy",
                 "expected_size", "largest", "groups", or a function from an array of group
                 sizes, largest first, to a score. Lower is better.
    lookahead    How many more levels the best queries are grown before they are judged. 0 is
                 greedy; "full" grows them to the leaves and judges by the true total; "deep"
                 also looks ahead within those trials, and comes close to the optimum.
    width        How many queries are tried in that way at each node: 4, or 32 if deep.
    balance      Adds this weight times the largest group's share of the node to each score.
    max_queries  The limit of a round. Winning within it comes before a low total.
    weights      How likely each word is: numbers beside the words, or a mapping from them. The
                 total then counts each secret's queries times its weight. Only proportions matter.

    More lookahead or width than the default never gives a worse tree, unless `balance` is set.
    The list may be unsorted or hold duplicates, and is left as it is. Words are compared exactly,
    and may have any character but `_`. A bad word or option raises `MelbotError`, a `ValueError`.

    >>> words = ["cat", "cot", "dog"]
    >>> node = my_fit(words).root.get_child("_ _ _")
    >>> words[node.get_query()], words[node.get_child("c _ t").get_query()]
    ('cat', 'cot')
    """
    settings = Settings(criterion, lookahead, width, balance, max_queries)
    words = list(map(str, checked_words(words)))  # The course counts characters, in any word.
    first_places = dict(zip(reversed(words), reversed(range(len(words)))))
    distinct = sorted(first_places)  # So the strategy does not depend on the order of the list.
    game = MaskGame(distinct, len(distinct))
    if weights is not None:
        game.weigh(weights_of(distinct, words, weights))
    levels = learn_from(game, nodes_by_length(game), settings, settings.max_queries, None, Meter())
    if verbose:
        print_levels(levels)
    tree = to_tree(game, levels)
    tree.queries[1:] = np.fromiter(map(first_places.get, distinct), np.intp)[tree.queries[1:]]
    return tree


def print_levels(levels: list[Split]) -> None:
    for asked, level in enumerate(levels, 1):
        won = len(level.nodes.candidates) - len(level.children.candidates)
        print(f"query {asked}: {len(level.nodes):,} nodes, {won:,} rounds won")
    total = sum(len(level.nodes.candidates) for level in levels)
    print(f"total: {total:,} queries, {len(levels[-1].children.candidates):,} rounds lost")
