"""The plain learner is a valid submission, and agrees with the fast one where it should."""

import importlib.util

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import melbot
from melbot.evaluation import grade, referee
from melbot.rules import Melbot

MAX_LINES = 230
# The plain form of each criterion of the fast learner's that goes by sizes alone.
SCORES = {
    "entropy": lambda sizes, _: (sizes * np.log2(np.maximum(sizes, 1))).sum(axis=1),
    "expected_size": lambda sizes, _: (sizes**2).sum(axis=1),
    "largest": lambda sizes, _: sizes.max(axis=1),
    "groups": lambda sizes, _: -np.count_nonzero(sizes, axis=1),
}
# Few letters make many ties and prefixes. So few words cannot reach the limit of a round.
word_lists = st.lists(st.text("abñ", min_size=1, max_size=4), min_size=1, max_size=13)


@pytest.fixture(scope="module")
def path(project):
    return project / "eval" / "plain_submit.py"


@pytest.fixture(scope="module")
def edited(path):
    """Gives the file as a module, with these of its names replaced."""

    def load(**replaced):
        spec = importlib.util.spec_from_file_location("plain_submit", path)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        vars(module).update(replaced)
        return module

    return load


@pytest.fixture(scope="module")
def words():
    return sorted(word for word in melbot.read_words("english") if len(word) <= 6)[::8]


def paths(model, words):
    return [model.path(word) for word in words]


def plain_paths(plain, words):
    return paths(melbot.import_tree(plain.my_fit(words), words), words)


def test_it_is_short(path):
    assert len(path.read_text(encoding="utf-8").splitlines()) <= MAX_LINES


def test_the_strict_grader_passes_it_on_an_untidy_list(path, words):
    long_words = ["a" * 64, "a" * 63 + "b", "a" * 63 + "c", "b" + "a" * 63]
    result = grade(path, [*words[::-1], *words[:9], "año", "años", "ж", *long_words], trials=1)
    assert result.figures.win_rate == 1 and not result.warnings


@given(word_lists)
def test_the_table_and_the_sizes_follow_the_rules(edited, words):
    plain, rules = edited(), Melbot()
    candidates = [index for index, word in enumerate(words) if len(word) == len(words[0])]
    sizes = plain.group_sizes(plain.response_table(words), candidates)
    for query, row in zip(words, sizes, strict=True):
        responses = [rules.respond(query, words[secret]) for secret in candidates]
        assert sorted(row[row > 0]) == sorted(map(responses.count, set(responses)))


@pytest.mark.parametrize("criterion", SCORES)
def test_it_asks_what_the_fast_learner_asks_without_shortlist_or_lookahead(
    criterion, edited, words
):
    fast = melbot.fit(words, criterion=criterion, shortlist=False, lookahead=0)
    assert plain_paths(edited(score=SCORES[criterion]), words) == paths(fast, words)


@given(word_lists, st.sampled_from(list(SCORES)))
def test_the_two_break_ties_alike(edited, words, criterion):
    words = sorted(set(words))
    fast = melbot.fit(words, criterion=criterion, shortlist=False, lookahead=0)
    assert plain_paths(edited(score=SCORES[criterion]), words) == paths(fast, words)


@given(word_lists)
def test_even_the_worst_score_wins_every_round(edited, words):
    plain = edited(score=lambda sizes, can_win: can_win - sizes.max(axis=1))
    assert not referee(plain.my_fit(words), words).lost


@given(word_lists)
def test_lookahead_never_raises_the_total(edited, words):
    words = sorted(set(words))
    greedy, ahead = (referee(edited(WIDTH=width).my_fit(words), words) for width in (1, 3))
    assert ahead.total <= greedy.total


def test_lookahead_sees_what_sizes_cannot(edited):
    """`bulb` and `rack` make groups of the same sizes, but those of `bulb` are easier."""
    words = ["rack", "bank", "bulb", "burn", "bust", "muck", "neck", "rock"]
    totals = [referee(edited(WIDTH=width).my_fit(words), words).total for width in (1, 4)]
    assert totals == [19, 18]


@pytest.mark.slow
def test_it_beats_every_published_solution_on_the_courses_list(edited, shared):
    words = list(melbot.read_words(shared / "data/melbot/course.txt"))
    played = referee(edited().my_fit(words), words)
    assert played.total <= 20_520 and not played.lost
