"""The Melbot game, vectorised."""

from __future__ import annotations

import numpy as np

from melbot.core.game import FastGame
from melbot.core.letters import family_labels, letter_matrix, word_lengths
from melbot.core.nodes import Nodes
from melbot.core.shortlist import (
    best_candidates,
    best_of_pool,
    most_typical,
    pool_blocks,
    pool_scores,
    trait_cells,
    trait_letters,
    trait_worth,
)

# Per unit of effort: the candidates and the other words shortlisted, and the words they come from.
CANDIDATES, OTHERS, POOL = 2, 12, 3072
# At the least effort a node tries so many candidates. Up to the second figure, it takes its first.
HASTY_CANDIDATES, UNRANKED = 6, 8
# In a list of up to so many words, numpy's overhead is most of a shortlist's time. There the
# lengths share one in bands. Short words stand apart, since many words are alike to them.
BANDED_WORDS, BAND_ENDS = 16_384, np.array([4, 6])
# Trait scores are worked out so many at a time, to bound memory, but too few nodes are slow.
MAX_SCORES, MIN_NODES = 1 << 19, 16


class MaskGame(FastGame):
    """Responses are `mask_code`s. A word's traits are its letters, each in its position."""

    hides_positions = True

    def __init__(self, queries: list[str], secret_count: int) -> None:
        lengths = word_lengths(queries)
        self.lengths = lengths[:secret_count]
        self.response_bits = int(self.lengths.max())
        self._queries = letter_matrix(queries, lengths, mask_bits(lengths.max()))
        # Secrets are padded with another value than queries, so that padding never matches.
        self._secrets = self._queries[:secret_count].copy()
        self._secrets[self._secrets == 0] = np.iinfo(self._secrets.dtype).max
        letters = trait_letters(self._queries[:, : self.response_bits]).T
        self._alphabet = int(letters.max()) + 1
        self._traits = letters.astype(np.int16, order="C")
        self._traits += np.arange(len(letters), dtype=np.int16)[:, None] * np.int16(self._alphabet)
        self._in_order = np.array(sorted(range(len(queries)), key=queries.__getitem__))
        self._shared_prefix = shared_prefixes(self._queries.take(self._in_order, axis=0))
        self._places = self._in_order.argsort(kind="stable")
        self._firsts_alike: np.ndarray | None = None  # [length, place]
        self._cuts: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        self._pools: dict[tuple[int, int], tuple[np.ndarray, np.ndarray]] = {}

    def responses(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        query_letters, secret_letters = self._cut_to(self.lengths.take(secrets).max(initial=1))
        return mask_codes(query_letters.take(queries, axis=0), secret_letters.take(secrets, axis=0))

    def responses_in(self, nodes: Nodes, queries: np.ndarray) -> np.ndarray:
        query_letters, secret_letters = self._cut_to(self.lengths.take(nodes.first()).max())
        # Each node's first candidate is asked too, to see in which positions the others differ.
        asked = query_letters.take(np.concatenate([nodes.first()[None], queries]), axis=0)
        secrets = secret_letters.take(nodes.candidates, axis=0)
        shown = mask_codes(asked.repeat(nodes.sizes, axis=1), secrets)
        whole, known = shown[0].take(nodes.starts), np.bitwise_and.reduceat(shown[0], nodes.starts)
        return ~shown[1:] & (whole ^ known).repeat(nodes.sizes)

    def shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        if effort == 1:
            return self._some_candidates(nodes)
        lengths, is_banded = self.lengths[nodes.first()], len(self._queries) <= BANDED_WORDS
        most = max(MAX_SCORES // min(POOL * effort, len(self._queries)), MIN_NODES)
        bands = nodes.cut(BAND_ENDS.searchsorted(lengths) if is_banded else lengths)
        parts = [part for band in bands for part in band.portions(most)]
        listed = np.concatenate([self._best_words(part, effort) for part in parts], axis=1)
        return self._shortest_alike(listed, lengths) if is_banded else listed

    def certain_losses(self, candidates: np.ndarray, queries_left: int) -> int:
        """Of words that differ in one position only, each query singles out one at most."""
        labels = family_labels(self._secrets[candidates, : self.lengths[candidates[0]]])
        return max(int(np.maximum(np.bincount(at) - queries_left, 0).sum()) for at in labels)

    def distinct_queries(self, length: int) -> np.ndarray:
        """One query for each different beginning of this length: the shortest that has it.

        So a query that extends a secret is never asked, and a mask without an underscore always
        is a win.
        """
        return self._in_order.compress(self._shared_prefix < length)

    def _cut_to(self, length: int) -> tuple[np.ndarray, np.ndarray]:
        """The first columns of the queries and secrets. Most work is on short words."""
        columns = mask_bits(length)
        if columns not in self._cuts:
            queries, secrets = self._queries[:, :columns], self._secrets[:, :columns]
            self._cuts[columns] = queries.copy(), secrets.copy()
        return self._cuts[columns]

    def _some_candidates(self, nodes: Nodes) -> np.ndarray:
        listed = nodes.candidates[nodes.slots(HASTY_CANDIDATES)]
        if len(large := (nodes.sizes > UNRANKED).nonzero()[0]):
            parts = nodes.take(large).portions(MAX_SCORES // POOL)
            best = [best_candidates(p, *self._traits_of(p), HASTY_CANDIDATES) for p in parts]
            listed[:, large] = np.concatenate(best, axis=1)
        return listed

    def _best_words(self, nodes: Nodes, effort: int) -> np.ndarray:
        cells, worth = self._traits_of(nodes)
        blocks, pool_traits = self._pool(len(cells), effort)
        candidates = best_candidates(nodes, cells, worth, CANDIDATES * effort)
        others = best_of_pool(blocks, pool_scores(pool_traits, worth), OTHERS * effort)
        return np.concatenate([candidates, others])

    def _traits_of(self, nodes: Nodes) -> tuple[np.ndarray, np.ndarray]:
        """Their cells and their worth. Past the end of a node's words, no trait is worth a bit."""
        length = int(self.lengths[nodes.first()].max())
        cells = trait_cells(nodes, self._traits[:length])
        return cells, trait_worth(nodes, cells, length * self._alphabet, self.weights)

    def _shortest_alike(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """For each word, the one of `distinct_queries(length)` that begins as it does."""
        if self._firsts_alike is None:
            is_distinct = self._shared_prefix < np.arange(self.response_bits + 1)[:, None]
            places = np.arange(len(self._queries), dtype=np.uint16)
            self._firsts_alike = np.maximum.accumulate(is_distinct * places, axis=1)
        return self._in_order[self._firsts_alike[lengths, self._places[words]]]

    def _pool(self, length: int, effort: int) -> tuple[np.ndarray, np.ndarray]:
        """The words to shortlist from, in blocks, and their traits."""
        if (length, effort) not in self._pools:
            pool, traits = self.distinct_queries(length), self._traits[:length]
            if len(pool) > POOL * effort:
                secrets = (self.lengths == length).nonzero()[0]
                pool = most_typical(pool, secrets, traits, length * self._alphabet, POOL * effort)
            blocks = pool_blocks(pool, OTHERS * effort)
            self._pools[length, effort] = blocks, traits.take(blocks.ravel(), axis=1)
        return self._pools[length, effort]


def mask_codes(queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
    """[...] The responses, given the letters of both as [..., position]."""
    matches = queries == secrets
    codes = np.packbits(matches.ravel(), bitorder="little").view(f"<u{matches.shape[-1] // 8}")
    return codes.reshape(matches.shape[:-1])


def mask_bits(length: int) -> int:
    """The width of the narrowest integer that holds a mask of this length."""
    return max(8, 1 << (int(length) - 1).bit_length())


def shared_prefixes(letters: np.ndarray) -> np.ndarray:
    """[word] How many letters each of these distinct words begins with like the one before."""
    return np.concatenate([[0], (letters[1:] != letters[:-1]).argmax(axis=1)])
