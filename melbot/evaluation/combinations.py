"""The settings of the learner that a comparison tries, and what each is called."""

import itertools
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from melbot.core.checks import bad_option
from melbot.core.criteria import CRITERIA
from melbot.core.errors import MelbotError
from melbot.core.settings import Settings
from melbot.model.choosing import name_of
from melbot.model.position_view import Choose
from melbot.problem.exhaustive import settings_type
from melbot.problem.opening import opening_words

Options = dict[str, Any]

MAX_COMBINATIONS = 200
DEFAULT_NAME = "default"
# Criteria differ most when nothing is grown to correct them, so they are compared greedy.
STANDARD: list[Options] = [
    {},
    {"lookahead": "full", "width": 8},
    *({"criterion": name, "lookahead": 0} for name in CRITERIA),
]


class Combination(NamedTuple):
    """A value for some of the options of `fit`, and the user's own rule with its name, if any."""

    options: Options
    choose: Choose | None = None
    choose_name: str = ""

    @property
    def name(self) -> str:
        plain = self.as_dict()
        parts = (
            f"{option}={plain[option]}".removesuffix(".0")
            for option in self.options
            if option in plain
        )
        described = " ".join(parts).removeprefix("criterion=")
        return f"{self.choose_name} {described}".strip() or DEFAULT_NAME

    def settings(self) -> Settings:
        options = dict(self.options)
        options.pop("opening", None)
        return settings_type(options.pop("shortlist", True))(**options)

    def as_dict(self) -> dict[str, object]:
        """The settings as plain values, but for the limit, which is the game's."""
        plain = self.settings().as_dict()
        del plain["max_queries"]
        if "shortlist" in self.options:
            plain["shortlist"] = bool(self.options["shortlist"])
        if self.options.get("opening"):
            plain["opening"] = self.options["opening"]
        if self.choose is not None:
            plain["choose"] = self.choose_name
        return plain


def combinations(choose: object = None, **options: object) -> list[Combination]:
    """Every choice of one value for each option that is not None, checked and without repeats.

    Each is tried without a rule of the user's, and then with each that `choose` gives.

    >>> [each.name for each in combinations(lookahead=[0, 1, 0], width=8, balance=None)]
    ['lookahead=0 width=8', 'lookahead=1 width=8']
    >>> [each.name for each in combinations(choose=min)]
    ['default', 'min']
    """
    axes = {name: _values(name, given) for name, given in options.items() if given is not None}
    if not axes and choose is None:
        return [Combination(standard) for standard in STANDARD]
    rules = _own_rules(choose)
    if (count := math.prod(map(len, axes.values())) * (1 + len(rules))) > MAX_COMBINATIONS:
        raise MelbotError(
            f"these settings make {count:,} combinations; the limit is {MAX_COMBINATIONS}"
        )
    _, *names = told_apart([DEFAULT_NAME, *map(name_of, rules)])
    named = [(None, ""), *zip(rules, names, strict=True)]
    return [
        Combination(dict(zip(axes, values, strict=True)), rule, name)
        for values in itertools.product(*axes.values())
        for rule, name in named
    ]


def _values(name: str, given: object) -> list[Any]:
    values = _at_least_one(name, given)
    for value in values:
        Combination({name: value}).settings()
    return list(dict.fromkeys(values))


def openings(given: object) -> list[str | None] | None:
    """One opening or several, each with commas between its words. None stands for no opening.

    >>> openings(["parse", "clint"]), openings([None, "parse,clint", ["crane"]])
    (['parse,clint'], [None, 'parse,clint', 'crane'])
    """
    if given is None:
        return None
    values = _at_least_one("opening", given)
    is_one = all(isinstance(value, str) and "," not in value for value in values)
    several = [values] if is_one else values
    return [None if each is None else ",".join(opening_words(each)) for each in several]


def _own_rules(choose: object) -> list[Choose]:
    rules: list[Choose] = []
    for rule in _at_least_one("choose", choose):
        if rule is None or rule in rules:
            continue
        if not callable(rule):
            raise bad_option("choose", rule, "a function of a position")
        rules.append(rule)
    return rules


def _at_least_one(name: str, given: object) -> list[Any]:
    values = one_or_several(given)
    if not values:
        raise MelbotError(f"{name} is an empty list: give it a value, or leave it out")
    return values


def one_or_several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def told_apart(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that is taken already.

    >>> told_apart(["rule", "other", "rule"])
    ['rule', 'other', 'rule (2)']
    """
    taken: list[str] = []
    for name in names:
        numbered = (f"{name} ({number})" for number in itertools.count(2))
        taken.append(next(free for free in itertools.chain([name], numbered) if free not in taken))
    return taken
