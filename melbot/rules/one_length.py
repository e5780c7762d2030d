"""What Wordle and Mastermind share: words of one length, whose letters are matched copy by copy."""

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.letters import letter_matrix, word_lengths
from melbot.core.nodes import Nodes
from melbot.rules.base import Rules
from melbot.rules.full_game import FullGame

MAX_LENGTH = 15  # The codes of longer responses would not fit their integers.


class OneLengthGame(FullGame):
    """Letters are [position, ..., word], so that each step works on whole arrays of bytes."""

    def __init__(self, rules: Rules, queries: list[str], secret_count: int) -> None:
        super().__init__(rules, queries, secret_count)
        length = len(queries[0])
        self.lengths = np.full(secret_count, length)
        self._letters = letter_matrix(queries, word_lengths(queries), length).T.copy()

    @staticmethod
    def can_play(rules: Rules) -> bool:
        return rules.one_length and rules.max_length <= MAX_LENGTH

    def responses(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        return self._codes(self._letters.take(queries, axis=1), self._letters.take(secrets, axis=1))

    def responses_in(self, nodes: Nodes, queries: np.ndarray) -> np.ndarray:
        asked = self._letters.take(queries, axis=1).repeat(nodes.sizes, axis=2)
        return self._codes(asked, self._letters.take(nodes.candidates, axis=1))

    def _codes(self, asked: np.ndarray, hidden: np.ndarray) -> np.ndarray:
        """The responses, given the letters of the queries and of the secrets."""
        raise NotImplementedError


def letter_pairs(query: str, secret: str) -> list[tuple[str, str]]:
    if len(query) != len(secret):
        raise MelbotError(f"the query {query!r} does not have {len(secret)} letters")
    return list(zip(query, secret, strict=True))


def count_true(conditions: list[np.ndarray]) -> np.ndarray:
    """How many of the conditions hold, element by element. Overwrites the first."""
    count = conditions[0].view(np.uint8)
    for condition in conditions[1:]:
        count += condition.view(np.uint8)
    return count


def has_fact(letter: str, count: int, exactly: bool) -> str:
    """That the secret has `letter` so many times, or at least so many."""
    if exactly:
        return f"has {letter} {times(count)}"
    return f"has {letter}" + (f" at least {times(count)}" if count > 1 else "")


def none_of(letters: list[str]) -> list[str]:
    """The fact that the secret lacks these, if there are any."""
    return [f"no {', '.join(letters)}"] if letters else []


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
