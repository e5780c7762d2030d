"""Mastermind: its pegs against a naive count, how they are typed, and its lists of codes."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, evaluate, export, fit, load, read_words
from melbot.play import Assistant, Game
from melbot.problem import make_problem
from melbot.rules import Mastermind
from melbot.words import WordList, select_words

CODE = st.text("abcd", min_size=4, max_size=4)
CLASSIC = read_words("codes-4x6")
NOTATION = make_problem(CLASSIC, rules="mastermind").notation


def pegs_by_hand(query, secret):
    """As the codemaker does it: set the black pairs aside, then cross off one peg at a time."""
    pairs = [pair for pair in zip(query, secret, strict=True) if pair[0] != pair[1]]
    spare = [colour for _, colour in pairs]
    for asked, _ in pairs:
        if asked in spare:
            spare.remove(asked)
    return len(query) - len(pairs), len(pairs) - len(spare)


def told(*turns):
    assistant = Assistant(CLASSIC, rules="mastermind")
    for turn in turns:
        assistant.tell(*turn)
    return assistant


@given(CODE, CODE)
def test_pegs_are_those_of_a_naive_count(query, secret):
    assert Mastermind().respond(query, secret) == "{}B{}W".format(*pegs_by_hand(query, secret))


def test_the_groups_of_knuths_opener():
    responses = [Mastermind().respond("aabb", secret) for secret in CLASSIC]
    sizes = [responses.count(response) for response in sorted(set(responses))]
    assert sizes == [256, 256, 96, 16, 1, 256, 208, 36, 114, 32, 4, 20, 1]


def test_every_response_has_a_code_of_its_own_within_a_byte():
    problem = make_problem(["a" * 15], rules="mastermind")
    responses = [f"{b}B{w}W" for b, w in product(range(16), repeat=2) if b + w <= 15]
    assert sorted(map(problem.game.encoder(15), responses)) == list(range(136))
    for wrong in ("8B8W", "1,2", "", None):
        with pytest.raises(MelbotError, match="the response"):
            problem.game.encoder(15)(wrong)


@pytest.mark.parametrize(
    ("response", "spellings"),
    [
        ("1B2W", "1B2W; 1b 2w; 2W1B; B1W2; w2 b1; 1,2; 1 2; 1/2; 1-2; 1+2; (1, 2); 12; １２; 1A2B"),
        ("1B2W", "1 black, 2 whites; 2 white pegs and 1 black peg; black: 1, white: 2; 1 red 2 w"),
        ("1B2W", "BWW; w b w; bww-; RWW; XOO.; ●○○; ⚫️⚪️⚪️; black white white"),
        ("2B0W", "2b; B2; 2 blacks; 20; bb__"),
        ("0B1W", "1w; w; white; 01; 0 black, 1 white"),
        ("0B0W", "0; 00; 0,0; none; -; ...."),
    ],
)
def test_pegs_as_people_write_them(response, spellings):
    for text in spellings.split("; "):
        assert told(("aabc", text)).history == (("aabc", response),), text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((text, "cannot read the pegs") for text in ("", "2", "1b2b", "1 2 1", "b1w", "BYGB")),
        ("1.5", "cannot read the pegs"),
        ("3 2", "has 5 pegs, but a code has only 4"),
        ("bbww-", "has 5 pegs"),
        ("3B1W", "with 3 black, no other place is left"),
    ],
)
def test_pegs_that_cannot_be_are_explained(text, message):
    with pytest.raises(MelbotError, match=message):
        told(("aabc", text))


@given(CODE, CODE)
def test_whatever_is_shown_can_be_typed(query, secret):
    response = Mastermind().respond(query, secret)
    for text in (response, NOTATION.show(response), NOTATION.cells(response)):
        assert NOTATION.read_response(text, query, 4, CLASSIC) == response


def test_a_code_may_be_spaced_or_numbered():
    game = Game(CLASSIC, rules="mastermind", number=1296)
    assert [game.ask(query) for query in ("A a F b", "1,1,6,2", "1162")] == ["1B0W"] * 3
    assert {query for query, _ in game.history} == {"aafb"}
    with pytest.raises(MelbotError, match=r"'1172' is not a code: .* a, b, c, d, e, f$"):
        game.ask("1172")


def test_digits_stay_digits_where_the_list_has_them(tmp_path):
    (tmp_path / "digits.txt").write_text("112\n121\n211\n")
    game = Game(read_words(tmp_path / "digits.txt", symbols=True), rules="mastermind", number=2)
    assert game.ask("1 1 2") == "1B2W"


def test_what_is_known():
    assistant = told(("aabb", "0B0W"), ("cccd", "3B0W"), ("ceee", "1B0W"))
    assert sorted(assistant.candidates) == ["cccc", "cccf", "ccdd", "ccfd", "cdcd", "cfcd"]
    facts = NOTATION.known(assistant.history, assistant.candidates)
    assert facts == ["c _ _ _", "has c at least twice", "no a, b, e"]


def test_the_likeliest_slip_is_of_one_peg():
    corrections = told(("aabb", "1B1W"), ("aabc", "0B0W")).corrections
    assert {(c.query, c.response) for c in corrections} == {("aabc", "1B0W"), ("aabc", "0B1W")}


@pytest.mark.parametrize(
    ("name", "optimum", "most"), [("codes-4x6", 5625, 5660), ("codes-4x7", 11228, 11340)]
)
def test_the_learner_is_near_the_published_optimum(name, optimum, most):
    score = evaluate(fit(read_words(name), rules="mastermind"))
    assert optimum <= score.total <= most and not score.lost


@pytest.mark.parametrize("format", ["csv", "tree"])
def test_a_strategy_survives_export(format, tmp_path, command):
    model, path = fit(read_words("codes-3x4"), rules="mastermind"), tmp_path / "strategy"
    path.write_text(export(model, format))
    assert command("import", path, "--rules", "mastermind", "-o", tmp_path / "m.json").status == 0
    assert export(load(tmp_path / "m.json")) == export(model)


def test_lists_of_codes():
    assert list(read_words("codes-2x3")) == ["aa", "ab", "ac", "ba", "bb", "bc", "ca", "cb", "cc"]
    assert (len(set(CLASSIC)), CLASSIC[-1], read_words("codes-1x26")[-1]) == (1296, "ffff", "z")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("codes-9x6", "10,077,696 codes; the limit is 2,000,000"),
        *((f"codes-{size}", "1 to 15 pegs and 1 to 26") for size in ("0x6", "4x0", "4x27", "16x2")),
        ("codes-999999999x999999999", "1 to 15 pegs"),
        ("codes-4", "such as codes-4x6"),
    ],
)
def test_other_lists_of_codes_are_refused(name, message):
    with pytest.raises(MelbotError, match=message):
        read_words(name)


def test_a_code_that_spells_a_word_is_no_likelier():
    assert "face" in CLASSIC and CLASSIC.by_frequency() == list(CLASSIC)
    assert list(select_words(CLASSIC, top=2)) == ["aaaa", "aaab"]
    with pytest.raises(MelbotError, match="give a list with a count for each"):
        WordList(CLASSIC.words).weights()


def test_the_length_chooses_the_pegs(command):
    done = command("solve", "fab", "--rules", "mastermind", "--length", "3")
    assert "codes-3x6" in done.err and "216 candidates" in done.out
    assert "fab  3 black, 0 white" in done.out and "The code was fab." in done.out


def test_an_opener_and_a_secret_may_be_typed_in_digits():
    model = fit(read_words("codes-3x3"), rules="mastermind", first="112")
    assert model.path("321") == model.path("cba")
    assert model.path("321")[0] == "aab"
