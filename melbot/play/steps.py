"""A round, step by step."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from melbot.core.masks import mask
from melbot.evaluation.refereeing import Player
from melbot.problem import Position, Problem


class Step(NamedTuple):
    """A query, its response, and the candidates that it left: none if it won."""

    query: str
    response: str
    candidates: tuple[str, ...]

    @property
    def won(self) -> bool:
        return not self.candidates


def step(position: Position, query: str, secret: str) -> Step:
    """What asking `query` here comes to."""
    response = position.problem.rules.respond(query, secret)
    left = () if query == secret else position.after(query, response).candidates
    return Step(query, response, tuple(left))


def play_out(problem: Problem, secret: str, choose: Callable[[Position], str]) -> Iterator[Step]:
    """The round in which `choose` picks each query, up to the win or the limit."""
    position = Position(problem, len(secret))
    while position.queries_left:
        yield (last := step(position, choose(position), secret))
        if last.won:
            return
        position = position.after(last.query, last.response)


def watch(player: Player, problem: Problem, secret: str) -> list[Step]:
    """The round of a tree or a classic solver, which is shown nothing but responses."""

    def choose(position: Position) -> str:
        node = player.root.get_child(mask("", secret))
        for _, response in position.history:
            node = node.get_child(response)
        return problem.queries[node.get_query()]

    return list(play_out(problem, secret, choose))
