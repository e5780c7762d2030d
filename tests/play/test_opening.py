"""The assistant with a fixed opening."""

import json

import pytest

from melbot import MelbotError, fit
from melbot.play import Assistant

WORDS = ["melon", "lemon", "apple", "peach", "mango", "grape"]
OPENING = ["grape", "peach"]


def asked(assistant, secret):
    assistant.start()
    while query := assistant.suggestion:
        assistant.tell(query, assistant.rules.respond(query, secret))
    return [query for query, _ in assistant.history]


@pytest.mark.parametrize("rules", ["melbot", "wordle", "mastermind"])
def test_its_words_come_first_until_one_wins(rules):
    model = fit(WORDS, rules=rules, first="melon")
    own = Assistant(WORDS, rules=rules, opening="GRAPE, peach")
    for assistant in (own, Assistant.from_model(model, opening=OPENING)):
        assert assistant.follows_opening and not assistant.follows_model
        for secret in WORDS:
            path = asked(assistant, secret)
            assert path[:2] == (["grape"] if secret == "grape" else OPENING)
            assert path[-1] == secret and assistant.opening_notice is None


def test_another_query_leaves_it_and_undo_returns():
    assistant = Assistant(WORDS, rules="wordle", opening=OPENING)
    assistant.tell("melon", "YGYGG")
    assert (assistant.suggestion, assistant.follows_opening) == ("lemon", False)
    assistant.undo()
    assert assistant.suggestion == "grape"


def test_a_secret_that_a_word_extends_is_asked_in_its_place():
    assistant = Assistant(["cat", "cot", "dog", "cattle"], length=3, opening="cattle,dog")
    assert (assistant.suggestion, assistant.follows_opening) == ("cat", True)
    for query in "cat", "cattle":
        assistant.tell(query, "c _ t")
        assert (assistant.suggestion, assistant.follows_opening) == ("dog", True)
        assistant.undo()
    assistant.reject("cat")
    assert assistant.suggestion == "cattle"


def test_a_rejected_word_drops_out():
    assistant = Assistant(WORDS, rules="wordle", opening=[*OPENING, "apple"])
    assistant.reject("peach")
    assert asked(assistant, "melon")[:2] == ["grape", "apple"]


def test_an_illegal_word_ends_it_with_a_notice(command, piped, fruit):
    arguments = "assist", "--rules", "wordle-hard", "--words", fruit, "--opening", "grape,peach"
    notice = "the opening ends here, and play is free: peach breaks hard mode"
    legal, illegal = (command(*arguments, f"grape={r}", "--json") for r in ("BBBBY", "YBYBB"))
    assert json.loads(legal.out)["suggestion"] == "peach" and not legal.err
    answer = json.loads(illegal.out)
    assert (answer["suggestion"], answer["follows_opening"]) == ("mango", False)
    assert notice in illegal.err
    output = piped(*arguments, lines=["YBYBB", "GGGGG"])
    assert "Suggestion: grape (your opening;" in output and output.count(notice) == 1


def test_the_search_takes_over_after_it():
    assistant = Assistant(WORDS, rules="wordle", opening=["grape"], exact=True, jobs=1)
    assert (assistant.suggestion, assistant.proven) == ("grape", False)
    assistant.tell("grape", "BBBBY")
    assert assistant.proven


def test_an_unlisted_word_is_refused():
    with pytest.raises(MelbotError, match="'guava' is not among"):
        Assistant(WORDS, opening="grape,guava")
