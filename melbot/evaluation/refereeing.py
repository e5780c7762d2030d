"""The referee. It knows a player through the protocol alone, so it catches a learner's mistakes."""

import operator
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, SupportsIndex

from melbot.core.checks import check_count, checked_words
from melbot.core.errors import MelbotError
from melbot.core.masks import mask
from melbot.evaluation.figures import Figures, Round
from melbot.problem import Problem
from melbot.rules import Melbot, Rules
from melbot.rules.base import History


class PlayerNode(Protocol):
    """A point in a round."""

    @property
    def is_leaf(self) -> bool: ...

    def get_child(self, response: str, /) -> "PlayerNode": ...

    def get_query(self) -> SupportsIndex: ...


class Player(Protocol):
    """Anything that plays: a tree, or a solver that makes its nodes as it goes."""

    @property
    def root(self) -> PlayerNode: ...


def referee(
    player: Player,
    secrets: Iterable[str],
    *,
    queries: Sequence[str] | None = None,
    rules: Rules | None = None,
    max_queries: int | None = None,
    prefix_wins: bool = False,
) -> Figures:
    """Play one round for each secret. Whatever the player raises is passed on.

    The player's indices refer to `queries`, by default the secrets. The default rules are
    Melbot's, and the default `max_queries` is that of the rules. With `prefix_wins`, a query that
    starts with the secret wins too, as `abler` does for `able` in the course's own grader.
    """
    secrets, rules = as_played(player, secrets, "secrets"), rules or Melbot()
    listed = secrets if queries is None else as_played(player, queries, "queries")
    limit = rules.max_queries if max_queries is None else max_queries
    check_count("max_queries", limit)
    terms = Terms(listed, rules, limit, prefix_wins)
    return Figures(tuple(terms.record(player.root, secret).round for secret in secrets))


def as_played(player: Player, words: Iterable[str], name: str) -> list[str]:
    """A model has its own letters. Any other player counts characters."""
    problem, checked = getattr(player, "problem", None), checked_words(words, name)
    return list(map(problem.listed if isinstance(problem, Problem) else str, checked))


class NoIndexError(MelbotError):
    """`get_query` gave no integer. It may still be a number that lies outside the list."""

    def __init__(self, answer: object, is_outside: bool) -> None:
        self.shown, self.is_outside = reprlib.repr(answer), is_outside
        super().__init__(f"get_query() returned {self.shown}, not an integer index into the words")


class Forfeit(NamedTuple):
    """An index outside the list, or else that of a query which an `earlier_turn` forbids."""

    answer: Any
    earlier_turn: tuple[str, str] | None = None


class Record(NamedTuple):
    """A round, and the words asked in it. None stands for its `forfeit`."""

    round: Round
    asked: list[str | None]
    forfeit: Forfeit | None = None


@dataclass(frozen=True)
class Terms:
    """The terms on which every round is played.

    With `floats_forfeit`, a number outside the list, such as `inf`, need not be an integer.
    """

    queries: list[str]
    rules: Rules
    max_queries: int
    prefix_wins: bool = False
    floats_forfeit: bool = False

    def record(self, root: PlayerNode, secret: str) -> Record:
        """Play the round for this secret."""
        node, response = root, mask("", secret)
        history: list[tuple[str, str]] = []
        asked: list[str | None] = []
        lost = Round(secret, int(self.max_queries), False)
        while len(asked) < self.max_queries:
            is_last = node.is_leaf
            if not is_last:
                node = node.get_child(response)
            answer = node.get_query()
            query = self._query_at(answer)
            if query is None:
                return Record(lost, [*asked, None], Forfeit(answer))
            if self.rules.restricts and (turn := self._turn_against(query, history)):
                return Record(lost, [*asked, None], Forfeit(answer, turn))
            asked.append(query)
            won = query.startswith(secret) if self.prefix_wins else query == secret
            if won or is_last:
                return Record(Round(secret, len(asked), won), asked)
            response = self.rules.respond(query, secret)
            history.append((query, response))
        return Record(lost, asked)

    def _query_at(self, answer: Any) -> str | None:
        """The word that this index stands for, or None outside the list."""
        try:
            index = operator.index(answer)
        except TypeError:
            is_outside = self._is_outside(answer)
            if is_outside and self.floats_forfeit:
                return None
            raise NoIndexError(answer, is_outside) from None
        return self.queries[index] if 0 <= index < len(self.queries) else None

    def _is_outside(self, answer: Any) -> bool:
        try:
            return not 0 <= answer < len(self.queries)
        except (TypeError, ValueError):  # It is no number, or an array of several.
            return False

    def _turn_against(self, query: str, history: History) -> tuple[str, str] | None:
        return next((turn for turn in history if not self.rules.allows(query, *turn)), None)
