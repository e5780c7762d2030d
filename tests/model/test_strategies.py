"""Exports and imports."""

import csv
import io
import json
import re
import shutil
import subprocess

import pytest

from melbot import MelbotError, evaluate, export, fit, import_strategy, read_words
from melbot.model.outline import outline
from tests.rules.own_rules import Jotto

AT = ["bat", "cat", "hat", "mat"]
CSV = "secret,query_1,query_2\ncat,cat\ncot,cat,cot\nété,cat,été\n"
TREE = "cat BBY1 été GGG2\n    GBG1 cot GGG2\n    GGG1\n"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("format", ["csv", "tree", "guesses"])
def test_a_strategy_round_trips(model, format, saved):
    text = export(model, format)
    imported = import_strategy(saved(text), rules=model.rules, queries=model.queries)
    assert imported.tree.__getstate__() == model.tree.__getstate__()
    assert export(import_strategy(saved(text), rules=model.rules), format) == text


@pytest.mark.parametrize("format", ["csv", "tree", "guesses"])
@pytest.mark.parametrize("rules", ["melbot", "wordle", Jotto()], ids=str)
@pytest.mark.parametrize("words", [["query"], ["secret"], ["post", "spot", "stop"]], ids="-".join)
def test_tiny_strategies_and_anagrams_round_trip(words, rules, format, saved):
    model = fit(words, rules=rules)
    assert export(import_strategy(saved(export(model, format)), rules=rules)) == export(model)


def test_lost_rounds(saved):
    model = fit(AT, max_queries=2)
    imported = import_strategy(saved(export(model)), rules="melbot", max_queries=2)
    assert evaluate(imported).lost == ["hat", "mat"]
    assert export(model, "text").endswith("ask cat  (3 candidates)  loses hat, mat\n")
    with pytest.raises(MelbotError, match="cannot hold a lost round"):
        export(model, "tree")


def test_a_round_past_the_limit_is_refused_with_the_limit_that_it_needs(saved):
    family = [letter + "ight" for letter in "eflmnrs"]
    file = saved(export(fit(family, rules="wordle", max_queries=7)))
    with pytest.raises(MelbotError, match=r"line \d: .ight takes 7 .* is 6: give --max-queries 7"):
        import_strategy(file, rules="wordle")
    assert not evaluate(import_strategy(file, rules="wordle", max_queries=7)).lost


def test_the_outline_has_a_line_for_each_node(model):
    assert len(export(model, "text").splitlines()) == len(model.tree.queries) - 1


def test_words_stay_text():
    model = fit(["=1+1", "@a,b", "\x1b[2J", "a\nb"])
    cells = {cell for row in csv.reader(io.StringIO(export(model))) for cell in row}
    assert cells >= {"'=1+1", "'@a,b", "\\x1b[2J", "a\\nb"}
    for format in ("csv", "text", "dot", "tree"):
        assert export(model, format).replace("\n", "").isprintable()


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_every_query_and_response_as_it_is(model):
    drawn = json.loads(
        subprocess.check_output(["dot", "-Tjson"], input=export(model, "dot").encode())
    )

    def label(item):
        return "".join(step["text"] for step in item.get("_ldraw_", []) if step["op"] == "T")

    words = [label(node) for node in drawn["objects"]]
    edges = [(words[edge["tail"]], label(edge), words[edge["head"]]) for edge in drawn["edges"]]
    openings = outline(model.problem, model.tree)
    expected = [("start", opening.response, opening.query) for opening in openings] + [
        (branch.query, response.replace("\x1b", "\\x1b"), child.query)
        for opening in openings
        for branch in opening.walk()
        for response, child in branch.children.items()
    ]
    assert sorted(edges) == sorted(expected)


def test_an_unknown_format_is_refused():
    with pytest.raises(MelbotError, match="csv, text, dot, tree, guesses, not 'svg'"):
        export(fit(AT), "svg")


SAME_STRATEGY = {
    "windows": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CSV.replace(",", "\t").encode("utf-16"),
    "semicolons": CSV.replace(",", " ; ").upper(),
    "padded and quoted": 'secret,query_1,query_2\n"cat","cat",\n,,\ncot,cat,cot\nété,cat,été',
    "spaces before the commas": CSV.replace(",", " ,"),
    "no header": CSV.partition("\n")[2],
    "decomposed": CSV.replace("é", "e\u0301"),
    "fenced": f"```csv\n# mine\n{CSV}```\n",
    "moved columns": "query_2,secret,query_1\n,cat,cat\ncot,cot,cat\nété,été,cat",
    "short header": CSV.replace(",query_2", ""),
    "tree": TREE,
    "unindented tree": TREE.replace("    ", "").lower(),
    "commented tree": f"```\n# version 1\n{TREE}```",
}
WITH_A_NOTICE = {
    "read it as cp1252": CSV.encode("cp1252"),
    "line 1: skipped 'Export 2021'": "Export 2021\n" + CSV,
    "line 1: skipped 'word guesses'": CSV.replace("secret,query_1,query_2", "word,guesses"),
    "column 1, ''": ",secret,query_1,query_2\n0,cat,cat,\n1,cot,cat,cot\n2,été,cat,été",
    "column 4, 'note'": "secret,query_1,query_2,note\ncat,cat,,ok\ncot,cat,cot,2\nété,cat,été",
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", SAME_STRATEGY)
def test_strategies_as_people_save_them(form, saved):
    assert export(import_strategy(saved(SAME_STRATEGY[form]), rules="wordle")) == CSV


@pytest.mark.parametrize("notice", WITH_A_NOTICE)
def test_nothing_is_skipped_or_guessed_in_silence(notice, saved):
    with pytest.warns(UserWarning, match=notice):
        assert export(import_strategy(saved(WITH_A_NOTICE[notice]), rules="wordle")) == CSV


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no strategy"),
        ("secret,query_1", "holds no strategy"),
        (CSV + "cat,cat", "line 5: cat already has line 2"),
        (CSV + "dog", "line 5: no query follows the secret dog"),
        (CSV + "dog,dog", "line 5: asks dog where line 2, after the same responses, asks cat"),
        (CSV + "dog,cat", "line 5: the round ends before dog is found"),
        (CSV + "dog,cat,dog,cat", "line 5: queries follow the win"),
        (CSV + "dog,cat,d0g", "line 5: 'd0g' is not a word"),
        (CSV + "dog,cat,dogs,dog", "line 5: dogs is not as long as cat"),
        (CSV + "dog,cat,fog,dog", "line 5: 'fog' is not among the 5 allowed words"),
        (CSV + "hat,cat,chm,hat", "line 5: chm breaks hard mode.*letter 2 must be a"),
        (
            TREE.replace("GBG", "GYG"),
            "line 2: under wordle-hard, cat scores GBG1 against cot",
        ),
        (TREE.replace("BBY1", "BBY2"), "line 1: .* cat scores BBY1 against été, not BBY2"),
        (TREE + "GGG7", "line 4: 'GGG7' does not follow on"),
        (TREE + "BBB1 dog", "line 4: 'dog' is not a response"),
    ],
)
def test_a_faulty_strategy_is_refused_with_its_line(text, message, saved):
    with pytest.raises(MelbotError, match=f"saved.*{message}"):
        import_strategy(saved(text), rules="wordle-hard", queries=["chm"])


@pytest.mark.parametrize("depth", [1, 2, 99])
def test_a_depth_limit_keeps_the_top_of_the_tree(depth):
    model = fit(read_words("english")[::30])

    def depth_of(line):
        return 1 + (len(line) - len(line.lstrip())) // 2

    whole = export(model, "text").splitlines()
    cut = export(model, "text", max_depth=depth)
    top = [line for line in whole if depth_of(line) <= depth]
    assert [line.split("  ... ")[0] for line in cut.splitlines()] == top
    dot = export(model, "dot", max_depth=depth)
    assert dot.count("style=bold") + dot.count("style=dashed") == len(top)
    for text in cut, dot:
        hidden = sum(map(int, re.findall(r"(\d+) groups? not shown", text)))
        assert hidden == sum(depth_of(line) == depth + 1 for line in whole)


def test_a_depth_limit_is_for_text_and_dot_only(command, tmp_path):
    model = fit(["cat", "cot", "dog"])
    model.save(file := tmp_path / "model.json")
    with pytest.raises(MelbotError, match="max_depth must be a whole number"):
        export(model, "text", max_depth=0)
    shown = command("export", file, "--format", "text", "--max-depth", "1")
    assert shown.out == "_ _ _  ask cat  (3 candidates)  ... 2 groups not shown\n"
    for format in "csv", "tree", "html":
        refused = command("export", file, "--format", format, "--max-depth", "1")
        assert "a depth limit is for text and dot" in refused.err
