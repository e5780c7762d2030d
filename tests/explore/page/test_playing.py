"""Playing a live round on the report page, in headless Chromium."""

import json
import subprocess
import time

import pytest

from melbot import fit, import_tree, load, read_words
from melbot.rules import Melbot, Wordle
from tests.explore.page.browsing import (
    FAMILY,
    HOSTILE,
    STICKING_OUT,
    Echo,
    expect,
    in_view,
    look_up,
    texts,
    type_response,
)
from tests.model.sloppy import WORDS, Scripted

pytestmark = pytest.mark.slow

OFF_LIST = "The secret is not on this page’s list"
# A player reads the next word before touching the same spot again.
READING_MS = 550


def tap_response(page, taps):
    """Taps each tile so many times, and then the button."""
    for at, times in enumerate(taps):
        for _ in range(times):
            page.locator(".tap").nth(at).tap()
    page.get_by_role("button", name="Next").tap()
    page.wait_for_timeout(READING_MS)


def tap_wordle(page, secret):
    """Plays for as long as the page has a word to ask, and returns the turns."""
    page.get_by_role("link", name="Play a round").tap()
    page.wait_for_timeout(READING_MS)
    turns = []
    while page.locator("#entry").is_visible():
        in_view(page, "#turn")
        query = page.locator("#heading .word").inner_text()
        turns.append((query, marks := Wordle().respond(query, secret)))
        tap_response(page, map("BYG".index, marks))
    in_view(page, "#turn")
    assert page.evaluate(STICKING_OUT) == []
    return turns


def double_tap(page, selector, touch):
    """Two taps that are stamped 0.2 s apart, however busy the machine is."""
    box, send = page.locator(selector).bounding_box(), page.context.new_cdp_session(page).send
    spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    if touch:
        method = "Input.dispatchTouchEvent"
        events = (
            {"type": "touchStart", "touchPoints": [spot]},
            {"type": "touchEnd", "touchPoints": []},
        )
    else:
        method, click = "Input.dispatchMouseEvent", {**spot, "button": "left", "clickCount": 1}
        events = {"type": "mousePressed", **click}, {"type": "mouseReleased", **click}
    start = time.time()
    for seconds, event in zip((0, 0.05, 0.2, 0.25), events * 2, strict=True):
        send(method, {**event, "timestamp": start + seconds})
    page.evaluate("new Promise(requestAnimationFrame)")


def arguments(page):
    """What a shell makes of the page's command, as it would be pasted."""
    page.get_by_role("button", name="Copy").click()
    pasted = page.evaluate("getSelection().toString()")
    script = f"""melbot() {{ printf '%s\\0' "$@"; }}; {pasted}"""
    shell = subprocess.run(["sh", "-c", script], capture_output=True, check=True, encoding="utf-8")
    return shell.stdout.split("\0")[:-1]


def advice(command, given, words=None):
    run = command("assist", "--json", *(words if each == "FILE" else each for each in given[1:]))
    assert run.status == 0, run.err
    return json.loads(run.out)


def test_a_whole_wordle_round_by_tapping_tiles_on_a_phone(show, wordle):
    secret = max(wordle.secrets, key=lambda word: len(wordle.path(word)))
    page = show(wordle, phone=True)
    path = wordle.path(secret)
    assert [query for query, _ in tap_wordle(page, secret)] == path
    expect(page.locator("#heading")).to_have_text(f"{secret}: won in {len(path)} queries")
    expect(page.locator("#assist")).to_be_hidden()
    page.get_by_role("button", name="New round").tap()
    expect(page.locator("#heading")).to_have_text("Ask trace")


def test_a_round_that_leaves_the_list_goes_on_in_the_assistant(show, wordle, command):
    page = show(wordle, phone=True)
    turns = tap_wordle(page, "built")
    expect(page.locator("#heading")).to_have_text(OFF_LIST)
    page.reload()
    given = arguments(page)
    assert given == ["assist", "--rules", "wordle", "--length", "5", *map("=".join, turns)]
    assert "built" in advice(command, given)["candidates"]
    page.get_by_role("button", name="Back a step").tap()
    expect(page.locator("#heading")).to_have_text(f"Ask {turns[-1][0]}")


def test_the_first_screen_links_to_the_first_word(show, wordle):
    page = show(wordle, phone=True)
    in_view(page, "#first")
    page.get_by_role("link", name="ask trace first").tap()
    in_view(page, "#turn")
    assert min(page.locator(".tap").first.bounding_box()[side] for side in ("width", "height")) > 44


def test_typing_takes_what_the_assistant_takes(show, wordle):
    page = show(wordle)
    for text in (
        "YYGGY",
        " yy ggy",
        "oo##o",
        "||++|",
        "11221",
        "🟨🟨🟩🟩🟨\ufe0f",
        "ｙｙｇｇｙ",
    ):
        page.locator("#path .row").first.press("Enter")
        page.locator("#typed").fill(text)
        assert texts(page, "#taps small") == list("YYGGY")
        page.keyboard.press("Enter")
        page.wait_for_url("**#trace=YYGGY")


def test_a_slip_is_named_and_goes_nowhere(show, wordle):
    page = show(wordle)
    slips = {"YYG": "fills 3 tiles, not 5", "0o###": "not a response to trace", "": "Type the"}
    for text, message in slips.items():
        type_response(page, text)
        expect(page.locator("#slip")).to_contain_text(message)
        expect(page.locator("#heading")).to_have_text("Ask trace")
    page.locator(".tap").first.click()
    expect(page.locator("#typed")).to_have_value("YBBBB")
    expect(page.locator("#slip")).to_be_hidden()


def test_enter_pressed_twice_enters_one_response(show, wordle):
    page = show(wordle)
    type_response(page, "bbbbb")
    page.keyboard.press("Enter")
    assert page.url.endswith("#trace=BBBBB")


def test_a_query_that_is_no_listed_secret_can_win(show):
    page = show(fit(FAMILY, rules="wordle", queries=["bdfg"], first="bdfg"))
    type_response(page, "GGGG")
    expect(page.locator("#heading")).to_have_text("bdfg: won in 1 query")
    expect(page.locator("#assist")).to_be_hidden()


@pytest.mark.parametrize("target", [".choice >> nth=1", "#submit", "#responses .more"])
@pytest.mark.parametrize("phone", [True, False])
def test_a_double_tap_counts_once(show, wordle, target, phone):
    page = show(wordle, link="#start", phone=phone)
    page.locator(target).scroll_into_view_if_needed()
    double_tap(page, target, phone)
    moves = target.startswith((".choice", "#submit"))
    assert page.url.endswith("#trace=BBBBB" if moves else "#start")
    expect(page.locator("#typed")).to_have_value("")


def test_masks_are_tapped_to_reveal_letters(show, command):
    model = fit(["cat", "dog", "bear", "dear", "deer"], first="cat", max_queries=9)
    page = show(model, link="#4-letters", phone=True)
    expect(page.locator(".tap").last).to_be_disabled()  # The query has no fourth letter.
    tap_response(page, [1, 1, 2])
    expect(page.locator("#heading")).to_have_text(OFF_LIST)
    given = arguments(page)
    assert given[1:] == ["--rules", "melbot", "--max-queries", "9", "--length", "4", "cat=ca__"]
    assert "care" in advice(command, given)["candidates"]


def test_masks_are_typed_as_in_the_assistant(show):
    model = fit(["bear", "dear", "deer"], first="bear")
    page = show(model)
    type_response(page, "dear")
    expect(page.locator("#slip")).to_contain_text("not a response to bear")
    for text in ("_e_r", Melbot().respond("bear", "deer"), ".E?R"):
        page.locator("#path .row").first.press("Enter")
        type_response(page, text)
        expect(page.locator("#heading")).to_have_text("Ask deer")


def test_pegs_are_tapped_in_any_order_or_counted(show, command):
    codes = [code for code in read_words("codes-4x6") if "f" not in code]
    model = fit(codes, rules="mastermind", first="aabc")
    page = show(model, link="#start", phone=True)
    tap_response(page, [2, 0, 1, 2])
    assert page.url.endswith("#aabc=BWW")
    for text, pegs in {"1B2W": "BWW", "2 white, 1 black": "BWW", "2 0": "BB", "0": "-"}.items():
        page.locator("#path .row").first.press("Enter")
        type_response(page, text)
        assert page.url.endswith(f"#aabc={pegs}"), text
    while page.locator("#entry").is_visible():
        type_response(page, model.rules.respond(texts(page, "#heading .word")[0], "ffff"))
    page.reload()
    expect(page.locator("#heading")).to_have_text(OFF_LIST)
    assert "ffff" in advice(command, arguments(page))["candidates"]


def test_rules_of_ones_own_are_typed_and_reach_the_shell_as_they_are(show):
    model = fit([*HOSTILE, "-it's `a` $HOME", "-b"], rules=Echo(), first="-it's `a` $HOME")
    page = show(model, link="#2-letters")
    assert page.locator(".tap").count() == 0
    type_response(page, Echo().respond("", "-b").upper())
    expect(page.locator("#heading")).to_have_text("Ask -b")
    type_response(page, "a\u202eb")
    expect(page.locator("#slip")).to_contain_text("invisible")
    type_response(page, odd := "<i>'no'  \"*\" = 5% / $(echo so) #!")
    page.reload()
    expect(page.locator("#heading")).to_have_text(OFF_LIST)
    expect(page.locator("#assist")).to_contain_text("FILE.py is the file with the game's rules")
    turns = [f"-it's `a` $HOME={Echo().respond('', '-b')}", f"-b={odd}"]
    options = ["--rules", "FILE.py:Echo", "--words", "FILE", "--length", "2", "--"]
    assert arguments(page) == ["assist", *options, *turns]
    assert page.locator("img, svg, b, i").count() == 0


@pytest.mark.parametrize(("script", "turns"), [([1], ["cat=___"]), ([-1], [])])
def test_the_assistant_goes_on_where_an_imported_tree_gives_up(show, script, turns):
    page = show(import_tree(Scripted(script), WORDS))
    look_up(page, "dog")
    assert arguments(page) == ["assist", "--rules", "melbot", "--length", "3", *turns]


def test_a_round_that_is_lost_at_the_limit_is_over(show):
    page = show(fit(FAMILY, max_queries=2))
    look_up(page, "gear")
    expect(page.locator("#ending")).to_have_text("The round is over.")
    expect(page.locator("#assist")).to_be_hidden()


@pytest.mark.parametrize("rules", ["wordle-hard", "wordle-ultra"])
def test_the_command_has_the_models_rules(show, command, rules):
    page = show(fit(["crane", "crate", "trace"], rules=rules, first="trace"))
    type_response(page, Wordle().respond("trace", "built"))
    given = arguments(page)
    assert given[1:3] == ["--rules", rules]
    assert "t" in advice(command, given)["suggestion"]


@pytest.mark.parametrize(
    ("options", "listed", "typed", "unlisted"),
    [
        (["--language", "tr"], ["sinir", "sınır", "kadın"], "SINIR", "kalın"),
        (["--language", "el"], ["σκυλα", "λογος"], "ΛΟΓΟΣ", "σκαλα"),
        (["--language", "he"], ["מלכה", "שלום"], "שלום", "חלומ"),
        (["--language", "ko"], ["바다", "나무"], "나무", "ㄴㅏㄹㅏ"),
        (["--symbols"], ["-1+3=2", "2*5=10"], "2*5=10", "9+1=10"),
    ],
)
@pytest.mark.parametrize("rules", ["wordle", "melbot"])
def test_the_page_has_the_models_letters(
    show, command, tmp_path, rules, options, listed, typed, unlisted
):
    words, saved = tmp_path / "words.txt", tmp_path / "model.json"
    words.write_text("\n".join(listed), encoding="utf-8")
    assert command("fit", words, "--rules", rules, *options, "-o", saved).status == 0
    model = load(saved)
    page = show(model)
    look_up(page, typed)
    secret = command("words", "-", *options, stdin=typed).out.strip()
    expect(page.get_by_role("status")).to_contain_text(f"{secret}: won")

    page.locator("#path .row").first.press("Enter")
    while page.locator("#entry").is_visible():
        type_response(page, model.rules.respond(texts(page, "#heading .word")[0], unlisted))
        expect(page.locator("#slip")).to_be_hidden()
    page.reload()
    words.write_text("\n".join([*listed, unlisted]), encoding="utf-8")
    given = arguments(page)
    assert set(options) < set(given)
    assert advice(command, given, words)["candidates"] == [unlisted]
