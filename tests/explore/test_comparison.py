import itertools
import subprocess
import sys

import numpy as np
import pytest

from melbot import MelbotError, evaluate, fit, read_words
from melbot.evaluation import grade
from melbot.explore import compare
from melbot.words import WordList
from tests.rules.own_rules import Jotto

WORDS = list(read_words("english"))[::40]
FAMILY = ["bear", "dear", "fear", "gear"]


def names(comparison):
    return [row.name for row in comparison.rows]


def test_every_combination_is_a_row_with_the_rounds_of_that_fit():
    criteria, lookaheads = ["largest", "entropy"], [0, "full"]
    comparison = compare(WORDS, criterion=criteria, lookahead=lookaheads, balance=0.5, trials=1)
    assert names(comparison) == [
        "largest lookahead=0 balance=0.5",
        "largest lookahead=full balance=0.5",
        "entropy lookahead=0 balance=0.5",
        "entropy lookahead=full balance=0.5",
        "frequency solver",
        "elimination solver",
    ]
    combinations = itertools.product(criteria, lookaheads)
    for row, (criterion, lookahead) in zip(comparison.rows[:4], combinations, strict=True):
        alone = evaluate(fit(WORDS, criterion=criterion, lookahead=lookahead, balance=0.5))
        assert (row.figures.rounds, row.figures.pickle_bytes) == (alone.rounds, alone.pickle_bytes)
        assert (row.settings["criterion"], row.settings["lookahead"]) == (criterion, lookahead)


@pytest.mark.parametrize(
    "rules", ["melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind", Jotto()]
)
def test_every_row_plays_the_same_problem(rules):
    problem = {"rules": rules, "length": 5, "queries": ["roate", "chump"], "max_queries": 3}
    words = WORDS[::2]
    comparison = compare(iter(words), **problem, trials=1)
    assert comparison.rows[0].name == "default"
    assert comparison.rows[0].figures.rounds == evaluate(fit(words, **problem)).rounds
    secrets = sorted(word for word in words if len(word) == 5)
    for row in comparison.rows:
        assert [played.secret for played in row.figures.rounds] == secrets
        assert row.figures.worst <= 3


def test_solvers_follow_the_lists_counts_and_have_no_time_or_size():
    words = WordList(tuple(FAMILY), counts=(1, 4, 2, 3))
    figures = compare(words, lookahead=0).rows[1].figures
    asked = {played.secret: played.queries for played in figures.rounds}
    assert asked == {"dear": 1, "gear": 2, "fear": 3, "bear": 4}
    assert (figures.fit_seconds, figures.pickle_bytes) == (None, None)
    assert names(compare(words, lookahead=0, solvers=False)) == ["lookahead=0"]


def test_a_criterion_may_be_a_function():
    def spread_out(sizes):
        return -len(sizes)

    own, groups = compare(WORDS, criterion=[spread_out, "groups"], solvers=False, trials=1).rows
    assert (own.name, own.figures.rounds) == ("spread_out", groups.figures.rounds)


def last(position):
    return position.candidates[-1]


def test_a_rule_plays_beside_the_default():
    default, own = compare(WORDS, choose=last, solvers=False, trials=1).rows
    assert (default.name, default.figures.rounds) == ("default", evaluate(fit(WORDS)).rounds)
    assert (own.name, own.figures.rounds) == ("last", evaluate(fit(WORDS, choose=last)).rounds)
    assert own.figures.rounds != default.figures.rounds


def test_a_failing_rule_fails_only_its_row():
    rules = [lambda position: 1 / 0, None, lambda position: None, last, last]
    comparison = compare(FAMILY, choose=rules, width=1, solvers=False)
    assert names(comparison) == [
        "width=1",
        "<lambda> width=1",
        "<lambda> width=1 (2)",
        "last width=1",
    ]
    assert [row.figures is None for row in comparison.rows] == [False, True, False, False]
    assert "ZeroDivisionError" in comparison.rows[1].error


def test_the_shortlist_is_a_setting():
    comparison = compare(WORDS, shortlist=[True, False], solvers=False, trials=1)
    assert names(comparison) == ["shortlist=True", "shortlist=False"]
    rounds = [evaluate(fit(WORDS, shortlist=each)).rounds for each in (True, False)]
    assert [row.figures.rounds for row in comparison.rows] == rounds
    assert rounds[0] != rounds[1]


def test_the_first_fit_is_not_timed_and_rows_take_turns_for_their_median(monkeypatch):
    durations, clock, turns = iter([1, 8, 2, 10, 20, 90]), [0], []

    def progress(doing):
        turns.append(doing)
        clock[0] = 0

    def slow(position):
        if not position.history:
            clock[0] += next(durations)

    monkeypatch.setattr("time.perf_counter", lambda: clock[0])
    comparison = compare(FAMILY, choose=slow, width=[2, 3], solvers=False, progress=progress)
    names = "width=2", "slow width=2", "width=3", "slow width=3"
    assert turns == ["Warming up", *(f"Trial {n} of 3: {name}" for n in "123" for name in names)]
    assert [row.figures.fit_seconds for row in comparison.rows] == [0, 2, 0, 10]


def test_a_submission_gets_the_graders_figures_and_a_failure_its_own_row(project, tmp_path):
    dummy, broken = project / "eval" / "dummy_submit.py", tmp_path / "broken.py"
    broken.write_text("def my_fit(words):\n    return 1 / 0\n")
    words, submit = WORDS[::-1], [broken, dummy, str(dummy), tmp_path / "absent.py"]
    _, failed, graded, absent = compare(words, width=1, submit=submit, solvers=False, trials=1).rows
    alone = grade(dummy, words, trials=1).figures
    assert (graded.name, graded.figures.rounds) == (str(dummy), alone.rounds)
    assert graded.figures.pickle_bytes == alone.pickle_bytes
    assert (graded.name, graded.kind) == (str(dummy), "submission")
    assert failed.figures is None and "line 2: ZeroDivisionError" in failed.error
    assert absent.figures is None and "cannot read" in absent.error


def test_a_submission_shares_the_limit_and_is_noted_to_lack_the_other_queries(project, tmp_path):
    (tmp_path / "a.py").write_bytes((project / "eval" / "dummy_submit.py").read_bytes())
    options = {"length": 4, "max_queries": 2, "width": 1, "trials": 1}
    row = compare([*FAMILY, "tiger"], submit=tmp_path, **options).rows[1]
    assert (row.name, len(row.figures.rounds)) == (str(tmp_path / "a.py"), 4)
    assert len(row.figures.lost) == 2
    [warning] = row.warnings
    assert warning.startswith("it could ask only the secrets, not the 1 other allowed word")


@pytest.mark.slow  # Each submission starts a program of its own.
def test_each_value_of_an_option_is_a_row_and_a_peer_gets_none(project):
    ours, dummy = project / "submit.py", project / "eval" / "dummy_submit.py"
    options = [{"lookahead": np.array([0, 2]), "criterion": "largest"}, {}]
    comparison = compare(WORDS, submit=ours, options=options, peers=dummy, solvers=False, trials=1)
    swept = [f"{ours} lookahead={levels} criterion=largest" for levels in (0, 2)]
    assert names(comparison) == [*swept, str(ours), str(dummy)]
    for row in comparison.rows[:3]:
        assert row.figures.total == evaluate(fit(WORDS, **row.settings)).total
    assert comparison.rows[0].figures.total != comparison.rows[1].figures.total
    assert comparison.rows[3].error is None


@pytest.mark.parametrize("weights", [None, [4, 3, 2, 1]])
def test_a_saved_model_is_played_by_the_weights_of_the_comparison(tmp_path, weights):
    model = fit(FAMILY, weights=[1, 2, 3, 4])  # It asks the last word first, and so on.
    model.save(path := tmp_path / "best.json")
    _, *rows = compare(FAMILY, weights=weights, width=1, models=[path, model], solvers=False).rows
    assert [(row.name, row.kind) for row in rows] == [(str(path), "model"), ("model", "model")]
    for row in rows:
        assert (row.figures.total, row.figures.weighted_total) == (10, weights and 30)
        assert row.figures.fit_seconds == pytest.approx(model.fit_seconds, abs=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"criterion": ["entropy", "gini"]}, "criterion must be .* not 'gini'"),
        ({"lookahead": [0, -1]}, "lookahead must be"),
        ({"width": [[1]]}, "width must be"),
        ({"width": []}, "width is an empty list"),
        ({"balance": float("nan")}, "balance must be"),
        ({"width": range(1, 101), "lookahead": [0, 1, 2]}, "300 combinations; the limit is 200"),
        ({"choose": "mine.py:rule"}, "choose must be a function"),
        ({"choose": []}, "choose is an empty list"),
        ({"choose": [min, max], "width": range(1, 101)}, "300 combinations"),
        ({"shortlist": [True, "no"]}, "shortlist must be True or False"),
        ({"trials": 0}, "trials must be"),
        ({"time_limit": 0}, "time_limit must be"),
        ({"submit": [3]}, "paths of files or folders, not 3"),
        ({"options": {"width": 2}}, "options go to a submission"),
        ({"options": "width=2", "submit": "a.py"}, "options must be a mapping"),
        ({"options": {"depth": []}, "submit": "a.py"}, "depth is an empty list"),
        ({"options": {"depth": min}, "submit": "a.py"}, "JSON values"),
        ({"models": fit(FAMILY[1:])}, "it has other secrets"),
        ({"models": fit(FAMILY, rules="wordle", max_queries=15)}, "it has other rules"),
        ({"models": fit(FAMILY, queries=["fbdg"])}, "queries that are not allowed here"),
        ({"models": fit(FAMILY, max_queries=3)}, "another limit"),
        ({"models": "absent.json"}, "cannot read absent.json"),
        ({"models": 3}, "expected a Model"),
        ({"submit": ""}, "is empty"),
    ],
)
def test_bad_options_are_refused_before_any_work(options, message):
    with pytest.raises(MelbotError, match=message):
        compare(FAMILY, **options, progress=pytest.fail)


def test_a_model_with_letters_of_several_characters_is_told_why_it_meets_no_submission(tmp_path):
    words = ["किताब", "कमल"]
    (file := tmp_path / "mine.py").write_text("def my_fit(words): ...")
    with pytest.raises(MelbotError, match="To a submission each character is a letter"):
        compare(words, submit=file, models=fit(words))


def test_a_folder_without_submissions_is_refused(tmp_path):
    with pytest.raises(MelbotError, match="holds no submission"):
        compare(FAMILY, submit=tmp_path)


def test_reports_need_no_extra(project):
    code = """
import sys
from melbot import fit
from melbot.explore import compare, report_page
compare(["cat", "cot"])._repr_html_(), report_page(fit(["cat", "cot"]))
print(*{"pandas", "matplotlib", "sklearn", "numba"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=project).strip() == b""


def test_a_failing_criterion_fails_only_its_row():
    good, bad = compare(WORDS, criterion=["groups", lambda _: "low"], solvers=False).rows
    assert good.figures and not bad.figures and "'low'" in bad.error
