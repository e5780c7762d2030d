import pytest

from melbot import fit, read_words
from tests.rules.own_rules import Jotto, KeepTheInitial

ODD_WORDS = ["a", "able", "abler", "café", "किताब", "query", "secret", "post", "spot", "stop"]


@pytest.fixture(
    scope="session", params=["melbot", "wordle", "wordle-hard", Jotto(), KeepTheInitial()], ids=str
)
def model(request):
    """A model of each kind that wins every round, with more queries than secrets."""
    words = list(read_words("wordle-answers")[::40])
    if request.param not in ("wordle", "wordle-hard"):
        words += ODD_WORDS
    return fit(words, rules=request.param, queries=read_words("wordle-guesses")[::200])


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file, and give its path."""

    def write(content, name="saved"):
        (tmp_path / name).unlink(missing_ok=True)  # Writing over a file may wait for the disk.
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write
