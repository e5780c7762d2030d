"""The page of a list whose letters have several characters."""

import pytest

from melbot import fit
from tests.explore.page.browsing import expect, texts, type_response

TAMIL = ["அம்மா", "அப்பா", "பாட்டி", "தம்பி", "அக்கா"]
pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("rules", "typed"), [("melbot", "_ம்_"), ("wordle", "BGB")])
def test_a_tile_is_a_letter(show, rules, typed):
    page = show(fit(TAMIL, rules=rules, first="அம்மா"))
    tiles = texts(page, "#taps .tile")
    assert [tile[:-1] for tile in tiles] == ["அ", "ம்", "மா"]
    type_response(page, typed)
    expect(page.locator("#slip")).to_be_empty()
    expect(page.locator("#taps .tile").last).to_contain_text("பி")
