import importlib
from types import SimpleNamespace

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.utils import estimator_checks

from melbot import MelbotError, QueryTree, evaluate, fit, read_words
from tests.rules.own_rules import Jotto

WORDS = list(read_words("english")[::15])
FIVE = list(read_words("wordle-answers")[::20])


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_valid_tag_types",
    ],
)
def test_scikit_learns_checks_that_need_no_numeric_samples(check):
    getattr(estimator_checks, check)("QueryTree", QueryTree())


@pytest.mark.parametrize(
    "rules", ["melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind", Jotto()]
)
def test_predictions_and_paths_are_those_of_fit(rules):
    words = WORDS if rules == "melbot" else FIVE
    options = {"rules": rules, "criterion": "entropy", "width": 3, "first": words[3]}
    tree, model = clone(QueryTree(**options)).fit(words), fit(words, **options)
    secrets = [*words[::-1], words[0]]
    paths = [model.path(secret) for secret in secrets]
    assert tree.predict(secrets).tolist() == list(map(len, paths))
    visits = tree.decision_path(secrets).toarray()
    assert visits[:, 0].all() and visits.any(axis=0).all()
    asked = [tree.tree_.queries[row.nonzero()[0][1:]] for row in visits]
    assert [[model.queries[index] for index in path] for path in asked] == paths
    assert tree.score(words) == -evaluate(model).average


def test_lost_rounds_count_against_the_score():
    family = ["bear", "dear", "fear", "gear"]
    scores = [QueryTree(max_queries=limit).fit(family).score(family) for limit in (1, 3, 4)]
    assert scores == [-(4 + 300) / 4, -(9 + 100) / 4, -10 / 4]


@pytest.mark.parametrize(
    "form", [tuple, np.array, pd.Series, pd.DataFrame, lambda words: np.array(words)[:, None]]
)
def test_words_come_in_many_forms(form):
    tree = QueryTree().fit(form(FIVE))
    assert {type(word) for word in tree.model_.secrets} == {str}
    assert cross_val_score(tree, form(FIVE), cv=QueryTree.cv).tolist() == [tree.score(FIVE)]


@pytest.mark.slow
def test_a_grid_search_in_two_processes_and_a_dump(tmp_path):
    words, grid = read_words("english"), {"criterion": ["largest", "queries"], "lookahead": [0, 1]}
    found = GridSearchCV(QueryTree(length=9), grid, cv=QueryTree.cv, n_jobs=2).fit(words)
    results = found.cv_results_
    averages = [evaluate(fit(words, length=9, **options)).average for options in results["params"]]
    assert (-results["mean_test_score"]).tolist() == averages
    joblib.dump(found, tmp_path / "found.joblib")
    assert joblib.load(tmp_path / "found.joblib").score(words) == -min(averages)


@pytest.mark.parametrize("rules", ["melbot", "wordle-hard"])
def test_the_search_is_a_learner_too(rules):
    proven = QueryTree(learner="search", rules=rules, exact=True).fit(FIVE[:40])
    greedy = QueryTree(rules=rules, criterion="largest", lookahead=0).fit(FIVE[:40])
    assert proven.proven_ and not greedy.proven_
    assert proven.score(FIVE[:40]) > greedy.score(FIVE[:40])


@pytest.mark.parametrize("method", ["predict", "decision_path", "score"])
def test_unseen_words_and_unfitted_trees_are_refused(method):
    with pytest.raises(NotFittedError):
        getattr(QueryTree(), method)(FIVE)
    with pytest.raises(MelbotError, match=r"1 word, such as 'qqqqq'.*cv=QueryTree\.cv"):
        getattr(QueryTree().fit(FIVE), method)([FIVE[0], "qqqqq"])


@pytest.mark.parametrize(
    ("options", "words", "message"),
    [
        ({"learner": "forest"}, FIVE, "learner must be"),
        ({"width": 0}, FIVE, "width must be"),
        ({}, np.array([["a", "b"], ["c", "d"]]), "single column"),
        ({}, [], "empty"),
    ],
)
def test_bad_input_is_named(options, words, message):
    with pytest.raises(MelbotError, match=message):
        QueryTree(**options).fit(words)


@pytest.mark.parametrize("max_queries", [None, 2])
def test_depth_leaves_and_last_nodes_are_those_of_the_rounds(max_queries):
    tree = QueryTree(max_queries=max_queries).fit(WORDS)
    paths = {word: tree.model_.path(word) for word in WORDS}
    assert tree.get_depth() == max(map(len, paths.values()))
    ends = tree.apply(WORDS)
    assert ends.tolist() == [row.nonzero()[0].max() for row in tree.decision_path(WORDS).toarray()]
    passed = tree.decision_path(WORDS).toarray()
    passed[range(len(WORDS)), ends] = 0
    assert tree.get_n_leaves() == (~passed.any(axis=0)).sum()
    for method in QueryTree().get_depth, QueryTree().get_n_leaves, lambda: QueryTree().apply(WORDS):
        with pytest.raises(NotFittedError):
            method()


def test_sample_weight_is_that_of_fit_and_of_the_score():
    words, weights = ["bear", "dear", "fear", "dear", "at"], np.array([1, 2, 4, 3, 50])
    tree = QueryTree(length=4).fit(words, sample_weight=weights)
    assert tree.predict(words[:3]).tolist() == [3, 1, 2]
    assert tree.score(words, sample_weight=weights) == -(3 + 5 + 8) / 10
    assert tree.score(words, sample_weight=[1] * 5) == -7 / 4
    assert tree.score(words[:2]) == -(3 + 1) / 2
    found = GridSearchCV(tree, {"lookahead": [0, 1]}, cv=QueryTree.cv)
    assert found.fit(words, sample_weight=weights).best_estimator_.model_.weights == (1, 5, 4)


def test_a_weighted_grid_search_is_scored_by_its_weights():
    weights = [1000] + [1] * (len(FIVE) - 1)
    grid = {"first": [FIVE[0], fit(FIVE).path(FIVE[0])[0]]}
    found = GridSearchCV(QueryTree(), grid, cv=QueryTree.cv).fit(FIVE, sample_weight=weights)
    average = np.average(found.predict(FIVE), weights=weights)
    assert found.best_params_ == {"first": FIVE[0]}
    # scikit-learn 1.6 calls `score` in this way, without the weights.
    assert -found.best_score_ == -found.score(FIVE) == pytest.approx(average)


def test_a_repeated_word_counts_in_fit_as_it_does_in_the_score():
    words = ["bear", "dear", *["fear"] * 8]
    assert QueryTree().fit(words).score(words) == -(2 + 3 + 8) / 10
    assert QueryTree().fit(words[:3]).model_.weights is None


def test_a_lost_round_counts_against_the_score_though_it_weighs_nothing():
    words, weights = ["bear", "dear"], [0, 1]
    tree = QueryTree(max_queries=1).fit(words, sample_weight=weights)
    assert tree.score(words, sample_weight=weights) == -(1 + 100 / 2)


@pytest.fixture
def stopped_by(monkeypatch):
    def stop(cause):
        result = SimpleNamespace(model=fit(FIVE), proven=False, stopped=cause)
        package = importlib.import_module("melbot.search")
        monkeypatch.setattr(package, "search", lambda *_, **__: result)
        return QueryTree(learner="search")

    return stop


@pytest.mark.parametrize(
    ("cause", "raised"),
    [("interrupt", KeyboardInterrupt), ("terminated", SystemExit), ("hangup", SystemExit)],
)
def test_a_signal_ends_a_grid_search(stopped_by, cause, raised):
    with pytest.raises(raised):
        GridSearchCV(stopped_by(cause), {"width": [1, 2]}, cv=QueryTree.cv).fit(FIVE)


def test_other_stops_keep_the_best_tree(stopped_by):
    assert stopped_by("time_limit").fit(FIVE).score(FIVE) < 0
    with pytest.warns(UserWarning, match="want of memory"):
        assert not stopped_by("out_of_memory").fit(FIVE).proven_
