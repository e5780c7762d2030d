"""Totals that others have proven, with each tree checked by an outside program."""

import json
import subprocess
import sys

import pytest

from melbot import export, read_words
from melbot.search import search

pytestmark = pytest.mark.slow

COURSE = {8: 2365, 9: 1651, 10: 1256, 11: 663, 12: 320, 13: 166, 14: 58, 15: 3}


def checked_total(shared, tmp_path, model, *arguments):
    paths = tmp_path / "paths.csv"
    paths.write_text(export(model))
    command = [sys.executable, shared / "check_paths.py", paths, *arguments]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["total"]


@pytest.mark.parametrize(
    ("answers", "guesses", "rules", "first", "total"),
    [
        (2315, 12972, "wordle", None, 7920),
        (2315, 12972, "wordle", "salet", 7920),
        (2315, 12972, "wordle-hard", "salet", 8122),
        (2315, 12972, "wordle-ultra", "salet", 8125),
        (3158, 14855, "wordle", "tarse", 11219),
        (3158, 14855, "wordle-hard", "tarse", 11627),
    ],
)
def test_wordle(shared, tmp_path, answers, guesses, rules, first, total):
    secrets = shared / f"data/wordle/answers-{answers}.txt"
    queries = shared / f"data/wordle/guesses-{guesses}.txt"
    options = {"rules": rules, "queries": read_words(queries), "first": first}
    result = search(read_words(secrets), **options, exact=first is not None)
    assert (result.total, result.proven) == (total, first is not None)
    arguments = secrets, "--queries", queries, "--rules", rules
    assert checked_total(shared, tmp_path, result.model, *arguments) == total


def test_the_course_dictionary(shared, tmp_path):
    course = shared / "data/melbot/course.txt"
    result = search(read_words(course))
    assert checked_total(shared, tmp_path, result.model, course) == result.total <= 20_378


@pytest.mark.parametrize("length", COURSE)
def test_course_proofs_from_a_poor_start(shared, length):
    words = read_words(shared / "data/melbot/course.txt")
    result = search(words, length=length, width=1, exact=True)
    assert result.proven and result.total == COURSE[length]
