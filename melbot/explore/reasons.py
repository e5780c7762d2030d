"""Why the learner asks what it asks: found by running its race again."""

from functools import lru_cache
from typing import NamedTuple

from melbot.core.criteria import CRITERIA
from melbot.core.learner import make_chooser
from melbot.core.lookahead import Lookahead
from melbot.core.meter import Meter
from melbot.core.nodes import Nodes
from melbot.core.settings import Settings
from melbot.model import Model
from melbot.model.replay import stored_levels
from melbot.problem import Position
from melbot.problem.exhaustive import ExhaustiveSettings, settings_type
from melbot.problem.opening import next_in_opening, opening_in
from melbot.text import counted

LEVELS_KEPT = 16


class Trial(NamedTuple):
    """How a query fared in the last heat that it ran."""

    query: str
    lost: int
    score: float


class Reason(NamedTuple):
    text: str
    trials: list[Trial]


# For each node that had a race, under its fingerprint: the trials, best first.
Races = dict[int, list[Trial]]


def learner_settings(model: Model) -> Settings:
    """The options that `model` was fitted with, or the defaults where it does not hold them."""
    made_by = model.settings if model.settings.get("method") == "fit" else {}
    names = ["lookahead", "width", "balance"]
    options = {name: made_by[name] for name in names if name in made_by}
    if "criterion" in made_by and not lost_criterion(model):
        options["criterion"] = model.criterion or made_by["criterion"]
    return settings_type(made_by.get("shortlist") is not False)(**options)


def is_learners(model: Model) -> bool:
    """Whether the tree is what the learner, with `learner_settings`, grows."""
    by_learner = model.settings.get("method") == "fit"
    user_had_a_say = "choose" in model.settings or "opening" in model.settings
    return by_learner and not user_had_a_say and not lost_criterion(model)


def lost_criterion(model: Model) -> str | None:
    """A notice if the model was fitted with a function that is no longer at hand."""
    name = model.settings.get("criterion", "queries")
    is_own = model.settings.get("own_criterion") or name not in list(CRITERIA)
    if not is_own or model.criterion:
        return None
    return (
        f"This model was fitted with the function {name}, which a saved model does not keep, so "
        "scores and regrown subtrees here are those of the default criterion, queries"
    )


def reason(model: Model, position: Position, choice: str, on_tree: bool) -> Reason:
    """Why `choice` is asked in `position`."""
    if on_tree and model.settings.get("method") != "fit":
        return Reason("The learner did not grow this tree, so none of its scores decided.", [])
    opening = [word for word in opening_in(model.settings) if word in model.problem.indices]
    if on_tree and next_in_opening(position, opening):
        place = "in the opening" if position.history else "as the first query"
        return Reason(f"{choice} was given {place}.", [])
    if on_tree and "choose" in model.settings and len(position.candidates) > 1:
        function = model.settings["choose"]
        return Reason(f"The function {function} chose {choice}, or left it to the learner.", [])
    if on_tree and (notice := lost_criterion(model)):
        return Reason(f"{notice}.", [])
    settings, node, left = learner_settings(model), position.node, position.queries_left
    races = _level_races(model, left) if on_tree else _races(model, node, left)
    trials = races.get(int(node.fingerprints()[0]), [])
    if trials and trials[0].query == choice:
        return Reason(_race_in_words(trials, settings), trials)
    if not trials and (text := _without_race(position, settings, choice)):
        return Reason(text, [])
    return Reason(
        f"The scores alone would not give {choice}. It was chosen to win back lost rounds, or "
        "because the default learner's subtree was better, or by another release of the learner.",
        trials,
    )


@lru_cache(maxsize=LEVELS_KEPT)
def _level_races(model: Model, left: int) -> Races:
    """A race depends a little on the nodes beside it, so the whole level runs as it did."""
    levels = stored_levels(model.problem, model.tree.queries, model.tree.child_counts)
    return _races(model, levels[model.max_queries - left].nodes, left)


def _races(model: Model, nodes: Nodes, left: int) -> Races:
    chooser = make_chooser(model.problem.game, learner_settings(model), Meter())
    if not isinstance(chooser, Lookahead):
        return {}
    chooser.log = []
    chooser.choose(nodes, left)
    races: Races = {}
    for batch, _, heats in chooser.log:
        keys = batch.fingerprints().tolist()
        # Those that ran a later heat stand before those that were left behind.
        for heat in reversed(heats):
            for at, query, lost, score in zip(
                heat.node, heat.query, heat.lost, heat.score, strict=True
            ):
                trials, word = races.setdefault(keys[at], []), model.queries[query]
                if all(trial.query != word for trial in trials):
                    trials.append(Trial(word, int(lost), float(score)))
    return races


def _race_in_words(trials: list[Trial], settings: Settings) -> str:
    winner, second = trials[:2]
    depth = settings.depth
    grown = "to the leaves" if depth is None else f"for {counted(depth, 'more level')}"
    if winner.lost < second.lost:
        won = f"lost the fewest rounds, {winner.lost} against {second.lost} for {second.query}"
    elif winner.score == second.score:
        won = f"tied with {second.query} at {winner.score:.4f}, and stood first"
    else:
        won = f"scored best, {winner.score:.4f} against {second.score:.4f} for {second.query}"
    tried = counted(len(trials), "query", "queries")
    return f"The learner grew {tried} {grown}. There {winner.query} {won}."


def _without_race(position: Position, settings: Settings, choice: str) -> str | None:
    """Which rule gives `choice`, if one does."""
    problem, left = position.problem, position.queries_left
    chooser = make_chooser(problem.game, settings, Meter())
    among = "of all" if isinstance(settings, ExhaustiveSettings) else "on the shortlist"
    if not isinstance(chooser, Lookahead):
        is_best = position.best_query(settings) == choice
        return f"With no lookahead, {choice} scores best {among}." if is_best else None
    queries, _, undecided = chooser.greedy.obvious(position.node, left)
    if len(undecided):
        return f"{choice} scores best {among}, and no rival came close enough to be tried."
    if problem.queries[queries[0]] != choice:
        return None
    if len(position.candidates) <= 2 or left == 1:
        return "No query does better here than the likeliest candidate, or the first of equals."
    return f"{choice} can win, and tells the others apart so well that no other word does better."
