"""Melbot's learners as a scikit-learn estimator."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from melbot.core.checks import bad_option, checked_words
from melbot.core.errors import MelbotError
from melbot.core.settings import DEFAULT_BALANCE, DEFAULT_CRITERION, DEFAULT_LOOKAHEAD
from melbot.evaluation import Figures, referee
from melbot.explore.extra import missing_extra
from melbot.model import fit
from melbot.model.model import openings_of
from melbot.model.outline import all_branches
from melbot.model.position_view import Choose
from melbot.problem import GameOptions, Weights
from melbot.problem.options import weights_for
from melbot.rules import Rules
from melbot.text import counted

try:
    from sklearn.base import BaseEstimator
    from sklearn.utils.validation import check_is_fitted
except ModuleNotFoundError:
    # The name `QueryTree` must exist without the extra, for `help` and `from melbot import *`.
    class BaseEstimator:  # type: ignore[no-redef]
        def __new__(cls, *args: object, **options: object) -> "BaseEstimator":
            raise missing_extra("scikit-learn")


__all__ = ["QueryTree"]

# A lost round is cut short at the limit, so without a penalty a lower limit would score better.
LOSS_PENALTY = 100

LEARNER_OPTIONS = {
    "fit": ("first", "criterion", "lookahead", "width", "balance", "shortlist", "choose"),
    "search": ("first", "width", "exact", "time_limit", "jobs"),
}


class SameWords:
    """A cross-validation splitter with one fold, which trains and tests on all the words."""

    def split(
        self, X: Any, y: object = None, groups: object = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        yield np.arange(len(X)), np.arange(len(X))

    def get_n_splits(self, X: object = None, y: object = None, groups: object = None) -> int:
        return 1

    def __repr__(self) -> str:
        return "QueryTree.cv"


@dataclass(kw_only=True, repr=False, eq=False)
class QueryTree(BaseEstimator):  # type: ignore[misc]
    """A decision tree that finds each word of a list. Its samples are words, and it has no target.

    `learner` is "fit" or "search", and the other options are those of `melbot.fit` and
    `melbot.search.search`. Each learner ignores the other's: "fit" takes `criterion`, `lookahead`,
    `balance`, `shortlist` and `choose`; "search" takes `exact`, `time_limit` and `jobs`. Without a
    `width`, each has its own default.

    A tree knows only the words that it was fitted on, so tune it with `cv=QueryTree.cv`. Ctrl-C
    during a search raises `KeyboardInterrupt`, and SIGTERM or SIGHUP `SystemExit`, so that a grid
    search ends too.

    model_   the fitted `Model`, for which the estimator, or a grid search over it, may stand
    tree_    its `Tree`
    proven_  whether the search proved that no tree has a lower total

    >>> tree = QueryTree(lookahead=0).fit(["cat", "cot", "dog"])
    >>> tree.predict(["cat", "dog"]).tolist(), tree.score(["cat", "dog"])
    ([1, 2], -1.5)
    """

    cv = SameWords()

    # Older pickles lack some of these, and get the defaults from the class.
    learner: str = "fit"
    rules: str | Rules = "melbot"
    queries: Iterable[str] | None = None
    length: int | None = None
    first: str | None = None
    max_queries: int | None = None
    language: str | None = None
    symbols: bool = False
    criterion: str | Callable[[np.ndarray], float] = DEFAULT_CRITERION
    lookahead: int | str = DEFAULT_LOOKAHEAD
    width: int | None = None
    balance: float = DEFAULT_BALANCE
    shortlist: bool = True
    choose: Choose | None = None
    exact: bool = False
    time_limit: float | None = None
    jobs: int | None = None

    def fit(
        self, X: Iterable[str], y: object = None, sample_weight: Weights | None = None
    ) -> "QueryTree":
        """Learn a tree for the words `X`: a list, an array, or a table of one column.

        `sample_weight` says how likely each word is, as `weights` does in `melbot.fit`. A word
        that stands twice counts twice.
        """
        if self.learner not in list(LEARNER_OPTIONS):
            raise bad_option("learner", self.learner, '"fit" or "search"')
        given = GameOptions(weights=sample_weight)._asdict() | self.get_params()
        words = _words(X)
        alphabet = GameOptions.among(given).alphabet(X)
        spelt = set(map(alphabet.spell, words) if alphabet.options() else words)
        if sample_weight is None and len(spelt) < len(words):
            given["weights"] = [1] * len(words)
        names = GameOptions._fields + LEARNER_OPTIONS[self.learner]
        options = {name: given[name] for name in names if given[name] is not None}
        options |= alphabet.options()
        if self.learner == "fit":
            self.model_, self.proven_ = fit(words, **options), False
        else:
            from melbot.search import search

            result = search(words, **options)
            _pass_on(result.stopped)
            self.model_, self.proven_ = result.model, result.proven
        self.tree_ = self.model_.tree
        return self

    def predict(self, X: Iterable[str]) -> np.ndarray:
        """[secret] How many queries each takes. A lost round takes all that the limit allows."""
        return np.array([played.queries for played in self._play(X).rounds])

    def decision_path(self, X: Iterable[str]) -> Any:
        """[secret, node] A sparse matrix, with 1 for each node of `tree_` that the round visits.

        `model_.path(secret)` gives the same path as words.
        """
        from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

        paths = self._visits(X)
        nodes, starts = np.concatenate(paths), np.cumsum([0, *map(len, paths)])
        shape = len(paths), len(self.tree_.queries)
        return csr_matrix((np.ones_like(nodes), nodes, starts), shape)

    def apply(self, X: Iterable[str]) -> np.ndarray:
        """[secret] The node where each round ends, in `node_table`. A win may precede a leaf."""
        return np.array([path[-1] for path in self._visits(X)])

    def get_depth(self) -> int:
        """The depth of the tree, which is the most queries that a round takes."""
        return max(map(len, self._visits())) - 1

    def get_n_leaves(self) -> int:
        """How many nodes have no children."""
        check_is_fitted(self)
        return int((self.tree_.child_counts == 0).sum())

    def score(
        self, X: Iterable[str], y: object = None, sample_weight: Weights | None = None
    ) -> float:
        """Minus the average queries, with 100 more for a lost round. Higher is better.

        The words that `length` sets aside in `fit` are set aside here too. With `sample_weight`
        the average is weighted, but a lost round costs as much whatever its weight.

        Without it, the whole list is weighted as it was in `fit`, since scikit-learn 1.6 hands a
        grid search's weights to `fit` alone. For the plain average, give each word a weight of 1.
        """
        words, problem, weights = self._spelt(X), self.model_.problem, sample_weight
        secrets = [word for word in words if len(problem.listed(word)) == self.length] or words
        if weights is None and problem.weights and set(secrets) == set(problem.secrets):
            weights = dict(zip(problem.secrets, problem.weights, strict=True))
        elif weights is None:
            weights = [1] * len(words)
        score = self._play(secrets)
        masses = weights_for(secrets, words, weights, problem.alphabet)
        average = Figures(tuple(dict.fromkeys(score.rounds)), weights=masses).expected
        return -(average + LOSS_PENALTY * len(score.lost) / len(secrets))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags

    def _play(self, X: Iterable[str]) -> Figures:
        secrets, model = self._secrets(X), self.model_
        return referee(
            model, secrets, queries=model.queries, rules=model.rules, max_queries=model.max_queries
        )

    def _visits(self, X: Iterable[str] | None = None) -> list[list[int]]:
        """[secret] The nodes of its round from the root on, for `X` or else for every secret."""
        check_is_fitted(self)
        visited = {secret: [0] for secret in self.model_.secrets}
        for branch in all_branches(openings_of(self.model_)):
            for secret in branch.candidates:
                visited[secret].append(branch.index)
        return [visited[secret] for secret in (visited if X is None else self._secrets(X))]

    def _spelt(self, X: Iterable[str]) -> list[str]:
        """As `fit` took them: without a language or symbols, a program's words are as they are."""
        check_is_fitted(self)
        problem = self.model_.problem
        return list(map(problem.spelt, _words(X))) if problem.alphabet.options() else _words(X)

    def _secrets(self, X: Iterable[str]) -> list[str]:
        words, known = self._spelt(X), set(self.model_.secrets)
        if unseen := [word for word in words if word not in known]:
            raise MelbotError(
                f"the tree was not fitted on {counted(len(unseen), 'word')}, such as "
                f"{unseen[0]!r}, and finds only those that it was: fit it on all the words, and "
                "in a grid search or cross-validation pass cv=QueryTree.cv"
            )
        return words


def _pass_on(stopped: str | None) -> None:
    """End as the signal that the search caught would have, or else a grid search would go on."""
    from melbot.search.running.stopping import CAUSES, pass_on_signal

    pass_on_signal(stopped)
    if CAUSES[stopped].status:
        cause = CAUSES[stopped].words
        warnings.warn(f"the search stopped {cause}; the tree is its best so far", stacklevel=3)


def _words(samples: Any) -> list[str]:
    if not hasattr(samples, "__array__"):
        return checked_words(samples)
    array = np.asarray(samples)
    if array.shape[1:] not in [(), (1,)]:
        raise MelbotError(f"words must be a single column, not an array of shape {array.shape}")
    return checked_words(array.ravel().tolist())
