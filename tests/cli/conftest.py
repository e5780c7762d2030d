import pytest

from melbot import fit

WORDS = ["able", "abler", "bear", "café", "dear", "fear"]


@pytest.fixture
def folder(tmp_path, monkeypatch, project):
    """The working folder, with words.txt and its model.json."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(project))
    (tmp_path / "words.txt").write_text("\n".join(WORDS), encoding="utf-8")
    fit(WORDS).save("model.json")
    return tmp_path


@pytest.fixture
def melbot(folder, command):
    """Runs a command line in that folder."""
    return lambda line, stdin="": command(*line.split(), stdin=stdin)
