import random
from collections import Counter

import pytest

from melbot import fit, read_words
from melbot.play import Assistant, Game
from tests.rules.own_rules import Jotto

COUNTS = {"night": 1, "light": 2, "bight": 0, "wight": 12, "might": 5}


@pytest.mark.parametrize(
    "rules", ["melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind", Jotto()]
)
def test_hints_ask_a_secret_that_is_nearly_certain(rules):
    words = read_words("wordle-answers")[:200]
    weights = [1] * 199 + [10**6]
    assert Game(words, rules=rules, weights=weights).hint() == words[-1]
    assert Assistant(words, rules=rules, weights=weights).suggestion == words[-1]
    assert Game(words, rules=rules).hint() != words[-1]


def test_chances_follow_the_round():
    assistant = Assistant.from_model(fit(COUNTS, weights=COUNTS), queries=["tiger"])
    assert assistant.candidates == ["wight", "might", "light", "night", "bight"]
    assert assistant.chances == {word: count / 20 for word, count in COUNTS.items()}
    assistant.tell("wight", "_ight")
    assert assistant.chances == {"might": 5 / 8, "light": 2 / 8, "night": 1 / 8, "bight": 0}
    assistant.tell("bight", "bight")
    assert assistant.chances == {"bight": 1}
    assistant.start()
    assistant.tell("wight", "_ig__")
    assert assistant.widened and (assistant.suggestion, assistant.chances) == ("tiger", None)
    assert Assistant(COUNTS).chances is None


def test_duplicates_add_up_and_the_weightless_are_equally_likely():
    assistant = Assistant(iter(["bat", "cat", "bat", "dog", "dig"]), weights=[1, 2, 5, 0, 0])
    assert assistant.chances == {"bat": 0.75, "cat": 0.25, "dog": 0, "dig": 0}
    assistant.tell("bat", "___")
    assert assistant.chances == {"dog": 0.5, "dig": 0.5}


def test_random_games_are_drawn_by_the_weights():
    random.seed(0)
    game, drawn = Game(COUNTS, weights=COUNTS), Counter()
    for _ in range(2000):
        game.start()
        drawn[game.secret] += 1
    assert not drawn["bight"]
    assert [drawn[word] / 100 for word in COUNTS] == pytest.approx(list(COUNTS.values()), abs=0.7)
    game.start(3)
    assert game.secret == "bight"
