import random

import pytest

from melbot import MelbotError, Rules
from melbot.play import Assistant
from melbot.rules import Melbot, Wordle
from melbot.rules.built_in import notation_of

SPELLINGS = ["BYG", "byg", "_o#", "_O#", "/|+", "012", "⬛🟨🟩", "⬜🟦🟧", "-yg", "xYg"]
NOISE = "BYGbyg_oO#/|+012⬛🟨🟩 ,\t3zé=\x00\x1b\udcff"


class Echo(Rules):
    """Its responses are the secrets, so that a test can choose them."""

    name = "echo"

    def respond(self, query, secret):
        return secret


def read_marks(text, length):
    return notation_of(Wordle()).read_response(text, "x" * length, length, [])


def read_mask(text, query, length):
    return notation_of(Melbot()).read_response(text, query, length, [])


def read_other(text, query, possible):
    return notation_of(Echo()).read_response(text, query, len(possible[0]), possible)


@pytest.mark.parametrize("gap", ["", " ", ", ", "\ufe0f"])
@pytest.mark.parametrize("signs", SPELLINGS)
def test_marks_are_read_in_every_notation(signs, gap):
    assert read_marks(gap.join(signs[at] for at in (2, 0, 1, 0, 2)) + gap, 5) == "GBYBG"


@pytest.mark.parametrize("text", ["_0#__", "bbo#g", "01203", "hello"])
def test_mixed_notations_are_refused(text):
    with pytest.raises(MelbotError, match="cannot read the marks"):
        read_marks(text, 5)


@pytest.mark.parametrize("text", ["v i _ l a _ _ _", "vi_la___", " VI-LA... ", "'vi _ la ???'"])
def test_masks_are_read_with_or_without_spaces(text):
    assert read_mask(text, "violation", 8) == "v i _ l a _ _ _"


def test_masks_are_read_in_other_scripts():
    assert read_mask("_ _ _ E\u0301", "café", 4) == "_ _ _ é"
    assert read_mask("_ _ _ Σ", "οδος", 4) == "_ _ _ ς"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("b_a", "3 positions, but the secret has 5 letters"),
        ("_a___", "position 2 can show only _ or e"),
        ("____s", "position 5 can show only _, not"),
        ("BYBBG", "--rules wordle"),
        ("", "empty"),
    ],
)
def test_a_bad_mask_is_explained(text, message):
    with pytest.raises(MelbotError, match=message):
        read_mask(text, "bear", 5)


def test_own_responses_may_differ_in_case_and_spaces_unless_that_is_ambiguous():
    assert read_other("1a2b", "word", ["1A 2B", "0A 0B"]) == "1A 2B"
    assert read_other("Xx", "word", ["Xx", "xX"]) == "Xx"
    with pytest.raises(MelbotError, match="'Xx', 'xX'"):
        read_other("xx", "word", ["Xx", "xX"])


def mutated(text, rng, noise):
    signs = list(text)
    for _ in range(rng.randint(0, 2)):
        at = rng.randrange(len(signs))
        signs[at : at + rng.randint(0, 1)] = rng.choices(noise, k=rng.randint(0, 2))
    return "".join(signs)


def told(assistant, query, text):
    """The response that the assistant takes `text` for, or None if it refuses it."""
    try:
        assistant.tell(query, text)
    except MelbotError:
        assert not assistant.history
        return None
    return assistant.undo()[1]


def test_mutated_marks_are_read_right_or_refused():
    rng, assistant = random.Random(1), Assistant(["crane", "slate"], rules="wordle")
    notations = ["b_ y g", "_ o #", "/ | +", "0 1 2", "⬛ 🟨 🟩"]
    tables = [
        {sign: mark for mark, signs in zip("BYG", n.split(), strict=True) for sign in signs}
        for n in notations
    ]
    results = []
    for _ in range(3000):
        text = mutated("".join(rng.choices(rng.choice(SPELLINGS[:7]), k=5)), rng, NOISE)
        signs = [sign for sign in text.lower() if sign not in " ,\t"]
        readings = {"".join(map(t.get, signs)) for t in tables if set(signs) <= set(t)}
        expected = readings.pop() if readings and len(signs) == 5 else None
        assert told(assistant, "crane", text) == expected, text
        results.append(expected)
    assert 500 < results.count(None) < 2500


def test_mutated_masks_are_read_right_or_refused():
    rng, assistant = random.Random(2), Assistant(["villager", "bear"], length=8)
    results = []
    for _ in range(3000):
        cells = [rng.choice([letter, "_"]) for letter in "violatio"]
        text = mutated(rng.choice(["", " "]).join(cells), rng, NOISE + "viLA___")
        signs = [sign for sign in text.lower() if sign not in " ,\t"]
        fits = len(signs) == 8 and all(
            sign in ("_", "violatio"[at]) for at, sign in enumerate(signs)
        )
        assert told(assistant, "violation", text) == (" ".join(signs) if fits else None), text
        results.append(fits)
    assert 500 < sum(results) < 2500
