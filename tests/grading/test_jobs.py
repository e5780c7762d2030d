"""Several submissions at once. They wait for each other's files, so no test rests on a time."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest

from melbot.grading.jobs import grade_in_order


@pytest.fixture
def line(tmp_path, words, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("\n".join(words))
    return ["words.txt", "--submit", "class", "--trials=1", "--json", "--trust"]


def leaves_pid(path):
    return f"import os; os.symlink(str(os.getpid()), {str(path)!r})"


def test_rows_keep_their_order_and_figures(submission, line, command, tmp_path):
    note = tmp_path / "cat started"
    # Ann ends only after Cat has begun, and so after Bob has ended.
    wait = f"import os, time\n    while not os.path.lexists({str(note)!r}): time.sleep(0.01)"
    submission(wait, name="class/ann.py")
    submission("1 / 0", name="class/bob.py")
    submission(f"open({str(note)!r}, 'w').close(); first = 1", name="class/cat.py")

    def rows(jobs):
        status, out, _ = command("grade", *line, "--time-limit=30", "--jobs", jobs)
        return status, [json.loads(row) | {"fit_seconds": 0} for row in out.splitlines()]

    status, together = rows("2")
    assert [(row["student"], row.get("total")) for row in together] == [
        ("ann", 10),
        ("bob", None),
        ("cat", 15 + 1 + 2 + 3),
    ]
    assert (status, together) == (1, rows("1")[1])


@pytest.mark.parametrize("jobs", [1, 3])
def test_delivering_counts_as_a_job(jobs):
    busy, loads, delivered = set(), [], []

    def work(submission, *_):
        busy.add(threading.get_ident())
        loads.append(len(busy))
        time.sleep(0.001 * (submission.number % 3))
        busy.remove(threading.get_ident())
        return submission.number

    submissions = (SimpleNamespace(number=number) for number in range(20))
    grade_in_order(submissions, work, lambda each, _: delivered.append(work(each)), jobs)
    assert delivered == list(range(20))
    assert max(loads) <= jobs


def test_more_jobs_than_cores_get_a_warning_off_linux(submission, line, command, monkeypatch):
    submission(name="class/ann.py")
    monkeypatch.setattr("melbot.grading.script.sys", SimpleNamespace(platform="darwin"))
    assert "not comparable" in command("grade", *line, f"--jobs={os.cpu_count() + 1}").err
    assert "warning" not in command("grade", *line, f"--jobs={os.cpu_count()}").err
    status, _, err = command("grade", *line, "--jobs=0")
    assert (status, "--jobs must be a whole number from 1" in err) == (2, True)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_stops_all_and_keeps_a_waiting_row(submission, line, project, number):
    notes = [submission().with_name(name) for name in ("ann", "cat", "dan")]
    for note in notes:
        submission(f"{leaves_pid(note)}; import time; time.sleep(99)", name=f"class/{note.name}.py")
    submission(name="class/bob.py")
    script = [sys.executable, project / "eval/validate.py", *line, "--jobs=2"]
    process = subprocess.Popen(script, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while not all(note.is_symlink() for note in notes[:2]) and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(number)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, json.loads(out)["student"]) == (128 + number, "bob")
    assert "Traceback" not in err
    assert not notes[2].is_symlink()
    for note in notes[:2]:
        with pytest.raises(ProcessLookupError):
            os.kill(int(note.readlink().name), 0)
