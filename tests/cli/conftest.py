import io
import sys
import warnings
from typing import NamedTuple

import pytest

from melbot import fit
from melbot.cli import main

WORDS = ["able", "abler", "bear", "café", "dear", "fear"]


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def folder(tmp_path, monkeypatch, project):
    """The working folder, with words.txt and its model.json."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(project))
    (tmp_path / "words.txt").write_text("\n".join(WORDS), encoding="utf-8")
    fit(WORDS).save("model.json")
    return tmp_path


@pytest.fixture
def melbot(folder, monkeypatch, capsys):
    """Run a command line through `main`, in this process."""

    def run(line, stdin=""):
        monkeypatch.setattr(sys, "argv", ["melbot", *line.split()])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
        with warnings.catch_warnings(), pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code, *capsys.readouterr())

    return run
