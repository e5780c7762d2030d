"""Weights in models and their figures, against sums over the paths."""

import json
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, evaluate, fit, load, read_words

WORDS = list(read_words("wordle-answers")[:40])
COUNTS = st.lists(st.sampled_from([0, 1, 7, 10**11, 10**17 + 1]), min_size=40, max_size=40)


@given(
    COUNTS.filter(any),
    st.sampled_from(["melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind"]),
)
def test_whole_counts_give_an_exact_total(counts, rules):
    model = fit(WORDS, rules=rules, weights=np.array(counts), lookahead=0)
    figures, queries = evaluate(model), [len(model.path(word)) for word in WORDS]
    total = sum(count * asked for count, asked in zip(counts, queries, strict=True))
    assert type(figures.weighted_total) is int and figures.weighted_total == total
    assert figures.weighted_average == float(Fraction(total, sum(counts)))
    assert figures.total == sum(queries)


def test_any_model_is_scored_under_any_weights():
    model = fit(["fear", "bear", "dear"], weights=[5, 1, 2])
    assert model.path("bear") == ["fear", "dear", "bear"]
    assert evaluate(model).weighted_total == 5 + 2 * 2 + 3
    for weights in [0.5, 0.25, 0], {"dear": 0.25, "bear": 0.5, "fear": 0, "other": 9}:
        assert evaluate(model, weights=weights).weighted_total == 2
    assert model.weights == (1, 2, 5)
    with pytest.raises(MelbotError, match="'fear' has no weight"):
        evaluate(model, weights={"bear": 1, "dear": 1})


def test_without_weights_nothing_speaks_of_them(tmp_path):
    model = fit(WORDS)
    model.save(tmp_path / "model.json")
    text, figures = (tmp_path / "model.json").read_text(), evaluate(model)
    shown = [text, str(figures), repr(figures), *figures.to_dict(), model._repr_html_()]
    assert "weigh" not in "".join(shown).lower()


def test_files_and_pickles_keep_the_weights_as_given(tmp_path):
    model = fit(WORDS, weights=[0, 0.1, 10**17 + 1, 1e-12] * 10)
    model.save(tmp_path / "model.json")
    for copy in load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model)):
        assert repr(copy.weights) == repr(model.weights)
        assert evaluate(copy) == evaluate(model)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"weights": [1]}, "'dog' has no weight"),
        ({"weights": [1, -1]}, "weight of 'dog'"),
        ({"weights": [1, "2"]}, "weight of 'dog'"),
        ({"weights": [1, float("nan")]}, "weight of 'dog'"),
        ({"weights": [0, 0]}, "is 0"),
        ({"weights": None}, '"weights" has None where a list belongs'),
    ],
)
def test_damaged_weights_are_refused(tmp_path, change, cause):
    file = tmp_path / "model.json"
    fit(["cat", "dog"], weights=[1, 2]).save(file)
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(MelbotError, match=f"damaged.*{cause}"):
        load(file)
