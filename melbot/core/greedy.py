"""Choosing each node's query by the split that it makes."""

from __future__ import annotations

import numpy as np

from melbot.core.criteria import Criterion, Queries
from melbot.core.game import FastGame
from melbot.core.grower import Chooser
from melbot.core.meter import Meter
from melbot.core.nodes import Nodes
from melbot.core.splits import Outcomes, try_queries

SMALL_NODE = 8  # Up to this size a candidate is often as good as any word.
HASTY_EFFORT = 2  # A trial of no more effort trusts that it is.
MAX_PAIRS = 1 << 16  # Scored at once, so that the work arrays stay in the processor's cache.
# Handling a batch, however small, takes as long as scoring so many pairs; and one node's shortlist.
CALL_PAIRS, SHORTLIST_PAIRS = 20_000, 1500


class Scores:
    """How the queries of a shortlist fare. Each array is [rank, node].

    cost     the criterion plus the penalty; infinite for a query that must not be asked
    penalty  the weighted share of the largest group
    groups   the number of groups, the win included
    wins     the weight of the query if it is a candidate, else 0
    floor    the least that the node can total after it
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


class Greedy(Chooser):
    """Asks the shortlisted query with the best score. The least `effort`, 1, is for trials."""

    def __init__(
        self, game: FastGame, criterion: Criterion, balance: float, effort: int, meter: Meter
    ) -> None:
        self.game = game
        self.criterion = criterion
        self.balance = balance
        self.effort = effort
        self.meter = meter
        self.scores_totals = isinstance(criterion, Queries) and not balance

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        queries, undecided = self.obvious(nodes, queries_left)
        if self.effort <= HASTY_EFFORT and self.game.candidates_split_well:
            undecided = undecided[nodes.sizes[undecided] > min(SMALL_NODE, queries_left)]
        if len(undecided):
            scores = self.score_shortlist(nodes.take(undecided), queries_left, self.effort)
            queries[undecided] = scores.queries[scores.best()]
        return queries

    def obvious(self, nodes: Nodes, queries_left: int) -> tuple[np.ndarray, np.ndarray]:
        """[node] A candidate to ask; and the nodes where another query might be better.

        With one or two candidates, or one query left, the likeliest will do. In a small node a
        candidate often tells all the others apart, and then no shortlist is needed.
        """
        queries = self.game.likeliest(nodes)[0]
        undecided = (nodes.sizes > 2) & (queries_left > 1)
        small = (undecided & (nodes.sizes <= SMALL_NODE)).nonzero()[0]
        if len(small):
            few = nodes.take(small)
            scores = self.score(few, few.candidates[few.slots(few.sizes.max())], queries_left)
            best = scores.best()
            queries[small] = scores.queries[best]
            apart = scores.groups[best] >= few.sizes - (queries_left > 2)
            undecided[small] = ~apart | (scores.floor[best] > 2 * self.game.masses(few))
        return queries, undecided.nonzero()[0]

    def score_shortlist(self, nodes: Nodes, queries_left: int, effort: int) -> Scores:
        self.meter.spend(len(nodes) * SHORTLIST_PAIRS)
        shortlist = self.game.shortlist(nodes, effort)
        if self.game.weights is not None:
            shortlist = np.vstack([self.game.likeliest(nodes, effort), shortlist])
        # Where a node has few candidates or legal words, its list is padded by repeating one.
        padding = np.zeros(shortlist.shape, bool)
        padding[1:] = shortlist[1:] == shortlist[:-1]
        needed = ~padding.all(axis=1)
        scores = self.score(nodes, shortlist[needed], queries_left)
        scores.cost[padding[needed]] = np.inf
        return scores

    def score(self, nodes: Nodes, queries: np.ndarray, queries_left: int) -> Scores:
        """Score `queries[rank, node]`."""
        figures, done = [], 0
        for part in nodes.batches(MAX_PAIRS // len(queries)):
            asked, done = queries[:, done : done + len(part)], done + len(part)
            step = max(2 * MAX_PAIRS // len(part.candidates), 1)
            rows = [self._figures(part, asked[at : at + step]) for at in range(0, len(asked), step)]
            figures.append(np.concatenate(rows, axis=1))
        scores = Scores(queries, np.concatenate(figures, axis=2))
        # A query must split the node. If only one more can follow, each group is one round won.
        needed = scores.groups.max(axis=0) if queries_left == 2 else 2
        scores.cost[scores.groups < needed] = np.inf
        return scores

    def _figures(self, nodes: Nodes, queries: np.ndarray) -> np.ndarray:
        """[figure, rank, node] The arrays of `Scores`."""
        self.meter.spend(len(queries) * len(nodes.candidates) + CALL_PAIRS)
        outcomes = try_queries(self.game, nodes, queries)
        penalty = self.penalty(outcomes)
        cost = self.criterion(outcomes, outcomes.spent) + penalty
        figures = cost, penalty, outcomes.groups(), outcomes.won, outcomes.floor(outcomes.spent)
        return np.array(figures).reshape(len(figures), *queries.shape)

    def penalty(self, outcomes: Outcomes) -> np.ndarray:
        if not self.balance:
            return np.zeros(len(outcomes.spent))
        return self.balance * (outcomes.largest() / outcomes.sum(outcomes.sizes))
