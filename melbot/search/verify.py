"""Holding what the search believes to the rules' own definition, so that no proof is false."""

import math
from collections.abc import Mapping, Sequence

from melbot.core.errors import MelbotError
from melbot.evaluation.models import Evaluation, evaluate
from melbot.model import Model
from melbot.problem import Position
from melbot.rules import Rules
from melbot.search.kernel.scale import weighted_sum
from melbot.search.results import Bounds
from melbot.text import quoted


def contradiction(what: str) -> MelbotError:
    return MelbotError(
        f"{what}, so the result cannot be trusted. Rules of your own must always give the same "
        "answers, and a checkpoint must not be edited; otherwise this is a bug in Melbot"
    )


def forbidden_secret(rules: Rules, secret: str, query: str) -> MelbotError:
    """Every bound assumes that a candidate can be asked."""
    return MelbotError(
        f"the rules {quoted(rules.name)} forbid {quoted(secret)} after {quoted(query)} has had the "
        f"response {quoted(rules.respond(query, secret))}, though it could still be the secret: "
        "allows() must accept every such word"
    )


def check_round(rules: Rules, secret: str, queries: Sequence[str]) -> None:
    """Refuse rules that forbid the secret at any turn of this round."""
    for query in queries:
        if query != secret and not rules.allows(secret, query, rules.respond(query, secret)):
            raise forbidden_secret(rules, secret, query)


def check_by_referee(model: Model, lengths: Mapping[int, Bounds]) -> Evaluation:
    """Raise unless playing every round gives each length's totals and lost rounds."""
    score = evaluate(model)
    totals, all_lost = score.by_length, sorted(score.lost)
    for length, bounds in lengths.items():
        lost = [secret for secret in all_lost if len(secret) == length]
        if (totals[length], lost) != (bounds.total, bounds.lost):
            raise contradiction(
                f"for length {length} the search counts {bounds.total:,} queries and "
                f"{len(bounds.lost):,} lost, but the referee {totals[length]:,} and {len(lost):,}"
            )
        if score.weights and bounds.weighted_total is not None:
            asked = (played.queries * (len(played.secret) == length) for played in score.rounds)
            weighted = weighted_sum(score.weights, asked)
            if weighted != bounds.weighted_total and not (
                isinstance(weighted, float) and math.isclose(weighted, bounds.weighted_total)
            ):
                raise contradiction(
                    f"for length {length} the search has a weighted total of "
                    f"{bounds.weighted_total:,}, but the referee {weighted:,}"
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
