"""From a history as the user gives it to a position in a round."""

import reprlib
from collections.abc import Callable, Iterable

from melbot.core.checks import bad_option, is_whole
from melbot.core.errors import MelbotError
from melbot.problem.position import Position
from melbot.problem.problem import Problem
from melbot.text import counted

EXAMPLES_SHOWN = 3


def find_position(
    problem: Problem, history: Iterable[tuple[str, str]], length: int | None
) -> Position:
    """The position after `history`, with a candidate and a query left.

    Without `length`, the responses must show it; before any, the commonest length is taken.
    """
    return _follow(_starts(problem, length), turns_of(history), legal_query)


def position_as_typed(problem: Problem, history: Iterable[tuple[str, str]]) -> Position:
    """`find_position` for a round that was played elsewhere, where any word may have been asked."""
    length = problem.lengths[0] if len(problem.lengths) == 1 else None
    turns = []
    for number, turn in enumerate(turns_of(history), 1):
        try:
            turns.append(problem.notation.read_turn(*turn, length, problem.queries))
        except MelbotError as error:
            raise MelbotError(f"turn {number}: {error}") from None
    return _follow(_starts(problem, length), turns, lambda _, query: query)


def _follow(
    positions: list[Position], turns: list[tuple[str, str]], spelt: Callable[[Position, str], str]
) -> Position:
    problem = positions[0].problem
    for number, (word, response) in enumerate(turns, 1):
        query = spelt(positions[0], word)
        following = [position.after(query, response) for position in positions]
        if not any(position.candidates for position in following):
            raise MelbotError(f"turn {number}: {_misfit(_largest(positions), query, response)}")
        positions = [position for position in following if position.candidates]
    if turns and len(positions) > 1:
        lengths = ", ".join(str(position.length) for position in positions)
        raise MelbotError(f"these responses fit secrets of {lengths} letters: give length=N")
    if positions[0].queries_left < 1:
        limit = counted(problem.max_queries, "query", "queries")
        raise MelbotError(f"the round is over: the limit is {limit}")
    return _largest(positions)


def legal_query(position: Position, word: str) -> str:
    """`word` as the list spells it, if it may be asked here."""
    problem = position.problem
    query = problem.queries[problem.query_index(problem.spelt(word))]
    position.check_legal(query)
    return query


def _starts(problem: Problem, length: int | None) -> list[Position]:
    lengths = problem.lengths
    if length is not None and not (is_whole(length, 1) and length in lengths):
        raise bad_option("length", length, f"that of a secret ({', '.join(map(str, lengths))})")
    return [Position(problem, each) for each in lengths if length in (None, each)]


def turns_of(history: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    turns = list(history) if isinstance(history, Iterable) else [history]
    if not all(map(_is_turn, turns)):
        raise MelbotError(
            f"history must be a list of (query, response) pairs, not {reprlib.repr(history)}"
        )
    return turns


def _is_turn(turn: object) -> bool:
    match turn:
        case (str(), str()):
            return True
    return False


def _largest(positions: list[Position]) -> Position:
    return max(positions, key=lambda position: len(position.candidates))


def _misfit(position: Position, query: str, response: str) -> str:
    respond = position.problem.rules.respond
    if query in position.problem.secrets and position.after(query, response).is_won():
        return f"{query!r} with the response {response!r} ends the round"
    possible = dict.fromkeys(respond(query, secret) for secret in position.candidates)
    examples = ", ".join(map(repr, list(possible)[:EXAMPLES_SHOWN]))
    return (
        f"no candidate answers {query!r} with {response!r}; possible responses include {examples}"
    )
