"""The report page's address, in headless Chromium."""

import pytest

from melbot import fit, load
from tests.explore.page.browsing import FAMILY, expect, in_view, look_up, texts, type_response

pytestmark = pytest.mark.slow

WORDS = ["cat", "cot", "dog", *FAMILY]


def test_the_address_holds_the_position(show):
    page = show(fit(FAMILY))
    heading = page.locator("#heading")
    look_up(page, "dear")
    look_up(page, "gear")
    page.reload()
    expect(heading).to_contain_text("gear: won")
    page.go_back()
    expect(heading).to_contain_text("dear: won")


def test_a_link_means_the_same_round_after_a_refit(show):
    page = show(fit(WORDS))
    look_up(page, "dear")
    link = "#4-letters/bear=_ear/dear=dear"
    assert page.url.endswith(link)
    for words in ([*WORDS, "an", "bat", "be"], FAMILY):
        page = show(fit(words), link=link, phone=True)
        expect(page.locator("#heading")).to_have_text("dear: won in 2 queries")
        in_view(page, "#heading")


def test_a_link_by_number_opens_where_it_did_in_the_release(show, project):
    page = show(load(project / "tests/fixtures/melbot-v1.json"))
    address = page.url
    released = {1: ["at"], 9: ["rack", "bulb", "burn", "bust"], 15: ["rack", "café"]}
    for number, path in released.items():
        page.goto(f"{address}#node-{number}")
        expect(page.locator("#path .word, #heading .word")).to_have_text(path)
        expect(page.locator("#bad-link")).to_be_hidden()


def test_a_bad_link_says_so_and_leads_as_far_as_it_can(show):
    page = show(fit(WORDS))
    address, start = page.url, "How long is the secret?"
    for link, fault, heading in [
        ("node-999", "There is no node 999", start),
        ("nonsense", "“nonsense” is not QUERY=RESPONSE", start),
        ("9-letters", "No secret has 9 letters", start),
        ("bear=_ear", "does not give the secret’s length", start),
        ("4-letters/bear=%E2%8", "cut short or garbled", "Ask bear"),
        ("4-letters/bear=_ea", "fills 3 tiles, not 4", "Ask bear"),
        ("4-letters/bear=_ear/%3Ci%3E=____", "asks <i> where this strategy asks dear", "Ask dear"),
        ("4-letters/bear=bear/dear=_ear", "this strategy ends here", "bear: won in 1 query"),
    ]:
        page.goto(f"{address}#{link}")
        expect(page.locator("#bad-link")).to_contain_text(fault)
        expect(page.locator("#heading")).to_have_text(heading)
        in_view(page, "#bad-link")
    page.reload()
    in_view(page, "#bad-link")
    page.get_by_role("button", name="New round").click()
    expect(page.locator("#bad-link")).to_be_hidden()


def test_a_link_to_a_part_of_the_page_is_no_bad_link(show):
    page = show(fit(FAMILY, max_queries=2), link="#losses", phone=True)
    in_view(page, "#losses")
    assert texts(page, "#bad-link") == [""]


@pytest.mark.parametrize(
    ("moves", "asked"),
    [(["reload"], "fear"), (["go_back"], "dear"), (["go_back", "go_back"], "bear")],
)
def test_the_arrow_keys_work_after_back_and_reload(show, moves, asked):
    page = show(fit(FAMILY))
    type_response(page, "_ear")
    type_response(page, "_ear")
    page.keyboard.press("ArrowDown")
    for move in moves:
        getattr(page, move)()
    expect(page.locator("#heading")).to_have_text(f"Ask {asked}")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#heading")).to_contain_text(f"{asked}: won")
