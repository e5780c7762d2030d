"""A good query for any position, within a second or so."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from melbot.core.settings import Settings
from melbot.problem import Position
from melbot.rules import HardWordle, Melbot, Wordle
from melbot.rules.games import plays_like
from melbot.words import WordList

# One node can afford a longer look than each node of a whole tree.
THOROUGH = Settings(lookahead="full", width=10)
# A whole subtree for this many candidates takes about a second.
MOST_TO_GROW = 4000
# The user's own rules run as Python, pair by pair, so a sample stands for the candidates.
OWN_RULES_SAMPLE = 150


def suggest(position: Position, words: WordList) -> str:
    """What to ask where a candidate is left. `words` tells which candidates are common."""
    candidates, rules = commonest_first(position.candidates, words), position.problem.rules
    if len(candidates) <= 2 or position.queries_left == 1:
        return candidates[0]
    can_grow = position.queries_left > 0 and len(candidates) <= MOST_TO_GROW
    if can_grow and plays_like(rules, HardWordle):
        # Hard mode has traps that show only in a whole subtree, with its lost rounds tried again.
        narrow = narrowed(position, candidates)
        return narrow.problem.queries[narrow.grown()[0].queries[0]]
    if plays_like(rules, Melbot, Wordle, HardWordle):
        return narrowed(position, candidates).best_query(THOROUGH)
    return narrowed(position, candidates[:: len(candidates) // OWN_RULES_SAMPLE + 1]).best_query()


def narrowed(position: Position, secrets: Sequence[str]) -> Position:
    """The same position with only these secrets, and with whatever was asked among the queries.

    The secrets keep their order, since the learner gives a tie to the earlier word.
    """
    asked = (query for query, _ in position.history)
    queries = tuple(dict.fromkeys([*secrets, *position.problem.queries, *asked]))
    problem = replace(position.problem, secrets=tuple(secrets), queries=queries)
    return Position(problem, position.length, position.history)


def commonest_first(some: Iterable[str], words: WordList) -> list[str]:
    chosen = set(some)
    return [word for word in words.by_frequency() if word in chosen]
