"""The status line of a search, and how its commands end."""

import itertools
import json
import os
import signal
import sys
import threading

import pytest

from melbot.cli import search
from melbot.search.engine import Stopped
from melbot.search.kernel.state import COMPILING
from melbot.search.workers import Workers


def test_the_status_line_has_a_clock_and_says_when_it_compiles(monkeypatch):
    shown = []
    with monkeypatch.context() as patch:
        patch.setattr(search.time, "monotonic", lambda: 0)
        line = search.ProgressLine(shown.append)
        patch.setattr(search.time, "monotonic", lambda: 75.5)
        for compiling in (True, False):
            patch.setattr(COMPILING, "is_set", lambda now=compiling: now)
            line("news")
    assert shown == ["Compiling 0:01:15: news", "Searching 0:01:15: news"]


@pytest.mark.parametrize(("terminal", "logged"), [(True, ""), (False, "news\n")])
def test_only_a_log_gets_lines_whatever_stands_in_for_stderr(monkeypatch, capsys, terminal, logged):
    monkeypatch.setattr(search, "LOG_SECONDS", -1)
    monkeypatch.setattr(search.os, "isatty", lambda _: terminal)
    search.ProgressLine(lambda _: None)("news")
    assert capsys.readouterr().err == logged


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
        monkeypatch.setattr(search, "standing", lambda *_: signal.raise_signal(signal.SIGINT))
        _, ranked, _ = melbot("openers words.txt --json")
    finally:
        release.set()
        for thread in set(threading.enumerate()) - before:
            thread.join()
    assert exits == [0, 130] and "by the time limit" in out
    assert json.loads(ranked) == {"openers": [], "stopped": "interrupt"}


@pytest.mark.parametrize("finished", [0, 1])
def test_ctrl_c_keeps_the_openers_that_were_finished(melbot, monkeypatch, finished):
    reports, standing = Workers.reports, search.standing

    def stall(workers, tasks):
        yield from reports(workers, itertools.islice(tasks, finished))
        workers.stopping.wait()

    def press_ctrl_c(done, count):
        if count and done == finished:
            raise KeyboardInterrupt
        return standing(done, count)

    command = "openers words.txt --length 4 --json --first dear"
    expected = json.loads(melbot(command)[1])["openers"][:finished]
    monkeypatch.setattr(Workers, "reports", stall)
    monkeypatch.setattr(search, "standing", press_ctrl_c)
    status, out, err = melbot(f"{command},bear")
    assert (status, json.loads(out)) == (130, {"openers": expected, "stopped": "interrupt"})
    assert len(expected) == finished and "Ctrl-C" in err
