"""Under a tight limit, the search first decides which queries can win."""

import itertools
import random

import pytest

from melbot import evaluate, export
from melbot.problem import Position
from melbot.search import search
from melbot.search.plan import passes, winners
from melbot.search.plan.parts import Part
from melbot.search.running.tasks import Decision
from tests.search import test_winning
from tests.search.seams import handing_out, starting_from
from tests.search.test_brute_force import GAMES
from tests.search.test_winning import MADE_UP, TIGHT

tight_case = test_winning.tight_case


@pytest.fixture
def always_deciding(monkeypatch):
    """Even the smallest part that loses goes to the second kernel. Yields its tasks."""
    monkeypatch.setattr(passes, "WORTH_DECIDING", 0)
    monkeypatch.setattr(winners, "BUNDLE", 3)
    monkeypatch.setattr(winners, "SCREENED_SHARE", 1 / 2)
    decisions = []
    with handing_out(lambda ts, _: decisions.extend(ts[-1:] * isinstance(ts[-1], Decision))):
        yield decisions


@pytest.mark.parametrize("game", [*GAMES, *MADE_UP])
def test_a_search_that_decides_first_ends_where_brute_force_does(
    game, tight_case, brute_force, always_deciding
):
    for seed in range(20, 24):
        rules, secrets, queries = tight_case(game, seed)
        rng = random.Random(seed)
        first = rng.choice([None, None, queries[0]])
        weights = {word: rng.choice([1, 2, 90]) for word in secrets} if seed % 2 else None
        job = {"rules": rules, "queries": queries, "first": first, "weights": weights}
        result = search(
            secrets, **job, max_queries=12, objective="worst", exact=True, width=1, jobs=1
        )
        below, within = (
            brute_force(rules, secrets, queries, limit, first, weights)[3]
            for limit in (result.worst - 1, result.worst)
        )
        assert result.proven and below is None, seed
        assert (result.weighted_total if weights else result.total) == within, seed
    assert always_deciding


def test_a_tree_that_wins_comes_before_the_proof_whatever_the_workers(
    tight_case, brute_force, always_deciding, monkeypatch
):
    for skipped in ("improve", "prove"):
        monkeypatch.setattr(passes.Passes, skipped, lambda *_: None)
    won_by_deciding = 0
    for seed, limit in itertools.product(range(40, 46), (3, 4)):
        rules, secrets, queries = tight_case("strict", seed)
        job = {"rules": rules, "queries": queries, "max_queries": limit, "exact": True, "width": 1}
        always_deciding.clear()
        # The learner would win most of these itself.
        with starting_from(lambda problem: winners.plain_paths(Position(problem, 3))):
            alone, together = (search(secrets, **job, jobs=jobs) for jobs in (1, 3))
        can_win = brute_force(rules, secrets, queries, limit)[3] is not None
        assert (not evaluate(alone.model).lost, not alone.impossible) == (can_win, can_win), seed
        assert export(together.model) == export(alone.model), seed
        won_by_deciding += can_win and bool(always_deciding)
    assert won_by_deciding


@pytest.mark.parametrize("game", ["wordle-hard", "strict"])
def test_a_proof_that_screens_its_queries_finds_the_least_total(
    game, tight_case, brute_force, always_deciding, monkeypatch
):
    monkeypatch.setattr(Part, "is_tight", lambda *_: True)
    for seed, limit in itertools.product(range(30, 34), (4, 5)):
        rules, secrets, queries = tight_case(game, seed)
        job = {"rules": rules, "queries": queries, "max_queries": limit}
        result = search(secrets, **job, exact=True, width=1, jobs=1)
        least = brute_force(rules, secrets, queries, limit)[3]
        assert result.impossible if least is None else result.proven and result.total == least
    assert any(task.largest for task in always_deciding)


def test_a_stop_within_a_branch_leaves_a_legal_tree(always_deciding, monkeypatch):
    job = TIGHT | {"words": TIGHT["words"][:60], "max_queries": 4, "jobs": 1}

    def in_a_branch(handed, _):
        if len(handed[-1].at.rows) < 60:
            raise MemoryError

    monkeypatch.setattr(passes.Passes, "improve", lambda *_: None)
    with starting_from(lambda _: [[0]] + [[0] * 4] * 59), handing_out(in_a_branch):
        result = search(**job)
    assert result.stopped == "out_of_memory" and always_deciding
    assert evaluate(result.model).lost == result.lost and len(result.lost) < 59


def test_a_checkpoint_keeps_the_queries_that_lose(always_deciding, tmp_path):
    job = TIGHT | {"jobs": 1, "checkpoint": tmp_path / "search.json"}

    def after_three(*_):
        if len(always_deciding) >= 3:
            raise MemoryError

    with handing_out(after_three):
        stopped = search(**job)
    assert stopped.stopped == "out_of_memory" and not stopped.impossible
    done = {query for task in always_deciding[:3] for query in task.queries.tolist()}
    always_deciding.clear()
    assert search(**job).impossible
    assert always_deciding and not any(done.intersection(t.queries) for t in always_deciding)


def test_a_limit_that_does_not_bind_needs_no_second_kernel(always_deciding):
    assert (
        search(**TIGHT | {"words": TIGHT["words"][::3], "max_queries": 9}).proven
        and not always_deciding
    )
