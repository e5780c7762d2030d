"""Our strategies before an independent checker, and published ones before ours."""

import json
import subprocess
import sys

import pytest

from melbot import MelbotError, evaluate, export, fit, import_strategy, read_words

ANSWERS, GUESSES = "data/wordle/answers-2315.txt", "data/wordle/guesses-12972.txt"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "secrets", "queries", "at_most"),
    [
        ("melbot", "data/melbot/course.txt", "data/melbot/course.txt", 20_410),
        ("wordle", ANSWERS, GUESSES, 7960),
        ("wordle-hard", ANSWERS, GUESSES, 8122 * 1.02),
    ],
)
def test_the_checker_agrees_with_our_totals(shared, saved, rules, secrets, queries, at_most):
    model = fit(read_words(shared / secrets), rules=rules, queries=read_words(shared / queries))
    arguments = [saved(export(model)), secrets, "--queries", queries, "--rules", rules]
    report = subprocess.check_output([sys.executable, "check_paths.py", *arguments], cwd=shared)
    assert json.loads(report)["total"] == evaluate(model).total <= at_most


@pytest.mark.parametrize(
    ("name", "rules", "total"),
    [("salet-7920.tree", "wordle", 7920), ("salet-hard-8122.tree", "wordle-hard", 8122)],
)
def test_published_trees_import_and_export_as_they_are(shared, name, rules, total):
    path = shared / "data/wordle" / name
    model = import_strategy(path, rules=rules, queries=read_words(shared / GUESSES))
    assert (evaluate(model).total, len(model.secrets)) == (total, 2315)
    assert export(model, "tree").splitlines() == path.read_text().splitlines()


def test_the_best_normal_tree_breaks_hard_mode(shared):
    with pytest.raises(MelbotError, match=r"salet-7920.tree: line \d+: \w+ breaks hard mode"):
        import_strategy(shared / "data/wordle/salet-7920.tree", rules="wordle-hard")
