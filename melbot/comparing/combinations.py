"""The combinations of options that a comparison tries, and what each is called."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from melbot.core.checks import bad_option
from melbot.core.criteria import CRITERIA
from melbot.core.errors import MelbotError
from melbot.model.choosing import name_of
from melbot.problem.opening import opening_words

Options = dict[str, Any]

MAX_COMBINATIONS = 200  # More is likelier a slip than a table that anyone would read.
# Criteria differ most when nothing is grown to correct them, so they are compared greedy.
STANDARD: list[Options] = [
    {},
    {"lookahead": "full", "width": 8},
    *({"criterion": name, "lookahead": 0} for name in CRITERIA),
]


def combinations(axes: Mapping[str, object]) -> list[Options]:
    """Every choice of one value for each option, without repeats.

    >>> combinations({"lookahead": [0, 1, 0], "width": 8})
    [{'lookahead': 0, 'width': 8}, {'lookahead': 1, 'width': 8}]
    """
    if not isinstance(axes, Mapping):
        raise bad_option("options", axes, "a mapping from keywords to their values")
    values = [_distinct(name, given) for name, given in axes.items()]
    if (count := math.prod(map(len, values))) > MAX_COMBINATIONS:
        raise MelbotError(
            f"these settings make {count:,} combinations; the limit is {MAX_COMBINATIONS}"
        )
    return [dict(zip(axes, each, strict=True)) for each in itertools.product(*values)]


def learner_grid(**given: object) -> list[Options]:
    """The combinations of those options of `fit` that are not None, if there are any."""
    axes = {name: values for name, values in given.items() if values is not None}
    if "opening" in axes:
        axes["opening"] = _openings(axes["opening"])
    if "choose" in axes:
        axes["choose"] = [None, *_distinct("choose", axes["choose"])]
    return combinations(axes) if axes else []


def plain(options: Options) -> Options:
    """The options that have a value, with a function's name in its place."""
    return {
        name: name_of(value) if callable(value) else value
        for name, value in options.items()
        if value is not None
    }


def label(name: str, options: Mapping[str, object]) -> str:
    """
    >>> label("mine.py", {"width": 8, "balance": 2.0})
    'mine.py width=8 balance=2'
    """
    parts = (f" {option}={value}".removesuffix(".0") for option, value in options.items())
    return name + "".join(parts)


def learner_label(choose: str = "", **options: object) -> str:
    """
    >>> learner_label(criterion="entropy", lookahead=0), learner_label("mine"), learner_label()
    ('entropy lookahead=0', 'mine', 'default')
    """
    return label(choose, options).replace("criterion=", "").strip() or "default"


def _openings(given: object) -> list[str | None]:
    """One opening or several, each with commas between its words. None stands for no opening.

    >>> _openings(["parse", "clint"]), _openings([None, "parse,clint", ["crane"]])
    (['parse,clint'], [None, 'parse,clint', 'crane'])
    """
    values = one_or_several(given)
    is_one = all(isinstance(value, str) and "," not in value for value in values)
    several = [values] if values and is_one else values
    return [None if each is None else ",".join(opening_words(each)) for each in several]


def _distinct(name: str, given: object) -> list[Any]:
    """An option's values, with Python's numbers in place of numpy's, which JSON would refuse."""
    values = [
        each.item() if isinstance(each, np.generic) else each for each in one_or_several(given)
    ]
    if not values:
        raise MelbotError(f"{name} is an empty list: give it a value, or leave it out")
    return [value for at, value in enumerate(values) if values.index(value) == at]


def is_several(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def one_or_several(given: Any) -> list[Any]:
    return list(given) if is_several(given) and not isinstance(given, Mapping) else [given]


def told_apart(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that is taken already.

    >>> told_apart(["rule", "other", "rule"])
    ['rule', 'other', 'rule (2)']
    """
    taken: list[str] = []
    for name in names:
        free, number = name, 1
        while free in taken:
            number += 1
            free = f"{name} ({number})"
        taken.append(free)
    return taken
