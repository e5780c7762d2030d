"""Secrets that are not equally likely."""

import math
import random
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, evaluate, fit, my_fit, read_words
from melbot.core.criteria import CRITERIA
from melbot.core.grower import nodes_by_length
from melbot.core.mask_game import MaskGame
from melbot.core.splits import try_queries
from melbot.core.weights import whole_weights
from tests.core import naive
from tests.core.test_learner import FAMILY, small_list

WORDS = ["cat", "cot", "dog"]


def skewed(words, seed):
    """Weights with a long tail, ties and zeros."""
    chance = random.Random(seed)
    return {word: chance.choice([0, 1, 1, 2, 7, 40, 1000]) for word in words} | {words[-1]: 3}


def weighted_total(tree, weights):
    return sum(weights[s] * len(path) for s, path in naive.paths(tree, list(weights)).items())


def best_possible(weights, max_queries):
    """The fewest rounds lost, then the lowest weighted total, of all trees."""

    @cache
    def best(candidates, left):
        if left == 0:
            return len(candidates), 0
        splits = (naive.groups(query, candidates) for query in weights)
        grown = ([best(tuple(g), left - 1) for g in s] for s in splits if s != [list(candidates)])
        lost, total = min((sum(g[0] for g in s), sum(g[1] for g in s)) for s in grown)
        return lost, total + sum(weights[word] for word in candidates)

    return best(tuple(weights), max_queries)


@pytest.mark.parametrize("seed", range(20))
def test_deep_finds_the_least_weighted_total_of_a_small_list(seed):
    weights = skewed(small_list(seed, 16), seed)
    least = best_possible(weights, 15)[1]
    assert weighted_total(my_fit(weights, weights=weights, lookahead="deep"), weights) == least
    assert weighted_total(my_fit(weights, weights=weights), weights) <= 1.02 * least


@pytest.mark.parametrize("max_queries", [2, 3, 4])
@pytest.mark.parametrize("seed", range(6))
def test_winning_comes_first_even_for_a_secret_that_weighs_nothing(seed, max_queries):
    weights = skewed(small_list(seed), seed)
    tree = my_fit(weights, weights=weights, max_queries=max_queries)
    assert len(naive.lost(tree, list(weights))) == best_possible(weights, max_queries)[0]


@pytest.mark.parametrize("options", [*({"criterion": c} for c in CRITERIA), {"lookahead": 0}])
def test_a_family_is_asked_heaviest_first(options):
    weights = dict(zip(FAMILY, random.Random(0).sample(range(1, 99), len(FAMILY)), strict=True))
    by_weight = sorted(FAMILY, key=weights.get, reverse=True)
    assert (
        naive.play(my_fit(FAMILY, weights=weights, **options), FAMILY, by_weight[-1]) == by_weight
    )


@pytest.mark.parametrize("seed", range(3))
def test_scores_are_those_of_the_probabilities(seed):
    words = small_list(seed)
    weights = {word: weight + 1 for word, weight in skewed(words, seed).items()}
    game, mass = MaskGame(words, len(words)), sum(weights.values())
    game.weigh(weights.values())
    outcomes = try_queries(game, nodes_by_length(game), np.arange(len(words))[:, None])
    scores = {name: criterion(outcomes) for name, criterion in CRITERIA.items()}
    for at, query in enumerate(words):
        groups = [[weights[w] / mass for w in g] for g in [[query], *naive.groups(query, words)]]
        assert scores["entropy"][at] == pytest.approx(
            sum(sum(g) * math.log2(sum(g)) for g in groups), abs=1e-4
        )
        assert scores["expected_size"][at] == pytest.approx(sum(sum(g) * len(g) for g in groups))
        floor = 1 + sum(2 * sum(g) - max(g) for g in groups[1:])
        assert (outcomes.floor / outcomes.mass)[at] == pytest.approx(floor)
        assert scores["queries"][at] >= floor - 1e-9


@pytest.mark.parametrize("weight", [1, 0.1, 10**11])
def test_equal_weights_give_the_unweighted_tree(weight):
    words = read_words("english")[:600]
    assert my_fit(words, weights=[weight] * 600).__getstate__() == my_fit(words).__getstate__()


@pytest.mark.parametrize(
    "weights",
    [
        [1, 0, 2, 1.5],
        np.array([1, 1, 3, 3]) * 10**11,
        [1e-300, 0, 2e-300, 2e-300],
        pd.Series([1, 1, 2, 2]),
        pd.Series({"dog": 2, "cat": 1, "cot": 1}),
        {"dog": 0.5, "cot": 0, "cat": 0.25, "unlisted": 9},
    ],
    ids=range(6),
)
def test_a_sequence_or_a_mapping_of_any_numbers(weights):
    words = [*WORDS, "dog"]
    assert naive.play(my_fit(words, weights=weights), words, "dog") == ["dog"]


def test_duplicates_add_up():
    words = ["cat", "dog", "dog"]
    assert naive.play(my_fit(words, weights=[3, 2, 2]), words, "dog") == ["dog"]


@pytest.mark.parametrize("length", [9, 33, 64])
def test_long_words(length):
    words = sorted({(a + "x" * length)[: length - 1] + b for a in "abcde" for b in "abcde"})
    tree = my_fit(words, weights=[1] * 24 + [99])
    assert (naive.lost(tree, words), naive.play(tree, words, words[-1])) == ([], words[-1:])


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        *(([1, bad, 1], "weight of 'cot' must be") for bad in (-1, math.inf, math.nan, "2", None)),
        ([1, 1], "'dog' has no weight"),
        ([1] * 4, "4 weights for 3 words"),
        ({"cat": 1, "dog": 1}, "'cot' has no weight"),
        ([0, 0, 0], "'cat' is 0, as are all the others"),
        (3, "a sequence or a mapping, not int"),
    ],
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(MelbotError, match=message):
        my_fit(WORDS, weights=weights)


@given(st.lists(st.floats(0, 1e200) | st.integers(0, 999), min_size=1, max_size=9).filter(any))
def test_whole_weights_keep_the_proportions(weights):
    whole, exact = whole_weights(weights, 10**6)
    assert [n > 0 for n in whole.tolist()] == [weight > 0 for weight in weights]
    assert whole.sum() <= 10**6 + len(weights)
    shares = [weight / sum(weights) for weight in weights]
    assert (whole / whole.sum()).tolist() == pytest.approx(shares, abs=1e-12 if exact else 1e-5)
    assert exact or not all(isinstance(weight, int) for weight in weights)


def test_the_course_list_with_its_counts(shared):
    listed = read_words(shared / "data/melbot/course-counts.csv")
    weights = dict(zip(listed, listed.counts, strict=True))
    tree = my_fit(listed, weights=listed.counts)
    assert naive.lost(tree, listed) == []
    assert weighted_total(tree, weights) <= 3.625 * sum(listed.counts)


def test_weights_lose_no_more_rounds_than_none_do():
    words = [word for word in read_words("english") if len(word) == 4]
    weights = [1 / rank**2 for rank in range(1, len(words) + 1)]
    plain, weighted = (fit(words, weights=given, max_queries=7) for given in (None, weights))
    assert 0 < len(evaluate(weighted).lost) <= len(evaluate(plain).lost)
