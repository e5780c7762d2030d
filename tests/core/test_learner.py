"""The learner's choices."""

import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import my_fit, read_words
from melbot.core.criteria import CRITERIA
from melbot.core.grower import nodes_by_length
from melbot.core.learner import learn_from
from melbot.core.mask_game import MaskGame
from melbot.core.meter import Meter
from melbot.core.nodes import Nodes
from melbot.core.settings import Settings
from tests.core import naive

GREED_FALLS_SHORT = ["bank", "bulb", "burn", "bust", "muck", "neck", "rack", "rock"]
UNEVEN = ["band", "bank", "bass", "baud", "case", "easy", "fast", "fuss", "vast"]
FAMILY = [letter + "ear" for letter in "bdfghnprtwy"]


def small_list(seed, size=24):
    chance = random.Random(seed)
    words = {"".join(chance.choices("abcde", [6, 3, 2, 1, 1], k=4)) for _ in range(size)}
    return sorted(words)


def shortlist_order(words, effort):
    """The real shortlist's order, for ties. On lists this small it must leave no word out."""
    game = MaskGame(words, len(words))

    def order(candidates, trial):
        node = Nodes(np.array([words.index(w) for w in candidates]), np.array([len(candidates)]))
        queries = [words[query] for query in game.shortlist(node, 3 if trial else effort)[:, 0]]
        assert set(queries) == set(words)
        return queries

    return order


@pytest.mark.parametrize("lookahead", [0, 1, 2, "full"])
@pytest.mark.parametrize("balance", [0, 1.5])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_every_choice_is_that_of_a_naive_learner(criterion, balance, lookahead):
    for words in map(small_list, range(5)):
        order = shortlist_order(words, effort=24 if lookahead else 8)
        tree = my_fit(words, criterion=criterion, lookahead=lookahead, width=100, balance=balance)
        expected = naive.Learner(order, criterion, lookahead, balance).paths(words)
        assert naive.paths(tree, words) == expected


def best_possible(words, max_queries):
    """The fewest rounds lost, then the lowest total, of all trees."""

    @cache
    def ways_to_split(candidates):
        return {tuple(map(tuple, naive.groups(query, candidates))) for query in words}

    @cache
    def best(candidates, left):
        if left == 0:
            return len(candidates), 0
        splits = ([best(group, left - 1) for group in way] for way in ways_to_split(candidates))
        lost, total = min((sum(g[0] for g in s), sum(g[1] for g in s)) for s in splits)
        return lost, total + len(candidates)

    return best(tuple(words), max_queries)


def test_lookahead_beats_greed():
    words = GREED_FALLS_SHORT
    assert naive.total(my_fit(words, lookahead=0), words) == 19
    assert naive.total(my_fit(words), words) == best_possible(words, 8)[1] == 18


def test_a_width_of_one_is_greedy():
    words = GREED_FALLS_SHORT
    assert naive.total(my_fit(words, lookahead="full", width=1), words) == 19


def test_balance_shrinks_the_largest_group():
    def largest(balance):
        opener = naive.play(my_fit(UNEVEN, lookahead=0, balance=balance), UNEVEN, "band")[0]
        return max(map(len, naive.groups(opener, UNEVEN)))

    assert (largest(0), largest(5)) == (4, 3)


@pytest.mark.parametrize("max_queries", [1, 2, 5, 10, 11])
def test_no_tree_wins_a_family_larger_than_the_limit(max_queries):
    tree = my_fit(FAMILY, max_queries=max_queries)
    assert len(naive.lost(tree, FAMILY)) == len(FAMILY) - max_queries
    assert max(map(len, naive.paths(tree, FAMILY).values())) == max_queries


@pytest.mark.parametrize("max_queries", [2, 3, 4])
@pytest.mark.parametrize("seed", range(4))
def test_under_a_tight_limit_it_loses_no_more_than_any_tree(seed, max_queries):
    words = small_list(seed)
    tree = my_fit(words, max_queries=max_queries)
    assert len(naive.lost(tree, words)) == best_possible(words, max_queries)[0]


def test_the_rescue_wins_back_rounds():
    words = sorted(word for word in read_words("english") if len(word) == 4)
    assert naive.lost(my_fit(words, max_queries=10), words) == []
    game, hurried = MaskGame(words, len(words)), Meter(lambda doing: True)
    unrescued = learn_from(game, nodes_by_length(game), Settings(), 10, None, hurried)
    assert len(unrescued[-1].children)


@pytest.mark.parametrize("lookahead", [0, 2])
def test_a_function_of_sizes_chooses_like_the_named_criterion(lookahead):
    def expected_size(sizes):
        assert sizes.tolist() == sorted(sizes, reverse=True)
        return (sizes**2).sum() / sizes.sum()

    words = small_list(0, size=200)
    own, named = (
        naive.paths(my_fit(words, criterion=criterion, lookahead=lookahead), words)
        for criterion in (expected_size, "expected_size")
    )
    assert own == named


def test_a_perverse_criterion_still_wins_every_round():
    words = small_list(1)
    tree = my_fit(words, criterion=lambda sizes: len(sizes), max_queries=100)
    assert naive.lost(tree, words) == []


@pytest.mark.parametrize("seed", range(8))
def test_deep_finds_the_least_total_of_a_small_list(seed):
    words = small_list(seed, size=30)
    assert naive.total(my_fit(words, lookahead="deep"), words) == best_possible(words, 8)[1]


@pytest.mark.parametrize("options", [{"width": 2}, {"balance": 1}, {"criterion": "entropy"}])
def test_deep_takes_the_other_options(options):
    words = small_list(0, size=200)
    assert naive.lost(my_fit(words, lookahead="deep", **options), words) == []


@given(
    st.integers(0, 999),
    st.sampled_from([{"width": 5}, {"width": 16}, {"lookahead": 3}, {"lookahead": "full"}]),
    st.sampled_from([{}, {"criterion": "entropy"}, {"max_queries": 6}]),
)
def test_more_effort_never_gives_a_worse_tree(seed, more, terms):
    words = random.Random(seed).sample([w for w in read_words("english") if len(w) in (5, 6)], 150)
    usual, thorough = (my_fit(words, **terms, **effort) for effort in ({}, more))
    merits = [
        (len(naive.lost(tree, words)), naive.total(tree, words)) for tree in (thorough, usual)
    ]
    assert merits[0] <= merits[1]
