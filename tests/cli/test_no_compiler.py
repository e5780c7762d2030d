"""Without numba all but the search works, and the search says what it lacks."""

import platform
import subprocess
import sys

import pytest

from melbot.search import search
from melbot.search.kernel.toolchain import NoCompiler, check_compiler

pytestmark = pytest.mark.usefixtures("folder")

SWITCHED_OFF = "os.environ['NUMBA_DISABLE_JIT'] = '1'"
NOT_INSTALLED = "sys.modules['numba'] = None"
BROKEN = "sys.modules['llvmlite'] = None"


def run_after(setup, line):
    script = f"import os, sys; {setup}; from melbot.cli import main; main()"
    command = [sys.executable, "-c", script, *line.split()]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("setup", "reason"),
    [(SWITCHED_OFF, "NUMBA_DISABLE_JIT"), (NOT_INSTALLED, "not installed"), (BROKEN, "llvmlite")],
)
@pytest.mark.slow
def test_a_search_says_what_it_lacks_and_saves_the_learners_tree(melbot, setup, reason):
    done = run_after(setup, "search words.txt -o found.json")
    (line,) = [line for line in done.stderr.splitlines() if "numba" in line.lower()]
    assert "needs the compiler numba" in line and reason in line
    assert done.returncode == 1
    assert '"win_rate": 1.0' in melbot("evaluate found.json --json").out


def test_the_library_tells_the_stop_by_name(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "numba", None)
    result = search(["bat", "cat", "hat", "mat", "cot", "cut", "hut"], exact=True)
    assert result.stopped == "no_compiler"
    assert "needs the compiler numba" in caplog.text


@pytest.mark.parametrize(
    ("line", "shown"),
    [("fit words.txt", "100%"), ("assist --rules wordle rigor=BGGGG --json", "vigor")],
)
def test_other_commands_need_no_numba(line, shown):
    done = run_after(NOT_INSTALLED, line)
    assert done.returncode == 0 and shown in done.stdout


def test_an_intel_mac_is_told_which_python_has_numba(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "numba", None)
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(sys, "version_info", (3, 14))
        patch.setattr(platform, "machine", lambda: "x86_64")
        with pytest.raises(NoCompiler, match=r"Intel Mac only up to Python 3\.13"):
            check_compiler()
