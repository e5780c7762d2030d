"""Photograph the report page at a phone's width, for the docs. Needs Playwright and Chromium.

python tools/make_page_picture.py
"""

import io
import shutil
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from melbot import fit, read_words
from melbot.explore import report_page
from melbot.rules import Wordle

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "page.png"
WIDTH, HEIGHT, GAP = 390, 700, 16
UNLISTED = "built"


def screens(page: Page) -> Iterator[bytes]:
    """The heading, the first response, and the end of a round whose secret the list lacks."""
    yield page.screenshot()
    page.press("#first", "Enter")
    while page.is_visible("#typed"):
        page.fill("#typed", Wordle().respond(page.inner_text("#heading .word"), UNLISTED))
        if page.is_hidden("#back"):
            yield page.screenshot()
        page.press("#typed", "Enter")
    yield page.screenshot()


def main() -> None:
    secrets, queries = read_words("wordle-answers"), read_words("wordle-guesses")
    model = fit(secrets, rules="wordle", queries=queries, first="trace")
    picture = Image.new("RGB", (3 * WIDTH + 2 * GAP, HEIGHT), "white")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, offline=True)
        page.set_content(report_page(model, title="Wordle from trace"))
        for at, screen in enumerate(screens(page)):
            picture.paste(Image.open(io.BytesIO(screen)), (at * (WIDTH + GAP), 0))
    picture.save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
