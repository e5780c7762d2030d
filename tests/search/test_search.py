"""The search as its users call it: results, workers, limits and bad input."""

import json
import subprocess
import sys

import joblib
import pytest

import melbot
from melbot import MelbotError, evaluate, export, fit, read_words
from melbot.search import rank_openers, search
from tests.search.seams import compiling, handing_out

ENGLISH = read_words("english")
SEVENS = [word for word in ENGLISH if len(word) == 7][:300]


def test_it_improves_on_the_learner_at_every_length():
    learnt = evaluate(melbot.fit(ENGLISH))
    result = search(ENGLISH, width=4)
    played = evaluate(result.model)
    assert played.total == result.total < learnt.total
    assert result.lower_bound == sum(bounds.lower_bound for bounds in result.lengths.values())
    for length, bounds in result.lengths.items():
        assert bounds.lower_bound <= bounds.total <= learnt.by_length[length]
    assert not result.proven and result.stopped is None
    assert (
        melbot.evaluation.referee(
            result.model, ENGLISH, queries=result.model.queries, prefix_wins=True
        ).total
        == result.total
    )


@pytest.mark.parametrize(
    "options",
    [
        pytest.param({"words": ENGLISH, "width": 5}, marks=pytest.mark.slow),
        {"words": SEVENS, "width": 1, "exact": True},
        pytest.param(
            {"words": read_words("wordle-answers"), "rules": "wordle-hard", "width": 6},
            marks=pytest.mark.slow,
        ),
    ],
)
def test_the_tree_depends_on_neither_workers_nor_memory(options):
    settings = [{"jobs": 1}, {"jobs": 2}, {"jobs": 5}, {"jobs": 2, "memory": 40}]
    assert len({export(search(**options, **setting).model) for setting in settings}) == 1


def test_a_time_limit_returns_a_whole_tree_and_true_bounds():
    result = search(ENGLISH, exact=True, width=2, time_limit=0.5)
    assert result.stopped == "time_limit" and not result.proven
    assert evaluate(result.model).total == result.total
    for length in (11, 12, 13):
        least = search(ENGLISH, length=length, exact=True).total
        assert result.lengths[length].lower_bound <= least <= result.lengths[length].total


def test_climbing_to_a_proof_ends_where_going_straight_does():
    straight = search(SEVENS, width=1, exact=True)
    climbed = search(SEVENS, width=1, exact=True, time_limit=600)
    assert climbed.proven and export(climbed.model) == export(straight.model)


def test_ctrl_c_returns_the_best_tree_and_progress_only_improves():
    seen = []

    def progress(now):
        seen.append(now)
        if len(seen) == 6:
            raise KeyboardInterrupt

    result = search(ENGLISH, exact=True, progress=progress)
    assert result.stopped == "interrupt" and evaluate(result.model).total == result.total
    totals, bounds = [now.total for now in seen], [now.lower_bound for now in seen]
    assert totals == sorted(totals, reverse=True) and result.total <= totals[-1]
    assert bounds == sorted(bounds) and result.lower_bound >= bounds[-1]


def test_a_family_beyond_the_limit_is_proven_impossible():
    result = search([word for word in ENGLISH if len(word) in (4, 12)], max_queries=9)
    assert result.impossible and result.lost and not result.proven
    assert result.lengths[4].impossible and not result.lengths[12].impossible


def test_such_a_family_is_a_proof_even_where_the_search_had_no_time():
    family = [letter + "aaa" for letter in "abcdefghijklmnop"]
    with compiling(lambda: bytes(1 << 62)):
        result = search(family, rules="wordle", width=1)
    assert result.impossible and result.stopped == "out_of_memory"


@pytest.mark.slow
def test_it_wins_the_rounds_that_the_learner_loses(monkeypatch):
    monkeypatch.setattr("melbot.core.learner.rescue", lambda game, levels, *_: levels)
    job = {"words": read_words("wordle-answers"), "rules": "wordle-hard", "first": "eerie"}
    assert evaluate(fit(**job)).lost
    assert not evaluate(search(**job).model).lost


def test_openers_are_ranked_by_what_the_search_finds_under_them():
    ranked = rank_openers(SEVENS, top=3, exact=True)
    assert len(ranked) == 3 and ranked[0].total == search(SEVENS, exact=True).total
    for opener in ranked:
        assert opener.total == search(SEVENS, first=opener.query, exact=True).total


@pytest.mark.slow
def test_a_second_process_runs_from_the_compile_cache():
    script = (
        "import json, melbot.search as s, melbot.search.kernel.entry as e; run = e.run.quick;"
        f"total = s.search({SEVENS}, exact=True).total;"
        "print(json.dumps([total, len(run.stats.cache_hits), len(run.stats.cache_misses)]))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert json.loads(done.stdout) == [search(SEVENS, exact=True).total, 1, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"width": 0}, "width must be"),
        ({"time_limit": 0}, "time_limit must be"),
        ({"time_limit": float("nan")}, "time_limit must be"),
        ({"jobs": 0}, "jobs must be"),
        ({"memory": "2G"}, "memory must be"),
        ({"first": "zzzz"}, "'zzzz' is not among"),
        ({"max_queries": 251}, "up to 250"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(MelbotError, match=message):
        search(ENGLISH, **options)


def test_the_deepest_search_allowed():
    family = [chr(0x4E00 + number) + "x" for number in range(250)]
    result = search(family, max_queries=250, exact=True)
    assert result.proven and result.total == 250 * 251 // 2


def test_joblibs_n_jobs_is_heeded_unless_jobs_is_given():
    def jobs_of(**options):
        counts = set()
        with handing_out(lambda _, workers: counts.add(workers.jobs)):
            rank_openers(["bat", "cat", "hat"], **options)
        return counts.pop()

    with joblib.parallel_config(n_jobs=5):
        assert (jobs_of(), jobs_of(jobs=3)) == (5, 3)
    assert jobs_of() == joblib.cpu_count()
