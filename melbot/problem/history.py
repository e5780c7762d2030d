"""From a history as the user gives it to a position in a round."""

import reprlib
from collections.abc import Iterable

from melbot.core.checks import bad_option, is_whole
from melbot.core.errors import MelbotError
from melbot.problem.position import Position
from melbot.problem.problem import Problem
from melbot.text import counted, located

Turn = tuple[str, str]
EXAMPLES_SHOWN = 3


def find_position(
    problem: Problem, history: Iterable[Turn], length: int | None = None, as_typed: bool = False
) -> Position:
    """The position after `history`, with a candidate and a query left.

    Without `length`, the responses must show it; before any, the commonest length is taken.
    A history `as_typed` is that of a round played elsewhere, where any word may have been asked.
    """
    lengths = problem.lengths
    if length is not None and not (is_whole(length, 1) and length in lengths):
        raise bad_option("length", length, f"that of a secret ({', '.join(map(str, lengths))})")
    positions = [Position(problem, each) for each in lengths if length in (None, each)]
    for number, (word, response) in enumerate(turns_of(history), 1):
        with located(f"turn {number}"):
            if as_typed:
                length = None if lengths[1:] else lengths[0]
                turn = problem.notation.read_turn(word, response, length, problem.queries)
            else:
                turn = legal_query(positions[0], word), response
            positions = _after(positions, *turn)
    position = _largest(positions)
    if position.history and positions[1:]:
        fitting = ", ".join(str(each.length) for each in positions)
        raise MelbotError(f"these responses fit secrets of {fitting} letters: give length=N")
    if position.queries_left < 1:
        limit = counted(problem.max_queries, "query")
        raise MelbotError(f"the round is over: the limit is {limit}")
    return position


def legal_query(position: Position, word: str) -> str:
    """`word` as the list spells it, if it may be asked here."""
    problem = position.problem
    query = problem.queries[problem.query_index(problem.spelt(word))]
    position.check_legal(query)
    return query


def turns_of(history: Iterable[Turn]) -> list[Turn]:
    turns = list(history) if isinstance(history, Iterable) else [history]
    for turn in turns:
        match turn:
            case (str(), str()):
                continue
        raise MelbotError(
            f"history must be a list of (query, response) pairs, not {reprlib.repr(history)}"
        )
    return turns


def _largest(positions: list[Position]) -> Position:
    return max(positions, key=lambda position: len(position.candidates))


def _after(positions: list[Position], query: str, response: str) -> list[Position]:
    """What follows each of these positions, if any candidate is left there."""
    following = (position.after(query, response) for position in positions)
    if fitting := [position for position in following if position.candidates]:
        return fitting
    position = _largest(positions)
    if query in position.problem.secrets and position.after(query, response).is_won():
        raise MelbotError(f"{query!r} with the response {response!r} ends the round")
    respond = position.problem.rules.respond
    possible = dict.fromkeys(respond(query, secret) for secret in position.candidates)
    examples = ", ".join(map(repr, list(possible)[:EXAMPLES_SHOWN]))
    raise MelbotError(
        f"no candidate answers {query!r} with {response!r}; possible responses include {examples}"
    )
