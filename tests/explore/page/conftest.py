import itertools
import shutil

import pytest

from melbot import fit, read_words
from melbot.explore import report_page

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("no chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens a file offline. Any error, dialog or request for more fails the test."""
    pages, trouble = [], []

    def visit(file, *, link="", phone=False):
        pages.append(page := browser.new_page(offline=True, **(PHONE if phone else {})))
        page.set_default_timeout(10_000)
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda what: trouble.append(what))
        page.on(
            "request", lambda asked: asked.url.startswith(file.as_uri()) or trouble.append(asked)
        )
        page.goto(file.as_uri() + link)
        return page

    yield visit
    for page in pages:
        page.close()
    assert trouble == []


@pytest.fixture
def show(visit, tmp_path):
    """Opens a model's page."""
    numbers = itertools.count()

    def show(model, title=None, **how):
        file = tmp_path / f"report-{next(numbers)}.html"
        file.write_text(report_page(model, title=title), encoding="utf-8")
        return visit(file, **how)

    return show


@pytest.fixture(scope="session")
def wordle():
    """It opens with trace, and lacks the secret built."""
    secrets = [word for word in read_words("wordle-answers") if word != "built"]
    return fit(secrets, rules="wordle", first="trace")
