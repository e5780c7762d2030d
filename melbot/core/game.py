"""All that the learner knows about a game."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from melbot.core.nodes import Nodes
from melbot.core.weights import whole_weights

if TYPE_CHECKING:
    from collections.abc import Iterable

# About what all weights sum to. Each fits the low half of a 64-bit key.
MAX_MASS = 1 << 31


class FastGame:
    """Rules applied to word lists, with words and responses as integers.

    The list of queries begins with the secrets, so query i wins exactly when the secret is i.
    No other secret gives the response that the win gives.

    lengths    [secret] what the player learns before the first query
    restricts  whether a response can make a query illegal
    weights    [secret] how likely each is, as a positive integer; None if all are alike
    has_twins  whether a symmetry may make many queries score alike; a race then tries only one

    A game that `hides_positions` gives as `responses_in` a bit for each position that is still to
    be found. Its candidates split well, so at the least effort it shortlists only those.
    """

    lengths: np.ndarray
    restricts = False
    weights: np.ndarray | None = None
    hides_positions = False
    has_twins = False

    def weigh(self, weights: Iterable[float]) -> None:
        """Make the secrets this likely. One that weighs nothing gets the least weight there is."""
        whole = whole_weights(weights, MAX_MASS // 2)[0]
        scaled = np.maximum(whole * (MAX_MASS // int(whole.sum())), 1)
        self.weights = scaled if whole.min() < whole.max() else None

    def without_weights(self) -> FastGame:
        """A copy that shares the tables. It is made by hand, as `core` imports only numpy."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), weights=None)
        return copy

    def masses(self, nodes: Nodes) -> np.ndarray:
        """[node] The weight of its candidates together."""
        if self.weights is None or not len(nodes):
            return nodes.sizes
        return np.add.reduceat(self.weights[nodes.candidates], nodes.starts)

    def likeliest(self, nodes: Nodes, count: int = 1) -> np.ndarray:
        """[rank, node] The heaviest candidates; of equals, the first."""
        if self.weights is None:
            return nodes.candidates[nodes.slots(count)]
        keys = (nodes.owner.astype(np.int64) << 32) - self.weights[nodes.candidates]
        return nodes.candidates[keys.argsort(kind="stable")[nodes.slots(count)]]

    def responses(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        """[..., pair] The unsigned responses to `queries[..., pair]` for `secrets[pair]`."""
        raise NotImplementedError

    def responses_in(self, nodes: Nodes, queries: np.ndarray) -> np.ndarray:
        """[rank, candidate] Numbers that tell the responses to `queries[rank, node]` apart."""
        return self.responses(queries.take(nodes.owner, axis=1), nodes.candidates)

    def shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        """[rank, node] Legal queries worth scoring exactly, a candidate among them.

        The list grows in proportion to `effort`, which starts at 1. A node with too few words for
        it repeats one.
        """
        raise NotImplementedError

    def distinct_queries(self, length: int) -> np.ndarray:
        """All the queries worth asking of a secret of this length."""
        raise NotImplementedError

    def legal_queries(self, asked: list[int], secret: int) -> np.ndarray:
        """In a game that `restricts`, all that may follow once these were asked of this secret."""
        raise NotImplementedError

    def certain_losses(self, candidates: np.ndarray, queries_left: int) -> int:
        """How many of one node's rounds every strategy must lose, as far as is plain to see."""
        return 0
