"""A fixed opening, beside a brute force that follows it word by word."""

import math
import random

import pytest

from melbot import MelbotError, evaluate, fit, read_words
from melbot.explore import Splits, compare
from melbot.search import search
from tests.perfect import Perfect

WORDS = ["bat", "cat", "hat", "mat", "cot", "dog", "dig"]


def forced(rules, opening, secret):
    """The turns of the opening, which ends at a win or before an illegal word."""
    turns = []
    for word in opening:
        if secret in dict(turns) or not all(rules.allows(word, *turn) for turn in turns):
            break
        turns.append((word, rules.respond(word, secret)))
    return tuple(turns)


@pytest.mark.parametrize("game", ["melbot", "wordle", "wordle-hard", "mastermind"])
def test_the_opening_is_asked_and_the_rest_is_best(game, case, seeds):
    for seed in seeds(40):
        rules, secrets, queries, limit = case(game, seed)
        secrets = [word for word in secrets if len(word) == len(secrets[0])][:9]
        words = sorted({word for word in secrets + queries if len(word) == len(secrets[0])})
        opening, limit = random.Random(seed).sample(words, min(len(words), 2 + seed % 2)), limit + 2
        options = {"rules": rules, "queries": words, "max_queries": limit, "opening": opening}
        result = search(secrets, **options, exact=True, jobs=1)
        turns = {secret: forced(rules, opening, secret) for secret in secrets}
        for model in fit(secrets, **options), result.model:
            for secret, own in turns.items():
                assert model.path(secret)[: len(own)] == list(dict(own)), seed
        perfect = Perfect(rules, secrets, words, limit, None)
        free = {own for secret, own in turns.items() if secret not in dict(own)}
        least = sum(map(len, turns.values())) + sum(perfect.least(len(words[0]), h) for h in free)
        assert result.impossible if least == math.inf else result.total == least, seed
        assert result.proven or result.impossible


@pytest.mark.slow
@pytest.mark.parametrize(
    ("opening", "total"), [("parse,clint", 8302), ("crane,spilt", 8313), ("slant,price", 8321)]
)
def test_the_published_openings(opening, total, shared):
    answers, guesses = (
        read_words(shared / f"data/wordle/{name}.txt") for name in ("answers-2309", "guesses-12972")
    )
    result = search(answers, rules="wordle", queries=guesses, opening=opening, exact=True)
    assert (result.total, result.proven) == (total, True)


def test_compare_has_a_row_for_each_opening():
    rows = compare(WORDS, opening=[None, ["dog", "dig"]], trials=1, solvers=False).rows
    totals = [evaluate(fit(WORDS, opening=opening)).total for opening in (None, "dog,dig")]
    assert [row.name for row in rows] == ["default", "opening=dog,dig"]
    assert [row.figures.total for row in rows] == totals and totals[0] < totals[1]


def test_the_explorer_says_that_a_word_was_given():
    second = Splits(fit(WORDS, opening="dog,dig"), [("dog", "_ _ _")])
    assert second.why == "dig was given in the opening."


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"opening": "bat,zzz"}, "'zzz' is not among"),
        ({"opening": "bat,BAT"}, "bat twice"),
        ({"opening": "bat,cat", "first": "bat"}, "not both"),
        ({"opening": "bat,cat", "max_queries": 1}, "only 1 query"),
    ],
)
def test_a_bad_opening_is_refused(options, cause):
    for learner in fit, search:
        with pytest.raises(MelbotError, match=cause):
            learner(WORDS, **options)


@pytest.mark.parametrize("name", ["fit", "search"])
def test_the_commands(name, command, tmp_path):
    (words := tmp_path / "words.txt").write_text("\n".join(WORDS))
    assert "--opening bat,dog" in command(name, words, "--first", "bat", "--first", "dog").err
    twice = command(name, words, "--opening", "bat", "--opening", "dog")
    assert twice.status != 0 and "once, as --opening bat,dog" in twice.err
    assert "use --opening" in command(name, words, "--first", "bat,dog").err
    hard = command(name, words, "--rules", "wordle-hard", "--opening", "bat,dog")
    assert hard.status == 0 and "in 4 rounds the rules forbid" in hard.err
