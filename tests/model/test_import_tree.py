"""Any tree becomes a model that the referee charges the same, however badly it plays."""

import pickle
import random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from melbot import MelbotError, evaluate, export, fit, import_strategy, import_tree, load, my_fit
from melbot.evaluation import referee
from tests.model.sloppy import WORDS, Scripted, Sloppy

lists = st.lists(st.text("abc", min_size=1, max_size=3), min_size=1, max_size=14, unique=True)


def rounds(player, words, limit=None):
    return sorted(referee(player, words, max_queries=limit).rounds)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(lists, st.integers(0, 10**6), st.integers(1, 6))
def test_every_round_is_the_referees(tmp_path_factory, words, seed, limit):
    tree = Sloppy(words, seed)
    model = import_tree(tree, words, max_queries=limit)
    file = tmp_path_factory.getbasetemp() / "sloppy.json"
    model.save(file)
    expected = rounds(tree, words, limit)
    for each in model, load(file), pickle.loads(pickle.dumps(model)):
        assert list(evaluate(each).rounds) == expected
        assert [each.path(word) for word in words] == [tree.heard(word, limit) for word in words]
    total = sum(played.queries for played in expected)
    assert f">{total}<" in model._repr_html_()


def test_our_own_tree_is_the_model_that_fit_makes():
    words = [*WORDS[::-1], WORDS[0]]
    assert export(import_tree(my_fit(words), words)) == export(fit(words))


def test_a_leaf_is_asked_twice_and_csv_holds_that(saved):
    words = ["cat", "cot", "dog"]
    model = import_tree(Scripted([0]), words)
    assert model.path("dog") == ["cat", "cat"]
    assert export(model, "text") == "_ _ _  ask cat  (3 candidates)  loses cot, dog\n"
    assert evaluate(import_strategy(saved(export(model)), rules="melbot")).total == 5
    with pytest.raises(MelbotError, match="cannot hold a lost round"):
        export(model, "tree")


@pytest.mark.parametrize("index", [-1, 3, 10**30])
def test_an_index_outside_the_list_forfeits_the_round(index):
    model = import_tree(Scripted([0, index]), ["cat", "cot", "dog"])
    assert (model.path("dog"), evaluate(model).total) == (["cat"], 1 + 15 + 15)
    assert "  c _ t  forfeit  loses cot\n" in export(model, "text")
    assert "(forfeit)" in export(model, "dot")
    with pytest.raises(MelbotError, match=r"index outside the list \('cot'\)"):
        export(model, "csv")


def test_a_root_that_is_a_leaf_asks_once():
    tree = SimpleNamespace(root=SimpleNamespace(is_leaf=True, get_query=lambda: 1))
    assert list(evaluate(import_tree(tree, WORDS)).rounds) == rounds(tree, WORDS)


@pytest.mark.parametrize("script", [[0, 0, 1, 2], [0], [0, 1, 9]])
def test_a_file_keeps_rounds_that_end_early(script, tmp_path):
    model = import_tree(Scripted(script), ["cat", "cot", "dog"])
    model.save(tmp_path / "model.json")
    assert evaluate(load(tmp_path / "model.json")).rounds == evaluate(model).rounds


@pytest.mark.parametrize("leaves", [0, 0.3])
@pytest.mark.parametrize("seed", range(5))
def test_a_tree_that_changes_its_mind_is_refused(seed, leaves):
    chance = random.Random(seed)

    def node(is_leaf):
        return SimpleNamespace(
            is_leaf=is_leaf,
            get_query=lambda: chance.randrange(len(WORDS)),
            get_child=lambda _: node(chance.random() < leaves),
        )

    with pytest.raises(MelbotError, match=r"not one fixed strategy.* for '\w+': asks \w+ where"):
        import_tree(SimpleNamespace(root=node(False)), WORDS)


def test_errors_name_the_round_or_the_way_out():
    with pytest.raises(MelbotError, match=r"round for 'elephant'.*list that it was fitted on"):
        import_tree(my_fit(WORDS), ["elephant"])
    with pytest.raises(MelbotError, match="not an integer"):
        import_tree(Scripted(["cat"]), WORDS)
    with pytest.raises(MelbotError, match="with a `root`"):
        import_tree(WORDS, my_fit(WORDS))
    for tree in my_fit(WORDS), Scripted([0]):
        with pytest.raises(MelbotError, match=r"melbot.import_tree\(tree, words\)"):
            evaluate(tree)
