"""A query for any position: a good one within a second or so, or the best by a search."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from melbot.core.settings import Settings
from melbot.problem import Position
from melbot.problem.worth import Worth
from melbot.rules.built_in import game_type
from melbot.words.clusters import letters_in

# One node can afford a longer look than each node of a whole tree.
THOROUGH = Settings(lookahead="full", width=10)
# A whole subtree for this many candidates takes about a second.
MOST_TO_GROW = 4000
# The user's own rules run as Python, pair by pair, so a sample stands for the candidates.
OWN_RULES_SAMPLE = 150

# Puts words in order, the likeliest first.
Rank = Callable[[Iterable[str]], list[str]]


def suggest(position: Position, rank: Rank) -> str:
    """What to ask where a candidate is left."""
    problem, candidates = position.problem, rank(position.candidates)
    if len(candidates) <= 2 or position.queries_left == 1:
        return candidates[0]
    if not game_type(problem.rules).vectorised:
        # Spread evenly; but with weights the heaviest, none of which another could stand for.
        step = 1 if problem.weights else len(candidates) // OWN_RULES_SAMPLE + 1
        return afresh(position, candidates[::step][:OWN_RULES_SAMPLE]).best_query()
    if problem.rules.restricts and position.queries_left > 0 and len(candidates) <= MOST_TO_GROW:
        # Hard mode has traps that show only in a whole subtree, with its lost rounds tried again.
        return afresh(position, candidates).learnt_worth().query
    return afresh(position, candidates).best_query(THOROUGH)


def afresh(position: Position, secrets: list[str]) -> Position:
    """The start of the game that is left. A tie goes to the earlier of these `secrets`."""
    return Position(position.rest(secrets), position.length)


def widened(position: Position) -> Position:
    """Where no secret fits, the same round had every word that may be asked been a secret."""
    if position.candidates:
        return position
    wide = replace(position.problem, secrets=position.problem.queries, weights=None)
    return Position(wide, position.length, position.history)


def probe(position: Position, rank: Rank) -> str | None:
    """With no candidate to go by: the legal word whose untried letters are in the most words."""
    tried = letters_in(query for query, _ in position.history)
    listed = rank(word for word in position.problem.queries if len(word) == position.length)
    untried = {word: set(word) - tried for word in listed}
    counts = Counter(chain(*untried.values()))
    legal = (word for word in untried if untried[word] and position.allows(word))
    return max(legal, key=lambda word: sum(counts[each] for each in untried[word]), default=None)


def searched(positions: Sequence[Position], exact: bool, **limits: Any) -> list[Worth]:
    """The search loads only now, so that a game or a hint starts without it."""
    from melbot.search.positions import best_at, promptly_best_at
    from melbot.search.running.workers import Resources

    resources = Resources(**limits)
    if exact or resources.time_limit:
        return best_at(positions, resources, exact=exact)
    return promptly_best_at(positions, resources)
