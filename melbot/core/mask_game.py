"""The Melbot game, vectorised."""

from __future__ import annotations

import numpy as np

from melbot.core.game import FastGame
from melbot.core.letters import family_labels, letter_matrix, word_lengths
from melbot.core.nodes import Nodes
from melbot.core.shortlist import (
    best_candidates,
    best_of_pool,
    pool_blocks,
    pool_scores,
    spread,
    trait_counts,
    trait_letters,
    trait_worth,
)

# Per unit of effort: the candidates and the other words shortlisted, and the words they come from.
CANDIDATES = 4
OTHERS = 8
POOL = 2048
MAX_SCORES = 1 << 19


class MaskGame(FastGame):
    """Responses are `mask_code`s. A word's traits are its letters, each in its position."""

    def __init__(self, queries: list[str], secret_count: int) -> None:
        lengths = word_lengths(queries)
        self.lengths = lengths[:secret_count]
        self.response_bits = int(self.lengths.max())
        self._queries = letter_matrix(queries, lengths, mask_bits(lengths.max()))
        # Secrets are padded with another value than queries, so that padding never matches.
        self._secrets = self._queries[:secret_count].copy()
        self._secrets[self._secrets == 0] = np.iinfo(self._secrets.dtype).max
        self._trait_letters = trait_letters(self._queries)
        self._alphabet = int(self._trait_letters.max()) + 1
        self._in_order = np.array(sorted(range(len(queries)), key=queries.__getitem__))
        self._shared_prefix = shared_prefixes(self._queries.take(self._in_order, axis=0))
        self._cuts: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        self._pools: dict[tuple[int, int], tuple[np.ndarray, np.ndarray]] = {}

    def responses(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        columns = mask_bits(self.lengths.take(secrets).max(initial=1))
        query_letters, secret_letters = self._cut_to(columns)
        matches = query_letters.take(queries, axis=0) == secret_letters.take(secrets, axis=0)
        codes = np.packbits(matches.ravel(), bitorder="little").view(f"<u{columns // 8}")
        return codes.reshape(matches.shape[:-1])

    def shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        most = max(MAX_SCORES // min(POOL * effort, len(self._queries)), 16)
        by_length = nodes.cut(self.lengths[nodes.first()])
        parts = [part for alike in by_length for part in alike.portions(most)]
        return np.hstack([self._shortlist_one_length(part, effort) for part in parts])

    def stand_in(self, query: int, length: int) -> int:
        """A secret that `query` extends splits alike and can win, so it is asked instead."""
        letters = self._queries[query, :length]
        same = (self.lengths == length) & (self._secrets[:, :length] == letters).all(axis=1)
        return int(same.argmax()) if same.any() else query

    def certain_losses(self, candidates: np.ndarray, queries_left: int) -> int:
        """Of words that differ in one position only, each query singles out one at most."""
        labels = family_labels(self._secrets[candidates, : self.lengths[candidates[0]]])
        return max(int(np.maximum(np.bincount(at) - queries_left, 0).sum()) for at in labels)

    def distinct_queries(self, length: int) -> np.ndarray:
        """One query for each different beginning of this length: the shortest that has it.

        So a query that extends a secret is never asked, and a mask without an underscore always
        is a win.
        """
        return self._in_order[self._shared_prefix < length]

    def _cut_to(self, columns: int) -> tuple[np.ndarray, np.ndarray]:
        """The first columns of the queries and secrets. Most work is on short words."""
        if columns not in self._cuts:
            self._cuts[columns] = (
                self._queries[:, :columns].copy(),
                self._secrets[:, :columns].copy(),
            )
        return self._cuts[columns]

    def _shortlist_one_length(self, nodes: Nodes, effort: int) -> np.ndarray:
        length = int(self.lengths[nodes.candidates[0]])
        traits = self._traits(nodes.candidates, length)
        worth = trait_worth(nodes, trait_counts(nodes, traits, length * self._alphabet), length)
        blocks, pool_traits = self._pool(length, effort)
        candidates = best_candidates(nodes, traits, worth, CANDIDATES * effort)
        others = best_of_pool(blocks, pool_scores(pool_traits, worth), OTHERS * effort)
        return np.concatenate([candidates, others])

    def _traits(self, words: np.ndarray, length: int) -> np.ndarray:
        """[position, word]"""
        letters = self._trait_letters.take(words, axis=0)[:, :length]
        return letters.T.astype(np.intp, order="C") + np.arange(length)[:, None] * self._alphabet

    def _pool(self, length: int, effort: int) -> tuple[np.ndarray, np.ndarray]:
        if (length, effort) not in self._pools:
            pool = spread(self.distinct_queries(length), POOL * effort)
            blocks = pool_blocks(pool, OTHERS * effort)
            self._pools[length, effort] = blocks, self._traits(blocks.ravel(), length)
        return self._pools[length, effort]


def mask_bits(length: int) -> int:
    """The width of the narrowest integer that holds a mask of this length."""
    return max(8, 1 << (int(length) - 1).bit_length())


def shared_prefixes(letters: np.ndarray) -> np.ndarray:
    """[word] How many letters each of these distinct words begins with like the one before."""
    return np.concatenate([[0], (letters[1:] != letters[:-1]).argmax(axis=1)])
