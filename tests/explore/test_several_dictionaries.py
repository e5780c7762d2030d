import csv
import json
from xml.etree import ElementTree

import pytest

from melbot import MelbotError, evaluate, fit, read_words
from melbot.evaluation import Figures, Round
from melbot.evaluation.grades import Grade
from melbot.explore import Comparison, Comparisons, compare
from melbot.words import WordList

FAMILY = ["bear", "dear", "fear", "gear"]
QUICK = {"solvers": False, "trials": 1}


def table(**strategies):
    """Rows from the queries of each round. A negative number is a lost round, None a failure."""

    def row(name, asked):
        if asked is None:
            return Grade(name=name, kind="learner", error="broke")
        rounds = tuple(Round(f"w{at}", abs(n), n > 0) for at, n in enumerate(asked))
        return Grade(name=name, kind="learner", figures=Figures(rounds))

    rows = tuple(row(*each) for each in strategies.items())
    return Comparison(rules="melbot", secrets=2, max_queries=9, rows=rows)


BOTH = Comparisons(
    dictionaries={
        "a_<b>": table(good=[1, 3], fair=[2, 3], quitter=[1, -1], broken=[1, 3]),
        "c": table(good=[1, -2], fair=[4, -2], quitter=[-1, -1], broken=None),
    }
)


def test_only_those_that_lose_the_fewest_rounds_have_a_distance():
    assert BOTH.standings == (
        ("good", {"a_<b>": 0, "c": 0}, 0),
        ("fair", {"a_<b>": 0.25, "c": 1}, 0.625),
        ("quitter", {"a_<b>": None, "c": None}, None),
        ("broken", {"a_<b>": 0, "c": None}, None),
    )
    assert str(BOTH).splitlines()[-5:] == [
        "Strategy   a_<b>        c    Mean",
        "good       0.00%    0.00%   0.00%",
        "fair      25.00%  100.00%  62.50%",
        "quitter        -        -       -",
        "broken     0.00%        -       -",
    ]


def test_every_format_has_each_dictionary_and_the_mean():
    fair = list(csv.DictReader(BOTH.render("csv").splitlines()))[5]
    columns = ["dictionary", "name", "total", "distance", "mean_distance"]
    assert [fair[column] for column in columns] == ["c", "fair", "6", "1.0", "0.625"]
    read = json.loads(BOTH.render("json"))
    assert read["dictionaries"]["c"]["rows"][1]["total"] == 6
    assert read["standings"][1]["mean_distance"] == 0.625
    markdown, latex = BOTH.render("markdown"), BOTH.render("latex")
    assert markdown.startswith(r"On a\_\<b\>: 2 secrets") and "62.50% |" in markdown
    assert latex.count(r"\begin{tabular}") == 5 and r"62.50\%" in latex and "a_" not in latex
    page = ElementTree.fromstring(BOTH._repr_html_())
    assert [cell.text for cell in page.findall("table")[-1].iter("th")][1:] == [
        "a_<b>",
        "c",
        "Mean",
    ]


def test_each_dictionary_has_the_figures_that_it_has_alone():
    english = read_words("english")
    lists = [english[::50], english[7::90]]
    weights = [range(1, len(words) + 1) for words in lists]
    options = {"weights": weights, "lookahead": iter([0, 2]), "queries": iter(["roate"]), **QUICK}
    compared = compare(map(iter, lists), **options)
    assert list(compared.dictionaries) == ["list 1", "list 2"]
    for name, words, own in zip(compared.dictionaries, lists, weights, strict=True):
        alone = [evaluate(fit(words, weights=own, queries=["roate"], lookahead=n)) for n in (0, 2)]
        rows = compared.dictionaries[name].rows
        assert [row.figures.rounds for row in rows] == [each.rounds for each in alone]
        totals = [each.weighted_total for each in alone]
        distances = [standing.distances[name] for standing in compared.standings]
        assert distances == pytest.approx([total / min(totals) - 1 for total in totals])


def test_lists_of_one_name_are_told_apart_and_a_mapping_is_one_dictionary():
    named = WordList(tuple(FAMILY), "ears")
    assert list(compare([named, named], width=1, **QUICK).dictionaries) == ["ears", "ears (2)"]
    assert compare({"bear": ["cub"], "dear": ["darling"]}, width=1, **QUICK).secrets == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"length": 4}, "list 2: no word in the list has 4 letters"),
        ({"weights": [1, 2]}, "weights must be one mapping for all, or a list"),
        ({"weights": [[1, 2, 3, 4]]}, "for 2 dictionaries"),
    ],
)
def test_every_dictionary_is_checked_before_any_work(options, message):
    with pytest.raises(MelbotError, match=message):
        compare([FAMILY, ["cat"]], **options, progress=pytest.fail)
