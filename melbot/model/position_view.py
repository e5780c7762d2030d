"""What a function given as `choose` is shown of a position."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from melbot.problem import Position, Problem
from melbot.text import counted

# A call of numpy costs as much as some thousands of responses, and a function that asks for one
# query's groups mostly goes on to the next query's.
PAIRS_AT_ONCE = 8192


@dataclass(frozen=True)
class Leaf:
    """Ask this, and then give up."""

    query: str


class ResponseTexts:
    """The text of each fast response, worked out by the rules when it is first met."""

    def __init__(self, problem: Problem) -> None:
        self._respond = problem.rules.respond
        self._known: defaultdict[tuple[str, int], dict[int, str]] = defaultdict(dict)

    def grouped(
        self, query: str, secrets: Sequence[str], codes: Iterable[int]
    ) -> dict[str, list[str]]:
        texts = self._known[query, len(secrets[0])]
        groups: dict[str, list[str]] = {}
        for secret, code in zip(secrets, codes, strict=True):
            if code not in texts:
                texts[code] = self._respond(query, secret)
            groups.setdefault(texts[code], []).append(secret)
        return groups


class PositionView:
    """A point in a round, as a function given as `choose` sees it.

    >>> from melbot import fit
    >>> def most_groups(position):
    ...     return max(position.queries, key=lambda query: len(position.groups(query)))
    >>> fit(["bat", "cat", "cot", "dog"], choose=most_groups).path("dog")
    ['bat', 'dog']
    """

    def __init__(self, position: Position, texts: ResponseTexts) -> None:
        self._position, self._problem, self._texts = position, position.problem, texts
        size = len(position.candidates)
        self._block_rows = max(PAIRS_AT_ONCE // size, 1) if self._problem.game.vectorised else 1
        self._block_start, self._block = -1, np.zeros((0, size))

    @cached_property
    def candidates(self) -> list[str]:
        """The secrets that are still possible, sorted. There are at least two."""
        return list(self._position.candidates)

    @cached_property
    def queries(self) -> list[str]:
        """The words that may be asked here: the secrets, sorted, and then the others."""
        node, words = self._position.node, self._problem.queries
        if node.history is None:
            return list(words)
        legal = self._problem.game.legal_queries(node.history[0].tolist(), node.candidates[0])
        return [words[index] for index in legal.tolist()]

    @property
    def history(self) -> tuple[tuple[str, str], ...]:
        """Each query so far, with its response."""
        return self._position.history

    @property
    def queries_left(self) -> int:
        """How many the limit still allows, the one that is being chosen included."""
        return self._position.queries_left

    @cached_property
    def weights(self) -> dict[str, float]:
        """Each candidate's weight, which is 1 unless weights were given."""
        return {word: self._problem.weight_of([word]) for word in self._position.candidates}

    def groups(self, query: str) -> dict[str, list[str]]:
        """The candidates that give each response to `query`. The win is among them."""
        codes = self._responses(self._problem.query_index(query))
        return self._texts.grouped(query, self._position.candidates, codes.tolist())

    def leaf(self, query: str | None = None) -> Leaf:
        """Return this to end the tree here with `query`, by default the likeliest candidate.

        The rounds of the other candidates are lost. The referee asks a leaf's word once more after
        a miss, if the limit allows, so they are charged that query too.
        """
        likeliest = self._problem.heaviest_first(self._position.candidates)[0]
        return Leaf(likeliest if query is None else query)

    def __str__(self) -> str:
        position = self._position
        turns = ", ".join(f"{query}={response}" for query, response in position.history)
        size, letters = len(position.candidates), counted(position.length, "letter")
        place = f"after {turns}" if turns else "at the start"
        return f"{place}, with {counted(size, 'candidate')} of {letters}"

    def __repr__(self) -> str:
        return f"<Position {self}>"

    def _responses(self, query: int) -> np.ndarray:
        start = query - query % self._block_rows
        if start != self._block_start:
            queries = np.arange(start, min(start + self._block_rows, len(self._problem.queries)))
            secrets = self._position.node.candidates
            asked = queries[:, None].repeat(len(secrets), axis=1)
            self._block_start, self._block = start, self._problem.game.responses(asked, secrets)
        return self._block[query - start]


Choose = Callable[[PositionView], str | Iterable[str] | Leaf | None]
