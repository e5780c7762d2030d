"""Reading the report page, in headless Chromium."""

import html
import re

import pytest

from melbot import fit, import_tree
from melbot.explore import report_page
from tests.explore.page.browsing import (
    ENGLISH,
    FAMILY,
    HOSTILE,
    STICKING_OUT,
    Echo,
    expect,
    in_view,
    look_up,
    texts,
)
from tests.model.sloppy import WORDS, Scripted

pytestmark = pytest.mark.slow

# Each element that holds text, with its size, and its colour on the nearest background.
TEXTS = """[...document.querySelectorAll("body *")]
  .filter((e) => e.checkVisibility() && [...e.childNodes].some((n) => n.data?.trim()))
  .map((e) => {
    let behind = e;
    while (getComputedStyle(behind).backgroundColor.endsWith(", 0)")) behind = behind.parentElement;
    const { color, fontSize } = getComputedStyle(e);
    return [e.textContent, parseFloat(fontSize), color, getComputedStyle(behind).backgroundColor];
  })"""


@pytest.fixture(scope="module")
def models():
    return {
        "melbot": fit(ENGLISH[::5]),
        "wordle": fit(ENGLISH[::5], rules="wordle", length=5),
        "losing": fit(ENGLISH[::5], max_queries=2),
        "long": fit(["w" * 64, "w" * 63 + "m", "m" * 64]),
        "own": fit(HOSTILE, rules=Echo()),
    }


@pytest.mark.parametrize("kind", ["melbot", "wordle", "losing"])
def test_looking_up_a_word_shows_its_path(show, models, kind):
    model = models[kind]
    page = show(model)
    for secret in model.secrets[:: len(model.secrets) // 4]:
        look_up(page, f" {secret.upper()} ")
        path = model.path(secret)
        assert texts(page, "#path .word") == path
        assert texts(page, "#path .number") == [str(n + 1) for n in range(len(path))]
        # The mark stands in each tile as text, so its colour is never needed.
        marks = texts(page, "#path .tile small" if kind == "wordle" else "#path .tile")
        assert "".join(marks) == "".join(model.rules.respond(q, secret) for q in path).replace(
            " ", ""
        )
        verdict = "won in" if secret in path else "lost after"
        expect(page.get_by_role("status")).to_contain_text(f"{secret}: {verdict} {len(path)} quer")


def test_the_box_suggests_secrets_and_explains_a_miss(show):
    page = show(fit([*FAMILY, "beard", "café"]))
    look_up(page, "bea")
    assert texts(page, "#suggestions option") == ["bear", "beard"]
    expect(page.get_by_role("status")).to_have_text("“bea” is not among the 6 secrets.")
    page.get_by_label("Look up a secret").fill("cafe\u0301")
    page.get_by_role("button", name="Look up").click()
    expect(page.get_by_role("status")).to_contain_text("café: won")


def test_clicking_through_shows_each_split(show, models):
    model = models["wordle"]
    page = show(model)
    opener = model.path(model.secrets[0])[0]
    groups = {}
    for secret in model.secrets:
        groups.setdefault(model.rules.respond(opener, secret), []).append(secret)
    expect(page.locator("#heading")).to_have_text(f"Ask {opener}")
    page.locator("#responses .more").click()
    assert page.locator(".choice").count() == len(groups)

    response, group = max(groups.items(), key=lambda item: len(item[1]))
    page.get_by_role("button", name=" ".join(response)).click()
    average = sum(len(model.path(secret)) for secret in group) / len(group)
    expect(page.locator("#heading")).to_have_text(f"Ask {model.path(group[0])[1]}")
    expect(page.locator("#outlook")).to_contain_text(f"take {average:.2f} queries on average")
    assert texts(page, "#candidates .chip") == group


def test_the_keyboard_alone_walks_down_and_back(show):
    page = show(fit(["cat", "cot", "dog", "bear"]))
    heading, focused = page.locator("#heading"), page.locator(":focus")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press(*["Tab"] * 5)  # The link, the box, its button, the start, the first length.
    expect(focused).to_contain_text("3 letters")
    press("Enter")
    expect(focused).to_have_text("Ask cat")
    press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "ArrowRight")
    expect(heading).to_have_text("Ask dog")
    press("ArrowLeft")
    expect(focused).to_contain_text("ask dog")
    press("ArrowLeft", "ArrowLeft", "ArrowDown", "Space", "ArrowDown", "Enter")
    expect(heading).to_have_text("bear: won in 1 query")


def test_a_look_up_is_answered_in_view(show, wordle):
    page = show(wordle, phone=True)
    page.locator("#word").evaluate("box => box.scrollIntoView({ block: 'end' })")
    look_up(page, "crane")
    in_view(page, "#search")
    in_view(page, "#path")


def test_a_failed_look_up_leaves_the_last_path_under_its_own_name(show):
    page = show(fit(FAMILY))
    look_up(page, "gear")
    look_up(page, "wear")
    expect(page.get_by_role("status")).to_contain_text("“wear” is not among")
    assert texts(page, "#path-title") == ["The path of gear"]


def test_averages_say_what_a_loss_counts(show):
    page, note = show(fit(FAMILY, max_queries=2)), "A loss counts as the limit, 2 queries."
    expect(page.locator(".figures .card").first).to_contain_text(f"2 at worst{note}")
    expect(page.locator("#outlook")).to_contain_text(f"2 at worst, with 2 lost. {note}")


def test_the_headers_of_a_chart_stand_apart(show, models):
    page = show(models["melbot"], phone=True)
    gaps = page.locator(".chart thead tr").evaluate_all("""rows => rows.map((row) => {
        const [first, second] = [...row.cells].map((cell) => {
            const text = new Range();
            text.selectNodeContents(cell);
            return text.getBoundingClientRect();
        });
        return second.left - first.right;
    })""")
    assert len(gaps) == 3 and min(gaps) >= 14


def test_printing_shows_whole_lists(show, wordle):
    model = fit(wordle.secrets, rules="wordle", first="trace", max_queries=2)
    page = show(model)
    page.locator("summary").click()
    lists = "#lost .chip", ".choice", "#candidates .chip"
    page.evaluate(
        """lists => addEventListener("beforeprint", () => {
            window.printed = lists.map((list) => document.querySelectorAll(list).length);
        })""",
        lists,
    )
    page.pdf(page_ranges="1")
    lost = sum(secret not in model.path(secret) for secret in model.secrets)
    responses = {model.rules.respond("trace", secret) for secret in model.secrets}
    assert page.evaluate("printed") == [lost, len(responses), len(model.secrets)]
    assert [page.locator(each).count() for each in lists] == [60, 15, 60]
    page.emulate_media(media="print")
    assert page.locator(".more:visible, input:visible").count() == 0


def test_lost_rounds_are_listed_and_lead_to_their_paths(show):
    page = show(fit(FAMILY, max_queries=2))
    assert texts(page, "#lost .chip") == ["fear", "gear"]
    expect(page.locator(".choice").last).to_contain_text("2 lost")
    page.locator("#lost .chip").last.click()
    expect(page.locator("#heading")).to_have_text("gear: lost after 2 queries")


@pytest.mark.parametrize("rules", ["melbot", Echo()])
def test_words_responses_titles_and_settings_stay_text(show, rules):
    title = "</title>" + "".join(HOSTILE)
    family = [f"<i>{letter}" for letter in "abcd"]
    model = fit([*HOSTILE, *family], rules=rules, max_queries=2)
    model.settings[HOSTILE[2]] = HOSTILE[0]
    page = show(model, title)
    assert (page.title(), texts(page, "h1")) == (title, [title])
    assert texts(page, ".settings div")[-1] == HOSTILE[2] + HOSTILE[0]
    assert texts(page, ".families .word") == ["<i>?"]
    for word in HOSTILE:
        look_up(page, word)
        path = model.path(word)
        assert texts(page, "#path .word") == path
        if rules != "melbot":
            assert texts(page, "#path .response")[-1] == rules.respond(path[-1], word)
        assert page.locator("img, svg, b, i").count() == 0
    assert page.locator("script").count() == 2


def test_invisible_characters_are_spelt_out(show):
    page = show(fit(["a\u202eb", "a\x00b", "a\nb"]), "\udcff")
    assert texts(page, "h1") == [r"\udcff"]
    assert texts(page, "#candidates .chip") == [r"a\x00b", r"a\nb", r"a\u202eb"]


def test_it_works_in_a_sandboxed_frame(browser):
    page = browser.new_page(offline=True)
    inner = html.escape(report_page(fit(FAMILY)))
    page.set_content(f'<iframe sandbox="allow-scripts" srcdoc="{inner}"></iframe>')
    frame = page.frame_locator("iframe")
    frame.get_by_label("Look up a secret").fill("dear")
    frame.get_by_role("button", name="Look up").click()
    frame.get_by_role("link", name="Play a round").press("Enter")
    expect(frame.locator("#heading")).to_have_text("Ask bear")
    page.close()


@pytest.mark.parametrize("kind", ["melbot", "wordle", "losing", "long", "own"])
def test_nothing_sticks_out_at_any_width(show, models, kind):
    model = models[kind]
    page = show(model, "a-very-long-name" * 9)
    look_up(page, max(model.secrets, key=len))
    page.locator("#path .row").nth(-2).click()
    for width in (320, 768, 1280):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(STICKING_OUT) == []


def luminance(colour):
    """As WCAG 2 defines it."""
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_is_large_enough_and_stands_out(show, scheme):
    page = show(fit(ENGLISH[::5], rules="wordle", length=5, max_queries=2))
    page.emulate_media(color_scheme=scheme)
    shown = page.evaluate(TEXTS)
    assert (luminance(shown[0][3]) < 0.5) == (scheme == "dark")
    for text, size, *colours in shown:
        darker, lighter = sorted(map(luminance, colours))
        assert size >= 12 and (lighter + 0.05) / (darker + 0.05) >= 4.5, text


@pytest.mark.parametrize(
    ("script", "charged"), [([1], "2 queries"), ([1, -1], "15 queries"), ([-1], "15 queries")]
)
def test_a_round_that_an_imported_tree_ends_early(show, script, charged):
    page = show(import_tree(Scripted(script), WORDS))
    look_up(page, "dog")
    expect(page.locator("#found")).to_have_text(f"dog: lost, and charged {charged}")


def test_weights_show_as_chances(show):
    counts = {"bear": 1, "dear": 3, "wear": 10, "mule": 6}
    page = show(fit(counts, weights=counts, first="wear"))
    assert texts(page, ".figures .value")[:2] == ["2.0000", "1.5500"]
    assert "2.00 queries on average (1.55 weighted)" in page.locator("#outlook").inner_text()
    chances = ["✓ won, 50.0%", "1 candidate, 30.0%", "2 candidates, 20.0%"]
    assert texts(page, ".choice > .standing") == chances
    page.locator(".choice").last.click()
    assert texts(page, "#candidates .chip") == ["dear 75.0%", "bear 25.0%"]
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate(STICKING_OUT) == []
