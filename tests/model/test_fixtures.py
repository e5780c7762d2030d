"""Files of each format version. They must load for ever, so never write them again."""

import pickle
from itertools import accumulate

import joblib
import pytest
from sklearn.base import clone

from melbot import Node, evaluate, export, import_strategy, load
from melbot.rules import Wordle
from melbot.words import WordList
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
    assert model.weights is None and evaluate(model).weighted_total is None


def test_model_files(stored):
    assert paths(load(stored / "melbot-v1.json")) == MELBOT_PATHS
    assert paths(load(stored / "wordle-hard-v1.json")) == HARD_PATHS


@pytest.mark.parametrize("format", ["csv", "tree"])
def test_strategies_are_read_and_written_as_they_were(stored, format):
    model = import_strategy(stored / f"wordle-hard.{format}", rules="wordle-hard")
    assert paths(model) == HARD_PATHS
    assert export(model, format) == (stored / f"wordle-hard.{format}").read_text(encoding="utf-8")


def test_dumped_estimators(stored):
    plain = joblib.load(stored / "estimator.joblib")
    assert paths(plain.model_) == MELBOT_PATHS
    assert plain.predict(WORDS).tolist() == [len(MELBOT_PATHS[word].split()) for word in WORDS]
    wordle = joblib.load(stored / "estimator-wordle.joblib")
    assert (type(wordle.rules), paths(wordle.model_)) == (Wordle, HARD_PATHS)
    assert wordle.queries == WordList(("bulk", "tusk"), "guesses", ("a notice",), (3.0, 1.0))
    assert wordle.queries.weights() == {"bulk": 3, "tusk": 1}
    assert wordle.score(WORDS[:2], sample_weight=[1, 3]) == -2
    assert clone(wordle).fit(WORDS[:-1]).model_.path("bulb") == ["bulk", "bulb"]


def test_a_pickled_search_result(stored):
    result = pickle.loads((stored / "search-result.pickle").read_bytes())
    assert (result.proven, paths(result.model)) == (True, MELBOT_PATHS)
    assert result.to_dict()["total"] == 22
    assert {length: bounds.total for length, bounds in result.lengths.items()} == {2: 1, 4: 21}
    assert "22" in repr(result)


@pytest.mark.parametrize(
    ("game", "words", "responses", "asked"),
    [
        ("melbot", sorted(WORDS), ["_ _ _ _", "b u _ _"], "rack bulb burn"),
        ("wordle", [*WORDS[:-1], "bulk"], ["BBBG", "GBGG"], "bulk rack rock"),
        ("jotto", sorted(WORDS), ["2", "2"], "rock muck neck"),
    ],
)
def test_pickled_nodes(stored, game, words, responses, asked):
    node = pickle.loads((stored / f"node-{game}.pickle").read_bytes())
    nodes = accumulate(responses, Node.get_child, initial=node)
    assert [words[each.get_query()] for each in nodes] == asked.split()


@pytest.mark.parametrize("name", ["weighted-v2.json", "model-v2.pickle"])
def test_models_with_weights(stored, name):
    file = stored / name
    model = load(file) if file.suffix == ".json" else pickle.loads(file.read_bytes())
    weights = dict(zip(model.secrets, model.weights, strict=True))
    assert [weights[word] for word in WORDS] == [1, 0, 2.5, 10**11, 3, 1, 40, 1, 7, 2]
    assert paths(model) == {
        "at": "at",
        "bank": "bust bank",
        "bulb": "bust bulb",
        "burn": "bust bulb burn",
        "bust": "bust",
        "café": "bust rack café",
        "muck": "bust muck",
        "neck": "bust rack neck",
        "rack": "bust rack",
        "rock": "bust rack rock",
    }


def test_a_model_file_whose_rounds_end_early(stored):
    model = load(stored / "ends-early-v2.json")
    assert paths(model) == {
        "at": "dog cot cot",
        "bat": "cat bat",
        "cat": "cat",
        "cot": "cat bat bat",
        "dog": "cat cat",
    }
    assert [played.queries for played in evaluate(model).rounds] == [3, 2, 1, 3, 6]


@pytest.mark.parametrize("name", ["alphabet-v2.json", "alphabet-v2.pickle"])
def test_models_with_a_language_and_symbols(stored, name):
    file = stored / name
    model = load(file) if file.suffix == ".json" else pickle.loads(file.read_bytes())
    assert (model.language, model.symbols) == ("tr", True)
    assert model.secrets == ("4x4", "kadın", "sinir", "sınır")
    assert model.path("SİNİR") == ["sınır", "sinir"]
