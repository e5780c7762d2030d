"""The fast paths, held to the definitions."""

import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError
from melbot.core.grower import nodes_by_length
from melbot.core.splits import Split
from melbot.problem import make_problem
from melbot.rules import HardWordle, Mastermind, Melbot, UltraWordle, Wordle, own_game
from melbot.rules.built_in import game_type
from melbot.rules.own_game import OwnGame
from tests.rules.own_rules import Jotto, KeepTheInitial

RESTRICTING = [HardWordle(), UltraWordle(), KeepTheInitial()]


def make_game(rules, queries, secret_count):
    return game_type(rules)(rules, queries, secret_count)


@st.composite
def lists(draw):
    """Distinct queries of one length, rich in repeated letters, and how many are secrets."""
    length = draw(st.integers(1, 15))
    word = st.text("abcß", min_size=length, max_size=length)
    queries = draw(st.lists(word, min_size=1, max_size=12, unique=True))
    return queries, draw(st.integers(1, len(queries)))


def table(game, queries, secret_count):
    return game.responses(np.arange(len(queries))[:, None], np.arange(secret_count)).tolist()


@pytest.mark.parametrize(
    "rules", [Melbot(), Wordle(), Mastermind(), Jotto(), *RESTRICTING], ids=repr
)
@given(lists())
def test_responses_are_those_of_the_rules_and_a_win_is_like_no_other(rules, words):
    queries, count = words
    game = make_game(rules, *words)
    codes, encode = table(game, *words), game.encoder()
    assert game.row_maker(np.arange(len(queries)))(np.arange(count)).T.tolist() == codes
    for query, secret in product(range(len(queries)), range(count)):
        if query == secret:
            assert codes[query].count(codes[query][secret]) == 1
        else:
            assert codes[query][secret] == encode(rules.respond(queries[query], queries[secret]))


@pytest.mark.parametrize("length", range(1, 16))
def test_wordle_with_hundreds_of_letters_at_every_length(length):
    chance, letters = random.Random(length), [chr(0x4E00 + n) for n in range(300)]
    words = ["".join(chance.choices([letter, *letters[:2]], k=length)) for letter in letters]
    words = list(dict.fromkeys(words + [letter * length for letter in letters]))
    expected = [[Wordle().respond(query, secret) for secret in words[:15]] for query in words]
    codes = table(make_game(Wordle(), words, 15), words, 15)
    assert codes == [list(map(game_type(Wordle()).encoder(), row)) for row in expected]


@pytest.mark.parametrize("rules", RESTRICTING, ids=repr)
@given(lists())
def test_hints_allow_exactly_what_the_rules_allow(rules, words):
    queries, count = words
    game = make_game(rules, *words)
    offered, revealed, kept = game.hints()
    for earlier, secret in product(range(len(queries)), range(count)):
        hints = [hint for hint in offered[earlier] if revealed[hint, secret]]
        turn = queries[earlier], rules.respond(queries[earlier], queries[secret])
        allowed = [rules.allows(query, *turn) for query in queries]
        assert kept[hints].all(axis=0).tolist() == allowed
        assert game.legal_queries([earlier], secret).tolist() == np.flatnonzero(allowed).tolist()


@pytest.mark.parametrize("rules", RESTRICTING, ids=repr)
@given(lists(), st.integers(0, 11))
def test_shortlists_are_legal_and_hold_a_candidate(rules, words, opener):
    queries, _ = words
    game, opener = make_game(rules, *words), opener % len(queries)
    nodes = Split(game, nodes_by_length(game), np.array([opener])).children
    for node, shortlist in enumerate(game.shortlist(nodes, 1).T if len(nodes) else []):
        candidates = nodes.candidates[nodes.owner == node]
        turn = queries[opener], rules.respond(queries[opener], queries[candidates[0]])
        assert all(rules.allows(queries[query], *turn) for query in shortlist)
        assert set(candidates) & set(shortlist)


def test_a_subclass_keeps_the_fast_path_until_it_changes_a_rule():
    class Patient(Wordle):
        max_queries = 8

    class Mirrored(Wordle):
        def respond(self, query, secret):
            return super().respond(query, secret)[::-1]

    assert not isinstance(make_game(Patient(), ["ab"], 1), OwnGame)
    assert isinstance(make_game(Mirrored(), ["ab"], 1), OwnGame)


def test_the_limit_on_pairs():
    words = [str(n) for n in range(10_001)]
    assert len(make_game(Jotto(), words[:10_000], 5000).lengths) == 5000
    with pytest.raises(MelbotError, match=r"50,005,000 pairs.*limit.* is 50,000,000"):
        make_game(Jotto(), words, 5000)


def test_the_limit_on_legality_checks(monkeypatch):
    game = make_problem(["ab", "cd"], rules=KeepTheInitial()).game
    monkeypatch.setattr(own_game, "MAX_LEGALITY_CHECKS", 8)
    assert game.hints().kept.shape == (5, 2)
    monkeypatch.setattr(own_game, "MAX_LEGALITY_CHECKS", 7)
    with pytest.raises(MelbotError, match="limit of 7 times"):
        game.hints()
