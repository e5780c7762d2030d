"""The squares that people share."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot.console.assisting import tell_round
from melbot.play import Assistant, Game
from melbot.play.grid import shared_grid

ASKED = ["grape", "lemon", "melon"]
GRID = "Wordle 1,234 3/6\n\n⬛⬛⬛⬛🟨\n🟨🟩🟨🟩🟩\n🟩🟩🟩🟩🟩\n"
NAMES = {"⬛": ":black_large_square:", "🟨": ":large_yellow_square:", "🟩": ":green_square:"}
PASTED = {
    "dark": GRID,
    "light": GRID.replace("⬛", "⬜"),
    "high contrast": GRID.translate(str.maketrans("🟩🟨", "🟧🟦")),
    "variation selectors": GRID.replace("⬛", "⬛\ufe0f"),
    "CRLF": GRID.replace("\n", "\r\n"),
    "one line": GRID.replace("\n", " "),
    "spaced": GRID.translate({ord(square): f"{square} " for square in NAMES}),
    "named": GRID.translate(str.maketrans(NAMES)),
    "quoted, in a message": "🟩 Phew!\n" + GRID.replace("\n", "\n> ") + "example.org/?day=1234",
    "no title": GRID.partition("\n\n")[2],
}


@pytest.mark.parametrize("text", PASTED.values(), ids=PASTED)
def test_a_grid_is_read_however_it_was_pasted(text):
    assistant = Assistant(ASKED, rules="wordle")
    assert tell_round(assistant, [text, *ASKED], None, "") == []
    assert assistant.history == (("grape", "BBBBY"), ("lemon", "YGYGG"), ("melon", "GGGGG"))


@given(
    st.lists(st.text("abc", min_size=1, max_size=4), min_size=1, max_size=6, unique=True),
    st.sampled_from(["melbot", "wordle", "mastermind"]),
)
def test_a_games_own_grid_gives_its_round_back(words, rules):
    words = [word for word in words if rules == "melbot" or len(word) == len(words[-1])]
    game, assistant = Game(words, rules=rules, number=len(words)), Assistant(words, rules=rules)
    for word in words:
        game.ask(word)
    tell_round(assistant, words, None, "\n".join(shared_grid(game)))
    assert assistant.history == game.history


@pytest.mark.parametrize(
    ("rules", "last", "grid"),
    [
        ("wordle", "melon", "Melbot 1 (wordle) 3/6\n⬛⬛⬛⬛🟨\n🟨🟩🟨🟩🟩\n🟩🟩🟩🟩🟩"),
        ("melbot", "give up", "Melbot 1 (melbot) X/15\n⬛⬛⬛⬛⬛\n⬛🟩⬛🟩🟩"),
        ("mastermind", "melon", "Melbot 1 (mastermind) 3/10\n⚪➖➖➖➖\n⚫⚫⚫⚪⚪\n⚫⚫⚫⚫⚫"),
    ],
)
def test_play_ends_with_the_grid(piped, fruit, rules, last, grid):
    lines = ["grape", "lemon", last]
    output = piped("play", "--rules", rules, "--words", fruit, "--game", 1, lines=lines)
    assert f"\n\n{grid}\n\nType new" in output


def test_there_is_no_grid_without_squares_or_turns(piped, fruit, jotto):
    game = "--words", fruit, "--game", 1
    assert "Melbot 1" not in piped("play", *game, "--rules", jotto, lines=["melon"])
    assert "Melbot 1" not in piped("play", *game, lines=["give up"])
    refused = piped("review", "--words", fruit, "--rules", jotto, GRID, *ASKED, status=2)
    assert "has no squares" in refused


@pytest.mark.slow  # It starts a program of its own.
def test_a_terminal_without_squares_gets_no_escapes(environment, fruit):
    arguments = [sys.executable, "-m", "melbot", "play", "--words", fruit, "--game", "1"]
    narrow = environment | {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.check_output(arguments, input=b"melon\n", env=narrow)
    assert b"You won" in output and b"\\U" not in output


def test_review_takes_it_from_an_argument_a_file_or_standard_input(command, fruit, tmp_path):
    def review(*arguments, stdin=""):
        game = "--rules", "wordle", "--words", fruit, "--jobs", 1
        return json.loads(command("review", *game, "--json", *arguments, stdin=stdin).out)

    expected = review("grape=⬛⬛⬛⬛🟨", "lemon=YGYGG", "melon=GGGGG")
    (saved := tmp_path / "grid.txt").write_text(GRID, encoding="utf-16", newline="\r\n")
    assert review(*ASKED, GRID) == review("--grid", GRID, *ASKED) == expected
    assert review("--grid", saved, *ASKED, "--secret", "melon") == expected
    assert review("--grid", "-", *ASKED, stdin=GRID) == expected


def test_a_star_in_the_title_points_to_hard_mode():
    def warnings(rules):
        return tell_round(Assistant(ASKED, rules=rules), ASKED, None, GRID.replace("/6", "/6*"))

    assert "--rules wordle-hard" in warnings("wordle")[0] and warnings("wordle-hard") == []


@pytest.mark.parametrize(
    ("rules", "arguments", "message"),
    [
        (
            "wordle",
            [GRID, "grape", "melon"],
            "has 3 rows of coloured squares, but it comes with 2 words",
        ),
        ("wordle", [GRID + GRID, *ASKED], "has 6 rows"),
        ("wordle", [GRID, "grape=BBBBY", "lemon", "melon"], "give the queries alone"),
        ("wordle", [GRID.replace("⬛⬛", "⬛"), *ASKED], "row 1 of the grid: 'BBY' has 3 marks"),
        ("wordle", [GRID.replace("⬛", "🟥"), *ASKED], "row 1 of the grid: this game has no 🟥"),
        ("wordle", [GRID, *ASKED, "--secret", "apple"], "if the secret is apple"),
        ("wordle", ["--grid", "-", *ASKED], "standard input has no row"),
        ("wordle", ["--grid", "no-such-file", *ASKED], "cannot read no-such-file"),
        ("melbot", [GRID, *ASKED], "needs --rules wordle"),
        ("melbot", ["⬛⬛⬛🟩🟩", "fig"], "a hit beyond the end of fig"),
    ],
)
def test_a_grid_that_does_not_fit_is_explained(piped, fruit, rules, arguments, message):
    assert message in piped("review", "--rules", rules, "--words", fruit, *arguments, status=2)
