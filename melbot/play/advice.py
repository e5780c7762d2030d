"""A query for any position: a good one within a second or so, or the best by a search."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from melbot.core.settings import Settings
from melbot.problem import Position, Problem
from melbot.problem.worth import Worth
from melbot.rules.built_in import game_type
from melbot.words import WordList
from melbot.words.clusters import letters_in

# One node can afford a longer look than each node of a whole tree.
THOROUGH = Settings(lookahead="full", width=10)
# A whole subtree for this many candidates takes about a second.
MOST_TO_GROW = 4000
# The user's own rules run as Python, pair by pair, so a sample stands for the candidates.
OWN_RULES_SAMPLE = 150
# A proof for the start of a round can take hours, and someone is waiting.
SECONDS_TO_PROVE = 10


def suggest(position: Position, words: WordList) -> str:
    """What to ask where a candidate is left. `words` tells which candidates are common."""
    problem, rules = position.problem, position.problem.rules
    candidates = likeliest_first(position.candidates, problem, words)
    if len(candidates) <= 2 or position.queries_left == 1:
        return candidates[0]
    vectorised = game_type(rules).vectorised
    sample = candidates if vectorised else _sample(candidates, problem)
    # The learner gives a tie to the earlier word, which here is the likelier.
    rest = Position(position.rest(sample), position.length)
    can_grow = position.queries_left > 0 and len(candidates) <= MOST_TO_GROW
    if vectorised and rules.restricts and can_grow:
        # Hard mode has traps that show only in a whole subtree, with its lost rounds tried again.
        return rest.problem.queries[rest.grown()[0].queries[0]]
    return rest.best_query(THOROUGH if vectorised else None)


def widened(position: Position) -> Position:
    """The same round, had every word that may be asked been a secret."""
    wide = replace(position.problem, secrets=position.problem.queries, weights=None)
    return Position(wide, position.length, position.history)


def without(problem: Problem, words: Container[str]) -> Problem:
    """The same game, with `words` neither among the secrets nor among the queries."""
    secrets = tuple(word for word in problem.secrets if word not in words)
    queries = tuple(word for word in problem.queries if word not in words)
    weights = problem.weights and tuple(problem.weights[problem.indices[word]] for word in secrets)
    return replace(problem, secrets=secrets, queries=queries, weights=weights or None)


def probe(position: Position) -> str | None:
    """With no candidate to go by: the legal word whose untried letters are in the most words."""
    tried = letters_in(query for query, _ in position.history)
    listed = [word for word in position.problem.queries if len(word) == position.length]
    worth = Counter(letter for word in listed for letter in set(word) - tried)
    words = WordList(tuple(word for word in listed if set(word) - tried and position.allows(word)))
    return max(words.by_frequency(), key=lambda w: sum(worth[c] for c in set(w)), default=None)


class Suggestion(NamedTuple):
    """A query, and what a search has proven there: that it is the best, or that none is safe."""

    query: str
    proven: bool = False
    impossible: bool = False


def search_for(position: Position, words: WordList, **limits: Any) -> Suggestion:
    """Like `suggest`, but by an exact search, as far as the `limits` of its `Resources` allow."""
    rest = position.rest(likeliest_first(position.candidates, position.problem, words))
    [best] = searched([Position(rest, position.length)], exact=True, **limits)
    if best.lost:  # The search does not count the rounds that it loses. The learner does.
        return Suggestion(suggest(position, words), impossible=best.proven)
    return Suggestion(best.query, best.proven)


def searched(positions: list[Position], exact: bool, **limits: Any) -> list[Worth]:
    """The search loads only now, so that a game or a hint starts without it."""
    from melbot.search.positions import best_at, promptly_best_at
    from melbot.search.running.workers import Resources

    resources = Resources(**limits)
    if exact or resources.time_limit:
        return best_at(positions, resources, exact=exact)
    return promptly_best_at(positions, resources)


def _sample(candidates: list[str], problem: Problem) -> list[str]:
    """Spread evenly; but with weights the heaviest, none of which another could stand for."""
    step = 1 if problem.weights else len(candidates) // OWN_RULES_SAMPLE + 1
    return candidates[::step][:OWN_RULES_SAMPLE]


def likeliest_first(candidates: Iterable[str], problem: Problem, words: WordList) -> list[str]:
    """By their weights, and then by how common they are."""
    chosen = set(candidates)
    return problem.heaviest_first(word for word in words.by_frequency() if word in chosen)
