"""Where a round on the report page takes a turn that its reader does not expect."""

import itertools
import random

import pytest

from melbot import Rules, fit, read_words
from melbot.explore.page.data import link_to
from tests.explore.page.browsing import (
    ENGLISH,
    FAMILY,
    expect,
    in_view,
    look_up,
    texts,
    type_response,
)

pytestmark = pytest.mark.slow

ANAGRAMS = ["least", "slate", "stale", "mound"]
CONTRADICTION = "These responses contradict each other"


class Jotto(Rules):
    name = "jotto"

    def respond(self, query, secret):
        return str(len(set(query) & set(secret)))


@pytest.fixture(scope="module")
def jotto():
    return fit(ANAGRAMS, rules=Jotto(), first="least")


@pytest.mark.parametrize("limit", [1, 2, 9])
def test_every_secret_has_its_own_address_among_anagrams(show, limit):
    model = fit(ANAGRAMS, rules=Jotto(), first="least", max_queries=limit)
    page = show(model)
    for secret in ANAGRAMS:
        look_up(page, secret)
        page.reload()
        verdict = "won in" if secret in model.path(secret) else "lost after"
        expect(page.locator("#heading")).to_contain_text(f"{secret}: {verdict}")
        assert texts(page, "#path .word") == model.path(secret)


def test_a_win_and_the_equal_response_are_two_choices(show, jotto):
    page, onward = show(jotto), f"Ask {jotto.path('slate')[1]}"
    for link, heading, row, answer in [
        ("#least=5", "least: won in 1 query", "✓ won", "Yes"),  # as in the release
        ("#least=5/not-won", onward, "not won", "No,"),
    ]:
        page.locator("#path .row").first.press("Enter")
        page.locator(".choice", has_text=row).press("Enter")
        assert page.url.endswith(link)
        page.reload()
        expect(page.locator("#heading")).to_have_text(heading)
        page.locator("#path .row").first.press("Enter")
        type_response(page, "5")
        expect(page.locator("#either")).to_contain_text("Was least the secret?")
        page.get_by_role("button", name=answer).press("Enter")
        assert page.url.endswith(link) and texts(page, "#either") == [""]
    page = show(jotto, link=link_to(5, [("least", "5")], like_a_win=True))
    expect(page.locator("#heading")).to_have_text(onward)


@pytest.mark.parametrize("phone", [True, False])
def test_a_lost_word_heads_its_path_in_view(show, phone):
    model = fit(ENGLISH[::5], max_queries=3)
    page = show(model, phone=phone)
    secret = texts(page, "#lost .chip")[0]
    page.locator("#lost .chip").first.click()
    for opened in (page, show(model, link="#" + page.url.partition("#")[2], phone=phone)):
        expect(opened.locator("#path-title")).to_have_text(f"The path of {secret}")
        assert texts(opened, "#path .word") == model.path(secret)
        in_view(opened, "#path-title")
        in_view(opened, "#path")


def test_a_link_for_a_secret_that_ends_elsewhere_says_so(show):
    page = show(fit(FAMILY), link="#bear=_ear/secret:gear")
    expect(page.locator("#bad-link")).to_contain_text("The round of gear does not end here")


def test_weights_are_explained_where_there_are_any(show):
    for weights in ([1, 2, 3, 4], None):
        page = show(fit(FAMILY, weights=weights))
        assert page.locator("#weighing").is_visible() == bool(weights)
        assert ("each percentage is a chance" in texts(page, "#outlook")[0]) == bool(weights)


def test_a_contradiction_is_named_with_the_ways_back(show):
    page = show(fit(FAMILY, rules="wordle", first="bear"))
    type_response(page, "BGGG")
    second = texts(page, "#heading .word")[0]
    for typed in ("BBGG", "GGGY"):
        type_response(page, typed)
        expect(page.locator("#assist")).to_be_hidden()
        expect(page.locator("#ending")).to_contain_text("No word, on any list, could give")
        page.get_by_role("button", name="Back a step").press("Enter")
        expect(page.locator("#heading")).to_have_text(f"Ask {second}")
    type_response(page, "BBGG")
    expect(page.locator("#heading")).to_have_text(CONTRADICTION)
    page.get_by_role("button", name="Back to bear").press("Enter")
    expect(page.locator("#heading")).to_have_text("Ask bear")


@pytest.mark.parametrize("rules", ["melbot", "wordle", "mastermind"])
def test_contradictions_are_those_that_no_string_of_letters_escapes(show, rules):
    model, draw = fit(read_words("codes-4x3"), rules=rules), random.Random(0)
    respond, shown = model.rules.respond, model.problem.notation.cells
    # No query has an f, so it stands for every other letter.
    strings = list(map("".join, itertools.product("abcdf", repeat=4)))
    queries = [string for string in strings if "f" not in string]
    rounds, possible = [], []
    for _ in range(400):
        secret, asked = draw.choice(strings), draw.sample(queries, draw.randint(1, 3))
        turns = [(query, respond(query, secret)) for query in asked]
        slip = respond(asked[-1], draw.choice(strings))
        if rules == "wordle":
            slip = "".join(draw.choice([mark] * 6 + list("BYG")) for mark in turns[-1][1])
        turns[-1] = asked[-1], slip
        possible.append(any(all(respond(q, each) == r for q, r in turns) for each in strings))
        rounds.append([(query, shown(response)) for query, response in turns])
    fits = "pegsFit" if rules == "mastermind" else "placesFit"
    judge = f"rounds => rounds.map((turns) => {fits}(turns.map(lettersAndLooks), 4))"
    assert show(model).evaluate(judge, [list(map(list, each)) for each in rounds]) == possible
    assert 40 < sum(possible) < 360


def test_a_failed_look_up_leaves_the_round_as_it_is(show):
    page = show(fit(FAMILY))
    type_response(page, "_ear")
    page.locator("#typed").fill("_e")
    look_up(page, "wear")
    expect(page.get_by_role("status")).to_contain_text("“wear” is not among")
    assert page.url.endswith("#bear=_ear") and texts(page, "#heading") == ["Ask dear"]
    expect(page.locator("#typed")).to_have_value("_e")


def test_an_unlisted_anagram_is_not_taken_for_a_win(show):
    page = show(fit(["least", "mound"], rules=Jotto(), first="least"))
    type_response(page, Jotto().respond("least", "stale"))
    page.get_by_role("button", name="No, it did not win").press("Enter")
    page.reload()
    expect(page.locator("#heading")).to_have_text("The secret is not on this page’s list")


def test_nobody_is_asked_to_play_on_after_the_last_query(show):
    family = [letter + "ight" for letter in "eflmnr"]
    page = show(fit(family, rules="wordle"))
    for _ in family:
        type_response(page, "BGGGG")
    expect(page.locator("#ending")).to_have_text("The round is over.")
    expect(page.locator("#assist")).to_be_hidden()


@pytest.mark.parametrize("rules", ["melbot", "wordle", "wordle-hard", "mastermind"])
def test_off_the_list_a_phone_offers_the_allowed_words_that_fit(show, rules):
    allowed = [word for word in ENGLISH if len(word) == 4]
    model = fit(allowed[::12], rules=rules, queries=allowed, max_queries=12)
    page, respond, offered = show(model, phone=True), model.rules.respond, 0
    for secret in allowed[5::120]:
        page.locator("#path .row").first.press("Enter")
        fitting = allowed
        while page.locator("#entry").is_visible():
            response = respond(query := texts(page, "#heading .word")[0], secret)
            fitting = [word for word in fitting if respond(query, word) == response]
            type_response(page, response)
        while page.locator("#fitting .more").is_visible():
            page.locator("#fitting .more").press("Enter")
        assert sorted(texts(page, "#fitting .word")) == sorted(fitting)
        offered += len(fitting) > 1
    assert offered
