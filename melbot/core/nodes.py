"""A batch of nodes, so that numpy can work on a whole level of the tree at once."""

from __future__ import annotations

from typing import Any

import numpy as np


class Nodes:
    """The candidates of many nodes, laid end to end.

    candidates  [candidate]  secrets, node after node, ascending within each node
    owner       [candidate]  the node that each belongs to
    sizes       [node]       how many candidates the node has
    starts      [node]       where they begin
    history     [node, turn] the queries asked so far; None unless they restrict the next

    >>> nodes = Nodes(np.array([4, 7, 1, 2, 9]), np.array([2, 3]))
    >>> nodes.owner.tolist(), nodes.starts.tolist()
    ([0, 0, 1, 1, 1], [0, 2])
    """

    def __init__(
        self, candidates: np.ndarray, sizes: np.ndarray, history: np.ndarray | None = None
    ) -> None:
        self.candidates = candidates
        self.sizes = sizes
        self.history = history
        self.starts = sizes.cumsum() - sizes
        self.owner = np.arange(len(sizes)).repeat(sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def first(self) -> np.ndarray:
        """[node] The first candidate of each."""
        return self.candidates[self.starts]

    def slots(self, count: int) -> np.ndarray:
        """[count, node] Where the first `count` candidates stand; a small node repeats its last."""
        return self.starts + np.minimum(np.arange(count)[:, None], self.sizes - 1)

    def sample(self, count: int) -> np.ndarray:
        """[rank, node] At most `count` candidates, evenly spaced. A small node repeats its last."""
        sizes = np.minimum(self.sizes, count)
        ranks = np.minimum(np.arange(sizes.max())[:, None], sizes - 1)
        return self.candidates[self.starts + ranks * self.sizes // sizes]

    def hold(self, words: np.ndarray) -> np.ndarray:
        """[rank, node] 1 where `words[rank, node]` is among the node's candidates, else 0."""
        high_bits = np.arange(len(self), dtype=np.int64) << 32  # With these, all candidates ascend.
        held, sought = high_bits[self.owner] | self.candidates, (high_bits | words).T.copy()
        return (held.take(held.searchsorted(sought), mode="clip") == sought).T.astype(np.intp)

    def fingerprints(self) -> np.ndarray:
        """[node] A hash of the candidates, and of the history where that matters."""
        hashes = np.add.reduceat(scrambled(self.candidates), self.starts)
        return hashes if self.history is None else hashes + scrambled(~self.history).sum(axis=1)

    def take(self, which: np.ndarray | list[Any]) -> Nodes:
        """The nodes with these indices, in this order, repeats included."""
        sizes = self.sizes[which]
        shifts = (self.starts[which] - sizes.cumsum() + sizes).repeat(sizes)
        history = None if self.history is None else self.history[which]
        return Nodes(self.candidates[shifts + np.arange(len(shifts))], sizes, history)

    def cut(self, labels: np.ndarray) -> list[Nodes]:
        """The batch in consecutive parts, with a new part wherever `labels[node]` changes."""
        edges = [*run_starts(labels).tolist(), len(self)]
        return [self] if len(edges) == 2 else [*map(self.take, map(np.arange, edges, edges[1:]))]

    def portions(self, nodes: int) -> list[Nodes]:
        """The batch in parts of at most this many nodes."""
        return [self] if len(self) <= nodes else self.cut(np.arange(len(self)) // nodes)

    def batches(self, candidates: int) -> list[Nodes]:
        """The batch in parts of about this many candidates, to keep work arrays small."""
        if self.starts[-1] < candidates:
            return [self]
        return self.cut(self.starts // max(candidates, 1))


def scrambled(numbers: np.ndarray) -> np.ndarray:
    """64 bits for each number, so mixed that the sums of different sets all but surely differ."""
    bits = (2 * numbers + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits ^= bits >> np.uint64(29)
    return bits * (bits | np.uint64(1))


def ranks_of(values: np.ndarray) -> np.ndarray:
    """The different values, numbered from 0 in their order.

    >>> ranks_of(np.array([[50, 8], [8, 9]])).tolist()
    [[2, 0], [0, 1]]
    """
    return np.unique(values, return_inverse=True)[1].reshape(values.shape)


def repeats(values: np.ndarray) -> np.ndarray:
    """[row, column] Whether the value stands higher up in its column too."""
    order = values.argsort(axis=0, kind="stable"), np.arange(values.shape[1])
    in_order = values[order]
    repeated = np.zeros(values.shape, bool)
    repeated[order[0][1:], order[1]] = in_order[1:] == in_order[:-1]
    return repeated


def run_starts(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins, as flat indices. A new row begins a new run.

    >>> run_starts(np.array([5, 5, 8, 8, 8, 5])).tolist()
    [0, 2, 5]
    """
    is_start = np.ones(values.shape, bool)
    np.not_equal(values[..., 1:], values[..., :-1], out=is_start[..., 1:])
    return is_start.ravel().nonzero()[0]


def run_sizes(starts: np.ndarray, end: int) -> np.ndarray:
    """The length of each run, given where they begin and where the last one ends."""
    return np.concatenate([starts[1:], [end]]) - starts
