"""Mastermind: the rules, their pegs as people write them, and the fast game."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.letters import letter_matrix, word_lengths
from melbot.core.nodes import Nodes
from melbot.core.shortlist import spread
from melbot.rules.base import Rules
from melbot.rules.full_game import FullGame
from melbot.rules.notation import Notation
from melbot.rules.sampling import most_telling
from melbot.rules.wordle import count_true

RESPONSE = re.compile("([0-9]{1,2})B([0-9]{1,2})W")

# Per unit of effort: the candidates and the other codes tried, and the queries shortlisted.
CANDIDATES = 32
POOL = 256
SHORTLIST = 12


class Mastermind(Rules):
    """A black peg (B) for each colour in its place, and a white (W) for each other one shared.

    >>> Mastermind().respond("aabc", "abad")
    '1B2W'
    """

    name = "mastermind"
    max_queries = 10
    one_length = True
    max_length = 15

    def respond(self, query: str, secret: str) -> str:
        if len(query) != len(secret):
            raise MelbotError(f"the query {query!r} does not have {len(secret)} letters")
        black = sum(asked == colour for asked, colour in zip(query, secret, strict=True))
        shared = (Counter(query) & Counter(secret)).total()
        return f"{black}B{shared - black}W"


def black_and_white(response: str) -> tuple[int, int]:
    match = isinstance(response, str) and RESPONSE.fullmatch(response)
    if not match:
        raise MelbotError(f"the response {response!r} is not black and white pegs such as '1B2W'")
    return int(match[1]), int(match[2])


def pegs_code(response: str, length: int | None = None) -> int:
    """Pegs as the integer that trees store: their place in order of all pegs, then of black ones.

    >>> [pegs_code(response) for response in ("0B0W", "0B1W", "1B0W", "0B2W", "4B0W")]
    [0, 1, 2, 3, 14]
    """
    black, white = black_and_white(response)
    shared = black + white
    if length is not None and shared > length:
        raise MelbotError(f"the response {response!r} has more than {length} pegs")
    return shared * (shared + 1) // 2 + black


class Pegs(Notation):
    pass


class MastermindGame(FullGame):
    """Responses are `pegs_code`s."""

    def __init__(self, rules: Rules, queries: list[str], secret_count: int) -> None:
        super().__init__(rules, queries, secret_count)
        length = len(queries[0])
        self.lengths = np.full(secret_count, length)
        self.response_bits = pegs_code(f"{length}B0W").bit_length()
        self._colours = colours = letter_matrix(queries, word_lengths(queries), length).T.copy()
        self._copies_before = np.array(
            [(colours[:at] == colours[at]).sum(axis=0) for at in range(length)], np.uint8
        )

    @staticmethod
    def can_play(rules: Rules) -> bool:
        return rules.one_length and rules.max_length <= Mastermind.max_length

    @staticmethod
    def encoder(length: int | None = None) -> Callable[[str], int]:
        return partial(pegs_code, length=length)

    def responses(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        # All are [position, ..., pair], so that each step works on whole arrays of bytes.
        asked, hidden = self._colours.take(queries, axis=1), self._colours.take(secrets, axis=1)
        copies = (count_true([colour == other for other in hidden]) for colour in asked)
        before = self._copies_before.take(queries, axis=1)
        shared = count_true([have > used for have, used in zip(copies, before, strict=True)])
        black = count_true([a == h for a, h in zip(asked, hidden, strict=True)])
        return shared * (shared + 1) // 2 + black

    def shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        pool = spread(np.arange(len(self.words)), POOL * effort)
        sample = nodes.sample(CANDIDATES * effort)
        queries = sample.candidates[sample.slots(int(sample.sizes.max()))]
        queries = np.vstack([queries, pool[:, None].repeat(len(nodes), axis=1)])
        return np.vstack([most_telling(self, nodes, queries, SHORTLIST * effort), nodes.first()])
