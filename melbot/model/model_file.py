"""The model file: versioned JSON, checked by playing it."""

import json
import reprlib
from typing import Any

import numpy as np

from melbot.core.checks import is_number
from melbot.core.errors import MelbotError
from melbot.core.grower import Chooser
from melbot.core.nodes import Nodes
from melbot.core.tree import Tree
from melbot.files import MIB, PathLike, read_bytes, source_name
from melbot.model.legality import first_illegal
from melbot.model.model import Model
from melbot.model.replay import replay
from melbot.problem import Problem, make_problem
from melbot.rules import Rules
from melbot.rules.names import BUILT_IN_RULES, as_rules
from melbot.words.decoding import decode

FORMAT = "melbot-model"
VERSION = 1
MAX_BYTES = 512 * MIB
TREE_ARRAYS = ("queries", "responses", "child_counts")


def model_json(model: Model) -> str:
    """The file's text, with a line for each field."""
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "rules": model.rules.name,
        "max_queries": model.max_queries,
        "settings": model.settings,
        "fit_seconds": model.fit_seconds,
        "secrets": model.secrets,
        "other_queries": model.queries[len(model.secrets) :],
        "tree": {name: getattr(model.tree, name).tolist() for name in TREE_ARRAYS},
    }
    lines = (f'"{name}": {_json(value)}' for name, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _json(value: object) -> str:
    """Letters stay readable, unless some character might be taken for a line end or a BOM."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text if text.isprintable() else json.dumps(value, separators=(",", ":"))


def load(path: PathLike, *, rules: str | Rules | None = None) -> Model:
    """Read a model file. One for a game of your own needs its `rules`, as files hold no code."""
    name = source_name(path)
    text, _ = decode(read_bytes(path, MAX_BYTES), name)
    try:
        return model_from_json(text, rules)
    except MelbotError as error:
        raise MelbotError(f"{name}: {error}") from None


def model_from_json(text: str, rules: str | Rules | None) -> Model:
    fields = _parse(text)
    problem = _problem(fields, _rules(_field(fields, "rules", str), rules))
    seconds = fields.get("fit_seconds")
    if seconds is not None and not (is_number(seconds) and seconds >= 0):
        raise _damaged('"fit_seconds" is not a time')
    tree = _tree(_field(fields, "tree", dict), problem)
    model = Model(problem, tree, _field(fields, "settings", dict), seconds)
    if reason := first_illegal(model):
        raise _damaged(reason)
    return model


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
    try:
        problem = make_problem(
            secrets, rules=rules, queries=others or None, max_queries=max_queries
        )
    except MelbotError as error:
        raise _damaged(str(error)) from None
    if problem.queries != (*secrets, *others):
        raise _damaged("its words are repeated, out of order or of the wrong length")
    return problem


class _Stored(Chooser):
    """Asks the stored queries, which are in the order that the grower needs them."""

    def __init__(self, queries: list[int]) -> None:
        self._queries = np.array(queries[1:], np.intp)

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        chosen, self._queries = self._queries[: len(nodes)], self._queries[len(nodes) :]
        if len(chosen) < len(nodes):
            raise _damaged("the tree does not find all of its secrets")
        return chosen


def _tree(fields: dict[str, Any], problem: Problem) -> Tree:
    """Grow the tree again from its queries alone. It must come out as it was stored."""
    stored = {name: _list(fields, name, int) for name in TREE_ARRAYS}
    if not all(0 <= query < len(problem.queries) for query in stored["queries"]):
        raise _damaged("the tree asks a word that is not in its lists")
    tree = replay(problem, _Stored(stored["queries"]))
    for name, values in stored.items():
        if getattr(tree, name).tolist() != values:
            raise _damaged(f'the tree\'s "{name}" do not agree with its words and rules')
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


def _damaged(cause: str) -> MelbotError:
    return MelbotError(f"the model is damaged: {cause}")
