"""Holding what the search believes to the rules' own definition, so that no proof is false."""

import math
from collections.abc import Mapping, Sequence

from melbot.core.errors import MelbotError
from melbot.evaluation import Figures, evaluate
from melbot.model import Model
from melbot.problem import Position
from melbot.rules.base import forbidden_secret
from melbot.search.results import Bounds


def contradiction(what: str) -> MelbotError:
    return MelbotError(
        f"{what}, so the result cannot be trusted. Rules of your own must always give the same "
        "answers, and a checkpoint must not be edited; otherwise this is a bug in Melbot"
    )


def check_by_referee(model: Model, claimed: Bounds) -> Figures:
    """Raise unless playing every round of the model gives these totals and lost rounds."""
    played, rules = evaluate(model), model.rules
    # A filled table has checked every turn, but a search may end without making one.
    for secret in played.lost if rules.restricts else ():
        for query in model.path(secret):
            if query != secret and not rules.allows(secret, query, rules.respond(query, secret)):
                raise forbidden_secret(rules, secret, query)
    if (played.total, sorted(played.lost)) != (claimed.total, claimed.lost):
        raise contradiction(
            f"the search counts {claimed.total:,} queries and {len(claimed.lost):,} lost, "
            f"but the referee {played.total:,} and {len(played.lost):,}"
        )
    own, theirs = claimed.weighted_total or 0, played.weighted_total or 0
    # Sums of fractions differ in their last digits with the order of the terms.
    if not math.isclose(own, theirs, rel_tol=1e-9 * isinstance(theirs, float)):
        raise contradiction(
            f"the search has a weighted total of {own:,}, but the referee {theirs:,}"
        )
    return played


def is_strategy(start: Position, paths: Mapping[int, Sequence[int]]) -> bool:
    """Whether asking `paths[secret]` from here is one legal way to play all the rounds.

    Paths must agree for as long as their responses do, and end with the win or at the limit.
    """
    problem, pending = start.problem, [start]
    while pending:
        at = pending.pop()
        turn = len(at.history) - len(start.history)
        rests = {secret: paths[problem.indices[secret]][turn:] for secret in at.candidates}
        if not at.queries_left:
            if any(rests.values()):
                return False
            continue
        asked = {problem.queries[rest[0]] if rest else None for rest in rests.values()}
        query = asked.pop()
        if asked or query is None or len(rests.get(query, ())) > 1:
            return False
        if problem.rules.restricts and not at.allows(query):
            return False
        pending += at.split(query).values()
    return True
