"""What a function given as `choose` is shown of a position."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from melbot.problem import Position
from melbot.problem.exhaustive import legal_at
from melbot.text import counted

# A call of numpy costs as much as some thousands of responses, and a function that asks for one
# query's groups mostly goes on to the next query's.
PAIRS_AT_ONCE = 8192


@dataclass(frozen=True)
class Leaf:
    """Ask this, and then give up."""

    query: str


# [query, length][code] The text of each fast response, once the rules have been asked for it.
ResponseTexts = defaultdict[tuple[str, int], dict[int, str]]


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
        self._block = lru_cache(1)(self._responses)

    @cached_property
    def candidates(self) -> list[str]:
        """The secrets that are still possible, sorted. There are at least two."""
        return list(self._position.candidates)

    @cached_property
    def queries(self) -> list[str]:
        """The words that may be asked here: the secrets, sorted, and then the others."""
        problem = self._problem
        if not problem.rules.restricts:
            return list(problem.queries)
        return [problem.queries[at] for at in legal_at(problem.game, self._position.node).tolist()]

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
        block, row = divmod(self._problem.query_index(query), self._block_rows)
        codes = self._block(block)[row].tolist()
        texts = self._texts[query, self._position.length]
        groups: dict[str, list[str]] = {}
        for secret, code in zip(self._position.candidates, codes, strict=True):
            if code not in texts:
                texts[code] = self._problem.rules.respond(query, secret)
            groups.setdefault(texts[code], []).append(secret)
        return groups

    def leaf(self, query: str | None = None) -> Leaf:
        """Return this to end the tree here with `query`, by default the likeliest candidate.

        The rounds of the other candidates are lost. The referee asks a leaf's word once more after
        a miss, if the limit allows, so they are charged that query too.
        """
        return Leaf(query or self._problem.heaviest_first(self._position.candidates)[0])

    def __str__(self) -> str:
        position = self._position
        turns = ", ".join(f"{query}={response}" for query, response in position.history)
        size, letters = len(position.candidates), counted(position.length, "letter")
        place = f"after {turns}" if turns else "at the start"
        return f"{place}, with {counted(size, 'candidate')} of {letters}"

    def __repr__(self) -> str:
        return f"<Position {self}>"

    def _responses(self, block: int) -> np.ndarray:
        """[row, candidate] The codes for this block of the queries."""
        indices, secrets = range(len(self._problem.queries)), self._position.node.candidates
        queries = np.array(indices[block * self._block_rows :][: self._block_rows])
        return self._problem.game.responses(queries[:, None].repeat(len(secrets), axis=1), secrets)


Choose = Callable[[PositionView], str | Iterable[str] | Leaf | None]
