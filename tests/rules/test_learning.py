"""The learner on games other than Melbot, against known results."""

from itertools import product
from string import ascii_lowercase

import pytest

from melbot import Rules, evaluate, fit, read_words
from melbot.core.meter import Meter
from melbot.core.settings import Settings
from melbot.model.choosing import learn_levels
from melbot.problem import make_problem
from tests.rules.own_rules import Jotto


class Questions(Rules):
    """A query with a q asks whether the secret has an a in that place. Others tell nothing."""

    name = "questions"

    def respond(self, query, secret):
        return str(secret[query.index("q")] == "a") if "q" in query else "no"


class Pegs(Rules):
    name = "pegs"

    def respond(self, query, secret):
        black = sum(map(str.__eq__, query, secret))
        return f"{black} {sum(min(query.count(c), secret.count(c)) for c in set(query)) - black}"


def codes(colours, pegs):
    return list(map("".join, product(colours, repeat=pegs)))


@pytest.mark.parametrize("bits", [4, 5, 6, 7])
def test_perfect_questions_are_used_for_halving(bits):
    questions = ["x" * at + "q" for at in range(bits)]
    model = fit(codes("ab", bits), rules=Questions(), queries=questions)
    assert evaluate(model).total == 2**bits * (bits + 0.5)


def test_good_questions_are_found_among_thousands_of_idle_words():
    others = codes("cdefgh", 5)[:3000] + ["x" * at + "q" for at in range(6)]
    assert evaluate(fit(codes("ab", 6), rules=Questions(), queries=others)).total == 416


@pytest.mark.slow
def test_mastermind_as_rules_of_ones_own_is_near_the_published_optimum():
    assert 5625 <= evaluate(fit(codes("abcdef", 4), rules=Pegs())).total <= 5660


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["wordle-hard", "wordle-ultra"])
def test_hard_mode_on_the_built_in_answers_alone_is_won(rules):
    assert evaluate(fit(read_words("wordle-answers"), rules=rules)).lost == []


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["wordle-hard", "wordle-ultra"])
def test_hard_mode_on_the_original_answers_alone_is_won(shared, rules):
    answers = read_words(shared / "data/wordle/answers-2315.txt")
    assert evaluate(fit(answers, rules=rules)).lost == []


@pytest.mark.slow
def test_hard_mode_on_the_longer_lists_is_won(shared):
    answers, guesses = (
        read_words(shared / "data/wordle" / name)
        for name in ("answers-3158.txt", "guesses-14855.txt")
    )
    assert evaluate(fit(answers, rules="wordle-hard", queries=guesses)).lost == []


def near_words():
    return ["a" * at + c + "a" * (5 - at) for at in range(6) for c in ascii_lowercase]


def work_under(max_queries, watch=None):
    meter, problem = Meter(watch), make_problem(near_words(), rules="wordle")
    learn_levels(problem, Settings(max_queries=max_queries), (), meter)
    return meter.work


def test_a_hopeless_limit_takes_a_bounded_amount_of_work():
    assert work_under(6) <= 3 * work_under(40)


def test_a_watcher_can_end_the_rescue():
    seen = []
    assert work_under(6, lambda doing: True) < work_under(6, seen.append)
    assert seen[0] == "query 1, 0 of 151 rounds won"
    assert seen[-1].startswith("trying to win back")


def test_a_coarse_criterion_does_not_take_its_ties_for_twins():
    words = list(read_words("wordle-answers"))[::5]
    usual, coarse = (fit(words, rules=Jotto(), criterion=name) for name in ("queries", "groups"))
    assert evaluate(coarse).total < 1.02 * evaluate(usual).total
