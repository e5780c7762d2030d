"""Why the learner asks what it asks: found by running its race again."""

from functools import lru_cache
from typing import Any, NamedTuple

from melbot.core.criteria import CRITERIA
from melbot.core.learner import make_chooser
from melbot.core.meter import Meter
from melbot.core.nodes import Nodes
from melbot.core.settings import Settings
from melbot.model import Model
from melbot.model.replay import stored_levels
from melbot.problem import Position
from melbot.problem.exhaustive import settings_type
from melbot.problem.opening import next_in_opening, opening_in
from melbot.text import counted

LEVELS_KEPT = 16
OPTIONS = "criterion", "lookahead", "width", "balance"

# For each query that was grown further, best first: the rounds lost and the score in its last heat.
Trials = dict[str, tuple[int, float]]


class Race(NamedTuple):
    """What the scores choose at a node. Where the choice is plain, there are no trials."""

    winner: str
    trials: Trials


class Reason(NamedTuple):
    text: str
    trials: Trials


class Learner(NamedTuple):
    """The learner that made a model, as far as the model tells. The defaults stand in for the rest.

    grew_all  whether the tree is what these `settings` grow
    notice    for a model that was fitted with a function which is no longer at hand
    """

    settings: Settings
    grew_all: bool
    notice: str


def learner_of(model: Model) -> Learner:
    made_by, notice = model.settings if model.settings.get("method") == "fit" else {}, ""
    options = {name: made_by[name] for name in OPTIONS if name in made_by}
    if model.criterion:
        options["criterion"] = model.criterion
    elif made_by.get("own_criterion") or made_by.get("criterion") not in [None, *CRITERIA]:
        notice = (
            f"This model was fitted with the function {options.pop('criterion', None)}, which a "
            "saved model does not keep, so scores and regrown subtrees here are those of the "
            "default criterion, queries."
        )
    settings = settings_type(made_by.get("shortlist") is not False)(**options)
    is_unaided = made_by.keys().isdisjoint(["choose", "opening"])
    return Learner(settings, bool(made_by) and is_unaided and not notice, notice)


def reason(model: Model, position: Position, choice: str, on_tree: bool) -> Reason:
    """Why `choice` is asked in `position`, and the trials that ran there."""
    if on_tree and (text := _without_scores(model, position, choice)):
        return Reason(text, {})
    node, left = position.node, position.queries_left
    races = _level_races(model, left) if on_tree else _races(model, node, left)
    winner, trials = races[node.candidates[0]]
    depth = learner_of(model).settings.depth
    if winner != choice:
        text = (
            f"The scores alone would not give {choice}. It was chosen to win back lost rounds, or "
            "because the default learner's subtree was better, or by another release of the "
            "learner."
        )
    elif trials:
        text = _race_in_words(trials, depth)
    elif len(position.candidates) <= 2 or left == 1:
        text = "No query does better here than the likeliest candidate, or the first of equals."
    else:
        rivals = "It has no lookahead" if depth == 0 else "No rival was worth growing further"
        text = (
            f"Of the queries that the learner weighed, none scores better than {choice}. {rivals}."
        )
    return Reason(text, trials)


def _without_scores(model: Model, position: Position, choice: str) -> str:
    """What decided in the tree, unless that was the learner's scores as we have them."""
    settings = model.settings
    if settings.get("method") != "fit":
        return "The learner did not grow this tree, so none of its scores decided."
    opening = [word for word in opening_in(settings) if word in model.problem.indices]
    if next_in_opening(position, opening):
        return (
            f"{choice} was given {'in the opening' if position.history else 'as the first query'}."
        )
    if "choose" in settings and len(position.candidates) > 1:
        return f"The function {settings['choose']} chose {choice}, or left it to the learner."
    return learner_of(model).notice


@lru_cache(maxsize=LEVELS_KEPT)
def _level_races(model: Model, left: int) -> dict[int, Race]:
    """A race depends a little on the nodes beside it, so the whole level runs as it did."""
    levels = stored_levels(model.problem, model.tree.queries, model.tree.child_counts)
    return _races(model, levels[model.max_queries - left].nodes, left)


def _races(model: Model, nodes: Nodes, left: int) -> dict[int, Race]:
    """That of each node, under its first candidate."""
    chooser: Any = make_chooser(model.problem.game, learner_of(model).settings, Meter())
    chooser.log, words = [], model.queries
    winners = zip(nodes.first(), chooser.choose(nodes, left), strict=True)
    races = {first: Race(words[query], {}) for first, query in winners}
    # Those that ran a later heat stand before those that were left behind.
    for batch, heat in reversed(chooser.log):
        results = zip(batch.first()[heat.node], heat.query, heat.lost, heat.score, strict=True)
        for first, query, lost, score in results:
            races[first].trials.setdefault(words[query], (int(lost), score))
    return races


def _race_in_words(trials: Trials, depth: int | None) -> str:
    (winner, (lost, score)), (second, (second_lost, second_score)), *_ = trials.items()
    grown = "to the leaves" if depth is None else f"for {counted(depth, 'more level')}"
    if lost < second_lost:
        won = f"lost the fewest rounds, {lost} against {second_lost} for {second}"
    elif score == second_score:
        won = f"tied with {second} at {score:.4f}, and stood first"
    else:
        won = f"scored best, {score:.4f} against {second_score:.4f} for {second}"
    return f"The learner grew {len(trials)} queries {grown}. There {winner} {won}."
