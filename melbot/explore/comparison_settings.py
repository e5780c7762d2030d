"""Which settings of the learner a comparison tries."""

import itertools
import math
from collections.abc import Iterable
from typing import Any

from melbot.core.criteria import CRITERIA
from melbot.core.errors import MelbotError
from melbot.core.settings import Settings

MAX_COMBINATIONS = 200

Options = dict[str, Any]

# Criteria differ most when nothing is grown to correct them, so they are compared greedy.
STANDARD: list[Options] = [
    {},
    {"lookahead": "full", "width": 8},
    *({"criterion": name, "lookahead": 0} for name in CRITERIA),
]


def combinations(**options: object) -> list[Options]:
    """Every choice of one value for each option that is not None, checked and without repeats.

    >>> combinations(lookahead=[0, 1, 0], width=8, balance=None)
    [{'lookahead': 0, 'width': 8}, {'lookahead': 1, 'width': 8}]
    """
    axes = {name: _values(name, given) for name, given in options.items() if given is not None}
    if not axes:
        return STANDARD
    if (count := math.prod(map(len, axes.values()))) > MAX_COMBINATIONS:
        raise MelbotError(
            f"these settings make {count:,} combinations; the limit is {MAX_COMBINATIONS}"
        )
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def name_of(options: Options) -> str:
    """What a row calls these options.

    >>> name_of({}), name_of({"criterion": max, "balance": 2})
    ('default', 'max balance=2')
    """
    plain = Settings(**options).as_dict()
    parts = (f"{name}={plain[name]}".removesuffix(".0") for name in options)
    return " ".join(parts).removeprefix("criterion=") or "default"


def _values(name: str, given: object) -> list[Any]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    values: list[Any] = list(given) if several else [given]  # type: ignore[call-overload]
    if not values:
        raise MelbotError(f"{name} is an empty list: give it a value, or leave it out")
    for value in values:
        Settings(**{name: value})
    return list(dict.fromkeys(values))
