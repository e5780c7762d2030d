"""A round for a person to play."""

import random
from collections.abc import Iterable
from functools import cached_property

from melbot.core.checks import is_whole
from melbot.core.errors import MelbotError
from melbot.play.advice import suggest
from melbot.play.steps import Step, play_out, step
from melbot.play.typed import read_query
from melbot.problem import Position, Problem, make_problem
from melbot.rules import Rules
from melbot.rules.legality import why_illegal
from melbot.words import WordList
from melbot.words.word_list import as_word_list


class Game:
    """Keeps a secret, and answers queries. The arguments are those of `fit`.

    `number` is the secret's position among the secrets as they were given, from 1. By default it
    is drawn at random.

    >>> game = Game(["pear", "bear", "plum"], number=2)
    >>> game.ask("pear"), game.ask("Bear"), game.won
    ('_ e a r', 'b e a r', True)
    """

    def __init__(
        self,
        words: Iterable[str],
        *,
        rules: str | Rules = "melbot",
        queries: Iterable[str] | None = None,
        length: int | None = None,
        max_queries: int | None = None,
        number: int | None = None,
    ) -> None:
        self._words = as_word_list(words)
        self._problem = make_problem(
            self._words, rules=rules, queries=queries, length=length, max_queries=max_queries
        )
        self.rules = self._problem.rules
        self.secrets = secrets_in_order(self._words, self._problem)
        self.start(number)

    def start(self, number: int | None = None) -> None:
        """Begin the game of this number, or a random one."""
        self.number, self.secret = draw(self.secrets, number)
        self._position = Position(self._problem, len(self.secret))
        self._hints: dict[tuple[tuple[str, str], ...], str] = {}
        self._given_up = False

    def ask(self, query: str) -> str:
        """The response. A query that may not be asked raises `MelbotError`, and costs no turn."""
        self._check_not_over()
        query = read_query(query, self.rules, len(self.secret))
        self._problem.query_index(query)
        if reason := why_illegal(self.rules, query, self.history):
            raise MelbotError(reason)
        response = self.rules.respond(query, self.secret)
        self._position = self._position.after(query, response)
        return response

    def hint(self) -> str:
        """What the solver would ask now. It knows no more than the player does."""
        self._check_not_over()
        return self._suggest(self._position)

    def give_up(self) -> None:
        self._check_not_over()
        self._given_up = True

    def review(self) -> list[tuple[Step, Step]]:
        """Each move so far, beside the one that the solver would have made in its place."""
        moves, position = [], Position(self._problem, len(self.secret))
        for query, response in self.history:
            advised = self._suggest(position)
            moves.append((step(position, query, self.secret), step(position, advised, self.secret)))
            position = position.after(query, response)
        return moves

    def solution(self) -> list[Step]:
        """The solver's own round, from the start."""
        return list(play_out(self._problem, self.secret, self._suggest))

    def is_listed(self, word: str) -> bool:
        """Whether `word` is among the secrets or the queries."""
        return word in self._problem.indices

    @property
    def history(self) -> tuple[tuple[str, str], ...]:
        """Each query with its response."""
        return self._position.history

    @property
    def queries_left(self) -> int:
        return self._position.queries_left

    @property
    def unused_letters(self) -> list[str]:
        """The letters of the lists that no query has had yet."""
        return sorted(self._alphabet.difference(*(query for query, _ in self.history)))

    @property
    def won(self) -> bool:
        return bool(self.history) and self.history[-1][0] == self.secret

    @property
    def over(self) -> bool:
        return self.won or self._given_up or not self.queries_left

    @cached_property
    def _alphabet(self) -> set[str]:
        return set("".join(self._problem.queries))

    def _suggest(self, position: Position) -> str:
        if position.history not in self._hints:
            self._hints[position.history] = suggest(position, self._words)
        return self._hints[position.history]

    def _check_not_over(self) -> None:
        if self.over:
            raise MelbotError("this game is over")


def secrets_in_order(words: WordList, problem: Problem) -> tuple[str, ...]:
    """The problem's secrets in the order of the user's list, by which games are numbered."""
    secrets = set(problem.secrets)
    return tuple(word for word in words if word in secrets)


def draw(secrets: tuple[str, ...], number: int | None) -> tuple[int, str]:
    """The number and the secret of that game, or of a random one."""
    if number is None:
        number = random.randint(1, len(secrets))
    if not is_whole(number, 1, len(secrets)):
        raise MelbotError(f"there is no game {number!r}: they run from 1 to {len(secrets)}")
    return number, secrets[number - 1]
