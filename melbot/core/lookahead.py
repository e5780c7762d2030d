"""Choosing each node's query by what greedy growth makes of its split."""

from __future__ import annotations

import numpy as np

from melbot.core.criteria import Queries
from melbot.core.greedy import Greedy, Scores
from melbot.core.grower import Chooser, grow, trace
from melbot.core.nodes import Nodes, run_starts
from melbot.core.splits import Outcomes, Split, try_queries

# A large node repays a long shortlist: one unit of effort for so many candidates, within bounds.
CANDIDATES_PER_EFFORT = 48
MIN_EFFORT, MAX_EFFORT = 3, 12
# In a huge dictionary nearly all nodes are large. Effort times secrets stays below this, if it can.
AFFORDABLE_EFFORT = 800_000
MAX_TRIAL_CANDIDATES = 1 << 16


class Lookahead(Chooser):
    """Grows the `width` best queries `depth` more levels, or to the leaves if that is None."""

    def __init__(self, greedy: Greedy, depth: int | None, width: int) -> None:
        self.greedy = greedy
        self.depth = depth
        self.width = width

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        queries, undecided = self.greedy.obvious(nodes, queries_left)
        if len(undecided):
            parts = nodes.take(undecided).batches(MAX_TRIAL_CANDIDATES // self.width)
            queries[undecided] = np.concatenate([self._best(part, queries_left) for part in parts])
        return queries

    def judge(
        self, trials: Nodes, queries: np.ndarray, queries_left: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """[trial] After asking each query and growing on: rounds lost, score, queries spent."""
        game = self.greedy.game
        levels = [Split(game, trials, queries)]
        levels += grow(game, levels[0].children, self.greedy, queries_left - 1, self.depth)
        spent, trial = trace(len(trials), levels)
        sizes = levels[-1].children.sizes
        unfound = np.bincount(trial, sizes, len(trials)).astype(np.intp)
        lost = unfound * (len(levels) == queries_left)
        if self.depth is None:
            return lost, spent / trials.sizes, spent
        outcomes = frontier(trial, sizes, trials.sizes - unfound, spent)
        return lost, self.greedy.criterion(outcomes, trials.sizes), spent

    def _best(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        scores = self.greedy.score_shortlist(nodes, queries_left, self._effort(nodes))
        queries = scores.queries[scores.best()]
        rank, node = self._contenders(nodes, scores, queries_left)
        if len(node):
            tried = scores.queries[rank, node]
            lost, score, spent = self.judge(nodes.take(node), tried, queries_left)
            order = np.lexsort((spent, score + scores.penalty[rank, node], lost, node))
            winners = order[run_starts(node)]
            queries[node[winners]] = tried[winners]
        return queries

    def _judges_by_total(self) -> bool:
        by_total = self.depth is None or isinstance(self.greedy.criterion, Queries)
        return by_total and not self.greedy.balance

    def _effort(self, nodes: Nodes) -> int:
        allowed = AFFORDABLE_EFFORT // len(self.greedy.game.lengths)
        by_size = min(int(nodes.sizes.max()) // CANDIDATES_PER_EFFORT, allowed, MAX_EFFORT)
        return max(by_size, MIN_EFFORT, min(self.width - 1, 2 * MAX_EFFORT))

    def _contenders(
        self, nodes: Nodes, scores: Scores, queries_left: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rank and node of each trial worth growing, node by node, best first."""
        ranking = scores.ranking()[: 3 * self.width]
        ranked = ranking, np.arange(len(nodes))
        queries = scores.queries[ranked]
        worthy = np.isfinite(scores.cost[ranked]) & ~repeats(self._fingerprints(nodes, queries))
        worthy &= worthy.cumsum(axis=0) <= self.width
        if self._judges_by_total():
            # At best each group takes one query for its first secret and two for the others.
            floor = 3 * nodes.sizes - scores.groups[ranked] - scores.wins[ranked]
            worthy[1:] &= floor[1:] < self._ceiling(nodes, queries[0], queries_left)
        worthy &= worthy.sum(axis=0) > 1
        node, place = worthy.T.nonzero()
        return ranking[place, node], node

    def _fingerprints(self, nodes: Nodes, queries: np.ndarray) -> np.ndarray:
        """[place, node] A hash that is equal for queries which tell the same and win the same."""
        asked = queries.take(nodes.owner, axis=1)
        responses = self.greedy.game.responses(asked, nodes.candidates).astype(np.uint64)
        # A part of the response that all candidates share tells nothing, and cancels here.
        responses -= responses.take(nodes.starts[nodes.owner], axis=1)
        responses += asked == nodes.candidates
        weights = (nodes.candidates + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        weights ^= weights >> np.uint64(29)
        return np.add.reduceat(responses * weights, nodes.starts, axis=1)

    def _ceiling(self, nodes: Nodes, queries: np.ndarray, queries_left: int) -> np.ndarray:
        """[node] The total if each group's candidates were asked in turn, where that wins."""
        outcomes = try_queries(self.greedy.game, nodes, queries[None])
        sizes = outcomes.sizes.astype(np.int64)
        total = nodes.sizes + outcomes.sum(sizes * (sizes + 1) // 2) - outcomes.won
        return np.where(outcomes.largest() < queries_left, total, np.inf)


def repeats(values: np.ndarray) -> np.ndarray:
    """[row, column] Whether the value stands higher up in its column too."""
    order = values.argsort(axis=0, kind="stable"), np.arange(values.shape[1])
    in_order = values[order]
    repeated = np.zeros(values.shape, bool)
    repeated[order[0][1:], order[1]] = in_order[1:] == in_order[:-1]
    return repeated


def frontier(trial: np.ndarray, sizes: np.ndarray, won: np.ndarray, spent: np.ndarray) -> Outcomes:
    """Outcomes from the groups that remain, `trial[group]` and `sizes[group]`, and `won[trial]`."""
    trial = np.concatenate([trial, np.arange(len(won)).repeat(won)])
    sizes = np.concatenate([sizes, np.ones(won.sum(), np.intp)])
    order = trial.argsort(kind="stable")
    return Outcomes(sizes[order], run_starts(trial[order]), won, spent)
