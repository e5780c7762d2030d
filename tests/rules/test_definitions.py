"""The rules as they are written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, Rules, evaluate, fit
from melbot.rules import HardWordle, Melbot, Wordle
from melbot.rules.own_file import rules_from_file
from tests.rules.own_rules import Jotto, KeepTheInitial

FIVE = st.text("abc", min_size=5, max_size=5)


@pytest.mark.parametrize(
    ("query", "secret", "marks"),
    [
        ("geese", "those", "BBBGG"),
        ("sease", "essay", "YYYYB"),
        ("zorro", "crane", "BBYBB"),
        ("assess", "issues", "BGGYBG"),
    ],
)
def test_known_marks(query, secret, marks):
    assert Wordle().respond(query, secret) == marks


@given(FIVE, FIVE)
def test_each_letter_is_coloured_as_often_as_both_words_have_it_leftmost_first(query, secret):
    marks = Wordle().respond(query, secret)
    assert [mark == "G" for mark in marks] == [q == s for q, s in zip(query, secret, strict=True)]
    for letter in "abc":
        own = "".join(mark for mark, asked in zip(marks, query, strict=True) if asked == letter)
        assert len(own.replace("B", "")) == min(query.count(letter), secret.count(letter))
        assert "BY" not in own.replace("G", "")
    assert HardWordle().allows(secret, query, marks)


@pytest.mark.parametrize(
    ("query", "earlier", "marks", "legal"),
    [
        ("pagle", "tarse", "BGBBY", True),  # the yellow stays where it was
        ("tarse", "tarse", "BGBBY", True),  # the greys come again
        ("eagle", "tarse", "BGBBY", True),
        ("agile", "tarse", "BGBBY", False),  # the green has moved
        ("paint", "tarse", "BGBBY", False),  # the yellow is gone
        ("sense", "geese", "BYYBB", True),
        ("crane", "geese", "BYYBB", False),  # one e where two were coloured
    ],
)
def test_hard_mode(query, earlier, marks, legal):
    assert HardWordle().allows(query, earlier, marks) is legal


def test_only_rules_with_an_allows_of_their_own_restrict():
    kinds = Melbot, Wordle, Jotto, HardWordle, KeepTheInitial
    assert [kind().restricts for kind in kinds] == [False, False, False, True, True]


class Nameless(Rules):
    respond = Jotto.respond


class Impostor(Wordle):
    respond = Jotto.respond


class Numbers(Jotto):
    def respond(self, query, secret):
        return [len(query)]


class TooStrict(Jotto):
    def allows(self, query, earlier_query, response):
        return False


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("jotto", "rules must be melbot, wordle, wordle-hard, .* or an instance"),
        (Jotto, "an instance of Rules"),
        (Nameless(), "Nameless needs a `name`"),
        (Impostor(), "Impostor needs a `name` of its own"),
        (Numbers(), r"respond\(\) must return a string, not \[3\]"),
        (TooStrict(), r"allows\(\) must accept a word that could be the secret"),
    ],
)
def test_faulty_rules_are_refused(rules, message):
    with pytest.raises(MelbotError, match=message):
        fit(["cat", "cot", "dog"], rules=rules)


def test_a_subclass_may_lift_the_bound_on_length():
    class Long(Wordle):
        name, max_length = "long", 64

    words = [a + "x" * 62 + b for a in "ab" for b in "ab"]
    assert evaluate(fit(words, rules=Long())).lost == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("Game = 1", "no subclass of Rules named 'Game'"),
        ("def (", "invalid syntax"),
        ("\n1 / 0", "game.py, line 2: ZeroDivisionError"),
        ("from melbot import Rules\nclass Game(Rules): name = 'g'", "abstract"),
    ],
)
def test_a_faulty_file_of_rules_is_explained(tmp_path, source, message):
    (tmp_path / "game.py").write_text(source)
    with pytest.raises(MelbotError, match=message):
        rules_from_file(str(tmp_path / "game.py"), "Game")
