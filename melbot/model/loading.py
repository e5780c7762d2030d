"""Reading a model file. Its tree is grown again from its queries, and must come out as stored."""

import json
import reprlib
from dataclasses import replace
from typing import Annotated, Any, Literal, TypedDict

import msgspec
import numpy as np
from msgspec import Meta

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

MAX_BYTES = 512 * MIB
DAMAGED = "the model is damaged"


class TreeFields(TypedDict):
    queries: list[Annotated[int, Meta(ge=0)]]
    responses: list[int]
    child_counts: list[int]


class OptionalFields(TypedDict, total=False):
    fit_seconds: Annotated[float, Meta(ge=0, lt=1e300)] | None
    weights: list[Any]  # `make_problem` checks these, and can name the word.
    language: str | None
    symbols: bool
    letters: list[list[Annotated[str, Meta(min_length=1)]]]


class Fields(OptionalFields):
    version: Literal[1, 2, 3]
    rules: str
    max_queries: int
    settings: dict[str, Any]
    secrets: list[str]
    other_queries: list[str]
    tree: TreeFields


def read_model(
    path: PathLike, given: str | Rules | None
) -> tuple[Problem, Tree, dict[str, Any], float | None]:
    """What a `Model` is made of."""
    name = source_name(path)
    text, _ = read_text(path, MAX_BYTES)
    with located(name):
        fields = _fields(text)
        rules = _rules(fields["rules"], given)
        with located(DAMAGED):
            problem = _problem(fields, rules)
            tree = _tree(fields["tree"], problem)
    return problem, tree, fields["settings"], fields.get("fit_seconds")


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
    if isinstance(version := parsed.get("version"), int) and version > VERSION:
        raise MelbotError(
            f"format version {version} needs a newer Melbot; this one reads {VERSION}"
        )
    try:
        return msgspec.convert(parsed, Fields)
    except ValueError as error:
        raise MelbotError(f"{DAMAGED}: {error}") from None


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
    words = fields["secrets"] + fields["other_queries"]
    stored = stored_problem(fields, rules, words, len(fields["secrets"]))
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


def _tree(stored: TreeFields, problem: Problem) -> Tree:
    if max(stored["queries"], default=0) > problem.forfeit_index:
        raise MelbotError("the tree asks a word that is not in its lists")
    levels = stored_levels(problem, np.array(stored["queries"]), np.array(stored["child_counts"]))
    tree = to_tree(problem.game, levels)
    for name, values in tree_fields(tree).items():
        if stored.get(name) != values:
            raise MelbotError(f'the tree\'s "{name}" do not agree with its words and rules')
    check_legal(problem, tree)
    return tree
