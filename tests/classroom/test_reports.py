"""`--reports` as a teacher runs it."""

import re
import subprocess
import sys

import pytest

from melbot import evaluate, fit, make_submission
from melbot.classroom.results import Result
from melbot.classroom.standings import as_ranked, grades_csv, medians, standings
from melbot.evaluation.figures import Figures, Round
from melbot.evaluation.grades import Grade
from melbot.grading.downloads.listing import Student

ADVICE = 'class="word better"'
OWN_GAME = """
from melbot import Rules
class Shared(Rules):
    name = "shared"
    def respond(self, query, secret):
        return f"<{len(set(query) & set(secret))}/{query[0] == secret[0]}>"
"""
PLAYING = """
from melbot.rules import Wordle
def split(words, indices, query):
    groups = dict()
    for index in indices:
        response = {}().respond(query, words[index]) if query else "_ _ _ _ _"
        if words[index] != query:
            groups.setdefault(response, []).append(index)
    return dict((response, grow(words, group)) for response, group in groups.items())
"""


def test_a_class_is_ranked_and_everyone_gets_a_page(mark, words):
    kinds = "first", "copy", "quitter", "crash", "fickle"
    marked = mark({f"zed{kind}": kind for kind in kinds} | {"zedours": make_submission()})
    assert marked.status == 1
    assert (marked.folder / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = {row["student"].removeprefix("zed"): row for row in marked.rows}
    assert list(rows["ours"])[:4] == ["rank", "student", "id", "section"]
    assert [(name, row["rank"], row["same_tree_as"]) for name, row in rows.items()] == [
        ("ours", "1", ""),
        ("copy", "2", "zedfirst"),
        ("first", "2", "zedcopy"),
        ("fickle", "4", ""),
        ("quitter", "5", ""),
        ("crash", "", ""),
    ]
    par = evaluate(fit(words, lookahead="deep")).average
    assert float(rows["copy"]["above_reference"]) == round(float(rows["copy"]["average"]) - par, 6)
    for name in rows:
        assert set(re.findall(r"zed(\w+)", marked.page(f"zed{name}"))) & set(rows) == {name}
    assert ADVICE in marked.page("zedfirst") and "instead of giving up" in marked.page("zedquitter")
    assert "its first answer stands" in marked.page("zedfickle")
    crash = marked.page("zedcrash")
    assert "line&nbsp;3" in crash and "&lt;i&gt;oh" in crash and "&lt;b&gt;out" in crash
    assert "not an accusation" in marked.page("index")
    assert "<strong>2 of the 5</strong> that ran." in marked.page("zedfirst")


def test_another_reference_is_used_and_named(mark, words, tmp_path):
    model = fit(words, first=words[0], lookahead=0)
    model.save(tmp_path / "proven.json")
    marked = mark({"ann": "first"}, "--reference", tmp_path / "proven.json")
    [row] = marked.rows
    above = float(row["average"]) - evaluate(model).average
    assert float(row["above_reference"]) == round(above, 6)
    assert "proven.json" in marked.page("ann") and "proven.json" in marked.page("index")


def test_a_reference_for_another_game_is_refused(mark, words, tmp_path):
    for model, fault in [
        (fit(words[1:]), f"lacks the secret {words[0]!r}"),
        (fit([*words, "zzzz"]), "lacks its secret 'zzzz'"),
        (fit(words, queries=["zzzz"], first="zzzz"), "may not ask its query 'zzzz'"),
        (fit(words, rules="wordle", length=5), "is for the rules 'wordle'"),
    ]:
        model.save(tmp_path / "model.json")
        marked = mark({"ann": "first"}, "--reference", tmp_path / "model.json")
        assert marked.status == 2 and fault in marked.err


def test_a_reference_needs_reports(command):
    status, _, err = command("grade", "--reference", "model.json")
    assert status == 2 and "--reference needs --reports or --marks too" in err


@pytest.mark.parametrize("game", ["wordle-hard", "own"])
def test_other_games_get_reports(mark, sources, tmp_path, game):
    (tmp_path / "game.py").write_text(OWN_GAME)
    (tmp_path / "more.txt").write_text("aeiou\nstrnl\n")
    rules = f"{tmp_path / 'game.py'}:Shared" if game == "own" else game
    student = sources["first"] + OWN_GAME + PLAYING.format("Shared" if game == "own" else "Wordle")
    options = "--rules", rules, "--length", 5, "--queries", tmp_path / "more.txt"
    marked = mark({"ann": student}, *options)
    assert marked.status == 0 and "the pages" not in marked.err
    assert float(marked.rows[0]["above_reference"]) > 0 and ADVICE in marked.page("ann")


def test_only_our_own_files_are_replaced(mark, tmp_path):
    theirs = tmp_path / "marked" / "ann.html"
    theirs.parent.mkdir()
    theirs.write_text("notes")
    refused = mark({"ann": "crash"})
    assert refused.status == 2 and "not ours" in refused.err and theirs.read_text() == "notes"
    theirs.unlink()
    again = mark({"ann": "crash"})
    assert again.status == 1
    (again.folder / "grades.csv").write_text("bob,A+")
    assert "changed after we wrote it" in mark({}).err
    assert (again.folder / "grades.csv").read_text() == "bob,A+"


@pytest.mark.parametrize(("folder", "fault"), [("class/out", "outside"), ("words.txt", "a file")])
def test_a_bad_place_for_the_reports_is_refused(mark, tmp_path, folder, fault):
    refused = mark({"ann": "crash"}, "--reports", tmp_path / folder)
    assert refused.status == 2 and fault in refused.err


def test_the_overview_marks_whoever_has_a_warning(mark, sources):
    index = mark({"ann": "import json" + sources["first"], "bob": "hasty"}).page("index")
    assert re.findall(r'(\w+)</bdi></a> <a class="warned" href="#(.+?)">', index) == [
        ("ann", "warned-1")
    ]
    assert 'id="warned-1"' in index and "<li>it imports more than numpy: json</li>" in index


def test_a_random_submissions_chart_has_each_secret_once(mark, sources, words):
    source = "import random" + sources["hasty"].replace("indices[0]", "random.choice(indices)")
    page = mark({"ann": source}, "--trials", 2, "--seed", 1).page("ann")
    chart = page.partition("Your rounds")[2].partition("</table>")[0]
    assert sum(map(int, re.findall(r"(\d+)</td>", chart))) == len(words)
    assert "in your first trial" in page


def test_the_advice_names_only_words_that_can_be_asked(command, hand_in, sources, tmp_path):
    narrow = sources["first"] + PLAYING.format("Wordle")
    wide = narrow.replace("my_fit(words)", "my_fit(words, queries)")
    forfeits = narrow.replace("return self.query", "return 99")
    words, *options = hand_in({"ann": narrow, "bob": wide, "cy": forfeits})
    words.write_text("batch\ncatch\nhatch\nlatch\nmatch\npatch\n")
    (tmp_path / "more.txt").write_text("clomp\n")
    game = "--rules", "wordle", "--queries", tmp_path / "more.txt", "--public", words
    assert command("grade", words, *options, *game).status == 0
    pages = {
        name: (tmp_path / f"marked/{name}.html").read_text("utf-8") for name in ("ann", "bob", "cy")
    }
    assert f"{ADVICE}>clomp" in pages["bob"] and "no better query" in pages["ann"]
    assert f"{ADVICE}>batch" in pages["cy"]


def test_an_empty_folder_says_what_is_missing(mark, tmp_path):
    (tmp_path / "class" / "ann").mkdir(parents=True)
    assert "no Python file or zip was found" in mark({}).rows[0]["error"]


def played(name, *totals, won=True):
    """The result of a submission with a single round in each trial."""
    trials = [Figures((Round("a", n, won),), fit_seconds=1, pickle_bytes=9) for n in totals]
    grade = as_ranked(Grade(name=name, figures=trials[0], trials=tuple(trials)))
    return Result(Student(name), name, "", {}, grade)


def test_a_random_submission_is_ranked_by_its_mean():
    ranked = standings(
        [played("lucky", 1, 7), played("steady", 3, 3)], Figures((Round("a", 2, True),))
    )
    above = [(each.result.student.name, each.above_reference) for each in ranked]
    assert above == [("steady", 1), ("lucky", 2)]
    assert ["trials differ" in row for row in grades_csv(ranked).splitlines()[1:]] == [False, True]


def test_quitters_count_only_in_the_median_win_rate():
    results = [played("ann", 4), played("bob", 1, won=False), played("cy", 1, won=False)]
    graded = [each.grade.figures for each in results]
    assert medians(graded, graded[:1]) == [4, 0, 1, 9]


def test_the_pages_set_apart_whoever_loses(mark, words, tmp_path):
    fit(words, max_queries=3).save(tmp_path / "short.json")
    marked = mark({"ann": "quitter"}, "--reference", tmp_path / "short.json")
    index = marked.page("index")
    assert all("The reference loses" in text for text in (marked.err, index, marked.page("ann")))
    assert marked.rows[0]["above_reference"] == ""
    assert 'class="failed">loses rounds</td>' in index
    assert "A ring" in index and "A diamond" not in index
    assert "<strong>1 of 1</strong>." in marked.page("ann")
    assert "bottom:" not in re.search(r'<a class="dot loses"[^>]*>', index)[0]


@pytest.mark.parametrize(
    ("missing", "files"),
    [
        (["numba"], {"grades.csv", "index.html", "ann.html"}),
        (["numba", "joblib", "jinja2", "rich", "typer", "pandas"], {"grades.csv"}),
    ],
)
def test_the_script_gives_the_grades_without_libraries(hand_in, project, tmp_path, missing, files):
    start = (
        f"import runpy, sys; sys.modules.update(dict.fromkeys({missing}));"
        "runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    )
    line = [sys.executable, "-c", start, project / "eval/validate.py", *hand_in({"ann": "first"})]
    line += ["--public", tmp_path / "words.txt"]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "the pages" in done.stderr
    assert {file.name for file in (tmp_path / "marked").glob("[!.]*")} == files


@pytest.mark.slow
def test_the_course_class(command, hand_in, shared, tmp_path):
    baseline = (shared / "baseline_submit.py").read_text(encoding="utf-8")
    students = {"a": baseline, "b": f"# Mine.\n{baseline}", "c": make_submission(), "d": "quitter"}
    _, *options = hand_in(students)
    course = shared / "data/melbot/course.txt"
    assert command("grade", course, *options, "--public", course).status == 0
    page = (tmp_path / "marked" / "b.html").read_text(encoding="utf-8")
    assert "2 of 4" in page and "596 queries" in page and "20,377 queries" in page
