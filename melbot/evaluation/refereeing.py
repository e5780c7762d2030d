"""The referee. It knows a player through the protocol alone, so it catches a learner's mistakes."""

import operator
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, SupportsIndex

from melbot.core.checks import check_count, checked_words
from melbot.core.errors import MelbotError
from melbot.core.masks import mask
from melbot.evaluation.figures import Figures, Round
from melbot.rules import Melbot, Rules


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
    secrets = checked_words(secrets, "secrets")
    rules = Melbot() if rules is None else rules
    terms = Terms(
        queries=secrets if queries is None else checked_words(queries, "queries"),
        rules=rules,
        max_queries=rules.max_queries if max_queries is None else max_queries,
        prefix_wins=prefix_wins,
    )
    return Figures(tuple(terms.play(player, secret) for secret in secrets))


class OutsideNumberError(MelbotError):
    """`get_query` gave a number that lies outside the list, and is no integer."""


@dataclass(frozen=True)
class Terms:
    """The terms on which every round is played.

    With `floats_forfeit`, a number outside the list, such as `inf`, need not be an integer.
    """

    queries: list[str]
    rules: Rules
    max_queries: int
    prefix_wins: bool
    floats_forfeit: bool = False

    def __post_init__(self) -> None:
        check_count("max_queries", self.max_queries)

    def play(self, player: Player, secret: str) -> Round:
        return self.play_recorded(player, secret)[0]

    def play_recorded(self, player: Player, secret: str) -> tuple[Round, list[str | None]]:
        """A round, and the words asked in it. None stands for a forfeit, which ends the round."""
        node, response = player.root, mask("", secret)
        history: list[tuple[str, str]] = []
        asked: list[str | None] = []
        while len(asked) < self.max_queries:
            is_last = node.is_leaf
            if not is_last:
                node = node.get_child(response)
            query = self._query_at(node)
            if query is None or not self._is_legal(query, history):
                asked.append(None)
                break
            asked.append(query)
            won = query.startswith(secret) if self.prefix_wins else query == secret
            if won or is_last:
                return Round(secret, len(asked), won), asked
            response = self.rules.respond(query, secret)
            history.append((query, response))
        return Round(secret, int(self.max_queries), False), asked

    def _query_at(self, node: PlayerNode) -> str | None:
        """The word that `node` asks, or None for an index outside the list."""
        answer = node.get_query()
        try:
            index = operator.index(answer)
        except TypeError:
            is_outside = self._is_outside(answer)
            if is_outside and self.floats_forfeit:
                return None
            raise (OutsideNumberError if is_outside else MelbotError)(
                f"get_query() returned {reprlib.repr(answer)}, not an integer index into the words"
            ) from None
        return None if self._is_outside(index) else self.queries[index]

    def _is_outside(self, answer: Any) -> bool:
        try:
            return not 0 <= answer < len(self.queries)
        except (TypeError, ValueError):  # It is no number, or an array of several.
            return False

    def _is_legal(self, query: str, history: list[tuple[str, str]]) -> bool:
        return not self.rules.restricts or all(self.rules.allows(query, *turn) for turn in history)
