"""Ultra-hard mode, against the facts that a response states."""

import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, evaluate, fit, read_words
from melbot.play import Assistant, Game
from melbot.problem import make_problem
from melbot.rules import HardWordle, UltraWordle

ULTRA = UltraWordle()
WORDS = list(map("".join, product("abc", repeat=4)))
NOTATION = make_problem(WORDS, rules=ULTRA).notation
WORD = st.sampled_from(WORDS)


def fits_the_facts(word, earlier, marks):
    marked = list(zip(earlier, marks, strict=True))
    for at, (letter, mark) in enumerate(marked):
        coloured = marked.count((letter, "G")) + marked.count((letter, "Y"))
        if (word[at] == letter) != (mark == "G") or word.count(letter) < coloured:
            return False
        if mark == "B" and word.count(letter) > coloured:
            return False
    return True


def holds(fact, word):
    """Whether `word` does what a refusal asks for."""
    if match := re.fullmatch(r"letter (\d) must (not )?be (.)", fact):
        return (word[int(match[1]) - 1] == match[3]) != bool(match[2])
    match = re.fullmatch(r"it must (not )?contain (.)( only)? ?(once|twice|\d)?( times)?", fact)
    count, times = word.count(match[2]), {None: 1, "once": 1, "twice": 2}.get(match[4], match[4])
    return not count if match[1] else count == int(times) if match[3] else count >= int(times)


@given(WORD, WORD)
def test_a_query_is_legal_if_it_fits_every_fact(earlier, secret):
    turn = earlier, ULTRA.respond(earlier, secret)
    legal = [word for word in WORDS if ULTRA.allows(word, *turn)]
    assert legal == [word for word in WORDS if fits_the_facts(word, *turn)]
    assert secret in legal and all(HardWordle().allows(word, *turn) for word in legal)


@given(WORD, WORD)
def test_a_refusal_names_a_fact_that_is_true_of_the_secret_and_not_of_the_query(earlier, secret):
    marks = ULTRA.respond(earlier, secret)
    for query in WORDS:
        if not ULTRA.allows(query, earlier, marks):
            fact = NOTATION.refusal(query, earlier, marks, marks).partition(", ")[2]
            assert holds(fact, secret) and not holds(fact, query)


def test_a_refused_query_costs_no_turn():
    game = Game(["panel", "tarse", "pagle"], rules="wordle-ultra", number=1)
    game.ask("tarse")
    with pytest.raises(MelbotError, match="after tarse scored BGBBY, letter 5 must not be e"):
        game.ask("pagle")
    assert game.queries_left == 5


def test_suggestions_fit_a_query_that_is_in_no_list():
    answers, guesses = read_words("wordle-answers"), read_words("wordle-guesses")
    assistant = Assistant(answers, rules="wordle-ultra", queries=guesses)
    assistant.tell("aeiou", "YYBBB")
    assert fits_the_facts(assistant.suggestion, "aeiou", "YYBBB")


def test_the_built_in_lists_are_won_by_legal_queries():
    answers, guesses = read_words("wordle-answers"), read_words("wordle-guesses")
    model = fit(answers, rules="wordle-ultra", queries=guesses)
    assert evaluate(model).lost == []
    for secret in answers[::10]:
        path = model.path(secret)
        for turn, earlier in enumerate(path, 1):
            marks = ULTRA.respond(earlier, secret)
            assert all(fits_the_facts(query, earlier, marks) for query in path[turn:])
