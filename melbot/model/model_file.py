"""The fields that a model is stored as, in its file and in its pickle. `loading` reads the file."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from melbot.core.tree import Tree
from melbot.problem import Problem
from melbot.rules import Rules
from melbot.words.clusters import Word
from melbot.words.letters import Alphabet

if TYPE_CHECKING:
    from melbot.model.model import Model

FORMAT = "melbot-model"
# Version 2 holds weights and an alphabet, and lets a round end early. Version 3 holds letters of
# several characters. Each only adds to the one before, so one reader serves them all.
VERSION = 3


def model_json(model: "Model") -> str:
    """The file's text, with a line for each field."""
    fields = {
        "format": FORMAT,
        "version": VERSION,
        **shared_fields(model),
        "secrets": model.secrets,
        "other_queries": model.queries[len(model.secrets) :],
        "tree": tree_fields(model.tree),
    }
    lines = (f'"{name}": {_json(value)}' for name, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def shared_fields(model: "Model") -> dict[str, Any]:
    """What the file and the pickle both hold.

    `letters` splits each word with a letter of several characters, so no later Unicode changes it.
    """
    words = model.queries if model.problem.alphabet.clusters else ()
    split = [list(word) for word in words if isinstance(word, Word)]
    return {
        "rules": model.rules.name,
        "max_queries": model.max_queries,
        "settings": model.settings,
        "fit_seconds": model.fit_seconds,
        **model.problem.alphabet.options(),
        **weights_field(model.problem),
        **({"letters": split} if split else {}),
    }


def weights_field(problem: Problem) -> dict[str, Any]:
    """Wherever a model is written, weights are left out unless the user gave them."""
    return {"weights": problem.weights} if problem.weights else {}


def tree_fields(tree: Tree) -> dict[str, list[int]]:
    return {name: getattr(tree, name).tolist() for name in ("queries", "responses", "child_counts")}


def stored_problem(
    fields: Mapping[str, Any], rules: Rules, words: list[str], secret_count: int
) -> Problem:
    """The problem on these `words`, as the stored `fields` have it. Nothing is checked."""
    split: dict[str, str] = {word: word for word in map(Word, fields.get("letters", ()))}
    queries = tuple(map(split.get, words, words) if split else words)
    alphabet = Alphabet(fields.get("language"), fields.get("symbols", False), bool(split))
    limit, weights = fields["max_queries"], fields.get("weights")
    return Problem(rules, queries[:secret_count], queries, limit, weights, alphabet)


def _json(value: object) -> str:
    """Letters stay readable, unless some character might be taken for a line end or a BOM."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text if text.isprintable() else json.dumps(value, separators=(",", ":"))
