"""The default search wins every round that can be won, and is never worse than `fit`."""

import random
from unittest.mock import patch

import pytest

from melbot import evaluate, fit, read_words
from melbot.search import search
from melbot.search.running.workers import Workers
from tests.search.seams import starting_from


def cost(model):
    played = evaluate(model)
    return len(played.lost), played.total


def tight_job(seed):
    """Words that are much alike, under the highest limit at which the learner loses a round."""
    rng = random.Random(seed)
    rules = rng.choice(["melbot", "wordle", "wordle-hard"])
    four = [word for word in read_words("english") if len(word) == 4]
    words = rng.sample(four, rng.randint(60, 160))
    job = {"words": words, "rules": rules, "queries": four, "max_queries": 7}
    while not evaluate(fit(**job, lookahead=0)).lost:
        job["max_queries"] -= 1
    return job


@pytest.mark.parametrize(
    "seed",
    [0, 2, 7, 9, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 3, 4, 5, 6, 8, 10, 11))],
)
def test_a_search_settles_whether_all_can_be_won_and_never_ends_worse_than_fit(seed):
    tight = tight_job(seed)
    for job in tight, tight | {"max_queries": tight["max_queries"] + 1}:
        learnt, result = cost(fit(**job)), search(**job, jobs=1)
        assert bool(result.lost) == result.impossible
        assert cost(result.model) <= learnt
        assert cost(search(**job, jobs=1, time_limit=1e-6).model) <= learnt


@pytest.mark.parametrize("seed", range(8))
def test_impossible_is_what_brute_force_says(seed, random_words, brute_force):
    words = random_words(seed, 16, (3,), "abcde")
    for limit in 3, 4:
        result = search(words, max_queries=limit, width=1, jobs=1)
        cannot = brute_force(result.model.rules, words, [], limit)[3] is None
        assert (bool(result.lost), result.impossible) == (cannot, cannot)


def test_a_length_that_wins_waits_for_one_that_loses():
    words = [word for word in read_words("english") if len(word) in (4, 10)]
    order, rank = [], Workers.rank
    with patch.object(Workers, "rank", lambda *a: order.append(a[1].scope.length) or rank(*a)):
        search(words, max_queries=9, width=1, jobs=1)
    assert order == sorted(order) and set(order) == {4, 10}


def test_a_checkpoints_tree_gives_way_to_one_that_loses_fewer(tmp_path):
    job = {"words": ["bat", "cat", "cot", "dog", "hat", "mat"], "max_queries": 2}
    with starting_from(lambda _: [[0]] + [[0, 0]] * 5):
        poor = search(**job, checkpoint=tmp_path / "saved.json")
    resumed = search(**job, checkpoint=tmp_path / "saved.json")
    assert cost(resumed.model) <= cost(fit(**job)) < cost(poor.model)
