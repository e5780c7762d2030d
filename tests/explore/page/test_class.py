"""A class's pages in a browser."""

import subprocess
import sys

import pytest

from melbot import read_words
from tests.explore.page.browsing import STICKING_OUT, expect, in_view, texts

pytestmark = pytest.mark.slow

HOSTILE_NAME = "'&amp;<img src=x onerror=alert(1)>#" if sys.platform != "win32" else "'&amp;#"
CRASH = "def my_fit(words):\n    print('<script>alert(1)</script>')\n    {}['<b>' * 40]\n"
QUITTER = """
class Tree:
    is_leaf = True
    root = property(lambda self: self)
    get_query = lambda self: 0
def my_fit(words):
    return Tree()
"""


@pytest.fixture(scope="module")
def marked(project, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "words.txt").write_text("\n".join(list(read_words("english"))[::20]))
    (folder / "class").mkdir()
    ours = (project / "submit.py").read_text(encoding="utf-8")
    dummy = (project / "eval/dummy_submit.py").read_text(encoding="utf-8")
    students = {"ours": ours, "dummy": dummy, "quitter": QUITTER, "bob": CRASH, HOSTILE_NAME: CRASH}
    for name, source in students.items():
        (folder / "class" / f"{name}.py").write_text(source, encoding="utf-8")
    options = "words.txt", "--submit", "class", "--reports", "out", "--trials", "1", "--seed", "0"
    options += "--public", "words.txt"
    subprocess.run(
        [sys.executable, project / "eval/validate.py", *options], cwd=folder, check=False
    )
    return folder / "out"


@pytest.mark.parametrize("phone", [False, True])
def test_every_page_fits(visit, marked, phone):
    files = list(marked.glob("*.html"))
    assert len(files) == 6
    for file in files:
        page = visit(file, phone=phone)
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        assert page.evaluate(STICKING_OUT) == []


def test_headings_sort_the_ranking_and_failures_stay_last(visit, marked):
    page = visit(marked / "index.html")
    failed = [HOSTILE_NAME, "bob"]
    assert texts(page, "#ranking tbody th bdi") == ["ours", "dummy", "quitter", *failed]
    for order in ["quitter", "ours", "dummy"], ["dummy", "ours", "quitter"]:
        page.get_by_role("button", name="Average queries").click()
        assert texts(page, "#ranking tbody th bdi") == [*order, *failed]
    assert texts(page, "#failures h3") == ["KeyError (2)"]
    assert page.locator(".dot").count() == 3


@pytest.mark.parametrize("phone", [False, True])
def test_each_piece_of_advice_leads_to_its_node(visit, marked, phone):
    page = visit(marked / "dummy.html", phone=phone)
    pieces = page.locator(".advice li").all()
    assert pieces
    for piece in pieces:
        piece.get_by_role("link").press("Enter")
        asked = piece.locator("h3 .word").last.text_content()
        expect(page.locator("#heading")).to_have_text(f"Ask {asked}")
        in_view(page, "#heading")


def test_a_phone_cuts_no_figure_of_the_ranking(visit, marked):
    page = visit(marked / "index.html", phone=True)
    assert page.locator(".scrolling").evaluate("box => box.scrollWidth - box.clientWidth") == 0
    expect(page.locator("[data-label='Win rate']").first).to_have_text("100%")


def test_the_printed_headings_are_plain_text_which_each_sheet_repeats(visit, marked):
    page = visit(marked / "index.html")
    page.emulate_media(media="print")
    expect(page.locator("#ranking button").first).to_be_hidden()
    expect(page.locator("#ranking .on-paper").first).to_be_visible()


def test_a_lost_word_leads_to_its_round(visit, marked):
    page = visit(marked / "quitter.html")
    page.locator("#lost button").first.click()
    expect(page.locator("#heading")).to_contain_text("lost")
