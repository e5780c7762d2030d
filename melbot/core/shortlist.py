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
MAX_TRAIT_LETTERS = 63  # Enough for any alphabet; only syllables and ideographs are folded.


def share_entropies() -> np.ndarray:
    """[step] Thousandths of a bit in a trait that step / SHARE_STEPS of the candidates have."""
    share = np.arange(1, SHARE_STEPS) / SHARE_STEPS
    bits = -share * np.log2(share) - (1 - share) * np.log2(1 - share)
    return np.concatenate([[0], np.rint(1000 * bits), [0]]).astype(np.intp)


ENTROPY_OF_SHARE = share_entropies()


def trait_letters(letters: np.ndarray) -> np.ndarray:
    """`letters`, with a huge alphabet folded onto a small one to keep the tables small."""
    if letters.max() > MAX_TRAIT_LETTERS:
        letters = np.where(letters > 0, letters % MAX_TRAIT_LETTERS + 1, 0)
    return letters.astype(np.uint8)


def trait_cells(nodes: Nodes, traits: np.ndarray) -> np.ndarray:
    """[slot, candidate] Flat indices into a table of [trait, node], given `traits[slot, word]`."""
    cells = traits.take(nodes.candidates, axis=1).astype(np.intp)
    cells *= len(nodes)
    cells += nodes.owner
    return cells


def trait_worth(
    nodes: Nodes, cells: np.ndarray, trait_count: int, weights: np.ndarray | None
) -> np.ndarray:
    """[trait, node] What each trait tells, scaled so that a word's traits fit in a score."""
    each, masses = None, nodes.sizes
    if weights is not None:
        own = weights[nodes.candidates].astype(float)
        each, masses = np.tile(own, len(cells)), np.add.reduceat(own, nodes.starts)
    counts = np.bincount(cells.ravel(), each, trait_count * len(nodes)).reshape(-1, len(nodes))
    worth = (ENTROPY_OF_SHARE * TOP_SCORE // (1000 * len(cells))).astype(np.uint16)
    return worth.take((counts * (SHARE_STEPS / masses) + 0.5).astype(np.intp))


def best_candidates(nodes: Nodes, cells: np.ndarray, worth: np.ndarray, count: int) -> np.ndarray:
    """[rank, node] The `count` candidates whose traits tell most."""
    scores = worth.take(cells).sum(axis=0, dtype=np.uint16)
    keys = (nodes.owner.astype(np.int64) * (TOP_SCORE + 1) + TOP_SCORE - scores) << 32
    keys |= nodes.candidates
    keys.sort()
    return keys[nodes.slots(count)] & 0xFFFFFFFF


def most_typical(
    pool: np.ndarray, secrets: np.ndarray, traits: np.ndarray, trait_count: int, count: int
) -> np.ndarray:
    """The `count` words of the pool whose traits are commonest among `secrets`, in their order.

    A trait that no secret has is a wasted slot in any node, so the logarithm of the count suits.
    """
    counts = np.bincount(traits.take(secrets, axis=1).ravel(), minlength=trait_count)
    worth = np.rint(64 * np.log2(counts + 1)).astype(np.int32)
    keys = worth.take(traits.take(pool, axis=1)).sum(axis=0, dtype=np.int64) << 32
    keys |= np.arange(len(pool))
    return pool[keys >= np.partition(keys, -count)[-count]]


def pool_scores(traits: np.ndarray, worth: np.ndarray) -> np.ndarray:
    """[pool word, node] The sum of `worth[trait, node]` over `traits[slot, pool word]`.

    Adding whole rows of 16-bit integers is many times faster than a matrix product, and exact.
    """
    scores = worth.take(traits[0], axis=0)
    for slot in traits[1:]:
        scores += worth.take(slot, axis=0)
    return scores


def pool_blocks(pool: np.ndarray, count: int) -> np.ndarray:
    """[place, block] The pool in blocks of neighbouring words, many more blocks than `count`."""
    fewest_places = -(-len(pool) // MAX_BLOCKS)
    places = min(max(len(pool) // (BLOCKS_PER_RANK * count), fewest_places), 1 << PLACE_BITS)
    blocks = max(-(-len(pool) // places), count)
    return pool.take(np.arange(blocks * places), mode="wrap").reshape(blocks, places).T.copy()


def best_of_pool(blocks: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    """[rank, node] The winners of the `count` best blocks. Overwrites `scores[pool word, node]`.

    Ranking only each block's winner is far cheaper than ranking the pool, and keeps words that
    are nearly alike from filling the list.
    """
    places, block_count = blocks.shape
    keys = scores.reshape(places, -1)
    keys <<= PLACE_BITS
    keys |= np.arange(places, dtype=np.uint16)[:, None]
    winners = keys.max(axis=0).reshape(block_count, -1).T.astype(np.uint32, order="C")
    winners <<= 16
    winners |= np.arange(block_count, dtype=np.uint32)
    winners.partition(-count, axis=1)
    best = np.sort(winners[:, -count:], axis=1)[:, ::-1].T
    return blocks[best >> 16 & (1 << PLACE_BITS) - 1, best & 0xFFFF]


def spread(pool: np.ndarray, count: int) -> np.ndarray:
    """At most `count` of the pool, evenly spaced."""
    count = min(count, len(pool))
    return pool[np.arange(count, dtype=np.int64) * len(pool) // max(count, 1)]
