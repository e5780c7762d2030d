import math
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, evaluate, fit, import_tree, load, my_fit, read_words
from melbot.explore import Splits, measures
from melbot.model.model import openings_of
from melbot.model.outline import all_branches
from tests.core.naive import masked_score
from tests.rules.own_rules import Jotto


class StrictJotto(Jotto):
    def allows(self, query, earlier_query, response):
        return self.respond(earlier_query, query) == response


ENGLISH = read_words("english")
FIVE = list(read_words("wordle-answers"))[::12]
GAMES = {
    "melbot": ([word for word in ENGLISH[::12] if len(word) < 8], "melbot"),
    "wordle": (FIVE, "wordle"),
    "wordle-hard": (FIVE, "wordle-hard"),
    "wordle-ultra": (FIVE, "wordle-ultra"),
    "mastermind": (read_words("codes-5x3"), "mastermind"),
    "own": ([*FIVE[::3], "least", "steal", "stale"], Jotto()),
    "own-restricted": ([*FIVE[::3], "least", "steal", "stale"], StrictJotto()),
}


@pytest.fixture(scope="module", params=GAMES)
def model(request):
    words, rules = GAMES[request.param]
    return fit(words, rules=rules)


def group_sizes(rules, query, candidates):
    return list(
        Counter((word == query, rules.respond(query, word)) for word in candidates).values()
    )


def one_turn_in(splits, query=None):
    return splits.after(query or splits.choice, splits.groups(query)["response"][0])


def test_measures_agree_with_a_naive_count(model, monkeypatch):
    monkeypatch.setattr(measures, "PAIRS_AT_ONCE", 1000)
    rules, start = model.rules, Splits(model)
    for splits in (start, one_turn_in(start)):
        words = [word for word in model.secrets if len(word) == splits.length]
        legal = set(model.queries)
        for query, response in splits.history:
            words = [w for w in words if w != query and rules.respond(query, w) == response]
            legal = {word for word in legal if rules.allows(word, query, response)}
        assert splits.candidates == words
        table, n = splits.table(width=0), len(words)
        assert sorted(table.index) == sorted(legal)
        for row in table.itertuples():
            sizes = group_sizes(rules, row.Index, words)
            bits = sum(k * max(math.log2(k / 2), 0) for k in sizes)
            pace = math.log2(max(n / 2, 1)) - bits / n
            to_come = sum(2 * k - 1 for k in sizes) - row.candidate + 0.5 * bits / (pace + 0.3)
            assert row.chosen == (row.Index == model.path(words[0])[len(splits.history)])
            assert row.candidate == (row.Index in words)
            assert (row.groups, row.largest) == (len(sizes), max(sizes))
            entropy = sum(k / n * math.log2(n / k) for k in sizes)
            assert row.entropy == pytest.approx(entropy, abs=1e-5)
            assert row.expected_size == pytest.approx(sum(k * k for k in sizes) / n)
            is_masks = rules.name == "melbot"
            score = masked_score(row.Index, words) if is_masks else 1 + to_come / n
            assert row.score == pytest.approx(score, rel=1e-4)


def test_the_score_follows_the_models_settings(tmp_path):
    fit(FIVE, criterion="expected_size", balance=7).save(tmp_path / "model.json")
    table = Splits(load(tmp_path / "model.json")).table(width=0)
    expected = table["expected_size"] + 7 * table["largest"] / len(FIVE)
    assert list(table["score"]) == pytest.approx(list(expected))


@pytest.mark.parametrize("max_queries", [3, 15])
def test_totals_are_those_of_trees_that_the_referee_plays(model, max_queries):
    words = [word for word in model.secrets if len(word) == 5][:40]
    options = {"rules": model.rules, "max_queries": max_queries}
    tried = Splits(fit(words, **options)).table(width=2).dropna()
    assert len(tried) == 3
    for row in tried.itertuples():
        played = evaluate(fit(words, first=None if row.chosen else row.Index, **options))
        assert (row.total, row.losses) == (played.total, len(played.lost))
    ranking = list(zip(tried["losses"], tried["total"], strict=True))
    assert ranking == sorted(ranking)


@given(st.sets(st.text("abc", min_size=3, max_size=3), min_size=1, max_size=6))
def test_totals_of_small_nodes_are_those_of_brute_force(words):
    model = fit(words, lookahead="full", width=20)

    @cache
    def total(query, candidates):
        groups = {}
        for word in candidates - {query}:
            groups.setdefault(model.rules.respond(query, word), set()).add(word)
        return len(candidates) + sum(best(frozenset(group)) for group in groups.values())

    def best(candidates):
        useful = [word for word in words if len(group_sizes(model.rules, word, candidates)) > 1]
        return min(total(word, candidates) for word in useful or candidates)

    assert dict(Splits(model).table()["total"]) == {w: total(w, frozenset(words)) for w in words}


def test_groups_divide_the_candidates(model):
    splits = Splits(model, length=5)
    for query in [splits.choice, model.secrets[-1], splits.candidates[-2]]:
        groups = splits.groups(query)
        sizes = group_sizes(model.rules, query, splits.candidates)
        assert list(groups["size"]) == sorted(sizes, reverse=True)
        assert sorted(groups["candidates"].sum()) == splits.candidates
        for row in groups.itertuples():
            assert row.wins == (row.candidates == [query])
            assert row.wins or splits.after(query, row.response).candidates == row.candidates


def test_cost_is_measured_against_the_tree(model):
    splits = one_turn_in(Splits(model))
    own = sum(len(model.path(word)) - 1 for word in splits.candidates)
    assert (splits.cost(splits.choice).total, splits.cost(splits.choice).extra) == (own, 0)
    word = splits.candidates[-1]
    cost = splits.cost(f" {word.upper()}")
    assert (cost.query, cost.total) == (word, splits.table([word]).loc[word, "total"])
    assert cost.extra == cost.total - own


def test_the_learner_plays_on_off_the_tree(model):
    start = Splits(model)
    other = next(word for word in start.candidates if word != start.choice)
    splits = one_turn_in(start, other)
    assert start.on_tree and one_turn_in(start).on_tree and not splits.on_tree
    table = splits.table(width=0)
    assert list(table.index[table["chosen"]]) == [splits.choice]
    assert table.loc[splits.choice, "groups"] > 1


def test_a_query_that_extends_the_secret_does_not_win():
    groups = Splits(fit(["able", "abler", "ably"]), length=4).groups("abler")
    assert list(groups["response"]) == ["a b l _", "a b l e"]
    assert not groups["wins"].any()


def test_the_length_is_read_from_the_responses():
    words = ["cat", "cot", "dog", "goat", "mule"]
    assert Splits(fit(words)).length == 3
    assert Splits(fit(words), [("cat", "_ _ _ _")]).candidates == ["goat", "mule"]
    with pytest.raises(MelbotError, match="3, 4 letters: give length"):
        Splits(fit(words, rules=Jotto()), [("cat", "0")])


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda m: Splits(m.tree), "expected a Model"),
        (lambda m: Splits(m, length=9), r"length must be that of a secret \(3\)"),
        (lambda m: Splits(m, ("cat", "BBB")), r"list of \(query, response\) pairs"),
        (lambda m: Splits(m, [("cat", "bbb")]), "turn 1: no candidate .* include 'BGG'"),
        (lambda m: Splits(m, [("cat", "GGG")]), "ends the round"),
        (lambda m: Splits(m, [("dog", "BBB"), ("cat", "BGG")]), "over: the limit is 2"),
        (lambda m: Splits(m).cost("emu"), "'emu' is not among the 4 allowed words"),
        (lambda m: Splits(m, [("cat", "BGG")]).cost("dog"), "dog breaks hard mode"),
        (lambda m: Splits(m).table(width=-1), "width must be"),
    ],
)
def test_bad_input_is_named(use, message):
    with pytest.raises(MelbotError, match=message):
        use(fit(["bat", "cat", "hat", "dog"], rules="wordle-hard", max_queries=2))


def test_a_table_beyond_the_limit_is_refused():
    codes = read_words("codes-5x8")
    splits = Splits(fit(codes, max_queries=1))
    with pytest.raises(MelbotError, match="the limit is 500,000,000"):
        splits.table()
    assert set(splits.table(codes[:2]).index) == {splits.choice, *codes[:2]}


def test_the_table_shows_the_race_that_overturned_the_scores():
    words = ["bank", "bulb", "burn", "bust", "muck", "neck", "rack", "rock"]
    splits = Splits(fit(words, lookahead="full"))
    table = splits.table(width=8)
    raced = table[table["tried"]]
    assert table.loc["bulb", "score"] == table.loc["rack", "score"]
    assert (raced["lookahead"] * 8).round()[["bulb", "rack"]].tolist() == [18, 19]
    assert (table.loc[~table["tried"], "lookahead"] == math.inf).all()
    assert f"grew {len(raced)} queries to the leaves. There {splits.choice} " in splits.why


@pytest.mark.parametrize(
    "options",
    [{}, {"lookahead": 0}, {"lookahead": "deep"}, {"first": "about"}, {"criterion": np.max}],
    ids=["default", "greedy", "deep", "first", "own"],
)
def test_every_choice_of_a_tree_is_explained_by_the_score_that_decided(options):
    model = fit([*read_words("english")[:250], "about"], **options)
    raced = 0
    for branch in all_branches(openings_of(model)):
        splits = Splits(model, branch.history, length=branch.length)
        assert "would not give" not in splits.why
        if "grew" in splits.why and len(branch.candidates) > 8:
            table = splits.table(width=0)
            assert table.loc[splits.choice, "lookahead"] == table["lookahead"].min()
            raced += 1
    assert bool(raced) == (options.get("lookahead") != 0)


def test_a_rescued_choice_and_a_foreign_tree_say_that_no_score_decided():
    words = [word for word in read_words("english") if len(word) == 4]
    tight = fit(words, max_queries=10)
    places = all_branches(openings_of(tight))
    assert any(
        "win back" in Splits(tight, at.history).why for at in places if len(at.candidates) > 8
    )
    assert "did not grow" in Splits(import_tree(my_fit(FIVE), FIVE)).why


def test_the_score_is_that_of_ones_own_function_while_it_is_at_hand(tmp_path):
    def entropy(sizes):
        return float(sizes[0] * 100 + len(sizes))

    model = fit(FIVE, criterion=entropy)
    table = Splits(model).table(width=0)
    assert table["score"].tolist() == (table["largest"] * 100 + table["groups"]).tolist()
    model.save(tmp_path / "model.json")
    loaded = Splits(load(tmp_path / "model.json"))
    with pytest.warns(UserWarning, match="function entropy, which a saved model does not keep"):
        scores = loaded.table(width=0)["score"]
    assert scores.to_dict() == Splits(fit(FIVE)).table(width=0)["score"].to_dict()
    assert "does not keep" in loaded.why


def test_weights_show_as_probabilities_and_weighted_totals():
    weights = {word: at**3 for at, word in enumerate(FIVE[:60])}
    model, mass = fit(weights, weights=weights), sum(weights.values())
    splits = Splits(model)
    groups, table = splits.groups(), splits.table(width=3)
    chances = [sum(map(weights.get, group)) / mass for group in groups["candidates"]]
    assert groups["probability"].tolist() == pytest.approx(chances) == sorted(chances)[::-1]
    chosen = table.loc[splits.choice]
    assert chosen["probability"] == pytest.approx(weights[splits.choice] / mass, abs=1e-6)
    assert chosen["likeliest_group"] == pytest.approx(chances[0], abs=1e-6)
    assert chosen["entropy"] == pytest.approx(
        -sum(p * math.log2(p) for p in chances if p), abs=1e-3
    )
    total = sum(weight * len(model.path(word)) for word, weight in weights.items())
    assert chosen["weighted_total"] == total
    cost = splits.cost(FIVE[0])
    assert cost.weighted_extra == cost.weighted_total - total > 0
