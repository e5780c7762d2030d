import json
import os
import signal
import subprocess
import sys
import time

import pytest

import melbot

MELBOT = [sys.executable, "-m", "melbot"]


def test_json_has_bounds_for_the_whole_and_each_length(command, tmp_path):
    (words := tmp_path / "words.txt").write_text("bat cat hat mat bear dear deer door")
    done = command("search", words, "--exact", "--json", "-o", tmp_path / "model.json")
    figures = json.loads(done.out)
    assert figures["total"] == figures["lower_bound"] == 17 and figures["proven"]
    assert figures["lengths"]["3"] == {
        "total": 10,
        "lower_bound": 10,
        "proven": True,
        "impossible": False,
    }
    assert melbot.evaluate(melbot.load(tmp_path / "model.json")).total == 17


def test_bounds_under_an_opener_say_so(command):
    done = command("search", "--rules", "wordle", "--first", "CRANE", "--exact")
    assert "proven optimal, among trees that open with crane" in done.out


def test_it_says_when_no_tree_can_win(command):
    done = command("search", "--length", "4", "--max-queries", "9")
    assert "no tree can win every round (proven)" in done.out and "?ear" in done.out
    assert "a higher one may win every round" in done.out and "Lower bound" not in done.out


def wait_for(file, process):
    while process.poll() is None and not file.exists():
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("sent", "status", "stopped"),
    [(signal.SIGINT, 130, "interrupt"), (signal.SIGTERM, 143, "terminated")],
)
@pytest.mark.slow
def test_a_signal_saves_the_best_tree(tmp_path, sent, status, stopped):
    model, checkpoint = tmp_path / "model.json", tmp_path / "search.json"
    command = [*MELBOT, "search", "--exact", "--json", "-o", model, "--checkpoint", checkpoint]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        wait_for(checkpoint, process)
        process.send_signal(sent)
        out, err = process.communicate(timeout=60)
    figures = json.loads(out)
    assert (process.returncode, figures["stopped"]) == (status, stopped)
    assert b"Traceback" not in err
    assert melbot.evaluate(melbot.load(model)).total == figures["total"]


def test_the_model_outlives_its_terminal(tmp_path):
    pexpect = pytest.importorskip("pexpect")
    model = tmp_path / "model.json"
    line = [*MELBOT[1:], "search", "--length", "4", "--exact", "-o", str(model)]
    process = pexpect.spawn(MELBOT[0], line, env=os.environ | {"TERM": "xterm"}, timeout=60)
    process.expect("best total")
    process.ptyproc.fileobj.close()
    process.kill(signal.SIGHUP)  # The terminal has sent one, and a shell would send another.
    assert process.wait() == 129
    assert not melbot.evaluate(melbot.load(model)).lost


@pytest.mark.slow
def test_a_signal_does_not_wait_for_the_compiler(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    line = [*MELBOT, "search", "--length", "8", "--time-limit", "1", "-o", tmp_path / "model.json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, env=environment, **pipes) as process:
        assert any("time limit starts once" in note for note in process.stderr)
        time.sleep(1.5)
        process.terminate()
        out, _ = process.communicate(timeout=60)
    assert process.returncode == 143 and "by SIGTERM" in out
    assert melbot.load(tmp_path / "model.json") and not list(tmp_path.rglob("*.nbc"))


def test_named_openers_are_listed_best_first(command):
    done = command(
        "openers", "--rules", "wordle", "--first", "fuzzy,Slate", "--width", "2", "--json"
    )
    assert [opener["query"] for opener in json.loads(done.out)["openers"]] == ["slate", "fuzzy"]


def test_openers_table(command):
    assert len(command("openers", "--length", "12", "--top", "3").out.splitlines()) == 4


def test_results_in_words(command, tmp_path):
    (words := tmp_path / "words.txt").write_text("bat cat hat mat bear dear")
    assert command("search", words, "--max-queries", "3").out.splitlines()[-3:] == [
        "By length        length  total  bound",
        "                      3      9      9  no tree can win every round (proven)",
        "                      4      3      3  proven optimal",
    ]
    ranked = command("openers", words, "--max-queries", "3", "--first", "bear", "--exact")
    assert ranked.out.splitlines() == [
        "length  opener  total  average",
        "     3  bear                    no tree can win every round",
        "     4  bear        3   1.5000  proven",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "--memory", "lots"], "--memory must be"),
        (["openers", "--memory", "1M"], "MiB"),
        (["search", "--checkpoint", "same.json", "-o", "same.json"], "same.json"),
        pytest.param(
            ["search", "--scheduler", "nonsense://"],
            "cannot use the Dask scheduler",
            marks=pytest.mark.slow,
        ),
        (["openers", "--first", "zzzz"], "'zzzz' is not among"),
    ],
)
def test_bad_input(command, monkeypatch, tmp_path, arguments, message):
    monkeypatch.chdir(tmp_path)
    done = command(*arguments)
    assert done.status == 2 and message in done.err and "Traceback" not in done.err
