import re
from itertools import pairwise
from pathlib import Path

import pytest

from melbot.words import BUILT_IN, WordList, read_words
from melbot.words.word_list import DATA
from tools import make_word_lists


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_files_are_clean(name):
    from_file = read_words(DATA / f"{name}.txt")
    assert (from_file.words, from_file.notices) == (read_words(name).words, ())
    assert not make_word_lists.read_exclusions()["offensive"] & set(from_file)


def test_english():
    english = read_words("english")
    assert len(english) == 5500
    assert all(re.fullmatch("[a-z]{4,15}", word) for word in english)


def test_wordle():
    answers, guesses = set(read_words("wordle-answers")), set(read_words("wordle-guesses"))
    assert answers < guesses
    assert {len(word) for word in guesses} == {5}
    assert {"crane", "glass", "focus", "speed", "breed", "chaos"} <= answers
    assert {"roses", "baked", "tried", "geese", "wrote"} <= guesses - answers


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_order_follows_neither_alphabet_nor_frequency(name):
    words = read_words(name)
    for order in sorted(words), WordList(tuple(sorted(words))).by_frequency():
        place = {word: at for at, word in enumerate(order)}
        rises = sum(place[first] < place[second] for first, second in pairwise(words))
        assert 0.45 < rises / len(words) < 0.55


def test_a_file_with_a_built_in_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("english").write_text("mine\n")
    assert read_words("./english").words == read_words(Path("english")).words == ("mine",)
    built_in = read_words("english")
    assert len(built_in) == 5500
    assert "./english" in built_in.notices[0]


@pytest.mark.slow
def test_the_lists_are_what_the_script_makes():
    pytest.importorskip("symspellpy")
    if not make_word_lists.SCOWL.is_dir():
        pytest.skip("Debian's scowl is not installed")
    for name, words in make_word_lists.make_lists(make_word_lists.SCOWL).items():
        assert (DATA / f"{name}.txt").read_text().split() == words
