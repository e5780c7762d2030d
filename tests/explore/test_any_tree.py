"""Every tool takes an imported tree, however badly that plays, and a fitted estimator."""

import json
import re

import pytest
from matplotlib import pyplot
from sklearn.model_selection import GridSearchCV

from melbot import MelbotError, QueryTree, evaluate, explore, export, fit, import_tree
from melbot.evaluation import referee
from melbot.play import Assistant
from melbot.rules import Melbot
from tests.model.sloppy import WORDS, Scripted, Sloppy

TREES = {
    "a leaf that misses": Scripted([1]),
    "wasted queries": Scripted([1, 1, 1, *range(len(WORDS))]),
    "a forfeit": Scripted([1, -1]),
    "a forfeit at once": Scripted([99]),
    **{f"sloppy {seed}": Sloppy(WORDS, seed) for seed in range(2)},
}
PLOTS = (
    explore.plot_split,
    explore.plot_tree,
    explore.plot_spread,
    explore.plot_lengths,
    explore.plot_candidates,
)


@pytest.fixture(params=TREES)
def tree(request):
    return TREES[request.param]


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    pyplot.close("all")


def texts(ax):
    return [text.get_text() for text in ax.texts]


def test_every_plot_draws(tree):
    model, played = import_tree(tree, WORDS), referee(tree, WORDS)
    drawn = {plot: plot(model) for plot in PLOTS}
    assert f"{played.average:.3f} queries" in drawn[explore.plot_spread].get_title("left")
    for secret in "cat", "dog":
        ax = explore.plot_path(model, secret)
        assert ("won" in ax.get_title("left")) == (secret not in played.lost)
        asked = [label.get_text().split()[0] for label in ax.get_yticklabels()]
        assert [word for word in asked if word != "(an"] == model.path(secret)


def test_a_picture_shows_where_the_tree_stops_and_no_learners_word():
    shown = texts(explore.plot_tree(import_tree(Scripted([1]), WORDS), branches=[9, 9, 9]))
    boxes = {label.split()[0] for label in shown if label.endswith(")")}
    assert boxes == {"cat", "lost"}
    assert texts(explore.plot_tree(import_tree(Scripted([99]), WORDS))) == ["lost (6)"]


def test_the_page_and_the_node_table_have_the_referees_rounds(tree):
    model, played = import_tree(tree, WORDS), referee(tree, WORDS)
    data = json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', explore.report_page(model))[1])
    assert [tuple(each[:3]) for each in data["rounds"]] == sorted(played.rounds)
    parents = {parent for parent, *_ in data["nodes"]}
    assert not parents & {end for *_, end in data["rounds"]}
    root = explore.node_table(model).loc[0]
    assert (root["total"], root["losses"]) == (played.total, len(played.lost))


def test_the_assistant_follows_the_tree_and_then_plays_on(tree):
    model = import_tree(tree, WORDS)
    for secret in WORDS:
        assistant = Assistant.from_model(model, length=len(secret))
        while not assistant.solved:
            assistant.tell(query := assistant.suggestion, Melbot().respond(query, secret))
        asked, path = [query for query, _ in assistant.history], model.path(secret)
        assert asked[: len(path)] == path and asked[-1] == secret


def test_the_splits_total_is_the_referees(tree):
    splits = explore.Splits(import_tree(tree, WORDS), length=3)
    total = splits.cost(splits.choice).total
    assert total == referee(tree, WORDS).by_length[3] or not splits.on_tree


def test_solve_shows_every_round(tree, command, tmp_path):
    import_tree(tree, WORDS).save(file := tmp_path / "model.json")
    for secret in "cat", "dog":
        shown = command("solve", secret, "--model", file)
        assert shown.status == 0
        assert ("Lost" in shown.out) == (secret in referee(tree, WORDS).lost)


def test_each_row_of_the_node_table_is_what_the_rounds_show():
    model = fit(WORDS, max_queries=2)
    nodes, visits = explore.node_table(model), {}
    for secret in WORDS:
        node, path = 0, model.path(secret)
        for depth, (last, query) in enumerate(zip(["", *path], path, strict=False), 1):
            response = Melbot().respond(last, secret)
            (node,) = nodes.index[(nodes["parent"] == node) & (nodes["response"] == response)]
            assert tuple(nodes.loc[node, ["depth", "query"]]) == (depth, query)
            visits.setdefault(node, []).append((1, len(path) - depth + 1, secret not in path))
    assert sorted(visits) == list(nodes.index[1:]) and nodes["losses"].any()
    for node, rounds in visits.items():
        sums = list(map(sum, zip(*rounds, strict=True)))
        assert nodes.loc[node, ["size", "total", "losses"]].tolist() == sums
    assert nodes["children"].tolist() == model.tree.child_counts.tolist()
    assert nodes["query"][1:].tolist() == [model.queries[q] for q in model.tree.queries[1:]]


@pytest.mark.parametrize(
    "tool",
    [
        lambda model: evaluate(model).total,
        export,
        lambda model: repr(explore.Splits(model)),
        lambda model: Assistant.from_model(model, length=3).suggestion,
        explore.report_page,
        lambda model: explore.node_table(model).to_csv(),
        lambda model: explore.explorer(model).children[-1].value,
        lambda model: texts(explore.plot_path(model, "dog")),
        *(lambda model, plot=plot: texts(plot(model)) for plot in PLOTS),
    ],
)
def test_a_fitted_estimator_stands_for_its_model(tool):
    found = GridSearchCV(QueryTree(), {"lookahead": [0]}, cv=QueryTree.cv).fit(WORDS)
    assert tool(found) == tool(found.best_estimator_) == tool(found.best_estimator_.model_)
    with pytest.raises(MelbotError, match="once it is fitted"):
        tool(QueryTree())
    with pytest.raises(MelbotError, match="import_tree"):
        tool(found.best_estimator_.tree_)


@pytest.mark.parametrize("options", [{"choose": lambda at: at.leaf("cat")}, {"max_queries": 1}])
def test_a_picture_ends_in_the_lost_rounds_at_a_leaf_and_at_the_limit(options):
    shown = texts(explore.plot_tree(fit(["bat", "cat", "cot", "dog"], **options)))
    assert sorted(shown)[::2] == ["a miss", "lost (3)"] and sorted(shown)[3:] == ["query 1"]
