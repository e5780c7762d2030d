"""The status line of a search, and how its commands end."""

import itertools
import json
import threading

import pytest

from melbot.cli import openers, searching
from melbot.search.crew import Crew
from melbot.search.kernel.state import COMPILING


def test_the_status_line_has_a_clock_and_says_when_it_compiles(monkeypatch):
    shown = []
    with monkeypatch.context() as patch:
        patch.setattr(searching.time, "monotonic", lambda: 0)
        line = searching.ProgressLine(shown.append)
        patch.setattr(searching.time, "monotonic", lambda: 75.5)
        for compiling in (True, False):
            patch.setattr(COMPILING, "is_set", lambda now=compiling: now)
            line("news")
    assert shown == ["Compiling 0:01:15: news", "Searching 0:01:15: news"]


@pytest.mark.parametrize(("terminal", "logged"), [(True, ""), (False, "news\n")])
def test_only_a_log_gets_lines_whatever_stands_in_for_stderr(monkeypatch, capsys, terminal, logged):
    monkeypatch.setattr(searching, "LOG_SECONDS", -1)
    monkeypatch.setattr(searching.os, "isatty", lambda _: terminal)
    searching.ProgressLine(lambda _: None)("news")
    assert capsys.readouterr().err == logged


def test_openers_are_printed_even_if_the_search_thread_lingers(melbot, monkeypatch):
    monkeypatch.setattr(searching.os, "_exit", searching.sys.exit)
    release = threading.Event()
    threading.Thread(target=release.wait, name="melbot-search").start()
    try:
        status, out, _ = melbot("openers words.txt --first dear")
    finally:
        release.set()
    assert status == 0 and "dear" in out


@pytest.mark.parametrize("finished", [0, 1])
def test_ctrl_c_keeps_the_openers_that_were_finished(melbot, monkeypatch, finished):
    reports, standing = Crew.reports, openers.standing

    def stall(crew, tasks):
        yield from reports(crew, itertools.islice(tasks, finished))
        crew.stopping.wait()

    def press_ctrl_c(done, count):
        if count and done == finished:
            raise KeyboardInterrupt
        return standing(done, count)

    command = "openers words.txt --length 4 --json --first dear"
    expected = json.loads(melbot(command)[1])["openers"][:finished]
    monkeypatch.setattr(Crew, "reports", stall)
    monkeypatch.setattr(openers, "standing", press_ctrl_c)
    status, out, err = melbot(f"{command},bear")
    assert (status, json.loads(out)) == (130, {"openers": expected, "stopped": "interrupt"})
    assert len(expected) == finished and "Ctrl-C" in err
