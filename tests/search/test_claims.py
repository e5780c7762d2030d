"""A saved model keeps what the search knew of it."""

import json
import pickle
import time

import pytest

from melbot import fit, load
from melbot.explore import report_page
from melbot.search import search
from tests.search.seams import compiling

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


@pytest.mark.parametrize("shift", [-1, 1])
def test_a_bound_that_is_not_the_total_proves_nothing(shift, tmp_path, command):
    model, path = search(WORDS, exact=True, jobs=1).model, tmp_path / "model.json"
    model.settings["lower_bound"] += shift
    model.save(path)
    for shown in command("evaluate", path).out, report_page(load(path)):
        assert "proven" not in shown.replace("not proven", "")
        assert ("has a total below" in shown) == (shift < 0)
    assert not json.loads(command("evaluate", path, "--json").out).get("proven")
    assert not load(path).proven and "proven=True" not in load(path)._repr_html_()


def test_fractions_are_proven_unless_they_had_to_be_rounded():
    tenths, roots = [0.1, 0.2, 0.3, 0.7, 0.1, 0.9, 1.1], [2**0.5, 1e-3, *[3**0.5] * 5]
    for weights, rounded in (tenths, False), (roots, True):
        result = search(WORDS, weights=weights, exact=True, jobs=1)
        assert (result.proven, result.rounded, result.model.proven) == (True, rounded, not rounded)


def test_a_model_remembers_that_its_limit_is_impossible(tmp_path, command, project):
    search(WORDS, max_queries=2, jobs=1).model.save(new := tmp_path / "model.json")
    for path in new, project / "tests/fixtures/impossible-v1.json":
        assert "no tree wins every round within 2 queries" in command("evaluate", path).out
        assert json.loads(command("evaluate", path, "--json").out)["impossible"]


def test_the_training_time_leaves_out_compiling(monkeypatch):
    monotonic, perf_counter = time.monotonic, time.perf_counter

    def compile_for_an_hour():
        monkeypatch.setattr(time, "monotonic", lambda: monotonic() + 3600)
        monkeypatch.setattr(time, "perf_counter", lambda: perf_counter() + 3600)

    start = time.monotonic()
    with compiling(compile_for_an_hour):
        model = search(WORDS, exact=True, jobs=1).model
    assert 0 < model.fit_seconds < time.monotonic() - start - 3600
