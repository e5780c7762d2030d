"""Reading a model file. Its tree is grown again from its queries, and must come out as stored."""

import json
import reprlib
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from melbot.core.checks import is_number
from melbot.core.errors import MelbotError
from melbot.core.learner import to_tree
from melbot.core.tree import Tree
from melbot.files import MIB, PathLike, source_name
from melbot.model.model_file import FORMAT, VERSION, stored_problem, tree_fields
from melbot.model.outline import check_legal
from melbot.model.replay import stored_levels
from melbot.problem import Problem, make_problem
from melbot.problem.options import as_given
from melbot.rules import Rules
from melbot.rules.built_in import BUILT_IN_RULES, as_rules
from melbot.text import located
from melbot.words.decoding import read_text

Fields = dict[str, Any]

MAX_BYTES = 512 * MIB
TYPE_NAMES = {int: "a whole number", str: "a string", list: "a list", dict: "an object"}


def read_model(
    path: PathLike, given: str | Rules | None
) -> tuple[Problem, Tree, dict[str, Any], float | None]:
    """What a `Model` is made of."""
    text, _ = read_text(path, MAX_BYTES)
    with located(source_name(path)):
        fields = _fields(text)
        rules = _rules(_field(fields, "rules", str), given)
        with located("the model is damaged"):
            problem, seconds = _problem(fields, rules), fields.get("fit_seconds")
            if seconds is not None and not (is_number(seconds) and seconds >= 0):
                raise MelbotError('"fit_seconds" is not a time')
            tree = _tree(_field(fields, "tree", dict), problem)
            return problem, tree, _field(fields, "settings", dict), seconds


def _fields(text: str) -> Fields:
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise MelbotError(
            f"not a model file, or a damaged one: invalid JSON ({error}). "
            "`melbot fit WORDS -o MODEL` makes one"
        ) from None
    if not isinstance(parsed, dict) or parsed.get("format") != FORMAT:
        raise MelbotError(f'not a model file: it lacks "format": "{FORMAT}"')
    if not 1 <= (version := _field(parsed, "version", int)) <= VERSION:
        cause = f"needs a newer Melbot; this one reads {VERSION}" if version > 0 else "is unknown"
        raise MelbotError(f"format version {version} {cause}")
    return parsed


def _field(fields: Fields, name: str, *kinds: type) -> Any:
    """The field, which must be of the first of these kinds, its items of the second, and so on."""
    if name not in fields:
        raise MelbotError(f'"{name}" is missing')
    values = [fields[name]]
    for kind in kinds:
        for value in values:
            if type(value) is not kind:
                shown = reprlib.repr(value)
                raise MelbotError(f'"{name}" has {shown} where {TYPE_NAMES[kind]} belongs')
        values = list(chain(*values)) if kind is list else []
    return fields[name]


def _rules(name: str, given: str | Rules | None) -> Rules:
    if given is None and name not in BUILT_IN_RULES:
        raise MelbotError(
            f"the rules {reprlib.repr(name)} are not built in: give them with "
            "--rules FILE.py:CLASS (in Python, rules=)"
        )
    rules = as_rules(given or name)
    if rules.name != name:
        raise MelbotError(f"this model is for the rules {reprlib.repr(name)}, not {rules.name!r}")
    return rules


def _problem(fields: Fields, rules: Rules) -> Problem:
    """The stored words must be as a new problem would have them."""
    if "letters" in fields and "" in chain(*_field(fields, "letters", list, list, str)):
        raise MelbotError('"letters" has an empty letter')
    if "weights" in fields:
        _field(fields, "weights", list)  # `make_problem` checks the items, and can name the word.
    _field(fields, "max_queries", int)
    secrets = _field(fields, "secrets", list, str)
    words = secrets + _field(fields, "other_queries", list, str)
    stored = stored_problem(fields, rules, words, len(secrets))
    problem = make_problem(
        as_given(stored.secrets),
        rules=rules,
        queries=stored.queries,
        max_queries=stored.max_queries,
        weights=stored.weights,
    )
    if problem.queries != stored.queries:
        raise MelbotError("its words are repeated, out of order or of the wrong length")
    return replace(stored, weights=problem.weights)


def _tree(stored: Fields, problem: Problem) -> Tree:
    queries, counts = (_field(stored, name, list, int) for name in ("queries", "child_counts"))
    if not all(0 <= query <= problem.forfeit_index for query in queries):
        raise MelbotError("the tree asks a word that is not in its lists")
    levels = stored_levels(problem, np.array(queries), np.array(counts))
    tree = to_tree(problem.game, levels)
    for name, values in tree_fields(tree).items():
        if stored.get(name) != values:
            raise MelbotError(f'the tree\'s "{name}" do not agree with its words and rules')
    check_legal(problem, tree)
    return tree
