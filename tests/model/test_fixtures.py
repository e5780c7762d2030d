"""Files that version 1.0 wrote. They must load for ever, so never write them again."""

import pickle

import pytest

from melbot import export, import_strategy, load
from tests.core import naive

WORDS = ["bank", "bulb", "burn", "bust", "café", "muck", "neck", "rack", "rock", "at"]
MELBOT_PATHS = {
    "at": "at",
    "bank": "rack bank",
    "bulb": "rack bulb",
    "burn": "rack bulb burn",
    "bust": "rack bulb burn bust",
    "café": "rack café",
    "muck": "rack muck",
    "neck": "rack muck neck",
    "rack": "rack",
    "rock": "rack rock",
}
HARD_PATHS = {
    "bank": "bulk bank",
    "bulb": "bulk bulb",
    "burn": "bulk burn",
    "bust": "bulk burn bust",
    "café": "bulk café",
    "muck": "bulk muck",
    "neck": "bulk rack neck",
    "rack": "bulk rack",
    "rock": "bulk rack rock",
}


def paths(model):
    return {secret: " ".join(model.path(secret)) for secret in model.secrets}


@pytest.fixture
def stored(project):
    return project / "tests/fixtures"


@pytest.mark.parametrize(
    ("name", "module"), [("tree-v1.pickle", "melbot.core.tree"), ("submit-v1.pickle", "submit")]
)
def test_pickled_trees(stored, name, module):
    tree = pickle.loads((stored / name).read_bytes())
    assert type(tree).__module__ == module
    assert {word: " ".join(naive.play(tree, WORDS, word)) for word in WORDS} == MELBOT_PATHS


def test_a_pickled_model(stored):
    model = pickle.loads((stored / "model-v1.pickle").read_bytes())
    assert (model.rules.name, model.max_queries, paths(model)) == ("wordle-hard", 6, HARD_PATHS)
    assert model.settings["first"] == "bulk"


def test_model_files(stored):
    assert paths(load(stored / "melbot-v1.json")) == MELBOT_PATHS
    assert paths(load(stored / "wordle-hard-v1.json")) == HARD_PATHS


@pytest.mark.parametrize("format", ["csv", "tree"])
def test_strategies_are_read_and_written_as_they_were(stored, format):
    model = import_strategy(stored / f"wordle-hard.{format}", rules="wordle-hard")
    assert paths(model) == HARD_PATHS
    assert export(model, format) == (stored / f"wordle-hard.{format}").read_text(encoding="utf-8")
