import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, fit, read_words
from melbot.play import Assistant
from melbot.rules import Wordle
from melbot.rules.built_in import as_rules
from tests.rules.own_rules import Jotto


@pytest.fixture(scope="module", params=["built-in", "shared"])
def lists(request):
    if request.param == "built-in":
        return read_words("wordle-answers"), read_words("wordle-guesses")
    folder = request.getfixturevalue("shared") / "data/wordle"
    return read_words(folder / "answers-2315.txt"), read_words(folder / "guesses-12972.txt")


def follow(assistant, secret):
    """Ask what is suggested until it is the secret, checking that it stays legal."""
    rules = assistant.rules
    while (query := assistant.suggestion) != secret:
        assert all(rules.allows(query, *turn) for turn in assistant.history)
        assert len(assistant.history) < 30
        assistant.tell(query, rules.respond(query, secret))
    return [query for query, _ in assistant.history] + [secret]


@pytest.mark.parametrize(
    "rules", ["melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind", Jotto()], ids=str
)
@given(data=st.data())
def test_any_word_of_either_list_is_found(rules, data):
    word = st.text("abcde", min_size=3, max_size=3 if as_rules(rules).one_length else 4)
    words, queries = (data.draw(st.lists(word, min_size=1, max_size=12)) for _ in range(2))
    secret = data.draw(st.sampled_from(words + queries))
    assistant = Assistant(words, rules=rules, queries=queries, length=len(secret), max_queries=3)
    asked = follow(assistant, secret)
    assert len(set(asked)) == len(asked)

    def fits(word):
        same = (assistant.rules.respond(q, word) == r and q != word for q, r in assistant.history)
        return len(word) == len(secret) and all(same)

    expected = set(filter(fits, words)) or set(filter(fits, queries))
    assert sorted(assistant.candidates) == sorted(expected)
    assert assistant.widened == expected.isdisjoint(words)


def test_roses_is_found_in_the_wider_list(lists):
    assistant = Assistant(lists[0], rules="wordle", queries=lists[1])
    assert len(follow(assistant, "roses")) <= 6
    assert assistant.widened
    assistant.tell("roses", "ggggg")
    assert (assistant.solved, assistant.suggestion, assistant.candidates) == (True, None, ["roses"])


def test_a_mistyped_rigor_leads_to_vigor(lists):
    assistant = Assistant(lists[0], rules="wordle", queries=lists[1])
    assistant.tell("rigor", "YGGGG")
    assert (assistant.suggestion, assistant.candidates) == (None, [])
    assert assistant.corrections == [(0, "rigor", "YGGGG", "BGGGG", ("vigor",))]
    assistant.correct(assistant.corrections[0])
    assert (assistant.suggestion, assistant.corrections) == ("vigor", [])


def test_a_slip_in_any_turn_is_among_the_corrections():
    rng, words = random.Random(3), read_words("wordle-answers")[:800]
    assistant, found = Assistant(words, rules="wordle"), []
    while len(found) < 20:
        secret, *asked = rng.sample(words, 5)
        marks = [list(Wordle().respond(query, secret)) for query in asked]
        turn, at = rng.randrange(4), rng.randrange(5)
        marks[turn][at] = rng.choice([mark for mark in "BYG" if mark != marks[turn][at]])
        assistant.start()
        for query, response in zip(asked, marks, strict=True):
            assistant.tell(query, "".join(response))
        if corrections := assistant.corrections:
            found.append(any(c.turn == turn and secret in c.words for c in corrections))
            assistant.correct(corrections[0])
            assert assistant.candidates == list(corrections[0].words)
    # Only three are shown, and now and then more are equally likely.
    assert sum(found) >= 18


def test_two_slips_are_corrected_one_after_the_other():
    assistant = Assistant(["vigor", "crane"], rules="wordle")
    assistant.tell("rigor", "YGGGG")
    assistant.tell("visor", "GGYGG")
    for turn in (0, 1):
        assert assistant.corrections[0].turn == turn
        assistant.correct(assistant.corrections[0])
    assert assistant.candidates == ["vigor"]


def test_a_stale_correction_is_refused():
    assistant = Assistant(["vigor"], rules="wordle")
    assistant.tell("rigor", "YGGGG")
    correction = assistant.corrections[0]
    assistant.undo()
    with pytest.raises(MelbotError, match="not for the responses"):
        assistant.correct(correction)


def test_a_model_is_followed_until_the_user_leaves_it():
    words = read_words("wordle-answers")[:200]
    model = fit(words, rules="wordle", first=words[7])
    assistant = Assistant.from_model(model)
    for secret in words:
        assistant.start()
        assert follow(assistant, secret) == model.path(secret)
    assistant.start()
    assistant.tell("crane", Wordle().respond("crane", words[0]))
    assert not assistant.follows_model
    assert len(follow(assistant, words[0])) <= 6
    while assistant.history:
        assistant.undo()
    assert (assistant.follows_model, assistant.suggestion) == (True, words[7])


def test_a_word_that_is_no_candidate_is_suggested_unless_it_is_the_last_query():
    family = ["bat", "cat", "hat", "mat"]
    assert Assistant(family, rules="wordle", queries=["chm"]).suggestion == "chm"
    assert Assistant(family, rules="wordle", queries=["chm"], max_queries=1).suggestion in family


def test_of_equally_good_candidates_the_commonest_is_suggested():
    assert Assistant(["dear", "pear", "tear", "year"]).suggestion == "year"


def test_hard_mode_keeps_the_hints_of_a_query_that_is_not_listed():
    assistant = Assistant(["bat", "cat", "hat", "mat"], rules="wordle-hard", queries=["chm"])
    assistant.tell("zat", "BGG")
    assert assistant.suggestion in assistant.candidates


def test_the_first_mask_tells_the_length_until_it_is_undone():
    assistant = Assistant(["able", "abler", "pear"])
    assistant.tell("abler", "able")
    assert (assistant.length, assistant.solved, assistant.suggestion) == (4, False, "able")
    assistant.undo()
    with pytest.raises(MelbotError, match="length is needed"):
        _ = assistant.suggestion
    with pytest.raises(MelbotError, match="nothing to undo"):
        assistant.undo()
    with pytest.raises(MelbotError, match="no word in the list has 2 letters"):
        assistant.tell("able", "__")
