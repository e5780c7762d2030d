"""Rounds whose word is not among the secrets, or in no list at all."""

import json
from collections import defaultdict

import pytest

from melbot import fit, read_words
from melbot.play import Assistant
from melbot.rules import Wordle


def built_in_assistant():
    answers, guesses = read_words("wordle-answers"), read_words("wordle-guesses")
    return Assistant(answers, rules="wordle", queries=guesses)


def queries_needed(assistant, words):
    """How many queries find each of `words` that is found, with each position worked out once."""
    query = assistant.suggestion
    if query is None:
        assert assistant.probe not in (None, *dict(assistant.history))
        return {}
    needed, groups = {}, defaultdict(list)
    for word in words:
        if word == query:
            needed[word] = len(assistant.history) + 1
        else:
            groups[Wordle().respond(query, word)].append(word)
    for response, group in groups.items():
        assistant.tell(query, response)
        needed |= queries_needed(assistant, group)
        assistant.undo()
    return needed


@pytest.mark.slow
def test_the_built_in_lists_find_nearly_all_of_the_real_answers(shared):
    answers = read_words(shared / "data/wordle/answers-2315.txt")
    assert len(queries_needed(built_in_assistant(), answers)) >= 2311


def test_accented_words_other_spellings_and_clipped_ones_may_be_asked():
    guesses = read_words("wordle-guesses")
    assert all(word in guesses for word in ("blase", "cafes", "tyred", "intro"))
    assert not any(word in guesses for word in ("david", "nokia", "assoc"))


@pytest.mark.parametrize(("rules", "probe"), [("wordle", "dog"), ("wordle-hard", "cap")])
def test_when_nothing_fits_a_legal_word_tries_new_letters(rules, probe):
    assistant = Assistant(["cat", "cap", "dog"], rules=rules)
    assert assistant.probe is None
    assistant.tell("cat", "GBB")
    assert (assistant.suggestion, assistant.probe) == (None, probe)


def test_the_message_offers_a_fuller_list_and_a_next_word(command):
    turns = "crate=GYBBY", "cider=GBBGG", "cuber=GBGGG"
    _, out, err = command("assist", "--rules", "wordle", *turns, "--json")
    probe = json.loads(out)["probe"]
    assert set(probe).isdisjoint("cratidube") and probe in read_words("wordle-guesses")
    assert "unlisted" in err and "--queries FILE" in err and f"{probe}=RESPONSE" in err


@pytest.mark.parametrize("solver", ["hints", "tree", "frequency", "elimination", "model"])
@pytest.mark.parametrize(("rules", "word"), [("wordle-hard", "cow"), ("melbot", "crow")])
def test_solve_takes_any_allowed_word(command, tmp_path, monkeypatch, solver, rules, word):
    monkeypatch.chdir(tmp_path)
    secrets, others = ["cat", "cot", "dog"], ["cob", "cow", "crow", "grow"]
    (tmp_path / "lists").write_text(json.dumps({"secrets": secrets, "others": others}))
    fit(secrets, rules=rules, queries=others).save("model")
    game = f"--words lists#secrets --queries lists#others --rules {rules} --solver {solver}"
    options = ("--model model" if solver == "model" else game).split()
    status, out, _ = command("solve", word.upper(), *options)
    assert status == 0 and out.startswith("Not among the secrets")
    assert out.splitlines()[-1].startswith("Won in") and out.endswith(f"was {word}.\n")
    assert "not among the" in command("solve", "cod", *options)[2]


def test_hints_go_on_for_such_a_word_where_the_tree_gives_up(command, tmp_path):
    model = fit(["cat", "cot", "dog"], queries=["dig"], choose=lambda at: at.leaf("cat"))
    model.save(file := tmp_path / "model.json")
    assert "Won in" in command("solve", "dig", "--model", file).out
    assert "Lost: the tree stops" in command("solve", "dog", "--model", file).out


@pytest.mark.slow
def test_solve_plays_such_a_word_as_the_assistant_does(command):
    assistant = built_in_assistant()
    while (query := assistant.suggestion) != "roses":
        assistant.tell(query, Wordle().respond(query, "roses"))
    out = command("solve", "roses", "--rules", "wordle")[1]
    asked = [line.split()[1] for line in out.splitlines() if line[:2].strip().isdigit()]
    assert asked == [*dict(assistant.history), "roses"]
    assert "No secret fits" in out
