"""`fit`, `evaluate`, and the model that passes between them."""

import pytest

from melbot import MelbotError, evaluate, export, fit, my_fit, read_words
from melbot.problem import Position, make_problem, options
from tests.core import naive

AT = ["bat", "cat", "hat", "mat"]


def test_the_referee_agrees_with_the_paths(model):
    figures = evaluate(model)
    assert figures.lost == []
    assert figures.total == sum(len(model.path(secret)) for secret in model.secrets)


def test_under_melbot_rules_it_is_my_fit():
    words = read_words("english")[::7]
    model = fit(words)
    assert {secret: model.path(secret) for secret in words} == naive.paths(my_fit(words), words)


def test_hard_mode_may_not_ask_what_wordle_may():
    options = {"queries": ["chm", "pat"], "first": "pat"}
    assert fit(AT, rules="wordle", **options).path("mat") == ["pat", "chm", "mat"]
    assert fit(AT, rules="wordle-hard", **options).path("mat") == ["pat", *AT]


def test_the_first_query_opens_every_length_unless_it_extends_a_secret():
    model = fit(["at", "able", "bear", "abler", "tigers"], first="abler")
    openers = {secret: model.path(secret)[0] for secret in ("at", "bear", "abler", "tigers")}
    assert openers == {"at": "abler", "bear": "able", "abler": "abler", "tigers": "abler"}


def test_a_first_query_may_use_up_the_limit():
    assert evaluate(fit(AT, first="hat", max_queries=1)).lost == ["bat", "cat", "mat"]


@pytest.mark.parametrize(("rules", "others"), [("melbot", ("bear",)), ("wordle", ())])
def test_length_picks_the_secrets(rules, others):
    model = fit([*AT, "bear"], rules=rules, length=3)
    assert (model.secrets, model.queries) == (tuple(AT), (*AT, *others))


def test_wordle_at_its_greatest_length():
    words = [a + "x" * 13 + b for a in "ab" for b in "ab"]
    assert evaluate(fit(words, rules="wordle-hard")).lost == []


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (["at", "cat"], {"rules": "wordle"}, "2 to 3 letters: choose one with --length N"),
        (["a" * 16], {"rules": "wordle"}, "up to 15 letters, not 16"),
        (AT, {"length": 4}, "no word in the list has 4 letters"),
        (AT, {"length": 0}, "length must be"),
        (AT, {"first": "dog"}, "'dog' is not among the 4 allowed words"),
        (AT, {"max_queries": 0}, "max_queries must be"),
        (AT, {"queries": ["a_"]}, r"queries\[0\]"),
    ],
)
def test_bad_problems_are_explained(words, options, message):
    with pytest.raises(MelbotError, match=message):
        fit(words, **options)


def test_the_limit_on_words_counts_both_lists(monkeypatch):
    monkeypatch.setattr(options, "MAX_WORDS", 5)
    assert len(make_problem(AT, queries=["bat", "chm"]).queries) == 5
    with pytest.raises(MelbotError, match="6 words; the limit is 5"):
        make_problem(AT, queries=["chm", "dog"])


@pytest.mark.parametrize("response", ["GG", "BBGG", "bgg", "", None, "GGG"])
def test_marks_of_another_length_or_kind_reach_no_child(response):
    node = fit(AT, rules="wordle").root.get_child("_ _ _")
    assert not node.get_child("BGG").is_leaf
    with pytest.raises(MelbotError, match="the response"):
        node.get_child(response)


def test_only_secrets_have_a_path():
    with pytest.raises(MelbotError, match="'chm' is not among the 4 secrets"):
        fit(AT, queries=["chm"]).path("chm")


@pytest.mark.parametrize("function", [evaluate, export])
def test_a_bare_tree_is_not_a_model(function):
    with pytest.raises(MelbotError, match=r"expected a Model.*not a Tree"):
        function(my_fit(AT))


def test_a_family_is_named_only_when_no_strategy_could_win_it():
    hopeless = evaluate(fit(AT, rules="wordle", max_queries=3))
    assert hopeless.to_dict()["families"] == [{"pattern": "?at", "words": AT}]
    assert "?at has 4 words" in str(hopeless)
    squandered = evaluate(fit(AT, rules="wordle", queries=["chm"], first="bat", max_queries=2))
    assert (len(squandered.lost), squandered.families) == (2, ())


def test_the_report_names_a_few_families_and_counts_the_others():
    words = [first + rest * 2 for first in "abc" for rest in "vwxyz"]
    figures = evaluate(fit(words, max_queries=1))
    assert len(figures.to_dict()["families"]) == 5
    assert str(figures).count("too many for any strategy") == 3
    assert "at least 2 more" in str(figures)


def test_a_position_knows_its_candidates_and_legal_queries():
    start = Position(make_problem(AT, rules="wordle-hard", queries=["chm"]), 3)
    assert start.best_query() == "chm"
    later = start.after("bat", "BGG")
    assert (later.candidates, later.legal_queries, later.queries_left) == (AT[1:], AT, 5)
    assert later.best_query() == "cat"
    with pytest.raises(MelbotError, match="no secret fits"):
        later.after("cat", "BBB").best_query()


@pytest.mark.parametrize("asked", [1, 2])
def test_at_or_past_the_limit_a_position_plays_on(asked):
    position = Position(make_problem(AT, max_queries=1), 3, [("bat", "_ a t")] * asked)
    assert position.best_query() == "cat"
    assert [len(position.grown(first=first)) for first in (None, "bat")] == [3, 4]
