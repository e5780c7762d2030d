"""The status line of long work."""

import io

import pytest

from melbot import fit, progress
from melbot.explore import compare

WORDS = ["bank", "bulb", "burn", "bust", "muck", "neck", "rack", "rock"]


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("patience", "shown"), [(3600, False), (0, True)])
def test_a_quick_fit_is_silent_and_a_long_one_is_not(monkeypatch, patience, shown):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "PATIENCE", patience)
    fit(WORDS)
    assert ("Learning: query" in terminal.getvalue(), bool(terminal.getvalue())) == (shown, shown)


def test_a_log_gets_no_line(capsys, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    fit(WORDS)
    assert capsys.readouterr() == ("", "")


def test_a_comparison_says_whose_trial_is_learning():
    lines = []
    with progress.showing(lines.append):
        compare(WORDS, lookahead=[0], trials=1)
    assert "Trial 1 of 1: lookahead=0. Learning: query 1, 0 of 8 rounds won" in lines
    assert lines[-1] == "Playing every round: elimination solver"
