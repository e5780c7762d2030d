import ast
import csv
import errno
import io
import json
import os
import runpy
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from melbot import MelbotError
from melbot.programs import run, show


@pytest.fixture
def script(project, tmp_path, words, monkeypatch, capsys):
    """Run a script in this process, in a folder that holds words.txt."""
    (tmp_path / "words.txt").write_text("\n".join(words))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(project / "eval")

    def script(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, "--trials=1", *map(str, arguments)])
        try:
            runpy.run_path(str(project / "eval" / name), run_name="__main__")
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return script


@pytest.fixture
def start(project, tmp_path, words):
    """Start a script in a folder that holds words.txt, with numpy as the only package."""
    (tmp_path / "words.txt").write_text("\n".join(words))
    packages = tmp_path / ".packages"
    packages.mkdir()
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / part.name).symlink_to(part)

    def start(script, *arguments, stdout=subprocess.PIPE):
        return subprocess.Popen(
            [sys.executable, "-S", project / "eval" / script, "--trials=1", *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(packages)},
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    return start


def finish(process):
    out, err = process.communicate(timeout=120)
    assert "Traceback" not in err
    return process.returncode, out, err


def table(text):
    """The cells of a Markdown table, by the last part of each row's name."""
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()[2:]]
    return {Path(label).name: cells for label, *cells in rows}


@pytest.mark.slow
def test_by_default_our_submission_is_graded_on_the_built_in_list(start, project):
    status, out, _ = finish(start("validate.py"))
    assert status == 0
    assert f"Submission       {project / 'submit.py'}" in out
    assert "Win rate         100%" in out
    assert "Warning" not in out


def test_options_reach_my_fit_and_the_referee(script, submission):
    submission("assert options == {'a': 'full', 'b': None, 'c': 0.5}, options")
    options = ["--option", "a=full", "--option", "b=null", "--option", "c=1", "--option", "c=.5"]
    terms = ["--max-queries", "3", "--prefix-wins", "--json"]
    status, out, _ = script("validate.py", "words.txt", "--submit=submit.py", *options, *terms)
    report = json.loads(out)
    assert (status, report["total"], report["lost"]) == (0, 1 + 1 + 3 + 3, ["pear"])


def test_with_numpy_alone_a_header_is_left_out(start, submission):
    done = start("validate.py", "words.txt", "--header", "--json", "--submit", submission())
    report = json.loads(finish(done)[1])
    assert (report["secrets"], report["warnings"]) == (3, [])


def test_a_class_gets_a_row_each_and_a_failure_stops_nobody(script, submission):
    submission("1 / 0", name="=class/ann.py")
    submission("import math", name="=class/bob/submit.py")
    status, out, err = script("validate.py", "words.txt", "--submit", "=class", "--csv")
    ann, bob = csv.DictReader(out.splitlines())
    assert status == 1
    assert "ann.py failed: in my_fit, line 2" in err
    assert (ann["submission"], ann["status"], ann["line"]) == ("'=class/ann.py", "failed", "2")
    assert (ann["total"], bob["total"], bob["lost_count"]) == ("", "10", "0")
    assert "more than numpy: math" in bob["warnings"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt"], "absent.txt"),
        (["words.txt", "--trials=0"], "trials must be"),
        (["words.txt", "--submit", "."], "no Python file in ."),
        (["mine.py"], "put --submit before it"),
        (["."], "put --submit before it"),
        (["words.txt", "--json", "--csv"], "not both"),
        (["words.txt", "--passwords", "absent.csv"], "cannot read absent.csv"),
        (["words.txt", "--passwords", "words.txt"], "no row with a file name and a password"),
        (["words.txt", "-o", "grades.csv"], "-o saves a model"),
        (["words.txt", "-o", "m.json", "--submit", "a.py", "b.py"], "but there are 2"),
        (["words.txt", "-o", "absent/m.json"], "its folder does not exist"),
        (["--option", "width"], "not KEY=VALUE"),
    ],
)
def test_bad_input_has_status_two(script, arguments, message):
    status, out, err = script("validate.py", *arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_with_numpy_alone_only_aes_asks_for_a_library(start, submission, write_zip, tmp_path):
    source = submission().read_bytes()
    write_zip("class/ann.zip", {"submit.py": source}, "abc", "zipcrypto")
    write_zip("class/bob.zip", {"submit.py": source}, "abc", "aes")
    (tmp_path / "keys.csv").write_text("ann.zip,abc\nbob.zip,abc\n")
    line = ["words.txt", "--json", "--passwords=keys.csv", "--submit", "class"]
    status, out, err = finish(start("validate.py", *line))
    assert (status, out, "cannot be confined" in err, "--trust" in err) == (2, "", True, True)
    status, out, err = finish(start("validate.py", *line, "--trust"))
    assert (status, json.loads(out)["total"]) == (2, 10)
    [line] = err.splitlines()
    assert line.endswith("run pip install pyzipper")


def test_with_numpy_alone_a_list_in_an_old_encoding_asks_for_the_installation(start, tmp_path):
    (tmp_path / "words.txt").write_bytes("niño\nseñor".encode("cp1252"))
    status, _, err = finish(start("validate.py", "words.txt"))
    assert (status, err) == (2, "error: this needs chardet: run pip install . in the clone\n")


@pytest.mark.parametrize("name", ["validate.py", "benchmark.py"])
def test_an_old_python_is_told_which_is_needed(script, monkeypatch, project, name):
    ast.parse((project / "eval" / name).read_bytes(), feature_version=(3, 9))
    monkeypatch.delitem(sys.modules, "harness", raising=False)
    monkeypatch.setattr(sys, "version_info", (3, 9, 18))
    status, _, err = script(name)
    assert status == 2
    assert "needs Python 3.10 or later" in err


def test_on_windows_a_closed_pipe_is_an_invalid_argument(monkeypatch, capsys):
    def write(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("melbot.programs.write_text", write)
    for platform, status in {"win32": 141, "linux": 2}.items():
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
            patch.setattr(sys, "platform", platform)
            run(lambda: show("report"))
        assert stop.value.code == status


def test_on_windows_piped_input_is_utf_8(monkeypatch, capsys):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    piped = io.TextIOWrapper(io.BytesIO("niño".encode("utf-8-sig")), encoding="cp1252")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stdin", piped)
        run(lambda: print(sys.stdin.read()))
    assert capsys.readouterr().out == "niño\n"


def test_a_closed_pipe_is_quiet(start):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("validate.py", "words.txt", "--submit", "absent.py", stdout=writer)
    os.close(writer)
    assert finish(process) == (141, None, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_gets_one_line(start, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "")
    with Path("/dev/full").open("wb") as full:
        process = start("validate.py", "words.txt", "--submit", "absent.py", stdout=full)
    assert finish(process) == (2, None, "error: [Errno 28] No space left on device\n")


def test_a_closed_output_gets_no_traceback(script, monkeypatch):
    with monkeypatch.context() as closed:
        closed.setattr(sys, "stdout", None)
        status, _, err = script("validate.py", "words.txt", "--submit", "absent.py")
        sys.stdout.close()
    assert (status, err) == (1, "")


def test_running_out_of_memory_has_status_one(capsys):
    with pytest.raises(SystemExit) as stop:
        run(lambda: bytearray(1 << 60))
    assert (stop.value.code, capsys.readouterr().err) == (1, "error: out of memory\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_is_quiet_and_stops_the_submission(start, submission, tmp_path, number):
    note = tmp_path / "pid"
    body = f"import os, time; os.symlink(str(os.getpid()), {str(note)!r}); time.sleep(99)"
    process = start("validate.py", "words.txt", "--submit", submission(body))
    while not note.is_symlink() and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(number)
    assert finish(process) == (128 + number, "", "")
    with pytest.raises(ProcessLookupError):
        os.kill(int(note.readlink().name), 0)


@pytest.mark.slow
def test_the_benchmark_sets_peers_beside_our_settings(start, submission):
    submission(name="peer.py")
    submission("1 / 0", name="broken.py")
    peers = "--trust", "--peer", "peer.py", "broken.py"
    status, out, _ = finish(start("benchmark.py", "words.txt", *peers))
    rows, ratios = map(table, out.split("\n\n")[1:3])
    assert (status, len(rows), rows["broken.py"][0]) == (1, 6, "failed")
    assert "Failed: broken.py: in my" in out
    # One query for abler; bear or pear first tells the other three apart in 1 + 2 + 2.
    assert (rows["submit.py"][3:5], ratios["submit.py"][2]) == (["6", "2"], "1.0000")
    assert (rows["peer.py"][3:5], ratios["peer.py"][2]) == (["10", "4"], "1.6667")


@pytest.mark.slow
def test_scaling_gives_each_setting_a_tenth_and_the_whole(start, submission, tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(a + b for a in "abcde" for b in "fghi"))
    submission("ballast = b'x' * (len(words) << 22)", name="peer.py")  # 4 MiB a word
    status, out, _ = finish(start("benchmark.py", "words.txt", "--scaling", "--peer", "peer.py"))
    growth = table(out.split("\n\n")[-1])
    assert (status, len(growth)) == (0, 5)
    assert "2 secrets" in out and "20 secrets" in out
    assert float(growth["peer.py"][-1]) == pytest.approx(80, abs=15)


@pytest.mark.usefixtures("script")
def test_scaling_samples_are_seeded_nested_and_tenfold(project):
    samples = runpy.run_path(str(project / "eval/benchmark.py"))["samples"]
    words = [f"{number:03}" for number in range(257)]
    few, many = samples(words)
    assert (len(set(few)), len(set(many))) == (25, 250)
    assert set(few) < set(many)
    assert samples(words) == (sorted(few), sorted(many))
    with pytest.raises(MelbotError, match="at least 10 words"):
        samples(words[:9])


@pytest.mark.skipif(os.name != "posix", reason="the programs are shell scripts")
def test_the_search_benchmark_keeps_its_rows_when_a_program_fails(script, tmp_path, monkeypatch):
    ours = ["sh", "-c", """echo '{"total": 7, "proven": true}'"""]
    monkeypatch.setattr("harness.MELBOT", ours)
    peer = tmp_path / "peer"
    peer.write_text('#!/bin/sh\n[ "$5" = -H ] && exit 3\necho "Best first guess score = 8"')
    peer.chmod(0o755)
    error, out, _ = script("benchmark_search.py", "words.txt", "words.txt", "--peer", peer)
    rows = [line.split()[:4] for line in out.splitlines()[1:]]
    assert rows == [["defaults", "7", "True", "8"], ["exact", "7", "True", "8"]]
    assert error.endswith("ended with status 3")
    assert script("benchmark_search.py", "words.txt", "words.txt", "--peer", "absent")[0] == 2
