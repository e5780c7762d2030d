"""What a search shows while it runs, and what its result says of itself."""

import logging
import re
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from melbot import progress, read_words
from melbot.search import rank_openers, search
from melbot.search.kernel.state import COMPILING
from tests.search.seams import compiling

ENGLISH = read_words("english")
FEW = ["bat", "cat", "hat", "mat", "bear", "dear"]


@pytest.fixture
def cell(monkeypatch):
    """The texts that a notebook's cell is sent."""
    texts = []
    handle = SimpleNamespace(update=lambda bundle, raw: texts.append(bundle["text/plain"]))
    notebook = SimpleNamespace(
        get_ipython=lambda: SimpleNamespace(kernel=None),
        display=SimpleNamespace(display=lambda *_, **__: handle),
    )
    monkeypatch.setitem(sys.modules, "IPython", notebook)
    monkeypatch.setattr(progress, "PATIENCE", 0)
    return texts


def test_a_notebook_sees_the_figures_change_and_the_line_go(cell):
    def until_there_is_news(_):
        if len({text.partition(": ")[2] for text in cell}) > 1:
            raise KeyboardInterrupt

    assert search(ENGLISH, exact=True, progress=until_there_is_news).stopped == "interrupt"
    *lines, last = cell
    shape = r"Searching 0:00:\d\d: best total [\d,]+, lower bound [\d,]+"
    assert len(lines) > 1 and all(re.fullmatch(shape, line) for line in lines) and last == ""


def test_a_notebook_sees_the_openers_counted(cell):
    def until_counted(done, count):
        if any("of 30 openers done" in text for text in cell):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rank_openers(ENGLISH, length=4, exact=True, progress=until_counted)


def test_a_wait_for_the_compiler_is_shown_and_explained_once(cell, caplog):
    def for_a_few_ticks():
        COMPILING.set()
        while sum(now.compiling for now in seen) < 3:
            time.sleep(0.01)
        COMPILING.clear()

    seen = []
    with compiling(for_a_few_ticks), caplog.at_level(logging.INFO, "melbot.search"):
        search(FEW, progress=seen.append)
    assert any(text.startswith("Compiling 0:00:") for text in cell)
    assert len(caplog.messages) == 1 and "compiling" in caplog.text


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, "Total 13, proven optimal."),
        ({"first": "bat"}, "Total 13, proven optimal, among trees that open with bat."),
        (
            {"lower_bound": 11},
            "Total 13, not proven: at most 2 queries from optimal (lower bound 11).",
        ),
        (
            {"lower_bound": 12, "stopped": "interrupt"},
            "Interrupted. Total 13, not proven",
        ),
        ({"lower_bound": 12, "stopped": "time_limit"}, "Stopped by the time limit. Total 13, not"),
        ({"lost": ["mat"], "impossible": True}, "1 round lost: no tree can win every round"),
    ],
)
def test_a_result_displays_itself_in_words(change, words):
    result = replace(search(FEW, exact=True), **change)
    assert words in repr(result) and words in result._repr_html_()


def test_an_opener_stays_text_in_a_notebook():
    page = search(["<b>", "<i>"], first="<b>")._repr_html_()
    assert "&lt;b&gt;" in page and "<b>" not in page
