"""The short cuts that keep a large job's wait short, forced on small lists."""

import time

import pytest

from melbot import evaluate, fit, read_words
from melbot.play import Assistant
from melbot.search import openers, positions, rank_openers, search
from melbot.search.search import learnt_paths
from tests.search.seams import starting_from

WORDS = [word for word in read_words("english") if len(word) == 6][::4]


def test_the_time_limit_counts_the_first_tree(monkeypatch):
    def learn_for_an_hour(problem, real=time.monotonic):
        monkeypatch.setattr(time, "monotonic", lambda: real() + 3600)
        return learnt_paths(problem, ())

    with starting_from(learn_for_an_hour):
        result = search(read_words("english"), length=4, exact=True, time_limit=600)
    assert result.stopped == "time_limit" and not result.lost


def test_a_result_has_the_referees_figures():
    result = search(WORDS, width=1)
    assert result.figures.to_dict() == evaluate(result.model).to_dict()


def test_a_review_leaves_its_largest_positions_to_the_learner(monkeypatch):
    monkeypatch.setattr(positions, "PROMPT_PAIRS", len(WORDS) ** 2)
    assistant = Assistant(WORDS, length=6)
    assistant.tell(WORDS[0], "_ _ _ _ _ _")
    review = assistant.review()
    assert not review.turns[0].best_proven and review.next.best_proven
    assert review.turns[0].expected == pytest.approx(evaluate(fit(WORDS)).average)


def test_only_the_openers_that_the_learner_likes_best_are_searched(monkeypatch):
    every = rank_openers(WORDS, top=6)
    monkeypatch.setattr(openers, "SCREENED_PAIRS", 0)
    monkeypatch.setattr(openers, "OVERSAMPLING", 9)
    screened = rank_openers(WORDS, top=2)
    learnt = [evaluate(fit(WORDS, first=opener.query)).total for opener in (*screened, *every)]
    assert len(screened) == 2 and min(learnt[:2]) == min(learnt)
