import csv
import json

import pytest


@pytest.fixture
def run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("bear\ndear\nfear\ntiger\ntimer\n")
    return lambda *arguments: command("compare", "words.txt", *arguments)


def test_without_settings_it_prints_the_standard_set_within_80_columns(run):
    done = run()
    assert (done.status, done.err) == (0, "")
    for name in ["default", "entropy lookahead=0", "frequency solver", "elimination solver"]:
        assert f"\n{name} " in done.out
    assert max(map(len, done.out.splitlines())) <= 80


def test_settings_are_repeated_or_between_commas(run):
    settings = ["--lookahead", "0, full", "--lookahead", "1", "--balance", "2", "--width", "3"]
    problem = ["--rules", "wordle", "--length", "4", "--max-queries", "2"]
    read = json.loads(run(*settings, *problem, "--no-solvers", "--json").out)
    assert (read["rules"], read["secrets"], read["max_queries"]) == ("wordle", 3, 2)
    assert [row["name"] for row in read["rows"]] == [
        f"lookahead={levels} width=3 balance=2" for levels in (0, "full", 1)
    ]


def test_a_failing_submission_fails_the_command_and_the_other_rows_are_kept(run, tmp_path):
    (tmp_path / "=a,b.py").write_text("def my_fit(words):\n    while True: pass\n")
    done = run("--submit", "=a,b.py", "--time-limit", "0.2", "--width", "1", "-o", "out.csv")
    assert (done.status, done.out) == (1, "")
    assert done.err.startswith("error: =a,b.py: ") and "time limit of 0.2 s" in done.err
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [(row["name"], row["status"], row["width"]) for row in rows][:3] == [
        ("width=1", "graded", "1"),
        ("'=a,b.py", "failed", ""),
        ("frequency solver", "graded", ""),
    ]


def test_rules_and_the_shortlist_combine(run, tmp_path):
    (tmp_path / "mine.py").write_text("def first(position):\n    return position.candidates[0]\n")
    settings = ["--choose", "mine.py:first", "--shortlist", "--no-shortlist"]
    rows = csv.DictReader(run(*settings, "--no-solvers", "--format", "csv").out.splitlines())
    assert [(row["name"], row["shortlist"], row["choose"]) for row in rows] == [
        ("shortlist=True", "True", ""),
        ("first shortlist=True", "True", "first"),
        ("shortlist=False", "False", ""),
        ("first shortlist=False", "False", "first"),
    ]


def test_each_dictionary_has_its_own_weights_and_failures(run, tmp_path):
    (tmp_path / "counts.csv").write_text("word,count\ncat,5\ncut,1\n")
    (tmp_path / "mine.py").write_text("def cat(position):\n    return 'cat'\n")
    done = run("counts.csv", "--weighted", "--choose", "mine.py:cat", "--no-solvers", "--json")
    assert done.status == 1 and "error: words.txt: cat: cat failed" in done.err
    read = json.loads(done.out)
    assert [row["weighted_total"] for row in read["dictionaries"]["counts.csv"]["rows"]] == [7, 7]
    assert read["standings"][1]["distances"] == {"words.txt": None, "counts.csv": 0}


def test_the_format_option_wins_over_the_outputs_name(run, tmp_path):
    run("--format", "latex", "-o", "out.md")
    assert (tmp_path / "out.md").read_text().startswith(r"\begin{tabular}")


@pytest.mark.slow  # Each submission starts a program of its own.
def test_a_sweep_and_a_model_are_drawn_and_the_table_is_printed(run, command, project, tmp_path):
    imread = pytest.importorskip("matplotlib.image").imread
    (tmp_path / "mine.py").write_bytes((project / "submit.py").read_bytes())
    command("fit", "words.txt", "-o", "best.json")
    rows = ["--submit=mine.py", "--option=lookahead=0,full", "--model=best.json", "--no-solvers"]
    done = run(*rows, "--trials=1", "--json", "-o", "plot.png")
    assert [(row["name"], row["total"]) for row in json.loads(done.out)["rows"]] == [
        (name, 9) for name in ("mine.py lookahead=0", "mine.py lookahead=full", "best.json")
    ]
    assert imread(tmp_path / "plot.png").std() > 0.05


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--width", "2,wide"], "width must be a whole number from 1 to 100, not 'wide'"),
        (["--balance", "1,"], "balance must be a finite number from 0, not ''"),
        (
            ["--lookahead", "far"],
            'lookahead must be "full", "deep" or a whole number from 0, not \'far\'',
        ),
        (["--option", "width"], "--option must be like width=2,4,8, not 'width'"),
        (["--option", "width=2,"], "--option must be like width=2,4,8, not 'width=2,'"),
        (["--model", "a.json", "-o", "a.json"], "cannot write a.json: it is also an input"),
        (["--json", "--format", "csv"], "give either --json or --format, not both"),
        (["-o", "absent/out.csv"], "cannot write absent/out.csv: its folder does not exist"),
    ],
)
def test_bad_input_gets_a_message(run, arguments, message):
    done = run(*arguments)
    assert (done.status, done.out, done.err) == (2, "", f"error: {message}\n")


def test_an_unknown_format_is_refused_with_those_that_are_known(run):
    done = run("--format", "xls")
    assert (done.status, done.out) == (2, "") and "'xls' is not one of 'table'" in done.err
