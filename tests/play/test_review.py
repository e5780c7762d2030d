"""The review of a round, and the assistant's exact suggestions, against perfect play."""

import json
import math
import shlex

import pytest

from melbot import MelbotError, fit, read_words
from melbot.play import Assistant
from melbot.search import positions
from tests.perfect import RULES, Perfect
from tests.rules.own_rules import Jotto

every_game = pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.name)
both_ways = pytest.mark.parametrize("weighted", [False, True], ids=["plain", "weighted"])
IGHT = ["fight", "light", "might", "night", "sight"]


def expectations(perfect, length, history):
    """The player who judges this position, and the queries that it expects to take from there."""
    if not perfect.mass(perfect.candidates(length, history)):
        perfect = perfect.unweighted()
    mass = perfect.mass(perfect.candidates(length, history))
    return perfect, mass, perfect.least(length, history) / mass


def figure(value):
    return pytest.approx(value, abs=1e-9) if math.isfinite(value) else None


@every_game
@both_ways
def test_each_figure_is_that_of_perfect_play(rules, weighted, seeds):
    seen = set()
    for seed in seeds(12):
        perfect = Perfect.drawn(rules, seed, weighted)
        secret, history = perfect.random_round(seed)
        assistant, length = Assistant(perfect.secrets, **perfect.options), len(secret)
        assistant.replay([query for query, _ in history], secret)
        review = assistant.review(secret=secret)
        assert review.proven and review.won == (history[-1][0] == secret)
        assert (review.next is None) == (review.won or len(history) == perfect.limit)
        assert [(turn.query, turn.response) for turn in review.turns] == history
        for at, turn in enumerate(review.turns):
            judge, mass, best = expectations(perfect, length, history[:at])
            asked = judge.asking(turn.query, length, history[:at]) / mass
            won = turn.query == secret
            after = 0 if won else expectations(perfect, length, history[: at + 1])[2]
            assert sorted(turn.candidates) == list(perfect.candidates(length, history[:at]))
            assert (turn.expected, turn.safe) == (figure(best), math.isfinite(asked)), seed
            assert (turn.loss, turn.luck) == (figure(asked - best), figure(asked - 1 - after))
            assert (turn.best is None) == math.isinf(best)
            if turn.best:
                assert judge.asking(turn.best, length, history[:at]) / mass == figure(best)
                assert (turn.best == turn.query) == (turn.loss == 0)
            seen.add(turn.loss and turn.loss > 0)
        assert str(review) and json.dumps(review.to_dict(), allow_nan=False)
    assert seeds.are_few or seen == {None, 0, True}


@every_game
@both_ways
def test_an_exact_suggestion_is_the_best(rules, weighted, seeds):
    for seed in seeds(9):
        perfect = Perfect.drawn(rules, seed, weighted)
        secret, history = perfect.random_round(seed)
        history, length = history[: min(len(history) - 1, seed % 3)], len(secret)
        assistant = Assistant(perfect.secrets, **perfect.options, exact=True)
        assistant.start(length)
        if history:
            assistant.replay([query for query, _ in history], secret)
        judge, mass, best = expectations(perfect, length, history)
        assert (assistant.proven, assistant.impossible) == (best < math.inf, best == math.inf)
        assert assistant.suggestion in perfect.legal(history)
        assert judge.asking(assistant.suggestion, length, history) / mass == pytest.approx(best)


def test_without_proofs_no_loss_is_negative_and_the_figures_add_up(monkeypatch):
    monkeypatch.setattr(positions, "CHEAP_TO_PROVE", (0, 0))
    words = read_words("english")[::4]
    assistant, model = Assistant(words, length=5), fit(words, length=5)
    for secret in model.secrets[::70]:
        assistant.replay(model.path(secret), secret)
        review = assistant.review()
        assert review.won and min(turn.loss for turn in review.turns) >= 0
        taken = review.turns[0].expected + review.loss - review.luck
        assert taken == pytest.approx(len(review.turns))
    assert not review.turns[0].proven and review.turns[-1].proven and "?" in str(review)
    exact = assistant.review(exact=True)
    assert exact.proven and exact.turns[0].expected <= review.turns[0].expected


def test_a_move_that_may_lose_the_round_is_called_that():
    assistant = Assistant(IGHT, rules="wordle", queries=["flimn"], max_queries=3)
    assistant.replay(["fight", "light", "might"], "sight")
    review = assistant.review()
    assert [turn.best for turn in review.turns] == ["flimn", "flimn", None]
    assert [turn.safe for turn in review.turns] == [True, False, False]
    assert (review.loss, review.luck, review.won, review.next) == (None, None, False, None)
    assert "not every round can be won after it" in str(review)
    assert "not every round can be won before it" in review._repr_html_()


def test_only_the_secret_tells_an_anagram_from_a_win():
    assistant = Assistant(["ate", "eat", "dog"], rules=Jotto(), length=3)
    assistant.tell("ate", "3")
    assert assistant.review().next.candidates == ("eat",)
    assert assistant.review(secret="ate").won and not assistant.review(secret="eat").won
    with pytest.raises(MelbotError, match="after turn 1, ate=3, if the secret is dog"):
        assistant.review(secret="dog")
    with pytest.raises(MelbotError, match="no turn"):
        Assistant(IGHT).review()


def test_a_listed_secret_wins_though_the_wider_list_has_an_anagram():
    assistant = Assistant(["ate", "dog"], rules=Jotto(), queries=["eat", "tea"], length=3)
    assistant.tell("ate", "3")
    assert assistant.review().won and not assistant.review().added
    assert not assistant.review(secret="eat").won
    assistant.tell("ate", "3")
    assert set(assistant.review().added) == {"eat", "tea"}


@both_ways
def test_a_secret_that_the_list_lacks_is_added(weighted):
    weights = {"fight": 5, "light": 2, "might": 3, "night": 2, "sight": 2}
    game = {"rules": "wordle", "queries": IGHT, "weights": weights if weighted else None}
    narrow, whole = Assistant(IGHT[:3], **game), Assistant(IGHT, **game)
    for assistant in narrow, whole:
        assistant.replay(IGHT[:3], "night")
    assert narrow.review().added == ("night", "sight") and "night, sight" in str(narrow.review())
    assert narrow.review().luck == whole.review().luck
    assert narrow.review(secret="night").next.candidates == ("night",)
    narrow.tell("tight", "GGGGG")
    assert narrow.review().won and narrow.review().added == ("tight",)


def test_responses_and_the_secret_give_the_same_review(command, fruit):
    game = "review", "--rules", "wordle", "--words", fruit, "--json"
    told = command(*game, "Zebra=_#___", "melon=o#o##", "lemon=GGGGG")
    assert told == command(*game, "--secret", "LEMON", "zebra", "melon", "lemon")
    assert "zebra is not in the list" in told.err
    review = json.loads(told.out)
    assert [len(turn["candidates"]) for turn in review["turns"]] == [6, 2, 1]
    assert [turn["luck"] for turn in review["turns"][1:]] == [-0.5, 0]
    assert review["won"] and review["proven"] and review["next"] is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("melon lemon", "name the secret"),
        ("melon=o#o## --secret lemon", "the queries alone"),
        ("melon --secret zebra", "'zebra' is not among the 6 allowed words"),
        ("melo --secret lemon", "4 letters, not 5"),
        ("lemon melon --secret lemon", "cannot go on after turn 1"),
        ("lemon=GGGGG melon=YGYGG", "this round is over"),
        ("apple=BBBYY melon=YGYGB", "up to turn 2"),
        ("apple=BBBYY melon=YGYGB", "should be YGYGG"),
        ("apple melon --secret lemon --max-queries 1", "the limit is 1"),
        ("melon apple --secret lemon --rules wordle-hard", "apple"),
    ],
)
def test_a_round_that_cannot_be_is_refused(arguments, message, piped, fruit):
    game = "review", "--rules", "wordle", "--words", fruit
    assert message in piped(*game, *arguments.split(), status=2)


def test_the_end_of_a_game_names_the_command_that_reviews_it(piped, fruit):
    spaced = fruit.rename(fruit.with_name("my fruit.txt"))
    options = "--rules", "wordle", "--words", str(spaced), "--no-header", "--max-queries", "4"
    output = piped("play", *options, "--game", 2, "--plain", lines=["melon", "lemon"])
    [line] = [line for line in output.splitlines() if line.startswith("  melbot review")]
    assert shlex.split(line)[2:] == [*options, "--secret", "lemon", "melon", "lemon"]
    assert "Won in 2 queries" in piped(*shlex.split(line)[1:])


def test_assist_says_what_is_proven(piped, fruit, tmp_path):
    game = "assist", "--rules", "wordle", "--words", fruit
    assert piped(*game, "--exact", lines=["apple=BBBYY"]).count("(proven best; ") == 2
    assert "no query wins every round" in piped(*game, "--exact", "--max-queries", 1)
    answer = json.loads(piped(*game, "--exact", "--json"))
    assert (answer["proven"], answer["impossible"]) == (True, False)
    assert "proven" not in piped(*game, "--json") + piped(*game)
    assert "add --exact" in piped(*game, "--time-limit", 1, status=2)
    assert "above 0" in piped(*game, "--exact", "--time-limit", 0, status=2)
    fit(read_words(fruit), rules="wordle", first="mango").save(model := tmp_path / "model.json")
    output = piped("assist", "--model", model, "--exact", lines=["apple=BBBYY"])
    assert "mango (the model's, not searched" in output and "(proven best; " in output


def test_a_proof_that_runs_out_of_time_still_suggests():
    words = read_words("english")
    assistant = Assistant(words, length=4, exact=True, time_limit=0.01)
    assert assistant.suggestion in words and not (assistant.proven or assistant.impossible)


def test_exact_suggestions_go_on_past_the_limit_and_the_secrets():
    assistant = Assistant(["crane"], rules="wordle", queries=IGHT, max_queries=1, exact=True)
    assistant.tell("zight", "BGGGG")
    assert assistant.widened and assistant.suggestion in IGHT and assistant.proven


@pytest.mark.slow
def test_the_published_figures_for_a_game_of_wordle(command, shared):
    lists = shared / "data" / "wordle"
    words = "--words", lists / "answers-2315.txt", "--queries", lists / "guesses-12972.txt"
    done = command("review", "--rules", "wordle", *words, "crane=BYBBB", "moist=BBBBB", "--json")
    turns = json.loads(done.out)["turns"]
    figures = [(round(turn["loss"], 4), round(turn["luck"], 4)) for turn in turns]
    assert figures == [(0.0043, -0.0523), (0.0778, -0.4444)]
