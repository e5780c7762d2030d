"""A lost round or a failure says its cause."""

import json

import pytest

from melbot import evaluate, fit, read_words
from melbot.evaluation import grade

WORDS = ["pear", "bear", "wear", "tile", "time", "bean"]


@pytest.fixture
def starter(project, tmp_path):
    def changed(*changes):
        source = (project / "eval/dummy_submit.py").read_text()
        for old, new in changes:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "mine.py").write_text(source)
        return grade(tmp_path / "mine.py", WORDS, trials=1)

    return changed


def test_a_forbidden_query_is_named_with_its_rule(submission):
    [warning] = grade(submission(), WORDS, rules="wordle-hard", trials=1).warnings
    assert warning.safe == "it lost 1 round by a query that the rules forbid"
    assert "For 'bean' it asked 'wear'" in warning
    assert "must" in warning and "bear" in warning


def test_an_index_outside_the_list_is_named(submission):
    [warning] = grade(submission(), WORDS, options={"first": 1}, trials=1).warnings
    assert warning.safe == "it lost 1 round by an index outside the list"
    assert "For 'pear', get_query() returned 6, but the indices run from 0 to 5" in warning


@pytest.mark.parametrize("query", ["self.query", "None"])
def test_a_root_that_is_a_leaf_is_diagnosed(starter, query):
    result = starter(("not children", "True"), ("return self.query", f"return {query}"))
    assert any("model.root.is_leaf is true" in warning for warning in result.warnings)


@pytest.mark.parametrize("child", ["[response]", ".get(response) or [*self.children.values()][0]"])
def test_masks_without_spaces_are_diagnosed(starter, child):
    result = starter(('" ".join', '"".join'), ("children[response]", f"children{child}"))
    assert any("masks without spaces" in warning for warning in result.warnings)


def test_other_mistakes_get_neither_diagnosis(starter):
    assert starter(("children[response]", "children[0]")).warnings == ()
    closed_up = ("children[response]", "children[response.replace(' ', '')]")
    hasty = starter(('" ".join', '"".join'), closed_up, ("not children", "0 <= query"))
    assert hasty.figures.lost and hasty.warnings == ()


@pytest.mark.slow
def test_the_limit_reaches_our_own_learner(command):
    out = command("grade", "english", "--length=6", "--max-queries=6", "--trials=1", "--json").out
    words = [word for word in read_words("english") if len(word) == 6]
    assert len(json.loads(out)["lost"]) == len(evaluate(fit(words, max_queries=6)).lost)


def test_a_my_fit_that_has_the_parameter_is_told_the_limit(submission):
    path = submission(after="def my_fit(words, max_queries=15): raise ValueError(max_queries)")
    assert grade(path, WORDS, max_queries=6).error.endswith("ValueError: 6")
