import dataclasses
import pickle

import numpy as np
import pytest

from melbot.core.errors import MelbotError
from melbot.words import WordList, select_words

COUNTED = WordList(("año", "sol", "ano", "niño", "mar", "playa"), counts=(5, 7, 4, 9, 7, 1))


def test_a_word_list_is_a_frozen_sequence():
    assert (COUNTED[1], COUNTED[-2:], len(COUNTED)) == ("sol", ("mar", "playa"), 6)
    assert COUNTED.index("ano") == 2
    assert "mar" in COUNTED and "luna" not in COUNTED
    assert pickle.loads(pickle.dumps(COUNTED)) == COUNTED
    with pytest.raises(dataclasses.FrozenInstanceError):
        COUNTED.words = ()


def test_ties_keep_the_order_of_the_file():
    assert COUNTED.by_frequency() == ["niño", "sol", "mar", "año", "ano", "playa"]
    assert WordList(("zzq", "house", "aaq", "the")).by_frequency() == ["the", "house", "zzq", "aaq"]


def test_length():
    assert select_words(COUNTED, length=4).words == ("niño",)
    longer = select_words(COUNTED, length=(4, 9))
    assert (longer.words, longer.counts) == (("niño", "playa"), (9, 1))


def test_top_comes_after_folding_and_length():
    chosen = select_words(COUNTED, length=3, top=2, fold_accents=True)
    assert (chosen.words, chosen.counts) == (("ano", "sol"), (9, 7))
    assert chosen.notices == (
        "the word list: dropped 1 duplicate left by folding accents, such as 'ano'; "
        "--language keeps a language's own letters",
    )


def test_top_says_when_it_falls_short_or_has_no_counts():
    assert "only 6 words" in select_words(COUNTED, top=7).notices[0]
    chosen = select_words(WordList(("zzq", "aaq", "the")), top=2)
    assert chosen.words == ("the", "zzq")
    assert "English ranking, and by file order for the 1" in chosen.notices[0]


def test_folding_leaves_other_scripts_whole():
    others = ("किताब", "हिंदी", "がっこう", "한국어", "йод", "น้ำ")
    folded = select_words(WordList(("việt", "søster", "λόγος", *others)), fold_accents=True)
    assert folded.words == ("viet", "soster", "λογος", *others)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"length": 0}, "length must"),
        ({"length": (5, 4)}, "length must"),
        ({"length": "5"}, "length must"),
        ({"length": (7, 9)}, "no word of 7 to 9 letters"),
        ({"length": True}, "length must"),
        ({"top": 0}, "top must"),
        ({"top": True}, "top must"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(MelbotError, match=message):
        select_words(COUNTED, **options)


def test_numpy_integers_count_as_whole_numbers():
    chosen = select_words(WordList(("fig", "the", "plum")), length=np.int64(3), top=np.uint8(1))
    assert chosen.words == ("the",)
