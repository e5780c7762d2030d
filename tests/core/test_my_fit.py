"""What `my_fit` takes, and what it refuses."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, my_fit, read_words
from melbot.core import checks
from tests.core import naive

WORDS = ["cat", "cot", "dog"]
ANY_LETTER = st.characters(exclude_characters="_") | st.sampled_from("ab \0\ud800")
HAN = [chr(0x4E00 + n) for n in range(3000)]


@given(st.lists(st.text(ANY_LETTER, min_size=1, max_size=5), min_size=1, max_size=30))
def test_any_letters_in_any_order_with_duplicates(words):
    given_words = list(words)
    tree = my_fit(given_words, max_queries=30)
    assert given_words == words
    assert naive.lost(tree, words) == []


@given(st.lists(st.text("abc", min_size=1, max_size=5), min_size=1, max_size=60))
def test_no_query_extends_the_secret(words):
    for secret, path in naive.paths(my_fit(words), words).items():
        assert [query for query in path if query.startswith(secret)] == [secret]


def test_order_and_duplicates_do_not_change_the_strategy():
    words = list(read_words("english")[::10])
    jumbled = random.Random(0).sample(words * 2, 2 * len(words))
    assert naive.paths(my_fit(jumbled), jumbled) == naive.paths(my_fit(words), words)


@pytest.mark.parametrize("length", [1, 8, 9, 16, 17, 32, 33, 63, 64])
def test_long_words_that_differ_at_either_end(length):
    words = sorted({(a + "x" * length)[: length - 1] + b for a in "abc" for b in "abcd"})
    assert naive.lost(my_fit([*words, "z"]), [*words, "z"]) == []


@pytest.mark.parametrize("letters", [63, 64, 254, 255, 256, 3000])
def test_many_different_letters(letters):
    words = [HAN[n] + "".join(HAN[int(bit)] for bit in f"{n:012b}") for n in range(letters)]
    words += [HAN[letters - 1], HAN[letters - 1] * 2]
    assert naive.lost(my_fit(words), words) == []


def test_one_word():
    tree = my_fit(["a"])
    assert not tree.root.is_leaf
    assert tree.root.get_child("_").is_leaf
    assert naive.play(tree, ["a"], "a") == ["a"]


@pytest.mark.parametrize("option", ["max_queries", "lookahead"])
def test_huge_numbers_cost_nothing(option):
    words = list(read_words("english")[:200])
    assert naive.lost(my_fit(words, **{option: 10**30}), words) == []


@pytest.mark.parametrize("kind", [tuple, iter, np.array])
def test_any_sequence_of_strings(kind):
    assert naive.total(my_fit(kind(WORDS)), WORDS) == 5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("real", [np.float16, np.float32, np.float64, np.int8])
def test_numpy_numbers_as_options_and_scores(real):
    tree = my_fit(WORDS, width=np.int8(3), balance=real(1), criterion=lambda s: real(s[0]))
    assert naive.total(tree, WORDS) == 5


def test_it_is_silent_unless_verbose(capsys):
    my_fit(WORDS)
    assert capsys.readouterr() == ("", "")
    my_fit(WORDS, True)
    assert "total: 5 queries, 0 rounds lost" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "error", "message"),
    [
        ([], MelbotError, "words is empty"),
        (["a", ""], MelbotError, r"words\[1\] is an empty word"),
        (["a", "b_c"], MelbotError, r"words\[1\] is 'b_c': an underscore"),
        (["a" * 65], MelbotError, r"words\[0\] has 65 letters; the limit is 64"),
        (["a", 7], TypeError, r"words\[1\] is 7, which is not a string"),
        ([b"a"], TypeError, r"words\[0\] is b'a'"),
        ("cat", TypeError, "a list of strings, not str"),
        (None, TypeError, "a list of strings, not NoneType"),
    ],
)
def test_bad_words_are_named(words, error, message):
    with pytest.raises(error, match=message):
        my_fit(words)


def test_the_limit_on_words():
    words = ["a"] * 2_000_000
    assert len(checks.checked_words(words)) == 2_000_000
    with pytest.raises(MelbotError, match="2,000,001 entries; the limit is 2,000,000"):
        my_fit([*words, "a"])


BAD_OPTIONS = {
    "criterion": ["gini", None, ["entropy"], lambda _: float("nan"), lambda _: "good"],
    "lookahead": [-1, 1.5, "deeper", None, True],
    "width": [0, 101, 2.0, "4"],
    "balance": [-0.1, float("inf"), float("nan"), "1", 10**400],
    "max_queries": [0, 1.5, None, True],
}


@pytest.mark.parametrize("name", BAD_OPTIONS)
def test_bad_options_are_named(name):
    for value in BAD_OPTIONS[name]:
        with pytest.raises(MelbotError, match=f"^{name} must"):
            my_fit(WORDS, **{name: value})


@pytest.mark.parametrize("response", ["_ _ t", "c a t", "c _ t _", "_ _", "c_t", "", None, 5])
def test_a_response_that_fits_no_child_is_named(response):
    root = my_fit(WORDS).root
    for node in (root, root.get_child("_ _ _")):
        with pytest.raises(MelbotError) as refusal:
            node.get_child(response)
        assert repr(response) in str(refusal.value)


def test_a_space_that_a_mask_shows_is_one_letter():
    words = ["a b", "a c"]
    node = my_fit(words).root.get_child("_ _ _")
    assert node.get_child("a   _").get_query() == 1 - node.get_query()
