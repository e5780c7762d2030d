"""The built-in lists of codes in a game's own symbols."""

import json
from itertools import product

import pytest

from melbot import MelbotError, fit, load, read_words


@pytest.mark.parametrize("symbols", ["rgbyop", "01234", "🔴🟢🔵", "+-=", "aé1"])
@pytest.mark.parametrize("pegs", [1, 3])
def test_every_row_of_the_symbols(symbols, pegs):
    rows = ["".join(row) for row in product(symbols, repeat=pegs)]
    distinct = [row for row in rows if len(set(row)) == pegs]
    assert list(read_words(f"codes-{pegs}-of-{symbols}")) == rows
    assert list(read_words(f"distinct-{pegs}-of-{symbols}")) == distinct


def test_symbols_are_spelt_as_words_are():
    assert read_words("codes-2-of-RGB").words == read_words("codes-2-of-rgb").words
    assert read_words("codes-1-of-❤\ufe0f⭐").words == ("❤", "⭐")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("codes-7-of-0123456789", "10,000,000 codes; the limit is 2,000,000"),
        ("distinct-10-of-0123456789", "3,628,800 codes; the limit"),
        ("codes-999999999-of-01", "1 to 15 pegs"),
        ("distinct-0-of-01", "1 to 15 pegs"),
        ("distinct-4-of-012", "need at least 4 symbols"),
        ("codes-4-of-rgbB", "a symbol more than once"),
        ("codes-4-of-0-9", "write out every symbol"),
        ("codes-4-of-r,g,b", "',' is no letter"),
        ("codes-4-of-", "the built-in lists are"),
    ],
)
def test_refusals(name, message):
    with pytest.raises(MelbotError, match=message):
        read_words(name)


def test_a_name_with_an_ending_is_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "codes-2-of-rg.csv").write_text("rg\n")
    assert read_words("codes-2-of-rg.csv").words == ("rg",)


def test_distinct_codes_are_not_ranked_as_english():
    with pytest.raises(MelbotError, match="cannot weigh codes"):
        read_words("distinct-3-of-aet").weights()


@pytest.mark.parametrize(
    ("name", "turn", "left"),
    [
        ("distinct-4-of-0123456789", "0123=0,0", 6 * 5 * 4 * 3),
        ("distinct-4-of-0123456789", "1234=2 bulls 2 cows", 6),
        ("codes-4-of-rgbyop", "RRGG=0", 4**4),
    ],
)
def test_assist_needs_no_further_option(command, name, turn, left):
    done = command("assist", "--rules", "mastermind", "--words", name, turn)
    assert f"{left} candidates" in done.out


def test_a_model_in_digits_is_saved_loaded_and_played(command, tmp_path):
    path = tmp_path / "model.json"
    command("fit", "distinct-3-of-01234", "--rules", "mastermind", "-o", path)
    assert load(path).secrets == read_words("distinct-3-of-01234").words
    assert "412" in command("solve", "412", "--model", path).out
    assert json.loads(command("evaluate", path, "--json").out)["win_rate"] == 1


def test_digits_among_the_queries_alone_are_saved_too(tmp_path):
    model = fit(["ab", "ba"], queries=read_words("codes-2-of-ab0"), rules="mastermind")
    model.save(tmp_path / "model.json")
    assert "a0" in load(tmp_path / "model.json").queries


COLOURED = "--rules", "mastermind", "--words", "codes-4-of-rgbyop"


@pytest.mark.parametrize("code", ["1122", "2277", "rrgx"])
def test_a_code_in_other_colours_is_refused(command, code):
    done = command("assist", *COLOURED, f"{code}=1,1", "--json")
    assert done.status != 0 and "the colours are b, g, o, p, r, y" in done.err


def test_a_code_to_reject_may_have_spaces(command):
    done = command("assist", *COLOURED, stdin="reject r r g b\nrrgb=4,0\n")
    assert "Struck r r g b." in done.out


@pytest.mark.parametrize("rules", [(), ("--rules", "mastermind")])
def test_codes_point_to_their_rules(command, rules):
    assert ("add --rules mastermind" in command("fit", "codes-2x3", *rules).err) == (not rules)
