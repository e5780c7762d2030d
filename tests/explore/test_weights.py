"""What comparisons, tables, pictures and the explorer show of weights."""

import csv
import io

import pytest
from matplotlib import pyplot

from melbot import evaluate, explore, fit, import_tree
from melbot.model.model import reweighed
from tests.explore.test_widget import button, text
from tests.model.sloppy import WORDS, Sloppy

COUNTS = {"bear": 1, "dear": 3, "wear": 12, "mule": 4, "at": 0}


@pytest.fixture
def model():
    yield fit(COUNTS, weights=COUNTS, first="wear")
    pyplot.close("all")


def labels(ax):
    return [each.get_text() for each in ax.texts]


@pytest.mark.slow  # Each submission starts a program of its own.
def test_every_row_of_a_comparison_is_scored_by_the_weights(project):
    options = {"lookahead": 0, "trials": 1}
    compared = explore.compare(COUNTS, weights=COUNTS, submit=project / "submit.py", **options)
    rows = list(csv.DictReader(io.StringIO(compared.render("csv"))))
    for row, result in zip(rows, compared.rows, strict=True):
        total = sum(COUNTS[secret] * queries for secret, queries, _ in result.figures.rounds)
        assert (row["weighted_total"], row["weighted_average"]) == (str(total), str(total / 20))
    assert rows[0]["weighted_total"] == rows[2]["weighted_total"] == "29"
    plain = explore.compare(COUNTS, **options).render("csv").partition("\n")[0]
    assert set(rows[0]) - set(plain.split(",")) == {"weighted_total", "weighted_average"}
    assert explore.plot_tradeoff(compared).lines[0].get_ydata() == [29 / 20]
    pyplot.close("all")


@pytest.mark.parametrize("seed", range(5))
def test_tables_charge_what_the_referee_does(seed):
    model = reweighed(import_tree(Sloppy(WORDS, seed), WORDS), range(len(WORDS)))
    nodes, figures = explore.node_table(model), evaluate(model)
    assert nodes["weighted_total"][0] == figures.weighted_total
    assert nodes.query("depth == 1")["probability"].sum() == pytest.approx(1)
    assert f">{figures.weighted_average:.3f}<" in model._repr_html_()


def test_pictures_show_probability_beside_size(model):
    assert labels(explore.plot_split(model)) == ["wins, 60.0%", "2, 20.0%", "1, 20.0%"]
    assert labels(explore.plot_spread(model)) == ["60.0%", "35.0%", "5.0%"]
    assert labels(explore.plot_lengths(model)) == ["1.45"]
    assert labels(explore.plot_path(model, "bear")) == ["4, 5.0%", "2, 25.0%", "1, 100%"]
    assert list(explore.plot_candidates(model).lines[1].get_ydata()) == [4, 1.5, 1]
    boxes = {"wear (4, 100%)", "dear (2, 20.0%)", "mule (1, 20.0%)", "bear (1, 5.0%)"}
    assert boxes <= set(labels(explore.plot_tree(model)))
    weightless = explore.Splits(model, length=2)
    assert sorted(labels(explore.plot_tree(weightless)), reverse=True) == [
        "wear (1, 100%)",
        "query 2",
        "query 1",
        "at (1, 100%)",
        "_ _",
    ]


def test_the_explorer_shows_chances(model):
    box = explore.explorer(model)
    assert "wear (60.0%), mule (20.0%)" in text(box) and "total 8, weighted 29" in text(box)
    button(box, "_ e a r (2, 20.0%)").click()
    assert "dear (75.0%), bear (25.0%)" in text(box)
