import json
import runpy
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot.core.errors import MelbotError
from melbot.evaluation import Figures, Round, referee
from melbot.rules import Melbot


class Script:
    """A node that asks `indices` in turn whatever it hears, and is a leaf at the last."""

    def __init__(self, indices, heard, at=-1):
        self.indices, self.heard, self.at = indices, heard, at
        self.is_leaf = at == len(indices) - 1

    def get_child(self, response):
        self.heard.append(response)
        return Script(self.indices, self.heard, self.at + 1)

    def get_query(self):
        return self.indices[self.at]


def asking(*indices):
    return SimpleNamespace(root=Script(indices, heard=[]))


def test_the_player_hears_the_blank_mask_and_then_each_response():
    player = asking(0, 1, 2)
    score = referee(player, ["villager"], queries=["violation", "vi", "villager"])
    assert player.root.heard == ["_ _ _ _ _ _ _ _", "v i _ l a _ _ _", "v i _ _ _ _ _ _"]
    assert score.rounds == (("villager", 3, True),)


def test_a_leaf_that_misses_is_asked_once_more_and_ends_the_round():
    assert referee(asking(0), ["bear", "pear"]).rounds == (("bear", 1, True), ("pear", 2, False))


def test_a_root_that_is_a_leaf_has_one_query():
    player = SimpleNamespace(root=Script([0], [], at=0))
    assert referee(player, ["bear", "pear"]).rounds == (("bear", 1, True), ("pear", 1, False))


@pytest.mark.parametrize("index", [-1, 1, 10**30])
def test_an_index_outside_the_list_is_charged_the_limit(index):
    assert referee(asking(index, 0), ["bear"], max_queries=7).rounds == (("bear", 7, False),)


def test_the_last_query_allowed_can_still_win():
    score = referee(asking(0, 1, 2), ["a", "b", "c"], max_queries=2)
    assert score.rounds == (("a", 1, True), ("b", 2, True), ("c", 2, False))


def test_a_longer_word_wins_only_with_prefix_wins():
    assert referee(asking(0, 1), ["abler", "able"]).total == 3
    assert referee(asking(0, 1), ["abler", "able"], prefix_wins=True).total == 2


def test_queries_are_integers_of_any_kind():
    assert referee(asking(np.uint8(0)), ["bear"]).win_rate == 1
    with pytest.raises(MelbotError, match=r"get_query\(\) returned 0.0, not an integer"):
        referee(asking(0.0), ["bear"])


class NoRepeats(Melbot):
    max_queries = 6

    def respond(self, query, secret):
        return "no"

    def allows(self, query, earlier_query, response):
        assert response == "no"
        return query != earlier_query


def test_other_rules_give_the_responses_the_limit_and_the_legal_queries():
    player = asking(0, 1, 0, 2)
    score = referee(player, ["a", "b", "c"], rules=NoRepeats())
    assert score.rounds == (("a", 1, True), ("b", 2, True), ("c", 6, False))
    assert player.root.heard[-3:] == ["_", "no", "no"]


@pytest.mark.parametrize(
    ("secrets", "options", "message"),
    [
        ([], {}, "empty"),
        (["bear", "b_ar"], {}, r"secrets\[1\] is 'b_ar'"),
        (["bear"], {"queries": ["a" * 65]}, r"queries\[0\] has 65 letters"),
        (["bear"], {"max_queries": 0}, "max_queries"),
        (["bear"], {"max_queries": 2.5}, "max_queries"),
    ],
)
def test_bad_input_is_named(secrets, options, message):
    with pytest.raises(MelbotError, match=message):
        referee(asking(0), secrets, **options)


@pytest.mark.parametrize("secrets", ["bear", ["bear", 3]])
def test_wrong_types_are_refused_as_my_fit_refuses_them(secrets):
    with pytest.raises(TypeError, match="secrets"):
        referee(asking(0), secrets)


dictionaries = st.lists(st.text("ab", min_size=1, max_size=3), min_size=1, max_size=6)


@pytest.fixture(scope="module")
def play_round(shared):
    return runpy.run_path(str(shared / "judge.py"))["play_round"]


@given(dictionaries, st.lists(st.integers(-1, 6), min_size=1, max_size=6), st.integers(1, 8))
def test_rounds_match_the_reference_judge(play_round, words, indices, limit):
    expected = [(word, *play_round(asking(*indices), words, word, limit)[:2]) for word in words]
    assert list(referee(asking(*indices), words, max_queries=limit).rounds) == expected


@given(dictionaries, st.integers(1, 8))
def test_asking_in_order_costs_each_secret_its_place(words, limit):
    places = [words.index(word) + 1 for word in words]
    score = referee(asking(*range(len(words))), words, max_queries=limit)
    assert score.total == sum(min(place, limit) for place in places)
    assert score.lost == [word for word in words if words.index(word) >= limit]
    assert score.total == sum(score.by_length.values())
    assert score.total == sum(queries * count for queries, count in score.spread.items())


def test_the_json_form():
    figures = Figures((Round("bear", 1, True), Round("tiger", 4, False)), pickle_bytes=9)
    assert json.loads(json.dumps(figures.to_dict())) == {
        "fit_seconds": None,
        "pickle_bytes": 9,
        "secrets": 2,
        "total": 5,
        "average": 2.5,
        "win_rate": 0.5,
        "worst": 4,
        "spread": {"1": 1, "4": 1},
        "by_length": {"4": 1, "5": 4},
        "lost": ["tiger"],
    }
    assert "Training time" not in str(figures)


def test_the_text_form_hides_no_loss_and_steers_no_terminal():
    text = str(Figures((Round("bear", 1, True),) * 99_999 + (Round("\x1b[2J", 2, False),)))
    assert "99.99% (1 lost)" in text
    assert "\x1b" not in text
    assert str(Figures((Round("bear", 1, False),) * 25)).endswith("bear and 5 more")


def test_the_worker_loads_neither_the_grader_nor_numpy_for_a_submission(project):
    code = "import sys, melbot.grading.sandbox.worker; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=project, text=True).split()
    assert "melbot.grading.sandbox.walkers" in loaded
    assert not {"melbot.grading.sandbox.processes", "rich", "numba", "numpy"} & set(loaded)
