"""All that start from a list of words take the same options of a game, and mean the same."""

import dataclasses
import inspect

import pytest

import melbot
from melbot.cli.flags import GameFlags
from melbot.estimator import QueryTree
from melbot.explore import compare
from melbot.play import Assistant, Game
from melbot.problem import GameOptions
from melbot.search import rank_openers, search

ENTRY_POINTS = [melbot.fit, search, rank_openers, compare, Assistant, Game, QueryTree]
TURKISH = ["IŞIK", "İNEK", "ILIK"]


@pytest.mark.parametrize("entry_point", ENTRY_POINTS)
def test_every_entry_point_has_every_option_with_its_default(entry_point):
    parameters = inspect.signature(entry_point).parameters
    wanted = dict(GameOptions._field_defaults)
    if entry_point is QueryTree:
        del wanted["weights"]  # scikit-learn has them as `sample_weight` of `fit`.
    assert {name: parameters[name].default for name in wanted} == wanted


def test_the_commands_have_a_flag_for_every_option():
    flags = {field.name for field in dataclasses.fields(GameFlags)}
    assert set(GameOptions._fields) - flags == {"weights"}  # which --weighted reads from the list


def test_openers_spell_by_the_language():
    ranked = rank_openers(TURKISH, language="tr", first=["IŞIK", "İNEK"], jobs=1)
    assert {opener.query for opener in ranked} == {"ışık", "inek"}


def test_the_estimator_spells_by_the_language():
    assert set(QueryTree(language="tr").fit(TURKISH).model_.secrets) == {"ışık", "inek", "ılık"}


def test_a_comparison_spells_by_the_language():
    def average(**options):
        table = compare(["IŞIK", "ışık"], trials=1, solvers=False, **options)
        return table.rows[0].figures.average

    assert (average(language="tr"), average()) == (1, 1.5)
