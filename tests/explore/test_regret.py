"""The best query at a position, and where a tree falls short of it, against perfect play."""

import math
import random

import pytest

from melbot import MelbotError, evaluate, fit, import_tree, read_words
from melbot.explore import Splits, node_table, regret
from melbot.model.model import openings_of, reweighed
from melbot.model.outline import all_branches
from melbot.rules import Melbot
from melbot.search import search
from tests.model.sloppy import WORDS, Scripted, Sloppy
from tests.perfect import RULES, Perfect

every_game = pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.name)
both_ways = pytest.mark.parametrize("weighted", [False, True], ids=["plain", "weighted"])


def poor_model(perfect, seed):
    """It opens with any word, and goes on as badly as a criterion can make it."""
    first = random.Random(seed).choice(perfect.queries)
    poor = {"criterion": lambda sizes: -float(max(sizes, default=0)), "lookahead": 0}
    return fit(perfect.secrets, **perfect.options, first=first, **poor)


def check_regrets(model, perfect):
    table, played = regret(model), evaluate(model)
    total = played.weighted_total if model.weights else played.total
    assert table.attrs["total"] == total and table.attrs["proven"]
    assert table["regret"].sum() == total - table.attrs["best_total"]
    least = sum(perfect.least(length, ()) for length in model.problem.lengths)
    if least < math.inf:
        assert (table.attrs["best_total"], table["losses"].sum()) == (least, len(played.lost))
    for branch in all_branches(openings_of(model)):
        at = branch
        best = perfect.least(at.length, at.history)
        asked = math.inf if branch.lost else perfect.asking(branch.query, at.length, at.history)
        if best < math.inf:
            assert (branch.index in table.index) == (asked > best)
        if best < asked:
            row = table.loc[branch.index]
            assert (row["history"], row["query"]) == (at.history, branch.query)
            assert perfect.asking(row["best"], at.length, at.history) == best
            assert row["losses"] > 0 if asked == math.inf else row["regret"] == asked - best
    return len(table)


@pytest.mark.usefixtures("few_rescues")
@every_game
@both_ways
def test_each_regret_is_that_against_perfect_play(rules, weighted, seeds):
    players = {seed: Perfect.drawn(rules, seed, weighted) for seed in seeds(8)}
    found = [check_regrets(poor_model(each, seed), each) for seed, each in players.items()]
    assert seeds.are_few or any(found)


@both_ways
@pytest.mark.parametrize("limit", [2, 3, 6])
def test_a_tree_that_wastes_queries_and_loses_rounds(weighted, limit, seeds):
    weights = {word: place % 4 for place, word in enumerate(WORDS)} if weighted else None
    perfect = Perfect(Melbot(), WORDS, [], limit, weights)
    for seed in seeds(8):
        model = import_tree(Sloppy(WORDS, seed), WORDS, max_queries=limit)
        check_regrets(reweighed(model, weights) if weighted else model, perfect)


def test_giving_up_is_cheap_but_stands_first():
    table = regret(import_tree(Scripted([5, 5, 1]), WORDS))
    assert table["losses"].is_monotonic_decreasing and table["losses"].iloc[0] > 0
    assert (table.loc[table["regret"] <= 0, "losses"] > 0).all()


def test_under_a_width_the_regrets_sum_to_the_distance_from_the_search(monkeypatch):
    monkeypatch.setattr("melbot.search.positions.CHEAP_TO_PROVE", (0, 0))
    words = read_words("english")[::8]
    model, best = fit(words, criterion="largest", lookahead=0), search(words, exact=True)
    narrow, exact = regret(model, width=1), regret(model, exact=True)
    assert (narrow["regret"] > 0).all() and not narrow.attrs["proven"]
    assert narrow["regret"].sum() < exact["regret"].sum() == evaluate(model).total - best.total
    assert exact["regret"].is_monotonic_decreasing and exact["proven"].all()
    assert node_table(model).loc[exact.index, "query"].equals(exact["query"])
    assert regret(best.model).empty and regret(best.model).dtypes.equals(exact.dtypes)
    worst = exact.iloc[0]
    splits = Splits(model, worst["history"], length=worst["length"])
    assert splits.optimal(exact=True).extra <= -worst["regret"]
    assert "not proven" in repr(Splits(best.model).optimal(width=1))
    assert Splits(best.model).optimal(width=1).extra == 0
    with pytest.raises(MelbotError, match="width must be"):
        regret(model, width=0)


@every_game
@both_ways
def test_optimal_is_perfect_on_the_tree_and_off_it(rules, weighted, seeds):
    for seed in seeds(6):
        perfect = Perfect.drawn(rules, seed, weighted)
        secret, history = perfect.random_round(seed)
        place = len(secret), history[: min(len(history) - 1, seed % 3)]
        splits = Splits(poor_model(perfect, seed), place[1], length=place[0])
        found, least = splits.optimal(), perfect.least(*place)
        assert found.proven and bool(found.losses) == (least == math.inf)
        assert found.total - found.extra == splits.cost(splits.choice).total
        if least < math.inf:
            assert (found.weighted_total if weighted else found.total) == least
            assert perfect.asking(found.query, *place) == least
