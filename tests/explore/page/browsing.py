"""What the tests in a browser share."""

import pytest

from melbot import Rules, read_words

expect = pytest.importorskip("playwright.sync_api").expect

ENGLISH = list(read_words("english"))
FAMILY = ["bear", "dear", "fear", "gear"]
HOSTILE = [
    "</script><script>alert(1)</script>",
    "<!--<script>",
    "<img src=x onerror=alert(1)>",
    '"><svg onload=alert(1)>',
    "$script ${data} &amp;",
    "constructor",
]
STICKING_OUT = """[...document.querySelectorAll("body *")].filter((e) => {
    const box = e.parentElement.closest(".row, .card, body").getBoundingClientRect();
    const own = e.getBoundingClientRect();
    return e.checkVisibility() && own.width && (own.left < box.left || own.right > box.right + 0.5);
  }).map((e) => e.outerHTML)"""


class Echo(Rules):
    name = "<i>echo</i>"

    def respond(self, query, secret):
        return f"<b onclick=alert(1)>{secret[:2]}</b></script>"


def look_up(page, word):
    page.get_by_label("Look up a secret").fill(word)
    page.keyboard.press("Enter")


def type_response(page, text):
    page.locator("#typed").fill(text)
    page.keyboard.press("Enter")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def in_view(page, selector):
    expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
