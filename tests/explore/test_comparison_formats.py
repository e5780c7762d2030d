"""Each format is read back by something that knows it, and must give the names that went in."""

import csv
import io
import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from melbot import MelbotError
from melbot.evaluation import Figures, Round
from melbot.evaluation.grades import Grade
from melbot.explore import Comparison

ROUNDS = (Round("bear", 1, True), Round("pear", 2, True), Round("wear", 2, False))
FIGURES = Figures(ROUNDS, fit_seconds=0.06142, pickle_bytes=1200)
AWKWARD = r"""[a](b)|*c*_d_`e`\|<img src=x>&amp;~~f~~$g$%#^{}--,,"'!`?`.py"""
NAMES = st.text("ab1 .,-+=@!#$%&*_|\\`'\"<>[](){}~^;:é字", min_size=1).map(str.strip).filter(bool)


def of(*rows):
    return Comparison(rules="melbot", secrets=3, max_queries=2, rows=rows)


def named(name):
    """A graded row and a failed one, with `name` wherever a user's text can be."""
    graded = Grade(name=name, kind="submission", figures=FIGURES)
    return of(graded, Grade(name=name, kind="submission", error=name))


def assert_html_shows(markup, name):
    page = ElementTree.fromstring(f"<body>{markup}</body>")
    rows = [[cell.text for cell in row] for row in page.findall(".//tbody/tr")]
    assert rows[0] == [name, "0.0614", "1,200", "1.6667", "5", "2", "66.66%"]
    assert rows[1][:2] == [name, "failed"]
    assert page.findall(".//p")[-1].text == f"Failed: {name}: {name}"


def test_the_table():
    comparison = of(
        Grade(name="default", kind="learner", figures=FIGURES),
        Grade(name="字典.py", kind="submission", error="no my_fit", warnings=("it imports os",)),
        Grade(name="a solver", kind="solver", figures=Figures(ROUNDS[:2])),
    )
    assert str(comparison).splitlines() == [
        "3 secrets, melbot rules, at most 2 queries a round",
        "",
        "Strategy  Time (s)  Size (B)  Average  Total  Worst  Win rate",
        "default     0.0614     1,200   1.6667      5      2    66.66%",
        "字典.py     failed         -        -      -      -         -",
        "a solver         -         -   1.5000      3      2      100%",
        "",
        "Ratio to the first  Time  Size  Queries",
        "default             1.00  1.00   1.0000",
        "a solver               -     -   0.9000",
        "",
        "Failed: 字典.py: no my_fit",
        "",
        "Warning: 字典.py: it imports os",
    ]


@given(NAMES)
@example(AWKWARD)
def test_markdown_keeps_names_as_text(name):
    reader = MarkdownIt().enable(["table", "strikethrough"])
    assert_html_shows(reader.render(named(name).render("markdown")), name)


@given(NAMES)
@example(AWKWARD)
def test_a_notebook_keeps_names_as_text(name):
    assert_html_shows(named(name)._repr_html_(), name)


@given(NAMES)
@example("=1+1")
@example("x;=1+1.py")
def test_csv_keeps_names_as_text_and_figures_exact(name):
    graded, failed = csv.DictReader(io.StringIO(named(name).render("csv")))
    parts = name.split(";")
    cell = ";".join("'" * part.lstrip('" ').startswith(tuple("=+-@")) + part for part in parts)
    assert (graded["name"], graded["status"], graded["lost_count"]) == (cell, "graded", "1")
    assert (float(graded["average"]), float(graded["fit_seconds"])) == (5 / 3, 0.06142)
    assert (failed["status"], failed["error"], failed["total"]) == ("failed", cell, "")


@given(NAMES)
@example("\0\n\u2028\U0001f600")
def test_json_keeps_names_exactly(name):
    read = json.loads(named(name).render("json"))
    graded, failed = read["rows"]
    assert (read["rules"], read["secrets"], read["max_queries"]) == ("melbot", 3, 2)
    assert (graded["name"], graded["total"], graded["lost"]) == (name, 5, ["wear"])
    assert (failed["error"], failed["status"]) == (name, "failed")


@pytest.mark.parametrize("format", ["table", "csv", "markdown", "latex", "json"])
def test_no_name_steers_the_terminal_or_breaks_a_row(format):
    text = named("a\x1b[2J\n\r\u202e\udcff.py").render(format)
    assert all(line.isprintable() for line in text.split("\n"))
    assert text.count("\n") == named("a.py").render(format).count("\n")


def test_latex_escapes_what_it_would_act_on():
    line = named(r"[1] 50%_a&b \input{x}").render("latex").splitlines()[4].strip()
    assert line.startswith(r"{[}1{]} 50\%\_a\&b \textbackslash{}input\{x\} & ")
    assert line.endswith(r" 66.66\% \\")


def can_typeset():
    tools = all(map(shutil.which, ["pdflatex", "kpsewhich", "pdftotext"]))
    return tools and subprocess.run(["kpsewhich", "ptmr8t.tfm"], capture_output=True).stdout


@pytest.mark.slow
@pytest.mark.skipif(not can_typeset(), reason="needs pdflatex, its Times font, and pdftotext")
def test_latex_compiles_and_prints_the_names(tmp_path):
    start = (
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{times}\begin{document}\tiny"
    )
    (tmp_path / "t.tex").write_text(f"{start}\n{named(AWKWARD).render('latex')}\\end{{document}}")
    compile_it = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    subprocess.run(compile_it, cwd=tmp_path, check=True, capture_output=True)
    printed = subprocess.check_output(["pdftotext", "t.pdf", "-"], cwd=tmp_path, text=True)
    assert printed.count(AWKWARD) == 4


def test_ratios_are_to_the_first_row_with_figures_and_an_option_hides_no_figure():
    cheaper = Figures(ROUNDS[:2], fit_seconds=0.03071, pickle_bytes=300)
    comparison = of(
        Grade(name="broken", error="no my_fit"),
        Grade(name="first", figures=FIGURES),
        Grade(name="second", figures=cheaper, settings={"depth": 3, "total": "option"}),
    )
    keys = "time_ratio", "size_ratio", "queries_ratio"
    broken, _, second = comparison.to_dict()["rows"]
    assert [broken[key] for key in keys] == [None] * 3
    assert [second[key] for key in keys] == pytest.approx([0.5, 0.25, 0.9])
    *_, cells = csv.DictReader(io.StringIO(comparison.render("csv")))
    assert (cells["size_ratio"], cells["depth"], cells["total"]) == ("0.25", "3", "3")


def test_an_unknown_format_is_refused():
    with pytest.raises(
        MelbotError, match="one of table, csv, markdown, latex, html, json, not 'xls'"
    ):
        named("a").render("xls")
