"""No total or proof is reported that the rules' own definition does not bear out."""

import itertools
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, evaluate, read_words
from melbot.rules import Rules
from melbot.search import rank_openers, search
from melbot.search.kernel.engine import Engine
from melbot.search.verify import check_by_referee
from tests.search.seams import compiling

PAIRS = ["aa", "ab", "ba", "bb"]
WORDS = ["".join(letters) for letters in itertools.product("abc", repeat=2)]


class Matches(Rules):
    name = "matches"

    def respond(self, query, secret):
        return str(sum(map(str.__eq__, query, secret)))


class Restricted(Matches):
    def __init__(self, allows):
        self.rule = allows

    def allows(self, query, earlier_query, response):
        return self.rule(query, earlier_query, response)


@pytest.mark.parametrize("run", [search, rank_openers])
def test_rules_that_forbid_a_candidate_are_refused(run):
    with pytest.raises(MelbotError, match=r"forbid '..' after '..' has had the response '\d'"):
        run(PAIRS, rules=Restricted(lambda query, earlier, _: query < earlier), exact=True)


def test_they_are_refused_even_if_there_is_nothing_to_search():
    with pytest.raises(MelbotError, match="could still be the secret"):
        search(PAIRS[:2], rules=Restricted(lambda *_: False))


@given(word=st.sampled_from(WORDS), earlier=st.sampled_from(WORDS), response=st.sampled_from("012"))
def test_one_forbidden_turn_is_named_only_if_the_word_could_be_the_secret(word, earlier, response):
    rules = Restricted(lambda *turn: turn != (word, earlier, response))
    if word != earlier and rules.respond(earlier, word) == response:
        with pytest.raises(MelbotError, match=f"'{word}' after '{earlier}' .* '{response}'"):
            search(WORDS, rules=rules, exact=True)
    else:
        result = search(WORDS, rules=rules, exact=True)
        assert result.proven and evaluate(result.model).total == result.total


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"total": 9}, "counts 9 queries and 0 lost, but the referee 10 and 0"),
        ({"lost": ["bat"]}, "counts 10 queries and 1 lost, but the referee 10 and 0"),
        ({"weighted_total": 7}, "weighted total of 7, but the referee 20"),
    ],
)
def test_figures_that_the_referee_does_not_confirm_are_an_error(change, message):
    result = search(["bat", "cat", "hat", "mat"], weights=[1, 2, 3, 4])
    with pytest.raises(MelbotError, match=message):
        check_by_referee(result.model, replace(result, **change))


def test_rules_that_change_their_answers_give_no_proof():
    rules = Restricted(lambda *_: True)

    def turn_strict():
        rules.rule = lambda *_: False

    with compiling(turn_strict), pytest.raises(MelbotError, match="could still be the secret"):
        search(WORDS, rules=rules, exact=True)


def test_an_openers_proven_total_is_played_too(monkeypatch):
    attempt = Engine.attempt
    monkeypatch.setattr(Engine, "attempt", lambda *arguments: attempt(*arguments) - 1)
    with pytest.raises(MelbotError, match="when played"):
        rank_openers(read_words("english"), length=12, top=1, exact=True, jobs=1)
