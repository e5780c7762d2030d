"""Holding what the search believes to the rules' own definition, so that no proof is false."""

import math

from melbot.core.errors import MelbotError
from melbot.evaluation import Figures, evaluate
from melbot.model import Model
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
