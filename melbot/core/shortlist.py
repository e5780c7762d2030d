"""Shortlisting queries by their traits, without working out any response.

A trait is a yes-or-no fact about a word that a response reveals, such as "has e in third place".
A trait that half of a node's candidates share is worth a bit; one that all or none share is worth
nothing. A query scores the sum over its traits. That ignores how traits go together, so the score
only picks the few queries that are then scored exactly.
"""

from __future__ import annotations

import numpy as np

from melbot.core.nodes import Nodes

# A score and a place within a block share one uint16, so that `max` finds both at once.
PLACE_BITS = 6
TOP_SCORE = (1 << 16 - PLACE_BITS) - 1
BLOCKS_PER_RANK = 32  # With so many, two of the best words seldom share a block.
MAX_BLOCKS = 1 << 16  # A block's number takes half of a 32-bit key.
SHARE_STEPS = 512  # Shares are rounded, so that their entropies come from a table.


def share_entropies() -> np.ndarray:
    """[step] Thousandths of a bit in a trait that step / SHARE_STEPS of the candidates have."""
    share = np.linspace(1e-12, 1, SHARE_STEPS + 1)
    bits = -share * np.log2(share)
    return np.rint(1000 * (bits + bits[::-1])).astype(np.intp)


ENTROPY_OF_SHARE = share_entropies()


def best_candidates(
    nodes: Nodes, traits: np.ndarray, trait_count: int, weights: np.ndarray | None, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """[rank, node] The `count` candidates whose `traits[slot, word]` tell most.

    Also [trait, node] what each trait tells, scaled so that a word's traits fit in a score.
    """
    cells = traits.take(nodes.candidates, axis=1).astype(np.intp)  # in that table, flattened
    cells *= len(nodes)
    cells += nodes.owner
    each, masses = None, nodes.sizes
    if weights is not None:
        own = weights[nodes.candidates].astype(float)
        each, masses = np.tile(own, len(cells)), np.add.reduceat(own, nodes.starts)
    counts = np.bincount(cells.ravel(), each, trait_count * len(nodes)).reshape(-1, len(nodes))
    worth_of_share = (ENTROPY_OF_SHARE * TOP_SCORE // (1000 * len(cells))).astype(np.uint16)
    worth = worth_of_share.take((counts * (SHARE_STEPS / masses) + 0.5).astype(np.intp))
    scores = worth.take(cells).sum(axis=0, dtype=np.uint16)
    keys = (nodes.owner.astype(np.int64) * (TOP_SCORE + 1) + TOP_SCORE - scores) << 32
    keys |= nodes.candidates
    keys.sort()
    return keys[nodes.slots(count)] & 0xFFFFFFFF, worth


def most_typical(
    pool: np.ndarray, secrets: np.ndarray, traits: np.ndarray, trait_count: int, count: int
) -> np.ndarray:
    """The `count` words of the pool whose traits are commonest among `secrets`, in their order.

    A trait that no secret has is a wasted slot in any node, so the logarithm of the count suits.
    """
    counts = np.bincount(traits.take(secrets, axis=1).ravel(), minlength=trait_count)
    worth = np.rint(64 * np.log2(counts + 1)).astype(np.uint16)
    scores = worth.take(traits.take(pool, axis=1)).sum(axis=0, dtype=np.uint16)
    return pool[np.sort(scores.argsort(kind="stable")[-count:])]


class Pool:
    """Words to shortlist `count` from, in many more blocks of neighbours than that.

    Ranking only each block's winner is far cheaper than ranking the pool, and keeps words that
    are nearly alike from filling the list.
    """

    def __init__(self, words: np.ndarray, traits: np.ndarray, count: int) -> None:
        fewest_places = -(-len(words) // MAX_BLOCKS)
        places = min(max(len(words) // (BLOCKS_PER_RANK * count), fewest_places), 1 << PLACE_BITS)
        blocks = max(-(-len(words) // places), count)
        # [place, block]
        self._words = words.take(np.arange(blocks * places), mode="wrap").reshape(blocks, places).T
        self._traits = traits.take(self._words, axis=1)
        self._count = count

    def best(self, worth: np.ndarray, legal: np.ndarray | None = None) -> np.ndarray:
        """[rank, node] The winners of the best blocks. A word not `legal[node, word]` scores 0."""
        # Adding whole rows of 16-bit integers is exact, and far faster than a matrix product.
        keys = worth.take(self._traits[0], axis=0)  # [place, block, node]
        for slot in self._traits[1:]:
            keys += worth.take(slot, axis=0)
        if legal is not None:
            keys *= legal.take(self._words, axis=1).transpose(1, 2, 0)
        places, blocks = self._words.shape
        keys <<= PLACE_BITS
        keys |= np.arange(places, dtype=np.uint16)[:, None, None]
        winners = keys.max(axis=0).T.astype(np.uint32, order="C")
        winners <<= 16
        winners |= np.arange(blocks, dtype=np.uint32)
        winners.partition(-self._count)
        best = np.sort(winners[:, -self._count :]).T[::-1]
        return self._words[best >> 16 & (1 << PLACE_BITS) - 1, best & 0xFFFF]
