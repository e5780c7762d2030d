"""Choosing each node's query by the split that it makes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from melbot.core.criteria import FINE_CRITERIA, estimated_queries
from melbot.core.game import FastGame
from melbot.core.meter import Meter
from melbot.core.nodes import Nodes, repeats
from melbot.core.splits import Outcomes, Split, try_queries

if TYPE_CHECKING:
    from melbot.core.criteria import Criterion

SMALL_NODE = 8  # Up to this size a candidate is often as good as any word.
SURE_NODE = 4  # Up to this size a node's cost is all but exact, so a trial need not split it.
SIFTED = 8  # Per unit of effort: the queries that a coarse criterion judges in a game with twins.
MAX_NODES = 1 << 13  # Judged at once, which bounds the memory for their scores.
MAX_PAIRS = 1 << 16  # Scored at once, so that the work arrays stay in the processor's cache.
# Handling a batch, however small, takes as long as scoring so many pairs; and one node's shortlist.
CALL_PAIRS, SHORTLIST_PAIRS = 20_000, 1500


class Scores:
    """How the queries of a shortlist fare. Each array is [rank, node].

    cost     the criterion plus the penalty; infinite for a query that must not be asked
    penalty  the weighted share of the largest group
    groups   the number of groups, the win included
    wins     the weight of the query if it is a candidate, else 0
    floor    the least that the node can average after it
    """

    def __init__(self, queries: np.ndarray, figures: np.ndarray) -> None:
        self.queries = queries
        self.cost, self.penalty, self.groups, self.wins, self.floor = figures

    def ranking(self) -> np.ndarray:
        """[place, node] Ranks from best to worst. Ties go to the likelier win, then by rank."""
        return np.lexsort((-self.wins, self.cost), axis=0)

    def best(self) -> tuple[np.ndarray, np.ndarray]:
        """The first row of `ranking`, found without sorting, as an index into each array."""
        merit = (self.cost == self.cost.min(axis=0)) * (1 + self.wins)
        return merit.argmax(axis=0), np.arange(merit.shape[1])


class Greedy:
    """Asks the shortlisted query with the best score. The least `effort`, 1, is for trials."""

    def __init__(
        self, game: FastGame, criterion: Criterion, balance: float, effort: int, meter: Meter
    ) -> None:
        self.game = game
        self.criterion = criterion
        self.balance = balance
        self.effort = effort
        self.meter = meter
        self.scores_totals = criterion is estimated_queries and not balance
        # A pace is that of a whole trial, but what masks leave is judged group by group.
        self.costs_add_up = self.scores_totals and game.hides_positions

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        parts = nodes.portions(MAX_NODES)
        return np.concatenate([self.judge(part, queries_left)[0] for part in parts])

    def judge(self, nodes: Nodes, queries_left: int) -> tuple[np.ndarray, np.ndarray]:
        """[node] The best query, and its cost."""
        small_node = 2 if self._is_hasty(self.effort) else SMALL_NODE
        queries, costs, undecided = self.obvious(nodes, queries_left, small_node)
        if len(undecided):
            scores = self.score_shortlist(nodes.take(undecided), queries_left, self.effort)
            best = scores.best()
            queries[undecided], costs[undecided] = scores.queries[best], scores.cost[best]
        return queries, costs

    def totals(self, split: Split, queries_left: int, depth: int) -> np.ndarray:
        """[node] What it will total after `split`, going by the costs so many levels below."""
        groups = split.children
        queries, costs = self.judge(groups, queries_left)
        later = costs * self.game.masses(groups)
        if depth > 1 and len(unsure := (groups.sizes > SURE_NODE).nonzero()[0]):
            below = Split(self.game, groups.take(unsure), queries[unsure])
            later[unsure] = self.totals(below, queries_left - 1, depth - 1)
        return self.game.masses(split.nodes) + split.sum(later)

    def obvious(
        self, nodes: Nodes, queries_left: int, small_node: int = SMALL_NODE
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """[node] A candidate to ask, and its cost; and the nodes where another might be better.

        With one or two candidates, or one query left, the likeliest will do. In a small node a
        candidate often tells all the others apart, and then no shortlist is needed.
        """
        queries, weights = self.game.likeliest(nodes)[0], self.game.weights
        costs = 2 - (1 if weights is None else weights[queries]) / self.game.masses(nodes)
        undecided = (nodes.sizes > 2) & (queries_left > 1)
        small = (undecided & (nodes.sizes <= small_node)).nonzero()[0]
        if len(small):
            few = nodes.take(small)
            scores = self.score(few, few.sample(small_node), queries_left, all_can_win=True)
            best = scores.best()
            queries[small], costs[small] = scores.queries[best], scores.cost[best]
            apart = scores.groups[best] >= few.sizes - (queries_left > 2)
            undecided[small] = ~apart | (scores.floor[best] > 2)
        return queries, costs, undecided.nonzero()[0]

    def _is_hasty(self, effort: int) -> bool:
        """Whether the shortlist will hold only candidates."""
        return effort == 1 and self.game.hides_positions

    def score_shortlist(self, nodes: Nodes, queries_left: int, effort: int) -> Scores:
        if self.game.has_twins and self.criterion not in FINE_CRITERIA:
            # A coarse criterion would take its many ties for twins, so the usual one sifts first.
            usual = Greedy(self.game, estimated_queries, 0, effort, self.meter)
            scores = usual.score_shortlist(nodes, queries_left, effort)
            best = scores.ranking()[: SIFTED * effort]
            return self.score(nodes, np.take_along_axis(scores.queries, best, 0), queries_left)
        self.meter.spend(len(nodes) * SHORTLIST_PAIRS)
        shortlist = self.game.shortlist(nodes, effort)
        if self.game.weights is not None:
            shortlist = np.vstack([self.game.likeliest(nodes, effort), shortlist])
        scores = self.score(nodes, shortlist, queries_left, self._is_hasty(effort))
        if effort > 1:  # A race must not fill its places with twins, or with a list's padding.
            scores.cost[1:][shortlist[1:] == shortlist[:-1]] = np.inf
            if self.game.has_twins:
                scores.cost[repeats(scores.cost + scores.floor)] = np.inf
        return scores

    def score(
        self, nodes: Nodes, queries: np.ndarray, queries_left: int, all_can_win: bool = False
    ) -> Scores:
        """Score `queries[rank, node]`."""
        figures, done = [], 0
        for part in nodes.batches(MAX_PAIRS // len(queries)):
            asked, done = queries[:, done : done + len(part)], done + len(part)
            step = max(2 * MAX_PAIRS // len(part.candidates), 1)
            rows = [asked[at : at + step] for at in range(0, len(asked), step)]
            figures.append(np.concatenate([self._figures(part, r, all_can_win) for r in rows], 1))
        scores = Scores(queries, np.concatenate(figures, axis=2))
        # A query must split the node. If only one more can follow, each group is one round won.
        needed = scores.groups.max(axis=0) if queries_left == 2 else 2
        scores.cost[scores.groups < needed] = np.inf
        return scores

    def _figures(self, nodes: Nodes, queries: np.ndarray, all_can_win: bool) -> np.ndarray:
        """[figure, rank, node] The arrays of `Scores`."""
        self.meter.spend(len(queries) * len(nodes.candidates) + CALL_PAIRS)
        outcomes = try_queries(self.game, nodes, queries, all_can_win)
        penalty = self.penalty(outcomes)
        cost, floor = self.criterion(outcomes) + penalty, outcomes.floor / outcomes.mass
        figures = cost, penalty, outcomes.groups, outcomes.won, floor
        return np.array(figures).reshape(-1, *queries.shape)

    def penalty(self, outcomes: Outcomes) -> np.ndarray:
        if not self.balance:
            return np.zeros(len(outcomes.spent))
        return self.balance * (outcomes.largest() / outcomes.sum(outcomes.sizes))
