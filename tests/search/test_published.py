"""Totals that others have proven, with each tree checked by an outside program."""

import json
import subprocess
import sys

import pytest

from melbot import export, read_words
from melbot.search import search

pytestmark = pytest.mark.slow

COURSE = {8: 2365, 9: 1651, 10: 1256, 11: 663, 12: 320, 13: 166, 14: 58, 15: 3}


def checked_total(shared, tmp_path, model, *arguments, figure="total"):
    paths = tmp_path / "paths.csv"
    paths.write_text(export(model))
    command = [sys.executable, shared / "check_paths.py", paths, *arguments]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)[figure]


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


@pytest.fixture
def wordle(shared):
    return shared / "data/wordle/answers-2315.txt", shared / "data/wordle/guesses-12972.txt"


def test_wordle_from_the_second_turn(shared, tmp_path, wordle):
    secrets, queries = map(read_words, wordle)
    history = [("salet", "BBBYB")]
    result = search(secrets, rules="wordle", queries=queries, history=history, exact=True)
    assert (result.total, result.proven) == (449, True)
    left = tmp_path / "candidates.txt"
    left.write_text("\n".join(result.model.secrets))
    arguments = left, "--queries", wordle[1], "--rules", "wordle", "--limit", "5"
    assert checked_total(shared, tmp_path, result.model, *arguments) == 449


def test_hard_mode_cannot_be_won_within_five_from_salet(wordle):
    secrets, queries = map(read_words, wordle)
    options = {"rules": "wordle-hard", "queries": queries, "first": "salet", "max_queries": 5}
    assert search(secrets, **options, exact=True).impossible


def test_weighted_wordle(shared, tmp_path, wordle):
    counts = shared / "data/wordle/answers-2315-counts.csv"
    secrets, queries = read_words(counts), read_words(wordle[1])
    result = search(secrets, rules="wordle", queries=queries, weights=secrets.weights(), exact=True)
    assert (result.weighted_total, result.proven, result.rounded) == (2_204_175, True, False)
    arguments = wordle[0], "--queries", wordle[1], "--rules", "wordle", "--weights", counts
    checked = checked_total(shared, tmp_path, result.model, *arguments, figure="weighted_total")
    assert checked == 2_204_175


@pytest.mark.parametrize(("limit", "total"), [(10, 5625), (5, 5626)])
def test_mastermind(shared, tmp_path, limit, total):
    codes = read_words("codes-4x6")
    result = search(codes, rules="mastermind", max_queries=limit, exact=True)
    assert (result.total, result.proven) == (total, True)
    secrets = tmp_path / "codes.txt"
    secrets.write_text("\n".join(codes))
    arguments = secrets, "--rules", "mastermind", "--limit", str(limit)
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
