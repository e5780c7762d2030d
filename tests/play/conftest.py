import os

import pytest

# Jotto, with responses that have case and spaces for a person to get wrong.
JOTTO = """
from tests.rules import own_rules

class Jotto(own_rules.Jotto):
    def respond(self, query, secret):
        return f"{super().respond(query, secret)} Shared"
"""


@pytest.fixture(scope="session")
def environment(project):
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS")
    }
    return inherited | {"TERM": "xterm-256color", "PYTHONUTF8": "1", "PYTHONPATH": str(project)}


@pytest.fixture
def piped(command):
    """Runs `melbot` on lines of input, and returns what it printed to either stream."""

    def run(*arguments, lines=(), status=0):
        typed = b"".join((x if isinstance(x, bytes) else x.encode()) + b"\n" for x in lines)
        done = command(*arguments, stdin=typed)
        output = done.out + done.err
        assert done.status == status, output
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
