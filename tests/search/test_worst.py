"""The least worst case, and the least total within it."""

import itertools
import random

import pytest

from melbot import MelbotError, evaluate, export, read_words
from melbot.search import search
from tests.search.seams import failing_at_wait, handing_out
from tests.search.test_brute_force import GAMES

CODES = {"words": read_words("codes-3x6"), "rules": "mastermind", "objective": "worst"}


@pytest.mark.parametrize("game", GAMES)
def test_it_is_the_least_limit_that_brute_force_can_meet(game, case, brute_force, seeds):
    for seed in seeds(600, 624):
        rules, secrets, queries, limit = case(game, seed)
        rng = random.Random(seed)
        first = rng.choice([None, None, queries[0]])
        weights = {word: rng.choice([1, 2, 90]) for word in secrets} if seed % 2 else None
        options = {"rules": rules, "queries": queries, "first": first, "weights": weights}
        result = search(secrets, **options, max_queries=limit + 1, objective="worst", exact=True)
        for worst in range(1, limit + 2):
            totals = brute_force(rules, secrets, queries, worst, first, weights).values()
            if None not in totals:
                assert result.proven and result.worst == evaluate(result.model).worst == worst, seed
                assert (result.weighted_total if weights else result.total) == sum(totals), seed
                break
        else:
            assert result.impossible and result.worst is None, seed


def test_it_pays_in_total_for_a_shorter_longest_round():
    words = ["bat", "cat", "hat", "mat"]
    job = {"rules": "wordle", "queries": ["chm"], "weights": [100, 10, 1, 1], "exact": True}
    by_total, by_worst = (search(words, **job, objective=aim) for aim in ("total", "worst"))
    assert (evaluate(by_total.model).worst, by_worst.worst) == (4, 2)
    assert by_total.weighted_total < by_worst.weighted_total == 224
    assert "a worst case of 2, which is proven least" in str(by_worst)


def test_a_worst_case_that_is_not_proven_leaves_the_result_unproven():
    result = search(**CODES | {"words": read_words("codes-3x7")}, width=1)
    assert not result.worst_proven and not result.proven
    assert "not proven least" in repr(result) and result.to_dict()["worst_proven"] is False


@pytest.mark.parametrize("game", ["melbot", "wordle-hard"])
def test_a_stop_at_any_point_leaves_true_figures(game, case, brute_force, tmp_path):
    stops = 0
    for seed in range(630, 634):
        rules, secrets, queries, _ = case(game, seed)
        totals = [brute_force(rules, secrets, queries, limit).values() for limit in range(1, 8)]
        least = {limit: sum(some) for limit, some in enumerate(totals, 1) if None not in some}
        job = {"rules": rules, "queries": queries, "max_queries": 7, "exact": True, "width": 1}
        job |= {"checkpoint": tmp_path / f"{seed}.json", "jobs": 1}
        for count in itertools.count(0, 2):
            with failing_at_wait(count):
                result = search(secrets, **job, objective="worst")
            assert result.worst == evaluate(result.model).worst, seed
            assert result.lower_bound <= least[result.worst], seed
            assert not result.worst_proven or result.worst == min(least), seed
            if not result.stopped:
                break
        stops += count
        assert result.proven and result.total == least[result.worst], seed
        assert search(secrets, **job).lower_bound == least[7], seed
    assert stops


def test_a_checkpoint_keeps_the_work_under_every_limit(tmp_path):
    job = CODES | {"exact": True, "checkpoint": tmp_path / "search.json"}
    done = search(**job)
    with handing_out() as handed:
        again = search(**job)
    assert not handed and again.proven and export(again.model) == export(done.model)


def test_another_objective_is_refused():
    with pytest.raises(MelbotError, match="objective must be total or worst"):
        search(["bat"], objective="best")
