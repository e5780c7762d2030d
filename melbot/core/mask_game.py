"""The Melbot game, vectorised."""

from __future__ import annotations

import numpy as np

from melbot.core.game import FastGame
from melbot.core.letters import family_labels, letter_matrix, word_lengths
from melbot.core.nodes import Nodes
from melbot.core.shortlist import Pool, best_candidates, most_typical

# Per unit of effort: the candidates and the other words shortlisted, and the words they come from.
CANDIDATES, OTHERS, POOL = 2, 12, 3072
# At the least effort a node tries so many candidates. Up to the second figure, it takes its first.
HASTY_CANDIDATES, UNRANKED = 6, 8
# In a list of up to so many words, numpy's overhead is most of a shortlist's time. There the
# lengths share one in bands. Short words stand apart, since many words are alike to them.
BANDED_WORDS, BAND_ENDS = 16_384, np.array([4, 6])
# Enough for any alphabet. Syllables and ideographs are folded onto these, to keep tables small.
TRAIT_LETTERS = 0b111111
# Trait scores are worked out so many at a time, to bound memory, but too few nodes are slow.
MAX_SCORES, MIN_NODES = 1 << 19, 16


class MaskGame(FastGame):
    """Responses are `mask_code`s. A word's traits are its letters, each in its position."""

    hides_positions = True

    def __init__(self, queries: list[str], secret_count: int) -> None:
        lengths = word_lengths(queries)
        self.lengths = lengths[:secret_count]
        longest = self.lengths.max()
        letters = letter_matrix(queries, lengths, mask_bits(lengths.max()))
        # Padding must never match, so that of the secrets wraps round from 0 to the unused largest.
        self._secrets = letters[:secret_count] - (letters[:secret_count] == 0)
        # Most work is on short words, which need only the first columns.
        self._cuts = {
            bits: [np.ascontiguousarray(words[:, :bits]) for words in (letters, self._secrets)]
            for bits in (8, 16, 32, 64)
        }
        folded = letters[:, :longest].T & TRAIT_LETTERS
        self._alphabet = int(folded.max()) + 1
        self._traits = folded.astype(np.int16, order="C")
        self._traits += np.arange(longest, dtype=np.int16)[:, None] * self._alphabet
        self._in_order = np.array(sorted(range(len(queries)), key=queries.__getitem__))
        self._shared_prefix = shared_prefixes(letters.take(self._in_order, axis=0))
        self._places = self._in_order.argsort(kind="stable")
        self._firsts_alike: np.ndarray | None = None  # [length, place]
        self._pools: dict[tuple[int, int], Pool] = {}

    def responses(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        query_letters, secret_letters = self._cut_for(secrets)
        return mask_codes(query_letters.take(queries, axis=0), secret_letters.take(secrets, axis=0))

    def responses_in(self, nodes: Nodes, queries: np.ndarray) -> np.ndarray:
        query_letters, secret_letters = self._cut_for(nodes.first())
        # Each node's first candidate is asked too, to see in which positions the others differ.
        asked = query_letters.take(np.concatenate([nodes.first()[None], queries]), axis=0)
        secrets = secret_letters.take(nodes.candidates, axis=0)
        shown = mask_codes(asked.repeat(nodes.sizes, axis=1), secrets)
        whole, known = shown[0].take(nodes.starts), np.bitwise_and.reduceat(shown[0], nodes.starts)
        return ~shown[1:] & (whole ^ known).repeat(nodes.sizes)

    def shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        if effort == 1:
            return self._some_candidates(nodes)
        lengths, is_banded = self.lengths[nodes.first()], len(self._in_order) <= BANDED_WORDS
        most = max(MAX_SCORES // min(POOL * effort, len(self._in_order)), MIN_NODES)
        bands = nodes.cut(BAND_ENDS.searchsorted(lengths) if is_banded else lengths)
        parts = [part for band in bands for part in band.portions(most)]
        listed = np.concatenate([self._best_words(part, effort) for part in parts], axis=1)
        return self._shortest_alike(listed, lengths) if is_banded else listed

    def certain_losses(self, candidates: np.ndarray, queries_left: int) -> int:
        """Of words that differ in one position only, each query singles out one at most."""
        labels = family_labels(self.masked_letters(candidates))
        return max(int(np.maximum(np.bincount(at) - queries_left, 0).sum()) for at in labels)

    def masked_letters(self, secrets: np.ndarray) -> np.ndarray:
        """[secret, position] The letters of secrets of one length."""
        return self._secrets[secrets, : self.lengths[secrets[0]]]

    def distinct_queries(self, length: int) -> np.ndarray:
        """One query for each different beginning of this length: the shortest that has it.

        So a query that extends a secret is never asked, and a mask without an underscore always
        is a win.
        """
        return self._in_order.compress(self._shared_prefix < length)

    def _longest(self, secrets: np.ndarray) -> int:
        return int(self.lengths.take(secrets).max(initial=1))

    def _cut_for(self, secrets: np.ndarray) -> list[np.ndarray]:
        """The letters of all queries and secrets, in as few columns as these secrets need."""
        return self._cuts[mask_bits(self._longest(secrets))]

    def _some_candidates(self, nodes: Nodes) -> np.ndarray:
        listed = nodes.candidates[nodes.slots(HASTY_CANDIDATES)]
        if len(large := (nodes.sizes > UNRANKED).nonzero()[0]):
            parts = nodes.take(large).portions(MAX_SCORES // POOL)
            listed[:, large] = np.hstack([self._ranked(p, HASTY_CANDIDATES)[0] for p in parts])
        return listed

    def _best_words(self, nodes: Nodes, effort: int) -> np.ndarray:
        candidates, worth = self._ranked(nodes, CANDIDATES * effort)
        pool = self._pool(len(worth) // self._alphabet, effort)
        return np.concatenate([candidates, pool.best(worth)])

    def _ranked(self, nodes: Nodes, count: int) -> tuple[np.ndarray, np.ndarray]:
        """`best_candidates`. Past the end of a node's words, no trait is worth a bit."""
        traits = self._traits[: self._longest(nodes.first())]
        return best_candidates(nodes, traits, len(traits) * self._alphabet, self.weights, count)

    def _shortest_alike(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """For each word, the one of `distinct_queries(length)` that begins as it does."""
        if self._firsts_alike is None:
            is_distinct = self._shared_prefix < np.arange(len(self._traits) + 1)[:, None]
            places = np.arange(len(self._in_order), dtype=np.uint16)
            self._firsts_alike = np.maximum.accumulate(is_distinct * places, axis=1)
        return self._in_order[self._firsts_alike[lengths, self._places[words]]]

    def _pool(self, length: int, effort: int) -> Pool:
        if (length, effort) not in self._pools:
            pool, traits = self.distinct_queries(length), self._traits[:length]
            if len(pool) > POOL * effort:
                secrets = (self.lengths == length).nonzero()[0]
                pool = most_typical(pool, secrets, traits, length * self._alphabet, POOL * effort)
            self._pools[length, effort] = Pool(pool, traits, OTHERS * effort)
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
