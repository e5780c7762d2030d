"""Lists whose tables do not fit in memory, together or alone."""

import json
import random
from weakref import WeakSet

import numpy as np
import pytest

import melbot
from melbot import evaluate, export, read_words
from melbot.files import MIB
from melbot.problem import make_problem
from melbot.search import rank_openers, search
from melbot.search.kernel import table
from melbot.search.kernel.engine import Ranking
from melbot.search.kernel.state import LANES, LOST, Reach
from melbot.search.plan.parts import REGROWN
from melbot.search.running import memory, tasks
from tests.search.test_brute_force import GAMES

ENGLISH = read_words("english")


@pytest.fixture
def held(monkeypatch):
    """The bytes of all tables that are alive, each time that one is made."""
    sizes, alive = [], WeakSet()

    class Watched(table.FilledTable):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            alive.add(self)
            sizes.append(sum(kept.responses.nbytes for kept in alive))

    monkeypatch.setattr(tasks, "FilledTable", Watched)
    return sizes


def test_lengths_take_turns_and_give_the_same_tree(held):
    words = [word for word in ENGLISH if 7 <= len(word) <= 10]
    in_turns = search(words, width=4, memory=4, jobs=1)
    assert len(held) == 4 and max(held) <= 4 * MIB
    assert export(in_turns.model) == export(search(words, width=4).model)


def test_openers_of_two_lengths_do_not_hold_both_tables(held):
    words = [word for word in ENGLISH if 7 <= len(word) <= 10]
    in_turns = rank_openers(words, top=1, width=4, memory=3, jobs=4)
    assert max(held) <= 3 * MIB
    assert in_turns == rank_openers(words, top=1, width=4)


def test_tables_with_other_columns_share_no_entry_of_the_cache():
    problem = make_problem(["bat", "cat", "hat", "mat"], rules="wordle-hard")
    one, other = (table.FilledTable(problem, 3, named, (2, 3)) for named in [(0,), (0, 1)])
    assert not set(one.hashes.flat) & set(other.hashes.flat)


def test_a_worker_lets_go_of_a_table_before_it_fills_the_next(held):
    workshop = tasks.Workshop(make_problem(["at", "it", "ut", "bat", "cat", "hat"]), 3 * LANES, 0)
    for length in (2, 3):
        at = table.TablePosition(table.Scope(length), np.arange(3), 15)
        tries = Ranking(np.array([0]), np.array([LOST]), Reach(3, 3, 3, length))
        assert tasks.Attempt(at, 1, tries).run(workshop).totals == [6]
    assert held == [3 * LANES] * 2


def test_a_search_that_has_ended_holds_no_table(held):
    for _ in range(2):
        search(ENGLISH, length=11, exact=True)
    assert held[0] == held[1]


def test_the_deep_learner_regrows_once_where_the_table_does_not_fit(tmp_path):
    job = {"words": ENGLISH, "length": 7, "width": 1, "checkpoint": tmp_path / "search.json"}
    deep = evaluate(melbot.fit(ENGLISH, length=7, lookahead="deep")).total
    assert search(**job, memory=1).total <= deep < evaluate(melbot.fit(ENGLISH, length=7)).total
    assert json.loads(job["checkpoint"].read_text())["parts"]["0"]["found"] == list(REGROWN)
    cut, whole = search(**job, memory=1, exact=True), search(**job)
    assert cut.lower_bound <= whole.lower_bound <= whole.total <= cut.total <= deep
    assert not cut.proven


@pytest.mark.parametrize("game", GAMES)
def test_bounds_stay_true_where_no_table_fits(game, case, brute_force, monkeypatch):
    monkeypatch.setattr(memory.Memory, "fits", lambda *_: False)
    for seed in range(700, 730):
        rules, secrets, queries, limit = case(game, seed)
        rng = random.Random(seed)
        weights = {word: rng.choice([0, 1, 40]) for word in secrets} | {secrets[0]: 3}
        options = {"rules": rules, "queries": queries, "max_queries": limit}
        options |= {"first": rng.choice([None, queries[0]]), "weights": rng.choice([None, weights])}
        result = search(secrets, **options, exact=True, jobs=1)
        least = brute_force(rules, secrets, queries, limit, options["first"], options["weights"])
        for length, bounds in result.lengths.items():
            if least[length] is None:
                assert bounds.lost, seed
            else:
                total = bounds.total if bounds.weighted_total is None else bounds.weighted_total
                assert not bounds.impossible and bounds.lower_bound <= least[length], seed
                assert not bounds.proven or total == least[length], seed
