"""Grading into a folder that already holds results."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from melbot.classroom.folder import page_of
from melbot.classroom.reruns import Rerun
from melbot.classroom.results import Result
from melbot.evaluation.grades import Grade
from melbot.grading.downloads.listing import Student

FIXTURES = Path(__file__).parents[1] / "fixtures"


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def ranks(marked):
    return [(row["student"], row["rank"]) for row in marked.rows]


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    """Puts a course's folder from the fixtures in place, and makes it the current one."""

    def unpack(name):
        shutil.unpack_archive(FIXTURES / name, tmp_path)
        monkeypatch.chdir(tmp_path)
        return tmp_path / "marked"

    return unpack


def test_late_work_joins_the_class_and_every_page_follows(mark):
    first = mark({"ann": "hasty", "bob": "crash"})
    rows, advice = first.rows, first.page("ann").partition('id="waste"')[2]
    assert "<strong>1 of the 1</strong>" in first.page("ann") and "giving up" in advice
    late = mark({"cy": "first"}, folder="late")
    assert late.status == 0 and "kept from earlier: ann, bob" in late.err
    assert ranks(late) == [("cy", "1"), ("ann", "2"), ("bob", "")]
    assert late.rows[1:] == [rows[0] | {"rank": "2"}, rows[1]]
    assert "<strong>2 of the 2</strong>" in late.page("ann")
    assert late.page("ann").partition('id="waste"')[2] == advice


def test_one_student_is_graded_again_and_nobody_is_withdrawn(mark, command, hand_in, tmp_path):
    mark({"ann": "crash", "bob": "crash"})
    options = hand_in({"ann": "1 / 0"})
    options[options.index("--submit") + 1] = tmp_path / "class/ann.py"
    assert "kept from earlier: bob" in command("grade", *options, "--public", options[0]).err
    causes = {row["student"]: row["cause"] for row in mark({"cy": "crash"}, folder="late").rows}
    assert causes == {"ann": "ZeroDivisionError", "bob": "KeyError", "cy": "KeyError"}


def test_a_withdrawn_student_loses_row_and_page_but_not_the_result(mark, tmp_path):
    mark({"ann": "crash", "bob": "crash", "eve": "crash"})
    folder = mark({"cy": "crash"}, folder="late").folder
    (folder / "eve.html").write_text("my notes")
    (folder / "plan.txt").write_text("my plan")
    for name in "bob", "eve":
        (tmp_path / f"class/{name}.py").unlink()
    again = mark({})
    assert [row["student"] for row in again.rows] == ["ann", "cy"]
    assert "no longer holds them: bob, eve" in again.err and "edited them: eve.html" in again.err
    assert not (folder / "bob.html").exists() and "bob.html" not in again.page("index")
    assert again.page("eve") == "my notes" and (folder / "plan.txt").read_text() == "my plan"
    [stored] = folder.glob(".melbot-results/earlier/bob.*.json")
    assert json.loads(stored.read_text())["grade"]["cause"] == "KeyError"


def test_a_late_namesake_is_refused_with_both_readings(mark, tmp_path):
    folder = mark({"ann": "crash", "bob": "crash"}).folder
    before = contents(folder)
    refused = mark({"ann": "1 / 0"}, folder="late")
    [stored] = folder.glob(".melbot-results/ann.*.json")
    assert (refused.status, refused.out) == (2, "") and contents(folder) == before
    assert f"new work, move {stored} away. If it is another student's, rename it" in refused.err
    stored.rename(tmp_path / "old.json")
    assert [row["cause"] for row in mark({}, folder="late").rows] == [
        "ZeroDivisionError",
        "KeyError",
    ]


def test_the_same_work_at_another_path_is_the_same_student(mark):
    mark({"ann": "crash", "bob": "crash"})
    assert [row["student"] for row in mark({"ann": "crash"}, folder="late").rows] == ["ann", "bob"]


def test_namesakes_that_nothing_tells_apart_are_refused(mark):
    refused = mark({"ann lee": "crash", "Ann_Lee": "first"})
    assert (refused.status, refused.out) == (2, "") and "would share the page" in refused.err


def result(place, *student, source=""):
    return Result(Student(*student), place, source or place, {}, Grade(name=place), file="stored")


def test_ids_and_sections_tell_namesakes_apart():
    earlier = [result("c/1", "ann", "1"), result("c/2", "ann", "2"), result("c/m", "bo", "", "mon")]
    coming = [result("l/2", "ann", "2"), result("l/3", "ann", "3"), result("l/t", "bo", "", "tue")]
    rerun = Rerun(earlier, coming, ["l"])
    rerun.check_names(Path())
    assert rerun.replaces == {coming[0]: earlier[1]} and rerun.kept == [earlier[0], earlier[2]]
    assert [each.page for each in coming] == ["ann.2.html", "ann.3.html", "bo.tue.html"]


def test_a_section_graded_alone_keeps_its_pages_and_the_other_sections():
    earlier = [result(f"c/{day}/ann.py", "ann", "", day) for day in ("mon", "tue")]
    alone = result("c/tue/ann.py", "ann", source="new")
    rerun = Rerun(earlier, [alone], ["c/tue"])
    rerun.check_names(Path())
    assert (alone.page, rerun.kept, rerun.withdrawn) == ("ann.tue.html", earlier[:1], [])


def test_a_zip_in_the_place_of_a_file_takes_over_its_row():
    earlier = [result("c/ann.py", "ann"), result("c/bob.py", "bob")]
    coming = [result("c/ann.zip", "ann"), result("c/bob.py", "bob")]
    assert Rerun(earlier, coming, ["c"]).replaces == dict(zip(coming, earlier, strict=True))


@pytest.mark.parametrize(
    ("student", "page"),
    [
        (["..", "../1"], "student.1.html"),
        (["CON"], "CON_.html"),
        (["Index"], "Index_.html"),
        (["a\\b/c"], "a_b_c.html"),
        (["Zoe\u0308"], "Zoë.html"),
        (["猫" * 99, "7"], "猫" * 36 + ".7.html"),
    ],
)
def test_any_name_gives_a_harmless_file(student, page):
    assert page_of(Student(*student)) == page


@pytest.mark.parametrize(
    ("options", "changed"),
    [
        (["--length", 4], "the words, --public"),
        (["--max-queries", 9], "--max-queries"),
        (["--course"], "--course"),
        (["--time-limit", 30], "--time-limit"),
    ],
)
def test_other_terms_never_mix(mark, options, changed):
    before = contents(mark({"ann": "crash"}).folder)
    refused = mark({"bob": "crash"}, *options, folder="late")
    assert refused.status == 2 and f"these differed: {changed}." in refused.err
    assert contents(refused.folder) == before
    assert [row["student"] for row in mark({"bob": "crash"}, *options).rows] == ["ann", "bob"]


@pytest.mark.parametrize(
    ("options", "causes"),
    [([], ["ZeroDivisionError", "KeyError"]), (["--max-queries", 9], ["ZeroDivisionError"])],
)
def test_an_interrupted_run_leaves_one_consistent_set(mark, options, causes):
    mark({"ann": "crash", "bob": "crash"})
    ctrl_c = "import os, time\nos.kill(os.getppid(), 2)\ntime.sleep(99)"
    again = mark({"ann": "1 / 0", "bob": ctrl_c}, *options)
    assert again.status == 130 and "interrupted after 1 of 2" in again.err
    assert [row["cause"] for row in again.rows] == causes
    assert len(list(again.folder.glob("*.html"))) == 1 + len(causes)
    assert ("Only 1 of 2" in again.page("ann")) == bool(options)


def test_the_results_of_a_killed_run_appear_with_the_next(mark, hand_in, tmp_path):
    options = hand_in({"ann": "first", "zed": "import os\nos.kill(os.getppid(), 9)"})
    line = [sys.executable, "-m", "melbot", "grade", *options, "--public", options[0]]
    killed = subprocess.run(line, env=os.environ | {"TMPDIR": str(tmp_path)}, check=False)
    assert killed.returncode == -9
    late = mark({"bob": "crash"}, folder="late")
    assert ranks(late) == [("ann", "1"), ("bob", "")] and "word better" in late.page("ann")


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('"version":1', '"version":2', "needs a newer Melbot"),
        ('"trials":[[', '"trials":[[0,', "is damaged"),
        ("{", "", "is damaged"),
    ],
)
def test_a_stored_result_that_cannot_be_read_is_named(mark, old, new, fault):
    [stored] = mark({"ann": "quitter"}).folder.glob(".melbot-results/*.json")
    stored.write_text(stored.read_text().replace(old, new))
    refused = mark({})
    assert refused.status == 2 and f"{stored} {fault}" in refused.err


def test_a_folder_without_stored_results_loses_nothing_and_is_upgraded(unpack, command):
    folder = unpack("reports-without-results.zip")
    before = contents(folder)
    shutil.copy("class/ann.py", "cy.py")
    grade = "grade", "words.txt", "--reports", "marked", "--trials", 1, "--submit"
    status, _, err = command(*grade, "cy.py")
    assert status == 2 and "Grade the whole class again" in err and contents(folder) == before
    assert command(*grade, "class").status == 1
    assert "kept from earlier: ann, bob" in command(*grade, "cy.py").err
    rows = (folder / "grades.csv").read_text(encoding="utf-8").splitlines()[1:]
    assert [row.split(",")[:2] for row in rows] == [["1", "ann"], ["1", "cy"], ["", "bob"]]


def test_results_in_format_1_take_late_work(unpack, command):
    folder = unpack("reports-v1.zip")
    shutil.copy("class/bob.py", "cy.py")
    options = "--public", "public.txt", "--marks", "marks.py:mark", "--reports", "marked"
    assert command("grade", "words.txt", "--trials", 1, *options, "--submit", "cy.py").status == 1
    rows = (folder / "grades.csv").read_text(encoding="utf-8").splitlines()[1:]
    assert [row.split(",class")[0] for row in rows[:2]] == ["1,ann,,,15", ",bob,,,0"]
    page = (folder / "ann.html").read_text(encoding="utf-8")
    assert "more than numpy: json" in page and 'class="word better">cot' in page
