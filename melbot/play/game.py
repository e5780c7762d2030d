"""A round for a person to play."""

import random
from collections.abc import Iterable
from typing import Any, NamedTuple

from melbot.core.checks import is_whole
from melbot.core.errors import MelbotError
from melbot.play.advice import suggest, widened
from melbot.play.round import Round
from melbot.problem import GameOptions, Position, with_game_options
from melbot.problem.history import legal_query
from melbot.problem.position import Place, Strategy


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
    left = () if query == secret else widened(position.after(query, response)).candidates
    return Step(query, response, tuple(left))


class Game(Round):
    """Keeps a secret, and answers queries. The arguments are those of `fit`.

    `number` is the secret's position among the secrets as they were given, from 1. By default it
    is drawn at random, by the `weights` if there are any.

    The game in play has its `number` and its `secret`, and `secrets` holds them all in that order.
    `history` has each query with its response.

    >>> game = Game(["pear", "bear", "plum"], number=2)
    >>> game.ask("pear"), game.ask("Bear"), game.won
    ('_ e a r', 'b e a r', True)
    """

    @with_game_options
    def __init__(self, words: Iterable[str], *, number: int | None = None, **game: Any) -> None:
        super().__init__(words, GameOptions(**game))
        self.secrets = tuple(self._secrets_among(self._lists[0]))
        self._hints: dict[Place, str] = {}
        self.start(number)

    def start(self, number: int | None = None) -> None:
        """Begin the game of this number, or a random one."""
        count = len(self.secrets)
        if number is None:
            chances = list(self.problem.chances(self.secrets).values())
            [number] = random.choices(range(1, count + 1), chances)
        if not is_whole(number, 1, count):
            raise MelbotError(f"there is no game {number!r}: they run from 1 to {count}")
        self.number, self.secret = number, self.secrets[number - 1]
        self.history, self._given_up = (), False

    def ask(self, query: str) -> str:
        """The response. A query that may not be asked raises `MelbotError`, and costs no turn."""
        self._check_not_over()
        query = legal_query(self._before(), self.notation.read_query(query, len(self.secret)))
        response = self.rules.respond(query, self.secret)
        self.history += ((query, response),)
        return response

    def hint(self) -> str:
        """What the solver would ask now. It knows no more than the player does."""
        self._check_not_over()
        return self._hint_at(self._before())

    def give_up(self) -> None:
        """End the game without a win."""
        self._check_not_over()
        self._given_up = True

    def review(self) -> list[tuple[Step, Step]]:
        """Each move so far, beside the one that the solver would have made in its place."""
        moves = ((self._before(turn), query) for turn, (query, _) in enumerate(self.history))
        return [
            (step(at, query, self.secret), step(at, self._hint_at(at), self.secret))
            for at, query in moves
        ]

    def solution(self) -> list[Step]:
        """The solver's own round, from the start."""
        return self._steps(self._before(0), self._hint_at, self.secret)

    @property
    def unused_letters(self) -> list[str]:
        """The letters of the lists that no query has had yet."""
        return sorted(self.letters.difference(*(query for query, _ in self.history)))

    @property
    def won(self) -> bool:
        """Whether the secret has been asked."""
        return self.secret in dict(self.history)

    @property
    def over(self) -> bool:
        """Whether the game is won, given up, or out of queries."""
        return self.won or self._given_up or not self.queries_left

    def _steps(self, at: Position, strategy: Strategy, word: str) -> list[Step]:
        """The round in which `strategy` looks for `word`, which may be any allowed word.

        If it is no secret, the hints take over where the strategy has nothing more to ask, as they
        do in the assistant.
        """
        played = []
        while at.queries_left and not at.is_won(word):
            query = at.candidates and strategy(at)
            if not query and word in at.candidates:
                break
            query = query or self._hint_at(widened(at))
            played.append(step(at, query, word))
            at = at.after(query, played[-1].response)
        return played

    def _before(self, turn: int | None = None) -> Position:
        """The position before that turn, counted from 0; by default, before the next."""
        return Position(self.problem, len(self.secret), self.history[:turn])

    def _hint_at(self, position: Position) -> str:
        if position.place not in self._hints:
            self._hints[position.place] = suggest(position, self._likeliest_first)
        return self._hints[position.place]

    def _check_not_over(self) -> None:
        if self.over:
            raise MelbotError("this game is over")
