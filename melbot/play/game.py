"""A round for a person to play."""

import random
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from melbot.core.checks import checked_words, is_whole
from melbot.core.errors import MelbotError
from melbot.play.advice import suggest, widened
from melbot.problem import Position, Problem, make_problem, with_game_options
from melbot.problem.position import Place
from melbot.words import WordList
from melbot.words.clusters import letters_in
from melbot.words.word_list import as_word_list, in_alphabet

# What to ask where a candidate is left. A tree that gives up there answers None.
Strategy = Callable[[Position], str | None]


class Step(NamedTuple):
    """A query, its response, and the candidates that it left: none if it won."""

    query: str
    response: str
    candidates: tuple[str, ...]

    @property
    def won(self) -> bool:
        """Whether the query was the secret."""
        return not self.candidates


def step(position: Position, query: str, secret: str) -> Step:
    """What asking `query` here comes to."""
    response = position.problem.rules.respond(query, secret)
    left = () if query == secret else position.after(query, response).candidates
    return Step(query, response, tuple(left))


def steps(problem: Problem, strategy: Strategy, word: str) -> list[Step]:
    """The round in which `strategy` looks for `word`.

    That may be any allowed word. If it is no secret, the strategy is followed while some secret
    fits. Then the hints take over, with every allowed word for a candidate, as in the assistant.
    """
    position, played = Position(problem, len(word)), list[Step]()
    while position.queries_left and not (played and played[-1].won):
        query = strategy(position) if position.candidates else None
        if query is None and word in position.candidates:
            break
        query = query or suggest(widened(position), WordList(problem.queries))
        taken = step(position, query, word)
        played.append(taken if taken.candidates else step(widened(position), query, word))
        position = position.after(query, taken.response)
    return played


class Game:
    """Keeps a secret, and answers queries. The arguments are those of `fit`.

    `number` is the secret's position among the secrets as they were given, from 1. By default it
    is drawn at random, by the `weights` if there are any.

    The game in play has its `number` and its `secret`, and `secrets` holds them all in that order.

    >>> game = Game(["pear", "bear", "plum"], number=2)
    >>> game.ask("pear"), game.ask("Bear"), game.won
    ('_ e a r', 'b e a r', True)
    """

    @with_game_options
    def __init__(
        self,
        words: Iterable[str],
        *,
        number: int | None = None,
        **game: Any,
    ) -> None:
        listed = words if isinstance(words, WordList) else checked_words(words)
        self._problem = make_problem(listed, **game)
        self._words = in_alphabet(as_word_list(listed), self._problem.alphabet)
        self.rules = self._problem.rules
        self.secrets = secrets_in_order(self._words, self._problem)
        self.start(number)

    def start(self, number: int | None = None) -> None:
        """Begin the game of this number, or a random one."""
        self.number, self.secret = draw(self._problem, self.secrets, number)
        self._visited = [Position(self._problem, len(self.secret))]
        self._hints: dict[Place, str] = {}
        self._given_up = False

    def ask(self, query: str) -> str:
        """The response. A query that may not be asked raises `MelbotError`, and costs no turn."""
        self._check_not_over()
        query = self._problem.notation.read_query(query, len(self.secret))
        self._problem.query_index(query)
        self._position.check_legal(query)
        response = self.rules.respond(query, self.secret)
        self._visited.append(self._position.after(query, response))
        return response

    def hint(self) -> str:
        """What the solver would ask now. It knows no more than the player does."""
        self._check_not_over()
        return self._hint_at(self._position)

    def give_up(self) -> None:
        """End the game without a win."""
        self._check_not_over()
        self._given_up = True

    def review(self) -> list[tuple[Step, Step]]:
        """Each move so far, beside the one that the solver would have made in its place."""
        return [
            (step(at, query, self.secret), step(at, self._hint_at(at), self.secret))
            for at, (query, _) in zip(self._visited[:-1], self.history, strict=True)
        ]

    def solution(self) -> list[Step]:
        """The solver's own round, from the start."""
        return steps(self._problem, self._hint_at, self.secret)

    def is_listed(self, word: str) -> bool:
        """Whether `word` is among the secrets or the queries."""
        return self._problem.spelt(word) in self._problem.indices

    @property
    def history(self) -> tuple[tuple[str, str], ...]:
        """Each query with its response."""
        return self._position.history

    @property
    def queries_left(self) -> int:
        """How many more the limit allows."""
        return self._position.queries_left

    @property
    def unused_letters(self) -> list[str]:
        """The letters of the lists that no query has had yet."""
        return sorted(self._letters.difference(*(query for query, _ in self.history)))

    @property
    def won(self) -> bool:
        """Whether the secret has been asked."""
        return self._position.is_won(self.secret)

    @property
    def over(self) -> bool:
        """Whether the game is won, given up, or out of queries."""
        return self.won or self._given_up or not self.queries_left

    @cached_property
    def _letters(self) -> set[str]:
        return letters_in(self._problem.queries)

    @property
    def _position(self) -> Position:
        return self._visited[-1]

    def _hint_at(self, position: Position) -> str:
        if position.place not in self._hints:
            self._hints[position.place] = suggest(position, self._words)
        return self._hints[position.place]

    def _check_not_over(self) -> None:
        if self.over:
            raise MelbotError("this game is over")


def secrets_in_order(words: WordList, problem: Problem) -> tuple[str, ...]:
    """The problem's secrets in the order of the user's list, by which games are numbered."""
    secrets = set(problem.secrets)
    return tuple(word for word in words if word in secrets)


def draw(problem: Problem, secrets: tuple[str, ...], number: int | None) -> tuple[int, str]:
    """The number and the secret of that game, or of one drawn by the problem's weights."""
    if number is None:
        chances = list(problem.chances(secrets).values())
        [number] = random.choices(range(1, len(secrets) + 1), chances)
    if not is_whole(number, 1, len(secrets)):
        raise MelbotError(f"there is no game {number!r}: they run from 1 to {len(secrets)}")
    return number, secrets[number - 1]
