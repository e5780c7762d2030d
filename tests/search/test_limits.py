"""All that use the search stop at a time limit, and then claim no proof."""

import json

import joblib
import pytest

from melbot import MelbotError, fit, read_words
from melbot.explore import Splits, regret
from melbot.play import Assistant
from melbot.search import search

# Proving the best opener of these takes minutes.
WORDS = [word for word in read_words("english") if len(word) == 4]
LIMITS = {"exact": True, "time_limit": 0.1, "jobs": 1, "memory": 64}
FLAGS = "--length 4 --exact --time-limit 0.1 --jobs 1 --memory 64M --json"


@pytest.fixture(scope="module")
def model():
    return fit(WORDS)


def test_the_best_query_at_a_position(model):
    best = Splits(model).optimal(**LIMITS)
    assert not best.proven and best.extra <= 0


def test_regrets_still_sum_to_what_was_gained(model):
    table = regret(model, **LIMITS)
    assert not table.attrs["proven"]
    assert table["regret"].sum() == table.attrs["total"] - table.attrs["best_total"]


def test_a_review(command):
    done = command("review", "--secret", "time", "have", "time", *FLAGS.split())
    assert not json.loads(done.out)["turns"][0]["best_proven"]


def test_a_suggestion(command):
    advice = json.loads(command("assist", *FLAGS.split()).out)
    assert advice["suggestion"] and not advice["proven"]


@pytest.mark.parametrize("limit", [{"jobs": 0}, {"memory": -1}, {"time_limit": -1}])
def test_each_checks_its_limits(model, limit):
    reviewed = Assistant(WORDS)
    reviewed.replay(["time"], "time")
    for use in (
        lambda: Assistant(WORDS, exact=True, **limit),
        lambda: reviewed.review(**limit),
        lambda: regret(model, **limit),
        lambda: Splits(model).optimal(**limit),
    ):
        with pytest.raises(MelbotError, match=next(iter(limit))):
            use()


@pytest.mark.parametrize("backend", ["multiprocessing", "loky"])
def test_a_joblib_backend_of_processes_changes_nothing(backend):
    with joblib.parallel_config(backend):
        assert search(WORDS[:60], jobs=2).total == search(WORDS[:60], jobs=1).total
