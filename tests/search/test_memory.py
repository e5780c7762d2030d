"""Lists whose tables do not fit in memory, together or alone."""

import gc
import random

import pytest

import melbot
from melbot import evaluate, export, read_words
from melbot.files import MIB
from melbot.search import large, memory, passes, search, table, tasks
from tests.search.test_brute_force import GAMES

ENGLISH = read_words("english")


@pytest.fixture
def held(monkeypatch):
    """The bytes of all tables that are alive, each time that one is made."""
    sizes = []

    class Watched(table.FilledTable):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            alive = (kept for kept in gc.get_objects() if type(kept) is Watched)
            sizes.append(sum(kept.responses.nbytes for kept in alive))

    monkeypatch.setattr(tasks, "FilledTable", Watched)
    return sizes


def test_lengths_take_turns_and_give_the_same_tree(held):
    words = [word for word in ENGLISH if 7 <= len(word) <= 10]
    in_turns = search(words, width=4, memory=4, jobs=1)
    assert len(held) == 4 and max(held) <= 4 * MIB
    assert export(in_turns.model) == export(search(words, width=4).model)


def test_a_table_that_does_not_fit_is_improved_subtree_by_subtree(tmp_path, monkeypatch):
    monkeypatch.setattr(passes, "regrown", lambda *_: {})
    job = {"words": ENGLISH, "length": 7, "width": 4, "checkpoint": tmp_path / "search.json"}
    cut = search(**job, memory=1, exact=True)
    assert cut.total == evaluate(cut.model).total < evaluate(melbot.fit(ENGLISH, length=7)).total
    assert not cut.proven
    whole = search(**job)
    assert cut.lower_bound <= whole.lower_bound <= whole.total <= cut.total


def test_the_deep_learner_regrows_such_a_tree_once(tmp_path, monkeypatch):
    job = {"words": ENGLISH, "length": 8, "width": 1, "checkpoint": tmp_path / "search.json"}
    deep = evaluate(melbot.fit(ENGLISH, length=8, lookahead="deep")).total
    assert search(**job, memory=1).total <= deep < evaluate(melbot.fit(ENGLISH, length=8)).total
    monkeypatch.delattr(passes, "regrown")
    assert search(**job, memory=1).total <= deep


@pytest.mark.parametrize("game", GAMES)
def test_bounds_stay_true_where_subtrees_see_few_queries(game, case, brute_force, monkeypatch):
    monkeypatch.setattr(memory.Memory, "fits", lambda _, table: table.scope.narrow)
    monkeypatch.setattr(large, "MAX_SUBTREE_SECRETS", 8)
    monkeypatch.setattr(table, "NARROW_COLUMNS", 1)
    monkeypatch.setattr(table, "NARROW_EFFORT", 1)
    monkeypatch.setattr(passes, "regrown", lambda *_: {})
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
