"""What a fast game offers beyond the learner's needs: to models, solvers and the search."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from melbot.core.game import FastGame
from melbot.rules.base import Rules


class Hints(NamedTuple):
    """A hint is a fact that a response can reveal, and that every later query must then keep.

    offered   [query, slot]   the hints that asking the query can reveal
    revealed  [hint, secret]  whether it does, for this secret
    kept      [hint, query]   whether the query keeps the hint
    """

    offered: np.ndarray
    revealed: np.ndarray
    kept: np.ndarray


class FullGame(FastGame):
    """The game on these distinct queries, of which the first `secret_count` are the secrets.

    The defaults are true of any game. One that knows more makes the search faster.

    vectorised  whether responses come from numpy, and not from `respond` pair by pair
    """

    vectorised = True

    def __init__(self, rules: Rules, queries: list[str], secret_count: int) -> None:
        self.rules = rules
        self.words = queries
        self.restricts = rules.restricts

    @staticmethod
    def can_play(rules: Rules) -> bool:
        """Whether the rules keep within the bounds on length that the arrays rely on."""
        return True

    @staticmethod
    def encoder(length: int | None = None) -> Callable[[str], int]:
        """What turns a response's text into its integer. `length` is the secret's, if known."""
        raise NotImplementedError

    def distinct_queries(self, length: int) -> np.ndarray:
        """The queries worth asking of a secret of this length."""
        return np.arange(len(self.words))

    def row_maker(self, queries: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """What gives the responses to all these queries for some secrets, as [secret, query]."""
        return lambda secrets: self.responses(queries[None], secrets[:, None])

    def stand_in(self, query: int, length: int) -> int:
        """What to ask in place of a given opener when the secret has this length."""
        return query

    def code_bits(self, length: int) -> int:
        """Every response for a secret of this length is below 2 to this power."""
        return 64

    def masked_letters(self, secrets: np.ndarray) -> np.ndarray:
        """[secret, position] The letters, if a response tells only which match; else nothing."""
        return np.zeros((0, 0), np.uint8)

    def hints(self) -> Hints:
        """For a game that `restricts`."""
        raise NotImplementedError

    def maybe_legal(self, queries: np.ndarray, asked: list[int], secret: int) -> np.ndarray:
        """`queries`, less those that are quickly seen to be illegal once these were `asked`."""
        return queries

    def legal_queries(self, asked: list[int], secret: int) -> np.ndarray:
        """All that may follow once these were `asked` of this secret, ascending."""
        return self.maybe_legal(np.arange(len(self.words)), asked, secret)

    def digests(self) -> list[str]:
        """What tells these rules from others of the same name."""
        return []
