"""The status line of a search, and how its commands end."""

import errno
import json
import os
import signal
import sys
import threading

import pytest

from melbot.search.running import session
from tests.search.seams import compiling, stalling_after


@pytest.mark.parametrize("terminal", [True, False])
def test_only_a_log_gets_lines_of_figures(melbot, monkeypatch, terminal):
    monkeypatch.setattr(session, "LOG_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "dumb")  # It gets no status line.
    err = melbot("search --length 4 --exact --time-limit 0.3").err
    assert err.startswith("best total") != terminal


@pytest.mark.slow
def test_the_result_is_printed_and_the_process_ends_though_the_job_lingers(melbot, monkeypatch):
    release, exits = threading.Event(), []

    def interrupted():
        os.kill(os.getpid(), signal.SIGINT)
        release.wait()

    monkeypatch.setattr(os, "_exit", lambda status: exits.append(status) or sys.exit(status))
    try:
        with compiling(interrupted):
            out, ranked = (melbot(f"{name} words.txt --json").out for name in ("search", "openers"))
    finally:
        release.set()
    assert exits == [130, 130] and json.loads(out)["stopped"] == "interrupt"
    assert json.loads(ranked) == {"openers": [], "stopped": "interrupt"}


@pytest.mark.parametrize(
    ("finished", "sent", "expected_code", "stopped", "words"),
    [
        (0, signal.SIGINT, 130, "interrupt", "Ctrl-C"),
        (1, signal.SIGINT, 130, "interrupt", "Ctrl-C"),
        (1, signal.SIGTERM, 143, "terminated", "SIGTERM"),
        (1, signal.SIGHUP, 129, "hangup", "SIGHUP"),
    ],
)
def test_a_signal_keeps_the_openers_that_were_finished(
    melbot, finished, sent, expected_code, stopped, words
):
    command = "openers words.txt --length 4 --jobs 1 --json --first dear"
    expected = json.loads(melbot(command)[1])["openers"][:finished]
    with stalling_after(finished, lambda: signal.raise_signal(sent)):
        code, out, err = melbot(f"{command},bear")
    assert (code, json.loads(out)) == (expected_code, {"openers": expected, "stopped": stopped})
    assert len(expected) == finished and words in err


WRITERS = ["fit words.txt", "search words.txt", "import paths.csv --rules melbot"]


@pytest.mark.parametrize("line", WRITERS)
def test_a_failed_write_does_not_withhold_the_figures(melbot, monkeypatch, line):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    melbot("export model.json -o paths.csv")
    monkeypatch.setattr(os, "fsync", full_disk)
    code, out, err = melbot(f"{line} --json -o new.json")
    assert (code, err) == (2, "error: cannot write new.json: No space left on device\n")
    assert json.loads(out)["win_rate"] == 1


@pytest.mark.parametrize("line", WRITERS)
@pytest.mark.parametrize("place", ["missing/new.json", "/proc/new.json", "n" * 300])
def test_a_bad_place_is_refused_before_the_work(melbot, line, place):
    melbot("export model.json -o paths.csv")
    code, out, err = melbot(f"{line} -o {place}")
    assert (code, out) == (2, "") and f"cannot write {place}" in err


def test_a_signal_while_saving_does_not_cost_the_model(melbot, folder, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGTERM))
    code, out, _ = melbot("search words.txt -o new.json")
    assert code == 143 and "Lower bound" in out and (folder / "new.json").exists()


def test_openers_take_a_checkpoint(melbot, folder):
    first = melbot("openers words.txt --checkpoint openers.json")
    assert (folder / "openers.json").exists()
    assert melbot("openers words.txt --checkpoint openers.json") == first


def test_a_second_turn_without_its_flag_is_not_taken_for_a_word_list(melbot):
    err = melbot("search --rules wordle --after crane=BYBBB moist=BBBBB").err
    assert "if it is a turn, put --after before it" in err
