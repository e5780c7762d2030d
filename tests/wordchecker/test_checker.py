"""The public class, held to the definition of the Wordle response."""

import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError
from melbot.rules import Wordle
from melbot.wordchecker import WordChecker, checker, shelves

respond = Wordle().respond


def every_word(symbols, length):
    return ["".join(word) for word in itertools.product(symbols, repeat=length)]


def test_every_query_and_response_keeps_just_the_words_that_give_it():
    words = every_word("-Az", 4)
    engine = WordChecker(4, words)
    for query in words:
        responses = {secret: respond(query, secret) for secret in words}
        for response in every_word("BYG", 4):  # Most are impossible, and must keep nothing.
            expected = [secret for secret in words if responses[secret] == response]
            engine.reset()
            assert engine.narrow(query, response) == len(expected)
            assert engine.candidates() == expected


@st.composite
def histories(draw):
    length = draw(st.sampled_from([1, 3, 5, 8, 9]))
    word = st.text("ab_z", min_size=length, max_size=length)
    step = st.tuples(st.lists(word, max_size=12), word, word)
    return length, draw(st.lists(step, max_size=4))


@given(histories())
def test_late_words_meet_all_responses_even_if_they_contradict(history):
    length, steps = history
    engine, words, asked = WordChecker(length), set(), []
    for batch, query, secret in steps:
        asked.append((query, respond(query, secret)))
        engine.narrow(*asked[-1])
        engine.add([*batch, secret])
        words |= {*batch, secret}
        expected = sorted(w for w in words if all(respond(q, w) == r for q, r in asked))
        assert (engine.count(), engine.candidates()) == (len(expected), expected)
        assert (len(engine), query in engine) == (len(words), query in words)


@pytest.mark.usefixtures("thresholds")
@pytest.mark.parametrize("length", [300, 1000, checker.MAX_LENGTH])
def test_long_words_that_differ_little(length):
    rng = random.Random(length)
    stem = "".join(rng.choices("aaaab_", k=length - 6))
    words = sorted(end[:3] + stem + end[3:] for end in rng.sample(every_word("ab_", 6), 30))
    engine = WordChecker(length, reversed(words))
    for query in (words[3], words[-1], words[3][::-1]):
        response = respond(query, words[4])
        engine.reset()
        engine.narrow(query, response)
        assert engine.candidates() == [word for word in words if respond(query, word) == response]


def test_counts_beyond_a_byte():
    words = ["a" * count + "b" * (600 - count) for count in (20, 276, 532)]
    engine, query = WordChecker(600, words), "c" * 532 + "a" * 68
    assert engine.narrow(query, respond(query, words[0])) == 1


def test_small_insertions_move_each_word_a_few_times(monkeypatch):
    monkeypatch.setattr(shelves, "SMALL", 0)
    words = every_word("abcdef", 6)
    random.Random(0).shuffle(words)

    def shelf(words):
        return shelves.shelf_of(np.sort(shelves.keys_of(words, 6)), 6)

    dictionary, moved = shelves.Shelves([shelf(words[1000:])]), 0
    for word in words[:1000]:
        dictionary.add(shelf([word]))
        moved += len(dictionary[-1].keys)
    assert 1000 < moved < 4 * 1000 * math.log2(1000)
    assert len(dictionary) < math.log2(len(words))
    assert shelves.lines_of(shelves.merged(dictionary).keys, 6).decode().split() == sorted(words)


def test_add_returns_the_duplicates_and_takes_any_iterable():
    engine = WordChecker(np.int64(2), np.array(["ab", "cd"]))
    assert engine.add(iter(["zz", "cd", "Ab", "zz", "zz"])) == [1, 3, 4]
    assert engine.add([]) == []
    assert engine.candidates() == ["Ab", "ab", "cd", "zz"]


@pytest.mark.parametrize("word", ["a", "abc", "a\0", "ab\0", "AB", "aé", b"ab", None, ""])
def test_membership_is_exact(word):
    assert word not in WordChecker(2, ["ab"])


def test_a_listing_is_unmoved_by_later_changes():
    engine = WordChecker(2, ["cd", "ab"])
    listing = engine.listing()
    engine.add(["aa"])
    engine.narrow("ab", "++")
    assert b"".join(listing) == b"ab\ncd\n"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda engine: engine.add(["cd", "e"]), "'e' has 1 symbol, but the word length is 2"),
        (lambda engine: engine.add(["cd", "e!"]), "foreign symbol '!' at position 2"),
        (lambda engine: engine.add(["cd", 12]), "must be a string, not int"),
        (lambda engine: engine.add("cd"), "must be a list of strings"),
        (lambda engine: engine.add(None), "must be a list of strings"),
        (lambda engine: engine.narrow("abc", "///"), "has 3 symbols"),
        (lambda engine: engine.narrow("ab", "/"), "the response '/'"),
        (lambda engine: engine.narrow("ab", "/x"), "the response '/x'"),
        (lambda engine: engine.narrow("ab", 0), "the response '0'"),
    ],
)
def test_bad_arguments_change_nothing(call, message):
    engine = WordChecker(2, ["ab"])
    with pytest.raises(MelbotError, match=message):
        call(engine)
    assert (len(engine), engine.candidates()) == (1, ["ab"])


@pytest.mark.parametrize("length", [0, -1, checker.MAX_LENGTH + 1, 5.0, "5", True])
def test_bad_lengths(length):
    with pytest.raises(MelbotError, match="from 1 to 10,000"):
        WordChecker(length)
