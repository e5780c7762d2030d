"""A saved model keeps what the search knew of it."""

import json
import pickle

from melbot import fit, load
from melbot.explore import report_page
from melbot.search import search

WORDS = ["bat", "cat", "hat", "mat", "cot", "cut", "hut"]


def test_files_pickles_and_pages_keep_the_claim(tmp_path, command, brute_force):
    model, path = search(WORDS, first="cot", exact=True, jobs=1).model, tmp_path / "model.json"
    [least] = brute_force(model.rules, WORDS, [], 15, "cot").values()
    model.save(path)
    for copy in load(path), pickle.loads(pickle.dumps(model)):
        assert (copy.proven, copy.lower_bound) == (True, least)
    figures = json.loads(command("evaluate", path, "--json").out)
    assert (figures["proven"], figures["lower_bound"]) == (True, least)
    claim = f"opens with cot has a total below {least}"
    assert claim in command("evaluate", path).out and claim in report_page(model)


def test_other_weights_and_the_learner_claim_nothing(tmp_path, command):
    search(WORDS, exact=True, jobs=1).model.save(path := tmp_path / "model.json")
    assert "proven" not in command("evaluate", path, "--weighted").out
    assert (fit(WORDS).proven, fit(WORDS).lower_bound) == (False, None)
    assert "s claim" not in report_page(fit(WORDS))
