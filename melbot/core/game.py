"""All that the learner knows about a game."""

from __future__ import annotations

import numpy as np

from melbot.core.nodes import Nodes


class FastGame:
    """Rules applied to word lists, with words and responses as integers.

    The list of queries begins with the secrets, so query i wins exactly when the secret is i.
    No other secret gives the response that the win gives.

    lengths        [secret] what the player learns before the first query
    response_bits  every response is below 2 ** response_bits
    restricts      whether a response can make a query illegal

    Where `candidates_split_well`, trials try no other word in a small node.
    """

    lengths: np.ndarray
    response_bits: int
    restricts = False
    candidates_split_well = False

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

    def certain_losses(self, candidates: np.ndarray, queries_left: int) -> int:
        """How many of one node's rounds every strategy must lose, as far as is plain to see."""
        return 0

    def stand_in(self, query: int, length: int) -> int:
        """What to ask in place of `query` when the secret has this length."""
        return query
