"""Holding what the search believes to the rules' own definition, so that no proof is false."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from melbot.core.errors import MelbotError
from melbot.evaluation import Figures, evaluate
from melbot.model import Model
from melbot.problem import Position
from melbot.rules import Rules
from melbot.rules.base import forbidden_secret
from melbot.search.kernel.scale import weighted_sum
from melbot.search.results import Bounds, minimised


def contradiction(what: str) -> MelbotError:
    return MelbotError(
        f"{what}, so the result cannot be trusted. Rules of your own must always give the same "
        "answers, and a checkpoint must not be edited; otherwise this is a bug in Melbot"
    )


def check_round(rules: Rules, secret: str, queries: Sequence[str]) -> None:
    """Refuse rules that forbid the secret at any turn of this round."""
    for query in queries:
        if query != secret and not rules.allows(secret, query, rules.respond(query, secret)):
            raise forbidden_secret(rules, secret, query)


def check_by_referee(model: Model, lengths: Mapping[int, Bounds]) -> Figures:
    """Raise unless playing every round gives each length's totals and lost rounds."""
    score = evaluate(model)
    totals, all_lost = score.by_length, sorted(score.lost)
    masses, asked = defaultdict(list), defaultdict(list)
    for mass, played in zip(model.problem.masses, score.rounds, strict=True):
        masses[len(played.secret)].append(mass)
        asked[len(played.secret)].append(played.queries)
    for length, bounds in lengths.items():
        lost = [secret for secret in all_lost if len(secret) == length]
        if (totals[length], lost) != (bounds.total, bounds.lost):
            raise contradiction(
                f"for length {length} the search counts {bounds.total:,} queries and "
                f"{len(bounds.lost):,} lost, but the referee {totals[length]:,} and {len(lost):,}"
            )
        claimed, weighted = minimised(bounds), weighted_sum(masses[length], asked[length])
        # Sums of fractions differ in their last digits with the order of the terms.
        if not math.isclose(claimed, weighted, rel_tol=1e-9 * isinstance(weighted, float)):
            raise contradiction(
                f"for length {length} the search has a weighted total of {claimed:,}, "
                f"but the referee {weighted:,}"
            )
    return score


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
