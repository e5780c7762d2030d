"""Splitting nodes by the responses to queries."""

from __future__ import annotations

import numpy as np

from melbot.core.game import FastGame
from melbot.core.nodes import Nodes, ranks_of, run_sizes, run_starts


class Split:
    """A level of the tree: nodes, the query that each asks, and the groups that these leave.

    children   the groups, by parent and then by response; a candidate that was asked is in none
    parents    [child] the node that it came from
    responses  [child] the response that leads to it
    places     [candidate of the children] where it stood among those of the nodes
    """

    def __init__(self, game: FastGame, nodes: Nodes, queries: np.ndarray) -> None:
        asked = queries[nodes.owner]
        missed = (asked != nodes.candidates).nonzero()[0]
        owner = nodes.owner[missed]
        responses = game.responses(asked[missed], nodes.candidates[missed])
        keys, order = sorted_with(group_keys(owner, len(nodes), responses), np.arange(len(owner)))
        starts = run_starts(keys)
        self.nodes = nodes
        self.queries = queries
        self.parents = owner[starts]
        self.responses = responses[order[starts]]
        self.places = missed.take(order)
        self.children = Nodes(nodes.candidates[self.places], run_sizes(starts, len(order)))
        if nodes.history is not None:
            self.children.history = np.column_stack([nodes.history, queries])[self.parents]

    def sum(self, per_child: np.ndarray | None = None) -> np.ndarray:
        """[node] The sum of `per_child[child]` over its children; by default, their number."""
        return np.bincount(self.parents, per_child, len(self.nodes))


class Outcomes:
    """The groups that many trials end with. A secret already won is a group of one.

    A trial is one row of `keys[rank, candidate]` within one node, and trials run rank by rank.
    Each row of keys, once sorted, has the candidates of one group side by side:

        owner      0 0 0 1 1
        responses  5 2 5 2 2
        keys       0|2  0|5 0|5  1|2 1|2    so node 0 has groups of 1 and 2, and node 1 one of 2

    mass      [trial] the weight of its node, by default its size
    won       [trial] the weight of its secrets that need no further query
    spent     [trial] the queries asked so far, times the weight of the secrets that asked them
    floor     [trial] the total if each group wins its likeliest secret next, and the others after
    groups    [trial] how many it has
    starts    [trial] where its groups begin
    sizes     [group] trial after trial
    keys      [group] the key that its candidates share
    masses    [group] the weight of its secrets together
    heaviest  [group] that of its likeliest secret; None where every secret weighs 1
    hidden    [group] a bit for each position that is still to be found; None if that is unknown
    """

    heaviest: np.ndarray | None = None
    hidden: np.ndarray | None = None

    def __init__(
        self,
        game: FastGame,
        nodes: Nodes,
        keys: np.ndarray,
        won: np.ndarray,
        spent: np.ndarray | None = None,
    ) -> None:
        self.mass = game.masses(nodes)[None].repeat(len(keys), axis=0).ravel()
        self.won, self.spent = won, self.mass if spent is None else spent
        if game.weights is None:
            keys.sort()
        else:
            keys, weights = sorted_with(keys, game.weights[nodes.candidates])
        group_starts = run_starts(keys)
        opens_trial = np.zeros(keys.shape, bool)
        opens_trial[:, nodes.starts] = True
        self.starts = opens_trial.take(group_starts).nonzero()[0]
        self.sizes = self.masses = run_sizes(group_starts, keys.size)
        self.groups = won_next = run_sizes(self.starts, len(self.sizes))
        self.keys = keys.take(group_starts)
        if game.weights is not None:
            ends = group_starts + self.sizes - 1
            self.heaviest = weights.take(ends).astype(np.int64)
            self.masses = np.diff(weights.cumsum(dtype=np.int64).take(ends), prepend=0)
            won_next = self.sum(self.heaviest)
        self.floor = self.spent + 2 * self.mass - won_next - won

    def largest(self) -> np.ndarray:
        """[trial] The size of the largest group."""
        return np.maximum.reduceat(self.sizes, self.starts)

    def sum(self, per_group: np.ndarray) -> np.ndarray:
        """[trial] The sum of `per_group[group]`."""
        return np.add.reduceat(per_group, self.starts)


def try_queries(
    game: FastGame, nodes: Nodes, shortlist: np.ndarray, all_can_win: bool = False
) -> Outcomes:
    """The outcome of asking each of `shortlist[rank, node]`."""
    won = np.ones(shortlist.size, np.intp) if all_can_win else nodes.hold(shortlist).ravel()
    if game.weights is not None:
        won = won * game.weights.take(shortlist.ravel(), mode="clip")
    responses = game.responses_in(nodes, shortlist)
    outcomes = Outcomes(game, nodes, group_keys(nodes.owner, len(nodes), responses), won)
    if game.hides_positions and responses.itemsize <= 2:
        outcomes.hidden = outcomes.keys.astype(responses.dtype)  # without the node's bits
    return outcomes


def group_keys(owner: np.ndarray, nodes: int, responses: np.ndarray) -> np.ndarray:
    """One integer for each (node, response) that sorts like the pair, in 32 bits if they do."""
    bits = 8 * responses.itemsize
    if bits > 32:
        responses, bits = ranks_of(responses), responses.size.bit_length()
    key_type: type[np.unsignedinteger] = np.uint32 if nodes << bits < 1 << 32 else np.uint64
    keys = responses.astype(key_type)
    keys |= owner.astype(key_type) << key_type(bits)
    return keys


def sorted_with(keys: np.ndarray, riders: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row of `keys` sorted, and `riders[column]` with them, ascending among equal keys.

    As the halves of one integer, they sort several times faster than by a stable `argsort`.
    """
    halves = np.empty((*keys.shape, 2), "<u4")
    halves[..., 0], halves[..., 1] = riders, ranks_of(keys) if keys.itemsize > 4 else keys
    halves.view("<u8")[..., 0].sort()
    return halves[..., 1].copy(), halves[..., 0].ravel()
