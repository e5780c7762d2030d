"""Models before the referee: their figures, why they must lose, and the model of any tree."""

import pickle
from collections import defaultdict
from collections.abc import Iterable
from itertools import compress

import numpy as np

from melbot.core.checks import is_whole
from melbot.core.errors import MelbotError
from melbot.core.letters import family_labels, letter_matrix, word_lengths
from melbot.core.splits import try_queries
from melbot.evaluation.figures import Family, Figures, format_weight
from melbot.evaluation.refereeing import Player, Terms, as_played, referee
from melbot.model import Model
from melbot.model.model import ModelLike, as_model, relettered, reweighed
from melbot.model.played import model_from_asked
from melbot.problem import Position, Problem, Weights, make_problem
from melbot.problem.opening import opening_in
from melbot.problem.options import as_given
from melbot.rules import Rules
from melbot.text import counted, one_line
from melbot.words.word_list import alphabet_of

# Each family is tried against every query, so only the largest are looked at.
MAX_FAMILIES = 20
PAIRS_AT_ONCE = 1 << 20


def evaluate(model: ModelLike, *, weights: Weights | None = None) -> Figures:
    """Play every secret once, and report the four figures.

    The weighted figures go by the model's own weights, or else by `weights`: a mapping from the
    secrets, or a sequence beside `model.secrets`, which are sorted.

    >>> from melbot import fit
    >>> evaluate(fit(["bear", "dear", "fear"], max_queries=2)).families
    (Family(pattern='?ear', words=('bear', 'dear', 'fear')),)
    """
    model = as_model(model)
    if weights is not None:
        model = reweighed(model, weights)
    score = score_of(model)
    families = _families(model.secrets, set(score.lost))[:MAX_FAMILIES]
    size = model.settings.get("pickle_bytes", 0)  # A graded submission's own.
    if not is_whole(size, 1):
        size = len(pickle.dumps(model.tree, pickle.HIGHEST_PROTOCOL))
    return Figures(
        score.rounds,
        weights=model.weights,
        fit_seconds=model.fit_seconds,
        pickle_bytes=size,
        families=tuple(family for family in families if _is_hopeless(model.problem, family)),
    )


def score_of(model: Model, *, max_queries: int | None = None, prefix_wins: bool = False) -> Figures:
    """The referee's score of a model in its own game, by default with its own limit."""
    return referee(
        model,
        model.secrets,
        queries=model.queries,
        rules=model.rules,
        max_queries=max_queries or model.max_queries,
        prefix_wins=prefix_wins,
    )


def claim_in_words(model: Model) -> str:
    """What the search claimed of the model, if one made it."""
    if not (claim := model.claim):
        return ""
    opening, total = opening_in(model.settings), "weighted total" if model.weights else "total"
    opens = f" opens with {one_line(', '.join(opening))}" if opening else ""
    if "impossible" in claim:
        limit = counted(model.max_queries, "query")
        return f"proven that no tree{opens and ' that'}{opens} wins every round within {limit}"
    trees = f"no tree that wins every round{opens and ' and'}{opens}"
    if model.settings.get("objective") == "worst":
        trees += ", with no higher worst case,"
    verdict = "proven optimal" if claim["proven"] else "not proven optimal"
    return f"{verdict}: {trees} has a {total} below {format_weight(claim['lower_bound'])}"


def import_tree(
    tree: Player,
    words: Iterable[str],
    *,
    rules: str | Rules = "melbot",
    queries: Iterable[str] | None = None,
    max_queries: int | None = None,
) -> Model:
    """The `Model` of anything that follows the grader's protocol, made by playing every word.

    The tree's indices refer to `queries`, by default the `words`. The model keeps the tree's wasted
    queries and lost rounds, so the referee charges both the same.

    For another game, give `rules` and `max_queries`. A word that the list repeats counts once, and
    the pickle size is that of Melbot's own form of the tree. A tree whose root is a leaf asks one
    query a round, and gets a limit of 1. One that answers the same responses in different ways, as
    by drawing at random, is no fixed strategy and is refused. Where the tree stops without a win,
    the explorer and the assistant play on with the learner.

    >>> from melbot import my_fit
    >>> words = ["dog", "cot", "cat"]
    >>> import_tree(my_fit(words), words).path("dog")
    ['cat', 'dog']
    """
    if not hasattr(tree, "root"):
        raise MelbotError(
            f"expected a tree with a `root`, as my_fit returns, not a {type(tree).__name__}"
        )
    alphabet, words = alphabet_of(words), as_played(tree, words, "words")
    listed = words if queries is None else as_played(tree, queries, "queries")
    problem = make_problem(as_given(words), rules=rules, queries=listed, max_queries=max_queries)
    terms = Terms(listed, problem.rules, problem.max_queries)
    asked = {}
    for secret in dict.fromkeys(words):
        try:
            asked[secret] = terms.record(tree.root, secret).asked
        except Exception as error:
            raise MelbotError(
                f"the tree failed in the round for {secret!r} with {type(error).__name__}: {error}"
                f". Is `{'words' if queries is None else 'queries'}` the list that it was fitted on"
                ", in the same order?"
            ) from error
    return relettered(model_from_asked(problem, asked), alphabet.language, alphabet.symbols)


def _families(secrets: tuple[str, ...], lost: set[str]) -> list[Family]:
    """The families that the lost words belong to, largest first."""
    members = defaultdict(list)
    for length in set(map(len, lost)):
        words = [word for word in secrets if len(word) == length]
        is_lost = np.array([word in lost for word in words])
        letters = letter_matrix(words, word_lengths(words), length)
        for at, labels in enumerate(family_labels(letters)):
            for word in compress(words, np.isin(labels, labels[is_lost])):
                members[word[:at], word[at + 1 :]].append(word)
    families = (Family("?".join(around), tuple(words)) for around, words in members.items())
    return sorted(families, key=lambda family: (-len(family.words), family.pattern))


def _is_hopeless(problem: Problem, family: Family) -> bool:
    """Whether two of the family are left for the last query, when each rules out all it can."""
    size, queries = len(family.words), np.arange(len(problem.queries))[:, None]
    node = Position(problem, len(family.words[0]), (), list(family.words)).node
    parts = np.array_split(queries, min(1 + size * len(queries) // PAIRS_AT_ONCE, len(queries)))
    ruled_out = size - min(try_queries(problem.game, node, part).largest().min() for part in parts)
    return size - int(ruled_out) * (problem.max_queries - 1) > 1
