"""The model file: versioned JSON, checked by playing it."""

import json
import reprlib
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from melbot.core.checks import is_number
from melbot.core.errors import MelbotError
from melbot.core.learner import to_tree
from melbot.core.tree import Tree
from melbot.files import MIB, PathLike, read_bytes, source_name
from melbot.model.outline import check_legal
from melbot.model.replay import stored_levels
from melbot.problem import Problem, make_problem
from melbot.problem.options import as_given
from melbot.rules import Rules
from melbot.rules.built_in import BUILT_IN_RULES, as_rules
from melbot.words.clusters import Word
from melbot.words.decoding import decode
from melbot.words.letters import Alphabet

FORMAT = "melbot-model"
# Version 2 holds weights and an alphabet, and lets a round end early. Version 3 holds letters of
# several characters. Each only adds to the one before, so one reader serves them all.
VERSION = 3
MAX_BYTES = 512 * MIB
TREE_ARRAYS = ("queries", "responses", "child_counts")


class Contents(NamedTuple):
    """What a `Model` is made of."""

    problem: Problem
    tree: Tree
    settings: dict[str, Any]
    fit_seconds: float | None


def model_json(model: Contents) -> str:
    """The file's text, with a line for each field."""
    problem = model.problem
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "rules": problem.rules.name,
        "max_queries": problem.max_queries,
        "settings": model.settings,
        "fit_seconds": model.fit_seconds,
        "secrets": problem.secrets,
        "other_queries": problem.queries[len(problem.secrets) :],
        **optional_fields(problem),
        "tree": {name: getattr(model.tree, name).tolist() for name in TREE_ARRAYS},
    }
    lines = (f'"{name}": {_json(value)}' for name, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def weights_field(problem: Problem) -> dict[str, Any]:
    """Wherever a model is written, weights are left out unless the user gave them."""
    return {} if problem.weights is None else {"weights": problem.weights}


def with_letters(words: list[str], fields: dict[str, Any]) -> list[str]:
    """`words` with the letters that these stored `fields` give them."""
    split: dict[str, str] = {word: word for word in map(Word, fields.get("letters", ()))}
    return [split.get(word, word) for word in words] if split else words


def stored_alphabet(fields: dict[str, Any]) -> Alphabet:
    return Alphabet(fields.get("language"), fields.get("symbols", False), "letters" in fields)


def optional_fields(problem: Problem) -> dict[str, Any]:
    """What a file or a pickle holds only for some problems.

    `letters` splits each word with a letter of several characters, so no later Unicode changes it.
    """
    words = problem.queries if problem.alphabet.clusters else ()
    split = [list(word) for word in words if isinstance(word, Word)]
    letters = {"letters": split} if split else {}
    return problem.alphabet.options() | weights_field(problem) | letters


def _json(value: object) -> str:
    """Letters stay readable, unless some character might be taken for a line end or a BOM."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text if text.isprintable() else json.dumps(value, separators=(",", ":"))


def read_model(path: PathLike, rules: str | Rules | None) -> Contents:
    name = source_name(path)
    text, _ = decode(read_bytes(path, MAX_BYTES), name)
    try:
        return _contents(text, rules)
    except MelbotError as error:
        raise MelbotError(f"{name}: {error}") from None


def _contents(text: str, given: str | Rules | None) -> Contents:
    fields = _parse(text)
    rules, seconds = _rules(_field(fields, "rules", str), given), fields.get("fit_seconds")
    try:
        if seconds is not None and not (is_number(seconds) and seconds >= 0):
            raise MelbotError('"fit_seconds" is not a time')
        problem = _problem(fields, rules)
        tree = _tree(_field(fields, "tree", dict), problem)
        return Contents(problem, tree, _field(fields, "settings", dict), seconds)
    except MelbotError as error:
        raise MelbotError(f"the model is damaged: {error}") from None


def _parse(text: str) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except json.JSONDecodeError as error:
        raise MelbotError(
            f"not a model file, or a damaged one: invalid JSON at line {error.lineno}, "
            f"column {error.colno}. `melbot fit WORDS -o MODEL` makes one"
        ) from None
    except (RecursionError, ValueError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise MelbotError(f'not a model file: it lacks "format": "{FORMAT}"')
    version = _field(fields, "version", int)
    if version > VERSION:
        raise MelbotError(
            f"format version {version} needs a newer Melbot; this one reads {VERSION}"
        )
    if version < 1:
        raise MelbotError(f"there is no format version {version}")
    return fields


def _rules(name: str, given: str | Rules | None) -> Rules:
    if given is None and name not in BUILT_IN_RULES:
        raise MelbotError(
            f"the rules {reprlib.repr(name)} are not built in: give them with "
            "--rules FILE.py:CLASS (in Python, rules=)"
        )
    rules = as_rules(name if given is None else given)
    if rules.name != name:
        raise MelbotError(f"this model is for the rules {reprlib.repr(name)}, not {rules.name!r}")
    return rules


def _problem(fields: dict[str, Any], rules: Rules) -> Problem:
    for letters in _list(fields, "letters", list) if "letters" in fields else ():
        if not all(isinstance(letter, str) and letter for letter in letters):
            raise MelbotError('"letters" holds a value of the wrong type')
    secrets = with_letters(_list(fields, "secrets", str), fields)
    others = with_letters(_list(fields, "other_queries", str), fields)
    problem = make_problem(
        as_given(secrets),
        rules=rules,
        queries=others or None,
        max_queries=_field(fields, "max_queries", int),
        weights=_field(fields, "weights", list) if "weights" in fields else None,
    )
    if problem.queries != (*secrets, *others):
        raise MelbotError("its words are repeated, out of order or of the wrong length")
    return replace(problem, alphabet=stored_alphabet(fields))


def _tree(fields: dict[str, Any], problem: Problem) -> Tree:
    """Grow the tree again from its queries alone. It must come out as it was stored."""
    stored = {name: _list(fields, name, int) for name in TREE_ARRAYS}
    if not all(0 <= query <= problem.forfeit_index for query in stored["queries"]):
        raise MelbotError("the tree asks a word that is not in its lists")
    queries, has_children = np.array(stored["queries"], np.intp), map(bool, stored["child_counts"])
    tree = to_tree(problem.game, stored_levels(problem, queries, np.fromiter(has_children, bool)))
    for name, values in stored.items():
        if getattr(tree, name).tolist() != values:
            raise MelbotError(f'the tree\'s "{name}" do not agree with its words and rules')
    check_legal(problem, tree)
    return tree


def _field(fields: dict[str, Any], name: str, kind: type) -> Any:
    if type(fields.get(name)) is not kind:
        raise MelbotError(f'"{name}" is missing or of the wrong type')
    return fields[name]


def _list(fields: dict[str, Any], name: str, kind: type) -> list[Any]:
    values = _field(fields, name, list)
    if not set(map(type, values)) <= {kind}:
        raise MelbotError(f'"{name}" holds a value of the wrong type')
    return values
