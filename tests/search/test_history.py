"""Searching from the middle of a round."""

import json
import random

import pytest

import melbot
from melbot import MelbotError, read_words
from melbot.search import search
from tests.search.test_brute_force import GAMES

ANSWERS = read_words("wordle-answers")


@pytest.mark.parametrize("game", GAMES)
def test_the_way_on_is_that_of_brute_force(game, case, brute_force, seeds):
    outcomes = set()
    for seed in seeds(500, 550):
        rules, secrets, queries, limit = case(game, seed)
        rng = random.Random(seed)
        secret = rng.choice(secrets)
        asked = rng.choice([word for word in secrets + queries if word != secret])
        response, alike = (
            rules.respond(asked, secret),
            [s for s in secrets if len(s) == len(secret)],
        )
        left = [word for word in alike if word != asked and rules.respond(asked, word) == response]
        legal = [word for word in secrets + queries if rules.allows(word, asked, response)]
        weights = {word: rng.choice([1, 2, 30]) for word in secrets} if seed % 2 else None
        (least,) = brute_force(rules, left, legal, limit, None, weights).values()

        options = {"rules": rules, "queries": queries, "length": len(secret), "weights": weights}
        result = search(
            secrets, **options, max_queries=limit + 1, history=[(asked, response)], exact=True
        )
        assert list(result.model.secrets) == left
        assert (result.proven, result.impossible) == (least is not None, least is None), seed
        if least is not None:
            assert (result.weighted_total if weights else result.total) == least, seed
            opened = brute_force(rules, left, legal, limit, result.query, weights)
            assert opened == {len(secret): least}, seed
        outcomes.add(least is None)
    assert False in outcomes


def test_turns_are_read_as_people_type_them_and_the_query_may_be_unlisted():
    typed = search(ANSWERS, rules="wordle", history=[(" CRANX", "_o___")], width=2)
    assert typed.history == (("cranx", "BYBBB"),)
    assert all("r" in word and not set("canx") & set(word) for word in typed.model.secrets)
    assert f"After cranx=BYBBB, ask {typed.query}." in repr(typed)


def test_a_mask_tells_the_length():
    result = search(["bat", "cat", "hat", "boat", "coat"], history=[("bat", "_at")], exact=True)
    assert (list(result.lengths), result.total, result.query) == ([3], 3, "cat")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"history": "crane=BBBBB"}, r"list of \(query, response\) pairs"),
        ({"history": [("crane", "BBBB")]}, "turn 1: .* has 4 marks"),
        ({"history": [("crane", "BBBBB"), ("crane", "GBBBB")]}, "turn 2: no candidate"),
        ({"history": [("crane", "BBBBB")], "max_queries": 1}, "the round is over"),
        ({"history": [("crane", "BYBBB")], "first": "moist"}, "moist breaks hard mode"),
    ],
)
def test_a_history_that_cannot_be_is_refused(options, message):
    with pytest.raises(MelbotError, match=message):
        search(ANSWERS, rules="wordle-hard", **options)


def test_the_command_saves_a_model_of_what_is_left(command, tmp_path):
    turns = "--after", "crane=_o___", "--after", "moist=00000"
    done = command("search", "--rules", "wordle-hard", *turns, "--json", "-o", tmp_path / "m.json")
    figures, model = json.loads(done.out), melbot.load(tmp_path / "m.json")
    assert figures["history"] == [["crane", "BYBBB"], ["moist", "BBBBB"]]
    assert (model.max_queries, melbot.evaluate(model).total) == (4, figures["total"])
    assert model.path(model.secrets[-1])[0] == figures["query"]
    assert all("r" in word for word in model.queries)
