import shutil

import pytest

from melbot import fit

WORDS = ["able", "abler", "bear", "café", "dear", "fear"]


@pytest.fixture(scope="session")
def model_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.json"
    fit(WORDS).save(path)
    return path


@pytest.fixture
def folder(tmp_path, monkeypatch, project, model_file):
    """The working folder, with words.txt and its model.json."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(project))
    (tmp_path / "words.txt").write_text("\n".join(WORDS), encoding="utf-8")
    shutil.copy(model_file, tmp_path)
    return tmp_path


@pytest.fixture
def melbot(folder, command):
    """Runs a command line in that folder."""
    return lambda line, stdin="": command(*line.split(), stdin=stdin)
