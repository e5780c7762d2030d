"""Wordle, vectorised."""

import numpy as np

from melbot.core.game import Game
from melbot.core.letters import letter_matrix, word_lengths
from melbot.core.nodes import Nodes
from melbot.core.shortlist import (
    best_candidates,
    best_of_pool,
    pool_blocks,
    pool_scores,
    spread,
    trait_counts,
    trait_worth,
)
from melbot.rules.hints import Hints

# Per unit of effort: the candidates and the other words shortlisted, and the words they come from.
CANDIDATES = 12
OTHERS = 48
POOL = 16384
MAX_SCORES = 1 << 20


class WordleGame(Game):
    """Responses are `marks_code`s.

    A word has two traits for each letter: "e in third place", which green reveals, and "a second
    e", which any colour reveals. Those are also exactly the hints that hard mode enforces.
    """

    def __init__(self, queries: list[str], secret_count: int, *, hard: bool = False) -> None:
        length = len(queries[0])
        self.lengths = np.full(secret_count, length)
        self.response_bits = (3**length - 1).bit_length()
        self._response_type = np.min_scalar_type(3**length - 1)
        self.restricts = hard
        self._letters = letter_matrix(queries, word_lengths(queries), length).T.copy()
        self._traits = word_traits(self._letters)
        self._trait_count = int(self._traits.max()) + 1

    def responses(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        # Both are [position, ..., pair], so that each step works on whole arrays of bytes.
        asked, hidden = self._letters.take(queries, axis=1), self._letters.take(secrets, axis=1)
        missed = [(a != h).view(np.uint8) for a, h in zip(asked, hidden, strict=True)]
        unmatched = [h * miss for h, miss in zip(hidden, missed, strict=True)]
        codes = np.zeros(missed[0].shape, self._response_type)
        for at, letter in enumerate(asked):
            copies = count_true([letter == spare for spare in unmatched])
            # This letter's turn for a yellow among the misses with the same letter, from 1.
            turn = count_true([(letter == asked[i]) & missed[i].view(bool) for i in range(at + 1)])
            codes *= 3
            codes += 2 - missed[at] * ((turn > copies).view(np.uint8) + np.uint8(1))
        return codes

    def shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        pool = spread(np.arange(self._letters.shape[1]), POOL * effort)
        blocks = pool_blocks(pool, OTHERS * effort)
        pool_traits = self._traits.take(blocks.ravel(), axis=1)
        parts = nodes.portions(max(MAX_SCORES // max(blocks.size, self._trait_count), 16))
        return np.hstack([self._shortlist(part, blocks, pool_traits, effort) for part in parts])

    def hints(self) -> Hints:
        kept = np.zeros((self._trait_count, self._traits.shape[1]), bool)
        kept[self._traits, np.arange(kept.shape[1])] = True
        return Hints(self._traits.T, kept[:, : len(self.lengths)], kept)

    def _shortlist(
        self, nodes: Nodes, blocks: np.ndarray, pool_traits: np.ndarray, effort: int
    ) -> np.ndarray:
        traits = self._traits.take(nodes.candidates, axis=1)
        counts = trait_counts(nodes, traits, self._trait_count)
        worth = trait_worth(nodes, counts, len(traits))
        candidates = best_candidates(nodes, traits, worth, CANDIDATES * effort)
        scores = pool_scores(pool_traits, worth)
        if nodes.history is None:
            return np.concatenate([candidates, best_of_pool(blocks, scores, OTHERS * effort)])
        revealed = self._revealed(nodes.history, nodes.first())
        needed = revealed.sum(axis=0, dtype=np.uint8)
        scores *= pool_scores(pool_traits, revealed) == needed
        others = best_of_pool(blocks, scores, OTHERS * effort)
        legal = revealed[self._traits[:, others], np.arange(len(nodes))].sum(axis=0) == needed
        return np.concatenate([candidates, np.where(legal, others, candidates[0])])

    def _revealed(self, history: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        """[trait, node] 1 where a query of `history[node]` shares a trait with `secrets[node]`."""
        asked, held = np.zeros((2, self._trait_count, len(secrets)), np.uint8)
        asked[self._traits[:, history.T], np.arange(len(secrets))] = 1
        held[self._traits[:, secrets], np.arange(len(secrets))] = 1
        return asked & held


def count_true(conditions: list[np.ndarray]) -> np.ndarray:
    """How many of the conditions hold, element by element. Overwrites the first."""
    count = conditions[0].view(np.uint8)
    for condition in conditions[1:]:
        count += condition.view(np.uint8)
    return count


def word_traits(letters: np.ndarray) -> np.ndarray:
    """[slot, word] Traits numbered from 0, given `letters[position, word]`."""
    length = len(letters)
    copies_before = np.array([(letters[:at] == letters[at]).sum(axis=0) for at in range(length)])
    base = letters.astype(np.intp) * 2 * length
    traits = np.concatenate([base + np.arange(length)[:, None], base + length + copies_before])
    return (np.bincount(traits.ravel()) > 0).cumsum()[traits] - 1
