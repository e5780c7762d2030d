"""Choosing each node's query by the split that it makes."""

from __future__ import annotations

import numpy as np

from melbot.core.criteria import Criterion
from melbot.core.game import FastGame
from melbot.core.grower import Chooser
from melbot.core.nodes import Nodes
from melbot.core.splits import Outcomes, try_queries

SMALL_NODE = 8
MAX_PAIRS = 1 << 16


class Scores:
    """How the queries of a shortlist fare. Each array is [rank, node].

    cost     the criterion plus the penalty; infinite for a query that must not be asked
    penalty  the weighted share of the largest group
    groups   the number of groups, the win included
    wins     1 for a candidate, else 0
    """

    def __init__(self, queries: np.ndarray, figures: np.ndarray) -> None:
        self.queries = queries
        self.cost, self.penalty, self.groups, self.wins = figures

    def ranking(self) -> np.ndarray:
        """[place, node] Ranks from best to worst. Ties go to a candidate, then by rank."""
        return np.lexsort((-self.wins, self.cost), axis=0)

    def best(self) -> tuple[np.ndarray, np.ndarray]:
        """The first row of `ranking`, found without sorting, as an index into each array."""
        merit = (self.cost == self.cost.min(axis=0)) * (1 + self.wins)
        return merit.argmax(axis=0), np.arange(merit.shape[1])


class Greedy(Chooser):
    """Asks the shortlisted query with the best score."""

    def __init__(
        self, game: FastGame, criterion: Criterion, balance: float, effort: int = 1
    ) -> None:
        self.game = game
        self.criterion = criterion
        self.balance = balance
        self.effort = effort

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        queries, undecided = self.obvious(nodes, queries_left)
        if len(undecided):
            scores = self.score_shortlist(nodes.take(undecided), queries_left, self.effort)
            queries[undecided] = scores.queries[scores.best()]
        return queries

    def obvious(self, nodes: Nodes, queries_left: int) -> tuple[np.ndarray, np.ndarray]:
        """[node] A candidate to ask; and the nodes where another query might be better.

        With one or two candidates, or one query left, any candidate will do. In a small node a
        candidate often tells all the others apart, and then no shortlist is needed.
        """
        queries = nodes.first()
        undecided = (nodes.sizes > 2) & (queries_left > 1)
        small = (undecided & (nodes.sizes <= SMALL_NODE)).nonzero()[0]
        if len(small):
            few = nodes.take(small)
            scores = self.score(few, few.candidates[few.slots(few.sizes.max())], queries_left)
            best = scores.best()
            queries[small] = scores.queries[best]
            undecided[small] = scores.groups[best] < few.sizes - (queries_left > 2)
        return queries, undecided.nonzero()[0]

    def score_shortlist(self, nodes: Nodes, queries_left: int, effort: int) -> Scores:
        return self.score(nodes, self.game.shortlist(nodes, effort), queries_left)

    def score(self, nodes: Nodes, queries: np.ndarray, queries_left: int) -> Scores:
        """Score `queries[rank, node]`."""
        figures, done = [], 0
        for part in nodes.batches(MAX_PAIRS // len(queries)):
            figures.append(self._figures(part, queries[:, done : done + len(part)]))
            done += len(part)
        scores = Scores(queries, np.concatenate(figures, axis=2))
        # A query must split the node. If only one more can follow, each group is one round won.
        needed = scores.groups.max(axis=0) if queries_left == 2 else 2
        scores.cost[scores.groups < needed] = np.inf
        return scores

    def _figures(self, nodes: Nodes, queries: np.ndarray) -> np.ndarray:
        """[figure, rank, node] The arrays of `Scores`."""
        outcomes = try_queries(self.game, nodes, queries)
        penalty = self._penalty(outcomes)
        cost = self.criterion(outcomes, outcomes.spent) + penalty
        return np.array([cost, penalty, outcomes.groups(), outcomes.won]).reshape(4, *queries.shape)

    def _penalty(self, outcomes: Outcomes) -> np.ndarray:
        if not self.balance:
            return np.zeros(len(outcomes.spent))
        return self.balance * (outcomes.largest() / outcomes.spent)
