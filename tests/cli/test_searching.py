"""The status line of a search, and how its commands end."""

import itertools
import json
import os
import signal
import sys
import threading
from contextlib import nullcontext

import pytest

from melbot.search import status
from melbot.search.engine import Stopped
from melbot.search.workers import Workers


@pytest.mark.parametrize("terminal", [True, False])
def test_only_a_log_gets_lines_of_figures(melbot, monkeypatch, terminal):
    monkeypatch.setattr(status, "LOG_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(status, "working", lambda _: nullcontext(lambda _: None))
    err = melbot("search --length 4 --exact --time-limit 0.3").err
    assert err.startswith("best total") != terminal


def test_the_result_is_printed_and_the_process_ends_though_the_job_lingers(melbot, monkeypatch):
    release, exits = threading.Event(), []

    def stuck_in_the_compiler(*_):
        release.wait()
        raise Stopped

    monkeypatch.setattr(os, "_exit", lambda status: exits.append(status) or sys.exit(status))
    monkeypatch.setattr(Workers, "rank", stuck_in_the_compiler)
    before = set(threading.enumerate())
    try:
        _, out, _ = melbot("search words.txt --time-limit 0.01")
        monkeypatch.setattr(
            status.StatusLine, "update", lambda *_: signal.raise_signal(signal.SIGINT)
        )
        _, ranked, _ = melbot("openers words.txt --json")
    finally:
        release.set()
        for thread in set(threading.enumerate()) - before:
            thread.join()
    assert exits == [0, 130] and "by the time limit" in out
    assert json.loads(ranked) == {"openers": [], "stopped": "interrupt"}


@pytest.mark.parametrize("finished", [0, 1])
def test_ctrl_c_keeps_the_openers_that_were_finished(melbot, monkeypatch, finished):
    reports = Workers.reports

    def stall(workers, tasks):
        yield from reports(workers, itertools.islice(tasks, finished))
        workers.stopping.wait()

    def press_ctrl_c(line, activity, figures):
        if figures.startswith(f"{finished} of"):
            raise KeyboardInterrupt

    command = "openers words.txt --length 4 --json --first dear"
    expected = json.loads(melbot(command)[1])["openers"][:finished]
    monkeypatch.setattr(Workers, "reports", stall)
    monkeypatch.setattr(status.StatusLine, "update", press_ctrl_c)
    code, out, err = melbot(f"{command},bear")
    assert (code, json.loads(out)) == (130, {"openers": expected, "stopped": "interrupt"})
    assert len(expected) == finished and "Ctrl-C" in err
