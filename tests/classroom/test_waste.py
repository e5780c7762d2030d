"""The few nodes that are searched must show what a search of all nodes shows."""

import random

import pytest

from melbot import fit, import_tree
from melbot.classroom import waste
from melbot.explore import regret
from melbot.search.running import tasks


class Handed:
    """As much of a student's result as the advice needs."""

    narrow, advice = False, None

    def __init__(self, model):
        self.model = model


def worst_nodes(*models):
    results, problem = list(map(Handed, models)), models[0].problem
    reference = fit(problem.secrets, rules=problem.rules, max_queries=problem.max_queries)
    waste.advise(results, problem, reference)
    return [each.advice for each in results]


def at_random(words, seed, **game):
    pick = random.Random(seed).choice
    return fit(words, choose=lambda position: pick(position.candidates), **game)


@pytest.mark.parametrize(
    "game",
    [{}, {"rules": "wordle-hard", "length": 5}, {"rules": "wordle", "length": 4, "max_queries": 4}],
)
def test_the_worst_nodes_are_those_of_a_proof_at_every_node(words, game, monkeypatch):
    for width in "WIDE", "NARROW":
        monkeypatch.setattr(waste, width, len(words))
    secrets = [word for word in words if len(word) == game.get("length", len(word))]
    models = [at_random(secrets, seed, **game) for seed in range(2)]
    for model, found in zip(models, worst_nodes(*models), strict=True):
        proven = regret(model, exact=True, jobs=1).head(waste.SHOWN)
        expected = list(zip(proven.history, proven.losses, proven.regret, strict=True))
        assert [(each["history"], each["losses"], each["wasted"]) for each in found] == expected
        assert found


def test_a_leaf_that_stops_too_soon_is_blamed_though_its_query_is_right(words, sources):
    exec(sources["hasty"], scope := {})
    [found] = worst_nodes(import_tree(scope["my_fit"](words), words))
    assert [(each["stops"], each["losses"]) for each in found] == [(True, 1)] * waste.SHOWN


def test_a_list_too_large_for_a_table_gets_the_learners_advice(words, monkeypatch):
    model = at_random(words, 0)
    [[searched, *_]] = worst_nodes(model)
    monkeypatch.setattr(waste, "MAX_PAIRS", 0)
    monkeypatch.delattr(waste, "consult")
    [found] = worst_nodes(model)
    assert len(found) == waste.SHOWN and found[0]["history"] == searched["history"]
    assert found[0]["wasted"] == pytest.approx(searched["wasted"], abs=3)


def test_one_table_serves_all_trees_and_no_position_is_searched_twice(words, monkeypatch):
    filled, asked = [], []
    fill, consult = tasks.FilledTable, waste.consult

    def noting_table(problem, length, *scope, **options):
        filled.append(length)
        return fill(problem, length, *scope, **options)

    def noting_positions(problem, inquiry, *limits, **options):
        def noted(ask):
            return lambda places, *rest: asked.extend(p.place for p in places) or ask(places, *rest)

        consult(problem, lambda ask: inquiry(noted(ask)), *limits, **options)

    monkeypatch.setattr(tasks, "FilledTable", noting_table)
    monkeypatch.setattr(waste, "consult", noting_positions)
    one, again, _ = worst_nodes(*(at_random(words, seed) for seed in (0, 0, 1)))
    assert one is again
    assert sorted(filled) == [4, 5] and len(asked) == len(set(asked)) > 2
