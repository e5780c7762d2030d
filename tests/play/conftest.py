import os
import subprocess
import sys

import pytest

JOTTO = """
from melbot import Rules

class Jotto(Rules):
    name = "jotto"

    def respond(self, query, secret):
        return f"{len(set(query) & set(secret))} Shared"
"""


@pytest.fixture(scope="session")
def environment(project):
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS")
    }
    return inherited | {"TERM": "xterm-256color", "PYTHONUTF8": "1", "PYTHONPATH": str(project)}


@pytest.fixture
def piped(environment):
    """Runs `melbot` on lines of input, and returns what it printed to either stream."""

    def run(*arguments, lines=(), status=0, stderr=subprocess.STDOUT):
        typed = b"".join((x if isinstance(x, bytes) else x.encode()) + b"\n" for x in lines)
        command = [sys.executable, "-m", "melbot", *map(str, arguments)]
        done = subprocess.run(
            command, input=typed, stdout=subprocess.PIPE, stderr=stderr, env=environment, timeout=60
        )
        output = done.stdout.decode()
        assert done.returncode == status, output
        assert "Traceback" not in output
        assert "\x1b" not in output
        return output

    return run


@pytest.fixture
def fruit(tmp_path):
    """A small list of five-letter words, not in alphabetical order."""
    (tmp_path / "fruit.txt").write_text("melon\nlemon\napple\npeach\nmango\ngrape\n")
    return tmp_path / "fruit.txt"


@pytest.fixture
def jotto(tmp_path):
    (tmp_path / "jotto.py").write_text(JOTTO)
    return f"{tmp_path / 'jotto.py'}:Jotto"
