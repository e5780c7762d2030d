"""`--marks`, with the reports and without."""

import csv
import json

import pytest

from melbot import evaluate, fit


def marks(marked):
    return [(row["rank"], row["student"], row["mark"]) for row in marked.rows]


def test_the_mark_decides_the_rank_and_is_on_the_pages(mark, formula):
    students = {"ann": "first", "bob": "quitter", "cy": "crash"}
    marked = mark(students, *formula("7 if grade.win_rate == 1 else 25 / 3"))
    assert marks(marked) == [("1", "bob", "8.3333"), ("2", "ann", "7"), ("", "cy", "0")]
    assert "Your mark is <strong>7</strong>" in marked.page("ann")
    assert "Your mark is <strong>0</strong>" in marked.page("cy")
    assert 'data-key="8.3333"' in marked.page("index")


def test_the_rows_have_marks_without_reports(command, hand_in, formula, words):
    options = *hand_in({"ann": "quitter", "bob": "crash"})[:-2], *formula("reference.total")
    total = evaluate(fit(words, lookahead="deep")).total
    rows = csv.DictReader(command("grade", *options, "--csv").out.splitlines())
    assert [row["mark"] for row in rows] == [str(total), "0"]
    lines = command("grade", *options, "--json").out.splitlines()
    assert [json.loads(line)["mark"] for line in lines] == [total, 0]
    assert f"Mark             {total}\n" in command("grade", *options).out


def test_the_function_is_called_once_for_each_submission(mark, formula):
    marked = mark({"ann": "quitter"}, *formula("print('marking!') or 1"), public=None)
    assert marked.err.count("marking!") == 1


def test_a_stored_reference_is_timed_in_this_run(mark, formula, words, tmp_path):
    model = fit(words)
    model.fit_seconds = 9999.0
    model.save(tmp_path / "best.json")
    expression = "reference.pickle_bytes * (0 < reference.fit_seconds < 99)"
    marked = mark({"ann": "quitter"}, *formula(expression), "--reference", tmp_path / "best.json")
    assert marks(marked) == [("1", "ann", str(evaluate(model).pickle_bytes))]


def test_late_work_moves_no_mark_but_a_new_formula_moves_all(mark, formula):
    timed = formula("1e6 * (grade.fit_seconds + reference.fit_seconds)")
    [before] = marks(mark({"ann": "quitter"}, *timed))
    assert marks(mark({"bob": "crash"}, *timed, folder="late")) == [before, ("", "bob", "0")]
    assert marks(mark({}, *formula("5"), folder="late"))[0] == ("1", "ann", "5")
    refused = mark({}, folder="late")
    assert refused.status == 2 and "give --marks again" in refused.err


@pytest.mark.parametrize(
    ("expression", "fault"),
    [
        ("1 / (grade.win_rate - 1)", "marks.py, line 3: ZeroDivisionError"),
        ("grade.speed", "marks.py, line 3: AttributeError"),
        ("math.nan", "marks.py:mark returned 'nan', not a finite number"),
        ("None", "marks.py:mark returned 'None', not a finite number"),
    ],
)
def test_a_faulty_function_is_named_and_costs_no_grade(mark, formula, expression, fault):
    marked = mark({"ann": "first", "bob": "quitter"}, *formula(expression), public=None)
    assert marked.status == 2 and "--marks failed for ann: " in marked.err
    assert fault in marked.err
    assert [(row["rank"], "mark" in row) for row in marked.rows] == [("1", False), ("2", False)]
    mended = mark({"cy": "crash"}, *formula("3"), folder="late", public=None)
    assert [row["mark"] for row in mended.rows] == ["3", "3", "0"]


def test_a_function_of_one_argument_is_refused_before_grading(mark, tmp_path):
    (tmp_path / "one.py").write_text("def mark(grade): return 1")
    refused = mark({"ann": "first"}, "--marks", f"{tmp_path / 'one.py'}:mark")
    assert refused.out == "" and "2 arguments, the grade and the reference" in refused.err
