import re
import sys
import time
from pathlib import Path

import pytest

from melbot.core.errors import MelbotError
from melbot.evaluation import grade
from melbot.grading.downloads.passwords import Passwords
from melbot.grading.downloads.submissions import find_work, work_at

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc or RLIMIT_AS")


def test_a_sound_submission_gets_its_figures_though_it_leaves_a_thread(submission, words):
    thread = "import threading, time; threading.Thread(target=time.sleep, args=[99]).start()"
    padded = "tree = Tree(); tree.ballast = bytes(50_000); return tree"
    path = submission(f"{thread}; {padded}", name="été (1).py")
    result = grade(path, words, trials=2, time_limit=20)
    assert (result.submission, result.error) == (str(path), None)
    assert result.warnings == ("it imports more than numpy: threading, time",)
    assert result.figures.rounds == tuple((w, at + 1, True) for at, w in enumerate(words))
    assert result.figures.fit_seconds > 0
    assert 50_000 < result.figures.pickle_bytes < 50_200


def test_the_terms_reach_my_fit_and_the_referee(submission):
    terms = {"options": {"first": 1}, "max_queries": 2, "prefix_wins": True}
    result = grade(submission(), ["bear", "abler", "able", "pear"], **terms, trials=1)
    assert [played.queries for played in result.figures.rounds] == [2, 1, 1, 2]
    assert result.figures.lost == ["bear", "pear"]


@pytest.mark.parametrize(
    ("body", "line", "report"),
    [
        ("1 / 0", 2, "in my_fit, line 2: ZeroDivisionError: division by zero"),
        (
            "import json; json.loads('')",
            2,
            "in my_fit, line 2: it raised an exception, JSONDecodeError",
        ),
        ("my_fit(words)", 2, "RecursionError"),
        ("import sys; sys.exit()", 2, "in my_fit, line 2: it called exit()"),
        ("exit()", 2, "in my_fit, line 2: it called exit()"),
        ("exit('no')", 2, "in my_fit, line 2: it called exit('no')"),
        ("import os; os._exit(0)", None, "in my_fit: it ended its process with status 0"),
        ("import os; os.abort()", 2, "line 2: it was killed by signal"),
        ("while True: print('x' * 9999)", 2, "in my_fit, line 2: it printed more than 16 MiB"),
        ("input()", 2, "line 2: EOFError: it reads standard input"),
        ("import sys; sys.stdin.buffer.read()", 2, "it reads standard input"),
        ("if", 2, "on import, line 2: SyntaxError"),
        ("return", None, "has no root: it is of type NoneType"),
        ("return Tree(0).root", None, "has no root: it is of type Node"),
        ("tree = Tree(); tree.f = lambda: 0; return tree", None, "while pickling the model"),
        ("return Tree(0.5)", None, "': get_query() gave no integer index: it returned 0.5"),
        ("words.sort()", None, "it changed the list of words"),
        pytest.param("bytearray(1 << 30)", 2, "the memory cap of 64 MiB", marks=linux_only),
    ],
)
def test_a_failure_is_reported_with_its_place(submission, words, body, line, report):
    result = grade(submission(body), words, memory=64)
    assert report in result.error
    assert (result.figures, result.line) == (None, line)


@linux_only
def test_there_is_a_report_when_no_memory_at_all_is_left(submission, words):
    hoarder = submission("global kept\n    while True: kept = [kept]", after="kept = None")
    assert "the memory cap of 32 MiB" in grade(hoarder, words, memory=32).error


def test_a_file_without_my_fit(submission, words):
    assert "defines no function my_fit" in grade(submission(after="del my_fit"), words).error


def test_files_that_cannot_be_submissions(tmp_path, words):
    assert "cannot read" in grade(tmp_path / "absent.py", words).error
    assert "not a Python file" in grade(tmp_path / "words.txt", words).error
    (tmp_path / "binary.py").write_bytes(b"\xff\x00\xfe")
    assert "on import" in grade(tmp_path / "binary.py", words).error


def test_the_submission_is_alone(submission, words, tmp_path, monkeypatch):
    (tmp_path / "neighbour.py").touch()
    monkeypatch.chdir(tmp_path)
    body = "import os; assert os.listdir() == ['submit.py']; import neighbour"
    result = grade(submission(body), words)
    assert "No module named 'neighbour'" in result.error
    assert result.warnings == ("it imports more than numpy: neighbour, os",)


def test_only_the_pickle_reaches_the_rounds(submission, words):
    smuggler = submission("global KEPT; KEPT = 0", after="Node.get_query = lambda self: KEPT")
    error = grade(smuggler, words, trials=1).error
    assert re.match(r"in the round for '\w+', line 13: NameError", error)


def test_what_a_failure_printed_is_shown_as_text(submission, words):
    report = str(grade(submission("print('so far \\x1b[2J'); 1 / 0"), words))
    assert "Last output      so far \\x1b[2J" in report


def test_printing_and_chance_earn_warnings(submission, words):
    # Each trial has a folder with a random name.
    body = "print('hello'); t = Tree(); t.luck = __file__; return t"
    varied, printed = grade(submission(body), words, trials=2).warnings
    assert "printed 6 bytes" in printed
    assert "different pickles" in varied


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@linux_only
@pytest.mark.slow
def test_a_hang_is_stopped_with_its_children(submission, words):
    body = "import subprocess; print(subprocess.Popen(['sleep', '99']).pid); sum(range(10**15))"
    result = grade(submission(body), words, time_limit=1, trust=True)
    assert result.error == "in my_fit, line 2: it ran past the time limit of 1 s"
    deadline = time.monotonic() + 10
    while is_running(int(result.output)):
        assert time.monotonic() < deadline, "the child outlived the submission"
        time.sleep(0.01)


@pytest.mark.slow
def test_a_hang_is_stopped_though_it_ignores_the_first_signal(submission, words):
    body = "import signal as s, time; s.signal(s.SIGABRT, s.SIG_IGN); time.sleep(99)"
    assert "past the time limit" in grade(submission(body), words, time_limit=0.2).error


@pytest.mark.parametrize(
    "bad",
    [
        {"trials": 0},
        {"max_queries": -1},
        {"time_limit": float("nan")},
        {"memory": "1G"},
        {"memory": True},
        {"seed": -1},
        {"seed": 2**32},
        {"options": {"criterion": max}},
    ],
)
def test_the_callers_mistakes_are_raised_by_name(submission, words, bad):
    with pytest.raises(MelbotError, match=next(iter(bad))):
        grade(submission(), words, **bad)


def test_just_under_and_just_over_the_limit_on_source(tmp_path):
    path = tmp_path / "submit.py"
    path.write_bytes(b"#" * (16 << 20))
    assert len(work_at(path).read(Passwords(), print)) == 16 << 20
    path.write_bytes(b"#" * ((16 << 20) + 1))
    assert "larger than the limit of 16 MiB" in grade(path, ["bear"]).error


def test_just_under_and_just_over_the_limit_on_output(submission, words):
    def printing(count):
        return grade(submission(f"print(end='x' * {count})"), words, trials=1)

    assert printing(16 << 20).error is None
    assert "it printed more than 16 MiB" in printing((16 << 20) + 1).error


def test_the_dummy_wins_with_duplicates_and_any_letters(project):
    result = grade(project / "eval/dummy_submit.py", ["año", "años", "ano", "año", "ж"], trials=1)
    assert (result.figures.win_rate, result.warnings) == (1, ())


@pytest.mark.slow
def test_the_baseline_gets_its_published_total(shared):
    words = (shared / "data/melbot/course.txt").read_text().split()
    assert grade(shared / "baseline_submit.py", words, trials=1).figures.total == 20_973


def test_a_class_folder_has_a_submission_for_every_student(tmp_path):
    names = "a.py b/x/submit.py b/helper.py c/mine.py d/report.pdf e.rar .f.py __MACOSX/a.py"
    for name in names.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    expected = ["a.py", "b/x/submit.py", "c/mine.py", "d/report.pdf"]
    notices = []
    found = find_work([tmp_path], notices.append)
    assert [work.path for work in found] == [str(tmp_path / n) for n in expected]
    assert notices == [
        f"not graded in {tmp_path / 'b'}: helper.py",
        f"not graded in {tmp_path}: e.rar",
    ]
