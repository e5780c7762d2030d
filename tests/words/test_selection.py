import dataclasses
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot.core.errors import MelbotError
from melbot.words import WordList, read_words, select_words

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
        "the word list: dropped 1 duplicate, such as 'ano', left by folding accents; "
        "--language keeps a language's own letters",
    )


def test_top_says_when_it_falls_short_or_has_no_counts():
    assert "only 6 words" in select_words(COUNTED, top=7).notices[0]
    chosen = select_words(WordList(("zzq", "aaq", "the")), top=2)
    assert chosen.words == ("the", "zzq")
    assert "English ranking" in chosen.notices[0]


def test_the_english_ranking_weighs_no_other_language():
    finnish = WordList(("välit", "kissa", "koira", "talot", "on"))
    with pytest.raises(MelbotError, match="English ranking cannot weigh"):
        finnish.weights()
    top = select_words(finnish, top=2)
    assert top.words == ("välit", "kissa") and "is not English" in top.notices[0]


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
        ({"sample": 0}, "sample must"),
        ({"sample": 2, "seed": 1.0}, "seed must"),
        ({"exclude": "sol"}, "exclude must be a list of words"),
        ({"exclude": COUNTED}, "every word is excluded"),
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


def test_a_seed_draws_the_same_words_in_every_release():
    # The first three by `printf 7:WORD | sha256sum`.
    assert set(select_words(COUNTED, sample=3, seed=7)) == {"niño", "playa", "mar"}
    assert len({select_words(COUNTED, sample=3, seed=seed).words for seed in range(500)}) == 20
    assert "only 6 words, not 7" in select_words(COUNTED, sample=7).notices[0]


@given(st.permutations(COUNTED.words), st.integers(1, 4), st.integers(0, 99))
def test_a_sample_ignores_the_order_and_with_the_rest_makes_the_whole(shuffled, size, seed):
    drawn = select_words(WordList(tuple(shuffled)), sample=size, seed=seed)
    assert set(drawn) == set(select_words(COUNTED, sample=size, seed=seed))
    part = select_words(COUNTED, top=5, sample=size, seed=seed)
    rest = select_words(COUNTED, top=5, exclude=part)
    assert (len(part), len(rest)) == (size, 5 - size)
    assert part.weights() | rest.weights() == select_words(COUNTED, top=5).weights()


def test_excluded_words_are_spelt_as_the_list_is():
    assert "niño" not in select_words(COUNTED, exclude=["NIÑO"])
    assert "nino" not in select_words(COUNTED, exclude=["niño"], fold_accents=True)


def test_the_command_cuts_a_list_in_two_with_its_counts(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "all.csv").write_text("word,count\ncat,5\ndog,0.5\nemu,\nfox,70\nyak,1\n")
    assert "--counts keeps them" in command("words", "all.csv", "--sample", 2).err
    command("words", "all.csv", "--sample", 2, "--seed", 3, "--counts", "-o", "a.txt")
    command("words", "all.csv", "--exclude", "a.txt", "--counts", "-o", "b.txt")
    a, b = read_words("a.txt"), read_words("b.txt")
    counted = sorted(zip(a.words + b.words, a.counts + b.counts, strict=True))
    assert counted == [("cat", 5), ("dog", 0.5), ("emu", 0), ("fox", 70), ("yak", 1)]
    assert (len(a), a.uncounted + b.uncounted) == (2, ("emu",))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("english --seed 1", "needs --sample"),
        ("english --counts", "english has no counts"),
        ("- --exclude -", "only one of the files"),
    ],
)
def test_the_command_refuses(command, arguments, message):
    done = command("words", *arguments.split())
    assert done.status == 2 and message in done.err
