"""Splitting nodes by the responses to queries."""

from __future__ import annotations

import numpy as np

from melbot.core.game import FastGame
from melbot.core.nodes import Nodes, run_sizes, run_starts


class Split:
    """A level of the tree: nodes, the query that each asks, and the groups that these leave.

    children   the groups, by parent and then by response; a candidate that was asked is in none
    parents    [child] the node that it came from
    responses  [child] the response that leads to it
    """

    def __init__(self, game: FastGame, nodes: Nodes, queries: np.ndarray) -> None:
        asked = queries[nodes.owner]
        missed = (asked != nodes.candidates).nonzero()[0]
        secrets, owner = nodes.candidates[missed], nodes.owner[missed]
        responses = game.responses(asked[missed], secrets)
        keys = group_keys(owner, len(nodes), responses, game.response_bits)
        order = stable_order(keys)
        starts = run_starts(keys[order])
        self.nodes = nodes
        self.queries = queries
        self.parents = owner[starts]
        self.responses = responses[order[starts]]
        self.children = Nodes(secrets[order], run_sizes(starts, len(order)))
        if nodes.history is not None:
            self.children.history = np.column_stack([nodes.history, queries])[self.parents]


class Outcomes:
    """The groups that many trials end with. A secret already won is a group of one.

    sizes     [group] trial after trial
    starts    [trial] where its groups begin
    won       [trial] the weight of its secrets that need no further query
    spent     [trial] the queries asked so far, times the weight of the secrets that asked them
    masses    [group] the weight of its secrets together
    heaviest  [group] that of its likeliest secret; None where every secret weighs 1
    hidden    [group] a bit for each position that is still to be found; None if that is unknown
    """

    def __init__(
        self, sizes: np.ndarray, starts: np.ndarray, won: np.ndarray, spent: np.ndarray
    ) -> None:
        self.sizes = self.masses = sizes
        self.starts = starts
        self.won = won
        self.spent = spent
        self.heaviest: np.ndarray | None = None
        self.hidden: np.ndarray | None = None
        self._groups = run_sizes(starts, len(sizes))

    def floor(self, node_masses: np.ndarray) -> np.ndarray:
        """[trial] The total if each group wins its likeliest secret next, and the others after."""
        next_ = self.groups() if self.heaviest is None else self.sum(self.heaviest)
        return self.spent + 2 * node_masses - next_ - self.won

    def groups(self) -> np.ndarray:
        """[trial] The number of groups."""
        return self._groups

    def largest(self) -> np.ndarray:
        """[trial] The size of the largest group."""
        return np.maximum.reduceat(self.sizes, self.starts)

    def sum(self, per_group: np.ndarray) -> np.ndarray:
        """[trial] The sum of `per_group[group]`."""
        return np.add.reduceat(per_group, self.starts)


def try_queries(
    game: FastGame, nodes: Nodes, shortlist: np.ndarray, all_can_win: bool = False
) -> Outcomes:
    """The outcome of asking each of `shortlist[rank, node]`; trials run rank by rank.

    Each row of keys, once sorted, has the candidates of one group side by side:

        owner      0 0 0 1 1
        responses  5 2 5 2 2
        keys       0|2  0|5 0|5  1|2 1|2    so node 0 has groups of 1 and 2, and node 1 one of 2
    """
    responses = game.responses_in(nodes, shortlist)
    keys = group_keys(nodes.owner, len(nodes), responses, game.response_bits)
    if game.weights is None:
        keys.sort(axis=1)
    else:
        keys, weights = sorted_with(keys, game.weights[nodes.candidates])
    group_starts = run_starts(keys)
    opens_trial = np.zeros(keys.shape, bool)
    opens_trial[:, nodes.starts] = True
    starts = opens_trial.take(group_starts).nonzero()[0]
    won = np.ones(shortlist.size, np.intp) if all_can_win else nodes.hold(shortlist).ravel()
    spent = np.empty(shortlist.shape, np.int64)
    spent[:] = game.masses(nodes)
    outcomes = Outcomes(run_sizes(group_starts, keys.size), starts, won, spent.ravel())
    if game.hides_positions and responses.itemsize <= 2:
        outcomes.hidden = keys.take(group_starts).astype(responses.dtype)  # without the node's bits
    if game.weights is not None:
        outcomes.won = won * game.weights.take(shortlist.ravel(), mode="clip")
        ends = group_starts + outcomes.sizes - 1
        outcomes.heaviest = weights.take(ends).astype(np.int64)
        outcomes.masses = np.diff(weights.cumsum(dtype=np.int64).take(ends), prepend=0)
    return outcomes


def sorted_with(keys: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row of `keys` sorted, and `weights[column]` with them, ascending among equal keys."""
    if keys.itemsize > 4:
        keys = np.unique(keys, return_inverse=True)[1].reshape(keys.shape)
    halves = np.empty((*keys.shape, 2), "<u4")
    halves[..., 0], halves[..., 1] = weights, keys
    halves.view("<u8")[..., 0].sort(axis=1)
    return halves[..., 1].copy(), halves[..., 0].ravel()


def group_keys(owner: np.ndarray, nodes: int, responses: np.ndarray, bits: int) -> np.ndarray:
    """One integer for each (node, response) that sorts like the pair, in 32 bits if they do."""
    if responses.itemsize <= 2 or bits > 8 * responses.itemsize:
        bits = 8 * responses.itemsize  # A few long words must not slow down the rest.
    if bits > 32:
        responses = np.unique(responses, return_inverse=True)[1].reshape(responses.shape)
        bits = responses.size.bit_length()
    key_type: type[np.unsignedinteger] = np.uint32 if nodes << bits < 1 << 32 else np.uint64
    keys = responses.astype(key_type)
    keys |= owner.astype(key_type) << key_type(bits)
    return keys


def stable_order(keys: np.ndarray) -> np.ndarray:
    """A stable `argsort`. Sorting keys with their places attached is several times faster."""
    if keys.itemsize > 4:
        return keys.argsort(kind="stable")
    placed = keys.astype(np.int64) << 31 | np.arange(len(keys))
    placed.sort()
    return placed & (1 << 31) - 1
