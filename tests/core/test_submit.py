"""The single file that a grader takes."""

import ast
import inspect
import pickle
import re
import runpy

import pytest

import submit
from melbot import MelbotError, make_submission, my_fit, read_words
from melbot.submission import PARTS
from tests.core import naive


@pytest.fixture(scope="module")
def source(project):
    return (project / "submit.py").read_text(encoding="utf-8")


def test_it_is_not_stale(source):
    assert source == make_submission(), "run tools/make_submit.py"


def test_it_holds_all_of_the_core(project):
    assert {path.stem for path in (project / "melbot/core").glob("*.py")} == {"__init__", *PARTS}


def test_its_map_names_the_parts_in_their_order(source):
    rows = re.findall("^    (.+?)   ", ast.get_docstring(ast.parse(source)), re.MULTILINE)
    assert ", ".join(rows) == ", ".join(PARTS)


def test_no_part_hides_a_name_of_another(source):
    names = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.append(statement.name)
        elif isinstance(statement, ast.Assign):
            names += [n.id for n in ast.walk(statement.targets[0]) if isinstance(n, ast.Name)]
    assert [name for name in names if names.count(name) > 1] == []


def test_it_is_python_3_9_and_imports_numpy_only(source):
    nodes = ast.walk(ast.parse(source, feature_version=(3, 9)))
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    assert imports == ["from __future__ import annotations", "import numpy as np"]
    assert "__import__" not in source


def test_it_has_no_wordle_code(source):
    assert [word for word in ("wordle", "yellow", "green") if word in source.lower()] == []


def test_the_course_comments_surround_the_signature(source):
    region = source.split("# Non Editable Region Starting #\n")[1]
    signature, _ = region.split("    #  Non Editable Region Ending  #\n")
    assert signature.startswith("def my_fit(")
    assert signature.endswith(") -> Tree:\n")


def test_the_courses_region_is_left_untouched(command, tmp_path):
    assert command("submission", "--course", "--lookahead", 0, "-o", tmp_path / "s.py").status == 0
    lines, rule = (tmp_path / "s.py").read_text(encoding="utf-8").splitlines(), "#" * 32
    at = lines.index("def my_fit( words, verbose = False ):")
    assert lines[at - 3 : at] == [rule, "# Non Editable Region Starting #", rule]
    assert lines[at + 1 : at + 4] == [rule, "#  Non Editable Region Ending  #", rule]
    assert sum("Non Editable" in line or "def my_fit" in line for line in lines) == 3
    baked, words = runpy.run_path(str(tmp_path / "s.py"))["my_fit"], read_words("english")[:500]
    assert baked(words).__getstate__() == my_fit(words, lookahead=0).__getstate__()


def test_it_learns_the_tree_of_the_package():
    words = read_words("english")
    assert submit.my_fit(words).__getstate__() == my_fit(words).__getstate__()


def test_defaults_are_baked_in(tmp_path):
    options = {"criterion": "entropy", "lookahead": "full", "width": 2, "balance": 1e-7}
    options["max_queries"] = 9
    (tmp_path / "baked.py").write_text(make_submission(**options), encoding="utf-8")
    baked, words = runpy.run_path(str(tmp_path / "baked.py"))["my_fit"], read_words("english")[:500]
    assert {name: inspect.signature(baked).parameters[name].default for name in options} == options
    assert baked(words).__getstate__() == my_fit(words, **options).__getstate__()
    assert baked(words).__getstate__() != my_fit(words).__getstate__()


def test_deep_is_baked_in_with_the_width_that_suits_it(tmp_path):
    (tmp_path / "deep.py").write_text(make_submission(lookahead="deep"), encoding="utf-8")
    baked, words = runpy.run_path(str(tmp_path / "deep.py"))["my_fit"], read_words("english")[:500]
    assert baked(words).__getstate__() == my_fit(words, lookahead="deep", width=32).__getstate__()
    assert baked(words, lookahead=2).__getstate__() == my_fit(words).__getstate__()


@pytest.mark.parametrize("options", [{"criterion": max}, {"criterion": "x'"}, {"width": 0}])
def test_bad_defaults_are_refused(options):
    with pytest.raises(MelbotError):
        make_submission(**options)


def graded(shared, name, **options):
    """The total and the size of the reloaded pickle, which must win every round outright."""
    words = (shared / "data/melbot" / name).read_text(encoding="utf-8").split()
    dump = pickle.dumps(submit.my_fit(words, **options), pickle.HIGHEST_PROTOCOL)
    paths = naive.paths(pickle.loads(dump), words)
    for secret, path in paths.items():
        assert [query for query in path if query.startswith(secret)] == [secret]
        assert len(path) <= options.get("max_queries", 15)
    return sum(len(paths[secret]) for secret in words), len(dump)


@pytest.mark.parametrize(
    ("name", "options", "at_most"),
    [
        ("course.txt", {}, 20_408),
        ("course.txt", {"lookahead": 0}, 20_600),
        ("course.txt", {"lookahead": "full", "width": 8}, 20_400),
        ("course.txt", {"max_queries": 11}, 20_500),
        pytest.param("course.txt", {"lookahead": "deep"}, 20_377, marks=pytest.mark.slow),
        ("es.txt", {}, 20_907),
        ("it.txt", {}, 20_213),
        ("five-letter.txt", {}, 31_590),
    ],
)
def test_totals_on_the_reference_lists(shared, name, options, at_most):
    total, size = graded(shared, name, **options)
    assert total <= at_most
    assert size <= (13_000 if name == "course.txt" else 16_000)


def test_lookahead_helps_entropy_on_the_course_list(shared):
    greedy, *deeper = (
        graded(shared, "course.txt", criterion="entropy", lookahead=levels)[0]
        for levels in (0, 1, 2)
    )
    assert max(deeper) < greedy
