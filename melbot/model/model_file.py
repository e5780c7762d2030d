"""The model file: versioned JSON, checked by playing it."""

import json
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from melbot.core.checks import is_number
from melbot.core.errors import MelbotError
from melbot.core.learner import to_tree
from melbot.core.tree import Tree
from melbot.files import MIB, PathLike, read_bytes, source_name
from melbot.model.outline import check_legal
from melbot.model.replay import ends_early, stored_levels
from melbot.problem import Problem, make_problem
from melbot.problem.options import as_given
from melbot.rules import Rules
from melbot.rules.built_in import BUILT_IN_RULES, as_rules
from melbot.words.clusters import Word
from melbot.words.decoding import decode
from melbot.words.letters import Alphabet

FORMAT = "melbot-model"
# Version 2 holds weights and an alphabet, and lets a round end early. Version 3 holds letters of
# several characters. Each is written only where it is needed, so that older releases read the rest.
VERSION = 3
MAX_BYTES = 512 * MIB
LATER_FIELDS = {"weights": 2, "language": 2, "symbols": 2, "letters": 3}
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
        "version": _version_needed(problem, model.tree),
        "rules": problem.rules.name,
        **problem.alphabet.options(),
        "max_queries": problem.max_queries,
        "settings": model.settings,
        "fit_seconds": model.fit_seconds,
        "secrets": problem.secrets,
        **weights_field(problem),
        "other_queries": problem.queries[len(problem.secrets) :],
        **letters_field(problem),
        "tree": {name: getattr(model.tree, name).tolist() for name in TREE_ARRAYS},
    }
    lines = (f'"{name}": {_json(value)}' for name, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def weights_field(problem: Problem) -> dict[str, Any]:
    """Wherever a model is written, weights are left out unless the user gave them."""
    return {} if problem.weights is None else {"weights": problem.weights}


def letters_field(problem: Problem) -> dict[str, Any]:
    """Each word with a letter of several characters, split. So no later Unicode can change them."""
    words = problem.queries if problem.alphabet.clusters else ()
    split = [list(word) for word in words if isinstance(word, Word)]
    return {"letters": split} if split else {}


def with_letters(words: list[str], fields: dict[str, Any]) -> list[str]:
    """`words` with the letters that these stored `fields` give them."""
    split: dict[str, str] = {word: word for word in map(Word, fields.get("letters", ()))}
    return [split.get(word, word) for word in words] if split else words


def stored_alphabet(fields: dict[str, Any]) -> Alphabet:
    return Alphabet(fields.get("language"), fields.get("symbols", False), "letters" in fields)


def later_fields(problem: Problem) -> dict[str, Any]:
    """Those of the `LATER_FIELDS` that this problem needs, in a file or a pickle."""
    return problem.alphabet.options() | weights_field(problem) | letters_field(problem)


def _version_needed(problem: Problem, tree: Tree) -> int:
    return max(map(LATER_FIELDS.__getitem__, later_fields(problem)), default=0) or 1 + ends_early(
        problem, tree
    )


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


def _contents(text: str, rules: str | Rules | None) -> Contents:
    fields = _parse(text)
    problem = _problem(fields, _rules(_field(fields, "rules", str), rules))
    seconds = fields.get("fit_seconds")
    if seconds is not None and not (is_number(seconds) and seconds >= 0):
        raise _damaged('"fit_seconds" is not a time')
    tree = _tree(_field(fields, "tree", dict), problem)
    if fields["version"] < _version_needed(problem, tree):
        raise _damaged("the tree does not find all of its secrets")
    return Contents(problem, tree, _field(fields, "settings", dict), seconds)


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
        raise _damaged(f"there is no format version {version}")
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
    secrets, others = _list(fields, "secrets", str), _list(fields, "other_queries", str)
    max_queries = _field(fields, "max_queries", int)
    weights = _field(fields, "weights", list) if "weights" in fields else None
    for name, version in LATER_FIELDS.items():
        if name in fields and fields["version"] < version:
            raise _damaged(f'format version {fields["version"]} has no "{name}"')
    for letters in _list(fields, "letters", list) if "letters" in fields else ():
        if not all(isinstance(letter, str) and letter for letter in letters):
            raise _damaged('"letters" holds a value of the wrong type')
    secrets, others = with_letters(secrets, fields), with_letters(others, fields)
    with _as_damage():
        alphabet = stored_alphabet(fields)
        problem = make_problem(
            as_given(secrets),
            rules=rules,
            queries=others or None,
            max_queries=max_queries,
            weights=weights,
        )
    if problem.queries != (*secrets, *others):
        raise _damaged("its words are repeated, out of order or of the wrong length")
    return replace(problem, alphabet=alphabet)


def _tree(fields: dict[str, Any], problem: Problem) -> Tree:
    """Grow the tree again from its queries alone. It must come out as it was stored."""
    stored = {name: _list(fields, name, int) for name in TREE_ARRAYS}
    if not all(0 <= query <= problem.forfeit_index for query in stored["queries"]):
        raise _damaged("the tree asks a word that is not in its lists")
    queries, has_children = np.array(stored["queries"], np.intp), map(bool, stored["child_counts"])
    with _as_damage():
        levels = stored_levels(problem, queries, np.fromiter(has_children, bool))
    tree = to_tree(problem.game, levels)
    for name, values in stored.items():
        if getattr(tree, name).tolist() != values:
            raise _damaged(f'the tree\'s "{name}" do not agree with its words and rules')
    with _as_damage():
        check_legal(problem, tree)
    return tree


def _field(fields: dict[str, Any], name: str, kind: type) -> Any:
    if type(fields.get(name)) is not kind:
        raise _damaged(f'"{name}" is missing or of the wrong type')
    return fields[name]


def _list(fields: dict[str, Any], name: str, kind: type) -> list[Any]:
    values = _field(fields, name, list)
    if not set(map(type, values)) <= {kind}:
        raise _damaged(f'"{name}" holds a value of the wrong type')
    return values


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except MelbotError as error:
        raise _damaged(str(error)) from None


def _damaged(cause: str) -> MelbotError:
    return MelbotError(f"the model is damaged: {cause}")
