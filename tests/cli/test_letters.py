"""--language and --symbols at the command line."""

import json

import pytest
import typer

from melbot import load
from melbot.cli.app import make_app

LISTS = {
    "greek.txt": "ΝΟΜΟΣ ΣΤΑΣΗ ΚΟΣΜΕ",
    "turkish.txt": "ILIK İLİK KIRK",
    "nerdle.txt": "12+35=47 9*8-2=70 10/2+3=8 11+36=47",
}


@pytest.fixture(autouse=True)
def lists(folder):
    for name, words in LISTS.items():
        (folder / name).write_text(words.replace(" ", "\n"), encoding="utf-8")


def test_every_command_that_reads_a_list_has_both_options():
    for name, command in typer.main.get_command(make_app()).commands.items():
        options = {option for parameter in command.params for option in parameter.opts}
        if options & {"--header", "--words", "--queries", "--counts"}:
            assert {"--language", "--symbols"} <= options, name


def test_a_final_sigma_is_a_sigma(melbot):
    line = "assist --rules wordle --words greek.txt ΝΟΜΟΣ=BBBBY --json"
    assert "--language el" in melbot(line).err
    run = melbot(f"{line} --language el")
    assert (json.loads(run.out)["candidates"], run.err) == (["σταση"], "")


def test_a_model_needs_no_option_again(melbot, folder):
    assert melbot("fit turkish.txt --language tr-TR --first KIRK -o tr.json").status == 0
    assert "The word was ılık" in melbot("solve ILIK --model tr.json").out
    (folder / "more.txt").write_text("SIRA")
    run = melbot("assist --model tr.json --queries more.txt SIRA=_IR_ --json")
    assert (json.loads(run.out)["candidates"], run.err) == (["kırk"], "")
    (folder / "counts.csv").write_text("ILIK,0\nİLİK,0\nKIRK,5", encoding="utf-8")
    run = melbot("evaluate tr.json --counts counts.csv --json")
    assert json.loads(run.out)["weighted_total"] == 5


def test_options_beside_a_model_must_suit_it(melbot):
    melbot("fit greek.txt -o plain.json")
    melbot("fit greek.txt --language el -o el.json")
    assert melbot("solve --model el.json --language EL --symbols").status == 0
    assert "is for the language el, not tr" in melbot("solve --model el.json --language tr").err
    assert "'νομος' where these options" in melbot("assist --model plain.json --language el").err


@pytest.mark.parametrize(
    "line",
    [
        "fit nerdle.txt --first 12+35=47",
        "compare nerdle.txt --trials 1",
        "words nerdle.txt",
        "solve 10/2+3=8 --words nerdle.txt",
        "play --words nerdle.txt",
        "assist --words nerdle.txt",
        "grade nerdle.txt --trials 1",
    ],
)
def test_symbols_need_their_flag(melbot, line):
    refused = melbot(line)
    assert refused.status == 2 and "without --symbols" in refused.err
    assert melbot(f"{line} --symbols").status == 0


def test_equations_are_played_exported_and_imported(melbot):
    run = melbot("play --rules wordle --words nerdle.txt --symbols --game 2", "12+35=47\n9*8-2=70")
    assert "You won in 2 queries" in run.out
    melbot("fit nerdle.txt --symbols -o nerdle.json")
    for name in ("a.csv", "a.tree", "a.dot", "a.txt", "a.html"):
        assert melbot(f"export nerdle.json -o {name}").status == 0
    for name in ("a.csv", "a.tree"):
        assert "without --symbols" in melbot(f"import {name} --rules melbot").err
        melbot(f"import {name} --rules melbot --symbols -o again.json")
        assert load("again.json").secrets == load("nerdle.json").secrets


@pytest.mark.parametrize(
    ("rules", "turn"),
    [
        ("wordle", "12+35=47=GBGGBGGG"),
        ("wordle", "12+35=47 20220222"),
        ("wordle", "12+35=47 = g b g g b g g g"),
        ("wordle", "12+34=47=GBGGBGGG"),
        ("melbot", "12+35=47=1_+3_=47"),
        ("melbot", "12+35=47 1 _ + 3 _ = 4 7"),
        ("melbot", "11+36=48=11+36=4_"),
        ("melbot", "11+36=47=11+36=47"),
    ],
)
def test_a_turn_whose_query_holds_an_equals_sign(folder, command, rules, turn):
    game = "assist", "--rules", rules, "--words", "nerdle.txt", "--symbols"
    assert json.loads(command(*game, turn, "--json").out)["candidates"] == ["11+36=47"]
    last = command(*game, stdin=turn).out.splitlines()[-3:]
    assert any(line.endswith(("1 candidate: 11+36=47", "1 query: 11+36=47.")) for line in last)


def test_an_equation_alone_is_not_taken_for_a_turn(melbot):
    run = melbot("assist --rules wordle --words nerdle.txt --symbols", "9*8-2=70")
    assert "type 9*8-2=70=RESPONSE" in (run.out + run.err).replace("\n", " ")


@pytest.mark.parametrize(
    ("game", "query", "response", "secret", "spelt"),
    [
        ("--words turkish.txt --language tr", "KIRK", "___K", "ILIK", "kırk"),
        ("--words nerdle.txt --symbols", "12+35=47", "1_+3_=47", "11+36=47", "12+35=47"),
    ],
)
def test_a_round_is_spelt_for_a_review_and_a_search(melbot, game, query, response, secret, spelt):
    for line in (f"{query}={response}", f"--secret {secret} {query} {secret}"):
        run = melbot(f"review {game} {line}")
        assert (run.status, run.err) == (0, "") and spelt in run.out
    run = melbot(f"search {game.removeprefix('--words')} --after {query}={response} -o rest.json")
    assert run.status == 0 and load("rest.json").path(secret)
