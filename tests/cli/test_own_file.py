"""A FILE.py of the user's that prints, exits or imports."""

import json
import signal
import sys

import pytest

from melbot import fit
from melbot.programs import unwinding_on_signals

OWN = """
import sys
from melbot import Rules
from beside_mine import shout
print("loaded")
def talk(anything):
    shout()
    return None if hasattr(anything, "candidates") else int(anything[0])
def leave(anything):
    sys.exit()
def default(position):
    return position.candidates[-1]
class Talk(Rules):
    name = "talk"
    def respond(self, query, secret):
        print("noise")
        return str(query < secret)
"""
WORDS = [first + second for first in "abcdef" for second in "ghij"]
COMPARE = "compare", "--no-solvers", "--trials=1"


@pytest.fixture
def run(command, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "mine.py").write_text(OWN)
    (tmp_path / "beside_mine.py").write_text("def shout():\n    print('noise')\n")
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    return lambda line, flag, name: command(
        *line, tmp_path / "words.txt", "--json", flag, f"{tmp_path / 'mine.py'}:{name}"
    )


@pytest.mark.parametrize("line", [["fit"], COMPARE])
@pytest.mark.parametrize(
    "own", [("--choose", "talk"), ("--criterion", "talk"), ("--rules", "Talk")]
)
def test_what_it_prints_stays_out_of_the_results(run, line, own):
    status, out, err = run(line, *own)
    assert status == 0 and json.loads(out) and "loaded" in err and "noise" in err


@pytest.mark.parametrize("line", [["fit"], COMPARE])
@pytest.mark.parametrize("flag", ["--choose", "--criterion"])
def test_an_exit_is_an_error_with_its_line(run, line, flag):
    status, _, err = run(line, flag, "leave")
    assert status != 0 and "line 10: SystemExit" in err


def test_a_signal_is_not_blamed_on_the_function():
    with unwinding_on_signals(), pytest.raises(SystemExit):
        fit(WORDS, choose=lambda _: signal.raise_signal(signal.SIGTERM))


def test_a_rule_called_default_has_a_row_of_its_own(run):
    rows = json.loads(run(COMPARE, "--choose", "default").out)["rows"]
    assert [row["name"] for row in rows] == ["default", "default (2)"]
