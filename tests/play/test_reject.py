"""Words that the game refuses."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, fit, read_words
from melbot.play import Assistant

FAMILY = ["bat", "cat", "hat", "mat"]


def state(assistant):
    names = "suggestion", "candidates", "chances", "widened", "corrections", "probe", "proven"
    return [getattr(assistant, name) for name in names]


@given(
    st.lists(st.text("abc", min_size=3, max_size=3), min_size=4, max_size=16, unique=True),
    st.sampled_from(["melbot", "wordle", "wordle-hard", "mastermind"]),
    st.booleans(),
    st.data(),
)
def test_it_plays_as_if_the_lists_lacked_the_word(words, rules, weighted, data):
    def assistant(secrets, queries):
        weights = {word: 1 + words.index(word) for word in secrets} if weighted else None
        return Assistant(secrets, rules=rules, queries=queries, weights=weights)

    secrets, secret = words[: len(words) // 2], data.draw(st.sampled_from(words))
    refused = data.draw(st.sets(st.sampled_from(words[1:])))
    striking = assistant(secrets, words)
    lacking = assistant(*([w for w in each if w not in refused] for each in (secrets, words)))
    for word in refused:
        assert striking.suggestion  # What was worked out before must not linger.
        striking.reject(word.upper())
    assert state(striking) == state(lacking)
    while query := lacking.suggestion:
        for each in (striking, lacking):
            each.tell(query, each.rules.respond(query, secret))
        assert state(striking) == state(lacking)


def test_the_search_proves_the_best_of_what_is_left():
    assistant = Assistant(FAMILY, rules="wordle", queries=["chm", "bch", "zzz"], exact=True, jobs=1)
    best = {assistant.suggestion}
    assistant.reject(assistant.suggestion)
    assert best | {assistant.suggestion} == {"chm", "bch"} and assistant.proven
    assistant.reject(assistant.suggestion)
    assert assistant.suggestion in FAMILY and assistant.proven


def test_a_model_is_followed_while_its_query_is_allowed_and_of_use():
    model = fit(FAMILY, rules="wordle", queries=["chm", "bch"], first="chm")
    assistant = Assistant.from_model(model)
    assistant.reject("bat")
    assert (assistant.suggestion, assistant.follows_model) == ("chm", True)
    assistant.reject("cat")
    assert assistant.suggestion in ("hat", "mat") and not assistant.follows_model
    assistant = Assistant.from_model(model)
    assistant.reject("chm")
    assert (assistant.suggestion, assistant.follows_model) == ("bch", False)


def test_a_word_stays_struck_and_the_last_can_go():
    assistant = Assistant(FAMILY, rules="wordle", weights=[1, 2, 3, 4])
    assistant.tell("bat", "BGG")
    for word in [*FAMILY, "bat"]:
        assistant.reject(word)
    assistant.undo()
    assistant.start()
    assert state(assistant) == [None, [], {}, False, [], None, False]
    for word in ("dog", None):
        with pytest.raises(MelbotError, match="not among the 4 allowed words"):
            assistant.reject(word)


def test_the_option_takes_several_and_notes_a_slip(command, fruit, tmp_path):
    fit(read_words(fruit), first="melon").save(tmp_path / "model.json")
    refused = "--reject", "MELON, lemon", "--reject", "apple", "--reject", "aple"
    for source in (("--words", fruit), ("--model", tmp_path / "model.json")):
        run = command("assist", *source, *refused, "--json")
        answer = json.loads(run.out)
        assert answer["suggestion"] in answer["candidates"]
        assert set(answer["candidates"]) == {"peach", "mango", "grape"}
        assert "'aple' is not in the list" in run.err


def test_the_prompt_strikes_the_suggestion_or_a_named_word(piped, tmp_path):
    (words := tmp_path / "words.txt").write_text("reject\nobject\neffect\n")
    lines = ["reject effect", "reject ___ect", "reject = __ject", "reject", "undo", "undo"]
    lines += ["list", "reject=reject", "reject"]
    output = piped("assist", "--words", words, lines=lines)
    assert "Struck effect." in output and "If you asked reject, type reject=RESPONSE" in output
    assert "1 candidate: object\n" in output and "Struck object." in output
    assert "Took back reject object" in output and "> list\nobject reject\n" in output
    assert "error: no word was suggested: type reject WORD" in output


def test_undo_takes_back_rejects_and_responses_in_turn(piped, tmp_path):
    (words := tmp_path / "words.txt").write_text("bat\ncat\nhat\nmat\n")
    lines = ["reject cat hat", "bat=_at", "reject mat", *["undo", "list"] * 3]
    output = piped("assist", "--words", words, lines=lines)
    listed = [set(after.splitlines()[0].split()) for after in output.split("> list\n")[1:]]
    assert listed == [{"mat"}, {"bat", "mat"}, {"bat", "cat", "hat", "mat"}]


def test_undo_follows_a_fix_but_stays_within_the_round(piped, tmp_path):
    (words := tmp_path / "words.txt").write_text("bat\ncat\nhat\nmat\n")
    lines = ["bat=_at", "reject mat", "new", "bat=_at", "undo"]
    assert "Took back bat=" in piped("assist", "--words", words, lines=lines)
    lines = ["bat=__t", "reject mat", "fix", "undo"]
    assert "Took back reject mat" in piped("assist", "--words", words, lines=lines)
