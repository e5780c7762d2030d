"""A tree together with the words and rules that give it meaning."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Protocol

from melbot.core.errors import MelbotError
from melbot.core.masks import mask
from melbot.core.tree import Node, Tree, check_version
from melbot.files import PathLike, write_text
from melbot.model.claims import checked_claim, without_claim
from melbot.model.display import model_html
from melbot.model.loading import read_model
from melbot.model.model_file import VERSION, model_json, shared_fields, stored_problem
from melbot.model.outline import Branch, outline
from melbot.problem import Position, Problem, Weights
from melbot.problem.options import weights_for
from melbot.rules import Rules
from melbot.rules.built_in import BUILT_IN_RULES, as_rules, game_type
from melbot.text import counted

# No word holds an underscore, so it can stand between words.
SEPARATOR = "_"


class Model:
    """A strategy for one game and one list of secrets. `fit`, `load` and `search` return one.

    tree         the `Tree`, whose queries are indices into `queries`
    settings     how it was made, as plain values
    fit_seconds  how long that took, where it is known
    """

    def __init__(
        self,
        problem: Problem,
        tree: Tree,
        settings: Mapping[str, Any],
        fit_seconds: float | None = None,
    ) -> None:
        self.problem = problem
        self.tree = tree
        self.settings = dict(settings)
        self.fit_seconds = fit_seconds
        # Neither a file nor a pickle keeps the user's criterion.
        self.criterion: Callable[..., float] | None = None

    @property
    def rules(self) -> Rules:
        return self.problem.rules

    @property
    def secrets(self) -> tuple[str, ...]:
        """The words that the tree finds, sorted."""
        return self.problem.secrets

    @property
    def weights(self) -> tuple[float, ...] | None:
        """How likely each of the `secrets` is, if the model was made with weights."""
        return self.problem.weights

    @property
    def queries(self) -> tuple[str, ...]:
        """The words that it may ask: the secrets, then the others."""
        return self.problem.queries

    @property
    def max_queries(self) -> int:
        return self.problem.max_queries

    @property
    def language(self) -> str | None:
        """The code of the language whose letters it has, if it was made for one."""
        return self.problem.alphabet.language

    @property
    def symbols(self) -> bool:
        """Whether it takes digits and signs for letters."""
        return self.problem.alphabet.symbols

    @property
    def claim(self) -> dict[str, Any]:
        """`proven` and `lower_bound`, and `impossible` if no tree can win every round.

        It is empty unless a search made the model, and never says what the tree's rounds refute.
        """
        return checked_claim(self.problem, self.tree, self.settings)

    @property
    def proven(self) -> bool:
        """Whether the search that made it proved it the best, after any fixed opening."""
        return bool(self.claim.get("proven"))

    @property
    def lower_bound(self) -> float | None:
        """That search's bound on the total, or with weights on the weighted total."""
        return self.claim.get("lower_bound")

    @cached_property
    def root(self) -> Node:
        """Where a round starts. Its first response is the blank mask, the rest are the rules'."""
        return Node(self.tree, 0, game_type(self.rules).encoder(len(self.secrets[0])))

    @cached_property
    def _openings(self) -> list[Branch]:
        return outline(self.problem, self.tree)

    def path(self, secret: str) -> list[str]:
        """The queries that the tree asks for `secret`. The last is the secret, unless it loses."""
        word, count = self.problem.spelt(secret), len(self.secrets)
        if not isinstance(word, str) or self.problem.indices.get(word, count) >= count:
            raise MelbotError(f"{word!r} is not among the {counted(count, 'secret')}")
        return list(filter(None, round_of(self, word)))

    def save(self, path: PathLike) -> None:
        """Write the model file, whole or not at all."""
        write_text(path, model_json(self))

    def __repr__(self) -> str:
        secrets, nodes = counted(len(self.secrets), "secret"), len(self.tree.queries)
        return f"<Model for {self.rules.name}: {secrets}, {nodes:,} nodes>"

    def _repr_html_(self) -> str:
        return model_html(self._openings, without_claim(self.settings) | self.claim)

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        """Plain values and the packed tree. Built-in rules go by name, the user's as they are."""
        rules = self.rules
        is_built_in = type(rules) is type(BUILT_IN_RULES.get(rules.name)) and not vars(rules)
        return VERSION, shared_fields(self) | {
            "rules": rules.name if is_built_in else rules,
            "settings": json.dumps(self.settings),
            "queries": SEPARATOR.join(self.queries),
            "secret_count": len(self.secrets),
            "tree": self.tree,
        }

    def __setstate__(self, state: tuple[int, dict[str, Any]]) -> None:
        version, fields = state
        check_version("model", max(version, VERSION), VERSION)
        queries = fields["queries"].split(SEPARATOR)
        problem = stored_problem(fields, as_rules(fields["rules"]), queries, fields["secret_count"])
        settings = json.loads(fields["settings"])
        Model.__init__(self, problem, fields["tree"], settings, fields["fit_seconds"])


class Fitted(Protocol):
    """An estimator that has learnt a model."""

    @property
    def model_(self) -> Model: ...


ModelLike = Model | Fitted


def load(path: PathLike, *, rules: str | Rules | None = None) -> Model:
    """Read a model file. One for a game of your own needs its `rules`, as files hold no code."""
    return Model(*read_model(path, rules))


def reweighed(model: Model, weights: Weights) -> Model:
    """The same tree under these weights: a mapping, or a sequence beside the model's secrets."""
    weighed = weights_for(model.secrets, list(model.secrets), weights, model.problem.alphabet)
    problem = replace(model.problem, weights=weighed)
    return Model(problem, model.tree, without_claim(model.settings), model.fit_seconds)


def relettered(model: Model, language: str | None, symbols: bool) -> Model:
    """The same tree for someone who names a language or symbols, if its words bear that."""
    own = model.problem.alphabet
    alphabet = own.given(language, symbols)
    if alphabet == own:
        return model
    if own.language not in (None, alphabet.language):
        raise MelbotError(f"the model is for the language {own.language}, not {alphabet.language}")
    for word in model.queries:
        if (spelt := alphabet.spell(word)) != word:
            raise MelbotError(
                f"the model has {word!r} where these options spell {spelt!r}: "
                "make it again with them"
            )
    problem = replace(model.problem, alphabet=alphabet)
    return Model(problem, model.tree, model.settings, model.fit_seconds)


def openings_of(model: Model) -> list[Branch]:
    """The `outline` of the model, which keeps it."""
    return model._openings


def round_of(model: Model, secret: str) -> list[str]:
    """The words that the referee hears, with "" for a forfeit. A leaf that misses asks twice."""
    node = model.root.get_child(mask("", secret))
    asked: list[str] = []
    while True:
        asked.append(query := model.problem.words[node.get_query()])
        if query in (secret, "") or len(asked) == model.max_queries:
            return asked
        if node.is_leaf:
            return [*asked, query]
        node = node.get_child(model.rules.respond(query, secret))


def query_at(model: Model, position: Position) -> str | None:
    """What the tree asks in `position`, or None if it never comes there, or asks nothing."""
    if not position.candidates:
        return None
    # All candidates have taken one path so far, so any of them shows the way.
    path, asked = model.path(position.candidates[0]), [query for query, _ in position.history]
    return path[len(asked)] if len(path) > len(asked) and path[: len(asked)] == asked else None


def as_model(model: object) -> Model:
    """`model` itself, or that of a fitted estimator or of a grid search over one."""
    found = getattr(getattr(model, "best_estimator_", model), "model_", model)
    if isinstance(found, Model):
        return found
    if hasattr(model, "root"):
        advice = "melbot.import_tree(tree, words) makes a Model of a bare tree"
    elif hasattr(model, "get_params"):
        advice = "an estimator stands for its model only once it is fitted"
    elif isinstance(getattr(model, "model", None), Model):
        advice = "pass its .model"
    else:
        advice = "this needs a Model as `fit` and `load` return, or a fitted QueryTree"
    raise MelbotError(f"expected a Model, not a {type(model).__name__}: {advice}")
