"""The site shows all help texts and docstrings as they were meant, and refuses a broken link."""

import json
import re

import pytest
from markdown_it import MarkdownIt

from tools.manual.__main__ import build
from tools.manual.interface import PACKAGES, commands, exports
from tools.manual.markdown import escaped, from_docstring
from tools.manual.reference import command_reference, python_reference

DOCSTRING = """Learn a tree.

These are the options:
width         How many `queries` are tried,
              at each node.
first, last   Two words.

>>> fit(["cat"])  # doctest: +SKIP
<Model>"""


def test_aligned_columns_become_definitions_and_examples_code():
    assert [line for line in from_docstring(DOCSTRING).splitlines() if line] == [
        "Learn a tree.",
        "These are the options:",
        "`width`",
        ": How many `queries` are tried, at each node.",
        "`first, last`",
        ": Two words.",
        "```pycon",
        '>>> fit(["cat"])',
        "<Model>",
        "```",
    ]


def test_only_code_is_markup():
    shown = MarkdownIt().renderInline(escaped("_o_ *.zip* <b> [a](b) `c_t`"))
    assert shown == "_o_ *.zip* &lt;b&gt; [a](b) <code>c_t</code>"


def sections(markdown):
    _, *parts = re.split(r"^## (.*)\n", markdown, flags=re.M)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def test_the_reference_has_every_flag():
    shown = sections(command_reference())
    for name, command in commands().items():
        for flag in (each.opts[0] for each in command.params if each.opts[0].startswith("--")):
            assert re.search(rf"^`+\{{option\}} {flag}\b", shown[f"melbot {name}"], re.M), (
                name,
                flag,
            )


def test_the_reference_has_every_public_name():
    shown = python_reference()
    for name in (name for package in PACKAGES for name in exports(package)):
        assert re.search(rf"\{{py:\w+\}} {name}\b", shown), name
    assert " at 0x" not in shown


@pytest.mark.slow
def test_each_broken_link_is_named_and_fails_the_build(tmp_path, monkeypatch, capfd):
    pytest.importorskip("myst_nb")
    for reference in ("command_reference", "python_reference"):
        monkeypatch.setattr(f"tools.manual.pages.{reference}", lambda: "# Reference\n")
    cell = {"cell_type": "markdown", "metadata": {}, "source": "# N\n[a](../lost.py) [b](../a.py)"}
    files = {
        "README.md": "# Home\n[a](docs/guides/g.md#part) [b](docs/guides/g.md#gone) [c](no.md)",
        "docs/guides/g.md": "# G\n## Part\n[a](../../a.py) [b](../../notebooks/n.ipynb)",
        "notebooks/n.ipynb": json.dumps(
            {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        ),
        "a.py": "answer = 42",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    assert build(tmp_path, tmp_path / "site") == 1
    missing = re.findall(r"'([^']*)' \[myst.xref_missing", capfd.readouterr().err)
    assert sorted(missing) == ["../lost.py", "gone", "no.md"]
    assert 'href="../../a.py.html"' in (tmp_path / "site/docs/guides/g.html").read_text()
    assert "answer" in (tmp_path / "site/a.py.html").read_text()
