import json
import re
import subprocess
import sys

import pytest

from melbot import fit, read_words
from melbot.play import Game


def test_a_round_of_wordle(piped, fruit):
    lines = ["fig", "mel0n", "zzzzz", "lemon", "apple", "hint", "MELON", "peach", "quit", "new"]
    output = piped("play", "--rules", "wordle-hard", "--words", fruit, "--game", 1, lines=lines)
    assert output.count("Game ") == output.count("Game 1 of 6") == 1
    assert output.count("That cost no turn") == 4
    assert "after lemon scored o#o##, letter 2 must be e" in output
    assert " 1  lemon  o#o##\n5 queries left. Not used: a c g h p r\n" in output
    assert "Hint: melon" in output
    assert "You won in 2 queries! The word was melon." in output
    assert re.search(r"2  melon +won +melon +won", output)
    assert "This game is over" in output


def test_new_load_and_losing(piped, fruit):
    lines = ["load 9", "load", "LOAD 3", "peach", "load 4", "give up", "new"]
    output = piped("play", "--words", fruit, "--max-queries", 1, lines=lines)
    assert "no game 9: they run from 1 to 6" in output
    assert "load needs a game's number" in output
    assert "No queries are left. The word was apple." in output
    assert "You gave up. The word was peach." in output
    assert output.count(" of 6 (melbot)") == 4


def test_a_secret_that_is_also_a_command_can_be_won(piped, tmp_path):
    (tmp_path / "words.txt").write_text("quit\n")
    output = piped("play", "--words", tmp_path / "words.txt", lines=["hint", "ask quit"])
    assert "Hint: quit (type: ask quit)" in output
    assert "You won in 1 query" in output


@pytest.mark.parametrize(
    ("name", "expected"),
    [("play", "15 queries left"), ("assist", "How many letters"), ("solve", "The word was")],
)
def test_no_arguments_are_needed(piped, name, expected):
    assert expected in piped(name)


@pytest.mark.parametrize("name", ["play", "assist"])
def test_hostile_lines_are_explained(piped, fruit, name):
    lines = [b"\xff\xfe", b"\x1b[2J", b"a\x00b", b"=", b"load " + b"9" * 5000, "new ²"]
    assert piped(name, "--words", fruit, lines=lines).count("error: ") == len(lines)
    assert "limit of 10,000" in piped(name, "--words", fruit, lines=["a" * 10_001], status=2)
    assert "as a file" in piped(name, "--words", "-", lines=["pear"], status=2)


@pytest.mark.slow  # Each starts a program of its own.
@pytest.mark.parametrize("command", ["play", "assist", "solve"])
def test_a_closed_pipe_ends_the_command_quietly(environment, fruit, command):
    arguments = [sys.executable, "-m", "melbot", command, "--words", fruit]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(arguments, env=environment, **pipes) as process:
        process.stdout.close()
        _, errors = process.communicate(b"help\n", timeout=60)
    assert errors == b""
    assert process.returncode != 0


def test_assist_corrects_a_slip_and_undoes(piped):
    lines = ["rigor=YGGGG", "bbbbb", "fix 2", "fix", "undo", "crane", "RIGOR ⬛🟩🟩🟩🟩", "#####"]
    output = piped("assist", "--rules", "wordle", lines=lines)
    assert "rigor=YGGGG should be BGGGG, which leaves 1 word: vigor" in output
    assert "no word was suggested" in output
    assert "there is no correction 2" in output
    assert "Took back rigor=BGGGG" in output
    assert "type crane=RESPONSE" in output
    assert output.count("Suggestion: vigor") == 2
    assert "Solved in 2 queries: vigor" in output


def test_assist_asks_for_the_length(piped):
    lines = ["eight", "99", "_ _ _ _", "bear _ e a r", "list", "new 9", "violation=viola____"]
    output = piped("assist", lines=lines)
    assert "as a number" in output
    assert "no word in the list has 99 letters" in output
    assert "> list\nyear near hear" in output
    assert " 1  violation  v i o l a _ _ _ _" in output


def test_assist_answers_once_in_json(command):
    def advice(*turns):
        return json.loads(command("assist", "--rules", "wordle", "--json", *turns).out)

    fits = advice("rigor=/++++")
    assert (fits["suggestion"], fits["candidates"], fits["widened"]) == ("vigor", ["vigor"], False)
    wide = advice("poses=02222", "doses=02222")
    assert wide["widened"]
    assert "roses" in wide["candidates"]
    slip = advice("rigor=YGGGG")
    assert (slip["suggestion"], slip["corrections"][0]["response"]) == (None, "BGGGG")


def test_assist_follows_a_saved_tree(piped, fruit, tmp_path):
    fit(read_words(fruit), rules="wordle", queries=["zzzza"], first="zzzza").save(tmp_path / "m")
    output = piped("assist", "--model", tmp_path / "m", lines=["apple=bbbyy"])
    assert "Suggestion: zzzza (not a candidate" in output
    assert "worked out afresh" in output


@pytest.mark.parametrize("solver", ["hints", "tree", "frequency", "elimination"])
def test_solve_shows_each_step(piped, solver):
    game = "--rules", "wordle", "--words", "wordle-answers", "--max-queries", 12
    output = piped("solve", "Perch", *game, "--solver", solver)
    steps = re.findall(r"^ ?\d+  (\w{5})  ([_o#]{5})$", output, re.MULTILINE)
    assert steps[-1] == ("perch", "#####")
    assert output.count("Known: ") == len(re.findall(r"\d candidates?: ", output)) == len(steps) - 1
    assert f"Won in {len(steps)} queries" in output
    assert f"Game {read_words('wordle-answers').index('perch') + 1} of" in output


@pytest.mark.parametrize("rules", ["melbot", "wordle"])
def test_solve_shows_the_games_own_solution(piped, rules):
    game = Game(read_words("wordle-answers"), rules=rules, number=42)
    lists = "--words", "wordle-answers"
    output = piped("solve", "--rules", rules, *lists, "--game", 42)
    assert re.findall(r"^ \d  (\w+)", output, re.M) == [step.query for step in game.solution()]


def test_solve_stops_at_the_limit(piped, fruit):
    output = piped(
        "solve", "--words", fruit, "--game", 5, "--solver", "frequency", "--max-queries", 1
    )
    assert "Lost at the limit of 1 query" in output
    assert "The word was mango" in output


def test_all_three_play_the_users_own_rules(piped, fruit, jotto):
    game = ("--rules", jotto, "--words", fruit)
    output = piped("play", *game, "--game", 1, lines=["lemon", "hint", "melon"])
    assert " 1  lemon  5 Shared" in output
    assert "You won in 2" in output
    output = piped("assist", *game, lines=["lemon 9", "lemon 5 shared", "5shared"])
    assert "no word answers lemon with '9'" in output
    assert "Solved in 2 queries: melon" in output
    assert "Won in" in piped("solve", "melon", *game)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("play --game 0", "there is no game 0"),
        ("solve zzzz", "not among the 5,500 allowed words"),
        ("solve bear --game 1", "not both"),
        ("assist --json", "--length N"),
        ("assist crane", "not QUERY=RESPONSE"),
        ("assist crane=BYBBG", "need --rules wordle"),
        ("assist --rules wordle crane=BYB", "in 'crane=BYB': 'BYB' has 3 marks, not 5"),
        ("assist --model model.json --words english", "its own secrets"),
    ],
)
def test_bad_arguments_are_explained(piped, arguments, message):
    assert message in piped(*arguments.split(), status=2)
