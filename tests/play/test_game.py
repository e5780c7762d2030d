import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, fit, read_words
from melbot.play import Game
from melbot.rules import Melbot, Wordle
from melbot.rules.built_in import notation_of
from tests.core import naive

FRUIT = ["melon", "lemon", "apple", "peach", "mango", "grape"]


def test_a_game_is_numbered_by_the_users_order():
    assert [Game(FRUIT, number=n).secret for n in range(1, 7)] == FRUIT
    assert Game(["fig", "plum", "kiwi"], length=4, number=2).secret == "kiwi"


def test_random_games_reach_every_secret():
    game, drawn = Game(FRUIT), set()
    for _ in range(300):
        game.start()
        drawn.add((game.number, game.secret))
    assert drawn == set(enumerate(FRUIT, 1))


@pytest.mark.parametrize("number", [0, -1, 7, 1.0, True, "1"])
def test_a_bad_number_leaves_the_game_as_it_was(number):
    game = Game(FRUIT, number=2)
    game.ask("melon")
    with pytest.raises(MelbotError, match="from 1 to 6"):
        game.start(number)
    assert (game.number, len(game.history)) == (2, 1)


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("fig", "3 letters, not 5"),
        ("mel0n", "'0' is no letter"),
        ("", "empty"),
        ("melom", "not among the 6 allowed words"),
        ("apple", "breaks hard mode.*letter 2 must be e"),
    ],
)
def test_a_refused_query_costs_no_turn(query, reason):
    game = Game(FRUIT, rules="wordle-hard", number=1)
    assert game.ask(" LEMON ") == "YGYGG"
    with pytest.raises(MelbotError, match=reason):
        game.ask(query)
    assert (game.queries_left, "".join(game.unused_letters)) == (5, "acghpr")


def test_a_longer_word_shows_the_secret_but_does_not_win():
    game = Game(["able", "abler"], number=1, max_queries=1)
    assert (game.ask("abler"), game.won, game.over) == ("a b l e", False, True)
    assert not game.review()[0][0].won
    with pytest.raises(MelbotError, match="over"):
        game.ask("able")


def test_hints_do_not_depend_on_the_secret():
    assert len({Game(FRUIT, number=n).hint() for n in range(1, 7)}) == 1


@pytest.mark.parametrize("rules", ["melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind"])
def test_the_review_sets_each_move_beside_the_hint(rules):
    words = read_words("wordle-answers")[:300]
    game, hints = Game(words, rules=rules, number=5), []
    for query in (words[0], game.secret):
        hints.append(game.hint())
        game.ask(query)
    respond, candidates = game.rules.respond, words
    for (own, advised), hint, turn in zip(game.review(), hints, game.history, strict=True):
        assert (own[:2], advised.query) == (turn, hint)
        for query, response, left in (own, advised):
            fitting = [w for w in candidates if w != query and respond(query, w) == response]
            assert sorted(left) == sorted(fitting)
        candidates = own.candidates
    assert (game.solution()[0].query, game.solution()[-1].query) == (hints[0], game.secret)


def test_watching_a_tree_shows_its_path(command, tmp_path):
    model = fit(read_words("english")[:200])
    model.save(file := tmp_path / "model.json")
    for secret in model.secrets[::20]:
        asked = re.findall(r"^ ?\d+  (\w+)", command("solve", secret, "--model", file).out, re.M)
        assert asked == naive.play(model.tree, model.queries, secret)


def agrees(word, text):
    """Whether `word` agrees with what `known` says, as a person would read it."""
    pattern, *facts = text.split("; ")
    placed = pattern.split()
    checks = [cell in ("_", letter) for cell, letter in zip(placed, word, strict=True)]
    for fact in facts:
        if fact.startswith("no "):
            checks += [word.count(name[-1]) == placed.count(name[-1]) for name in fact.split(", ")]
        elif fact.startswith("has "):
            letter, (times, _, places) = fact[4], fact[5:].partition(" (not at ")
            count = 2 if "twice" in times else int(re.sub(r"\D", "", times) or 1)
            exactly = times and "at least" not in times
            checks.append(word.count(letter) == count if exactly else word.count(letter) >= count)
            checks += [word[int(at) - 1] != letter for at in re.findall(r"\d", places)]
        else:
            checks.append(word[int(fact[0]) - 1] not in fact.removeprefix(f"{fact[0]} not "))
    return all(checks)


@pytest.mark.parametrize("rules", [Wordle(), Melbot()], ids=str)
@given(words=st.lists(st.text("abc", min_size=4, max_size=4), min_size=2, max_size=4))
def test_what_is_known_is_exactly_what_the_responses_say(rules, words):
    secret, *asked = words
    history = [(query, rules.respond(query, secret)) for query in asked]
    text = "; ".join(notation_of(rules).known(history, [secret]))
    for word in map("".join, product("abcd", repeat=4)):
        assert agrees(word, text) == all(rules.respond(q, word) == r for q, r in history), text
