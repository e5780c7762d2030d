"""Choosing each node's query by what further growth makes of its split."""

from __future__ import annotations

import numpy as np

from melbot.core.game import FastGame
from melbot.core.greedy import Greedy, Scores
from melbot.core.grower import Chooser, Remembering, grow, trace
from melbot.core.nodes import Nodes, run_starts, scrambled
from melbot.core.splits import Outcomes, Split, try_queries

MAX_TRIAL_CANDIDATES = 1 << 16
# A large node repays a long shortlist: one unit of effort for so many candidates, within bounds.
CANDIDATES_PER_EFFORT = 80
MIN_EFFORT, MAX_EFFORT, WIDEST_EFFORT = 3, 8, 24
# In a huge dictionary nearly all nodes are large. Effort times secrets stays below this, if it can.
AFFORDABLE_EFFORT = 800_000
# With so few candidates in all, numpy's overhead is most of the time, so twice the width is cheap.
FEW_CANDIDATES = 4096
# Traits misjudge some of the very best queries, so deep lookahead scores most words exactly.
DEEP_EFFORT_PER_WIDTH, CAREFUL_EFFORT = 5, 8


class Heat:
    """A stage of a race: the `width` best queries so far are each grown on by `chooser`.

    depth  for how many more levels; None is to the leaves
    reach  how far behind the leader a query may be and still run: see `Trials.finalists`
    """

    def __init__(
        self, width: int, chooser: Chooser, depth: int | None = None, reach: float = np.inf
    ) -> None:
        self.width = width
        self.chooser = chooser
        self.depth = depth
        self.reach = reach


class Trials:
    """Queries in a race, node by node and best first. Each array is [trial].

    floor    the least that it can average
    penalty  its weighted share of the largest group
    lost     the rounds that it lost in its last heat
    score    the criterion there, with the penalty; before any heat, that of its own split
    spent    the queries that it asked there
    """

    def __init__(self, node: np.ndarray, query: np.ndarray, figures: np.ndarray) -> None:
        self.node = node
        self.query = query
        self.figures = figures
        self.floor, self.penalty, self.lost, self.score, self.spent = figures

    def take(self, which: np.ndarray) -> Trials:
        return Trials(self.node[which], self.query[which], self.figures[:, which])

    def ranked(self) -> Trials:
        return self.take(np.lexsort((self.spent, self.score, self.lost, self.node)))

    def finalists(self, heat: Heat, node_sizes: np.ndarray) -> Trials:
        """Those that run in `heat`. A query that has no rival need not.

        What a trial totals above its floor is uncertain by about the square root of that. One
        that is more than `reach` times as far behind is given up, unless rounds are at stake.
        """
        leader = self.node.searchsorted(self.node)
        running = np.arange(len(leader)) - leader < heat.width
        if heat.reach < np.inf:
            total, floor = np.array([self.score, self.floor]) * node_sizes[self.node]
            doubt = np.sqrt(np.maximum(total - floor, 1))
            running &= (total - total[leader] <= heat.reach * doubt) | (self.lost[leader] > 0)
        return self.take(running & (np.bincount(self.node, running)[self.node] > 1))


class Lookahead(Chooser):
    """Races the best of a shortlist through `heats`, each narrower and more thorough.

    If `log` is set to a list, each batch goes there with its queries left and its heats' results.
    """

    def __init__(self, greedy: Greedy, effort: int, heats: list[Heat]) -> None:
        self.greedy = greedy
        self.effort = effort
        self.heats = heats
        self.log: list[tuple[Nodes, int, list[Trials]]] | None = None

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        queries, undecided = self.greedy.obvious(nodes, queries_left)
        if len(undecided):
            parts = nodes.take(undecided).batches(MAX_TRIAL_CANDIDATES // self.heats[0].width)
            queries[undecided] = np.concatenate([self.race(p, queries_left)[0] for p in parts])
        return queries

    def race(
        self, nodes: Nodes, queries_left: int, scores: Scores | None = None
    ) -> tuple[np.ndarray, list[Trials]]:
        """[node] The query that wins, of the shortlist or of `scores`; and each heat's results."""
        effort, heats = self._plan(nodes)
        scores = scores or self.greedy.score_shortlist(nodes, queries_left, effort)
        queries = scores.queries[scores.best()]
        trials = self._entrants(nodes, scores, queries_left, heats[0])
        results = []
        for heat in heats:
            trials = trials.finalists(heat, nodes.sizes)
            if not len(trials.node):
                break
            trials.figures[2:] = self._run(heat, nodes.take(trials.node), trials, queries_left)
            results.append(trials := trials.ranked())
            winners = run_starts(trials.node)
            queries[trials.node[winners]] = trials.query[winners]
        if self.log is not None:
            self.log.append((nodes, queries_left, results))
        return queries, results

    def _plan(self, nodes: Nodes) -> tuple[int, list[Heat]]:
        return self.effort, self.heats

    def _run(
        self, heat: Heat, nodes: Nodes, trials: Trials, queries_left: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """[trial] After asking each query and growing on: rounds lost, score, queries spent."""
        game = self.greedy.game
        levels = [Split(game, nodes, trials.query)]
        levels += grow(game, levels[0].children, heat.chooser, queries_left - 1, heat.depth)
        spent, trial = trace(game, levels)
        left, masses = levels[-1].children, game.masses(nodes)
        lost = np.bincount(trial, left.sizes, len(nodes)) * (len(levels) == queries_left)
        if heat.depth is None:
            return lost, spent / masses + trials.penalty, spent
        outcomes = frontier(game, nodes, left, trial, spent)
        return lost, self.greedy.criterion(outcomes, masses) + trials.penalty, spent

    def _entrants(self, nodes: Nodes, scores: Scores, queries_left: int, heat: Heat) -> Trials:
        """The best queries by their own splits, less those that repeat one or cannot win."""
        ranked = scores.ranking()[: 2 * heat.width], np.arange(len(nodes))
        queries, cost = scores.queries[ranked], scores.cost[ranked]
        worthy = np.isfinite(cost) & ~repeats(self._fingerprints(nodes, queries))
        worthy &= worthy.cumsum(axis=0) <= heat.width
        floor = scores.floor[ranked]
        if self.greedy.scores_totals or (heat.depth is None and not self.greedy.balance):
            worthy[1:] &= floor[1:] < self._ceiling(nodes, queries[0], queries_left)
        node, place = worthy.T.nonzero()
        floor /= self.greedy.game.masses(nodes)
        figures = np.array([floor, scores.penalty[ranked], 0 * floor, cost, 0 * floor])
        return Trials(node, queries[place, node], figures[:, place, node])

    def _fingerprints(self, nodes: Nodes, queries: np.ndarray) -> np.ndarray:
        """[place, node] A hash that is equal for queries which tell the same and win the same."""
        responses = self.greedy.game.responses_in(nodes, queries).astype(np.uint64)
        # A part of the response that all candidates share tells nothing, and cancels here.
        responses -= responses.take(nodes.starts, axis=1).repeat(nodes.sizes, axis=1)
        responses *= scrambled(nodes.candidates)
        won = scrambled(queries) * nodes.hold(queries).astype(np.uint64)
        return np.add.reduceat(responses, nodes.starts, axis=1) + won

    def _ceiling(self, nodes: Nodes, queries: np.ndarray, queries_left: int) -> np.ndarray:
        """[node] The total if each group's candidates were asked in turn, where that wins."""
        outcomes = try_queries(self.greedy.game, nodes, queries[None])
        in_turn = outcomes.masses.astype(np.int64) * (outcomes.sizes + 1) // 2
        total = outcomes.spent + outcomes.sum(in_turn) - outcomes.won
        return np.where(outcomes.largest() < queries_left, total, np.inf)


class QuickLookahead(Lookahead):
    """One heat of greedy trials, which spends its time where that repays most."""

    def __init__(self, greedy: Greedy, depth: int | None, width: int) -> None:
        reach = width / 4 if greedy.scores_totals else np.inf
        super().__init__(greedy, MIN_EFFORT, [Heat(width, greedy, depth, reach)])

    def _plan(self, nodes: Nodes) -> tuple[int, list[Heat]]:
        heat = self.heats[0]
        if len(nodes.candidates) <= FEW_CANDIDATES:
            heat = Heat(2 * heat.width, heat.chooser, heat.depth, heat.reach)
        allowed = AFFORDABLE_EFFORT // len(self.greedy.game.lengths)
        by_size = min(int(nodes.sizes.max()) // CANDIDATES_PER_EFFORT, allowed, MAX_EFFORT)
        return max(by_size, self.effort, min(2 * heat.width // 3, WIDEST_EFFORT)), [heat]


class DeepLookahead(Lookahead):
    """Greedy trials misjudge, so the best of them run again with a lookahead of their own."""

    def __init__(self, greedy: Greedy, width: int) -> None:
        quick = Remembering(greedy.game, greedy)
        careful = Remembering(
            greedy.game, Lookahead(greedy, CAREFUL_EFFORT, [Heat(max(width // 4, 2), quick)])
        )
        final = Heat(max(width // 3, 2), careful, reach=np.inf if greedy.balance else 1)
        super().__init__(greedy, DEEP_EFFORT_PER_WIDTH * width, [Heat(width, quick), final])


def repeats(values: np.ndarray) -> np.ndarray:
    """[row, column] Whether the value stands higher up in its column too."""
    order = values.argsort(axis=0, kind="stable"), np.arange(values.shape[1])
    in_order = values[order]
    repeated = np.zeros(values.shape, bool)
    repeated[order[0][1:], order[1]] = in_order[1:] == in_order[:-1]
    return repeated


def frontier(
    game: FastGame, trials: Nodes, left: Nodes, trial: np.ndarray, spent: np.ndarray
) -> Outcomes:
    """The outcomes of `trials` that have these groups `left`, each of them from `trial[group]`."""
    won = trials.sizes - np.bincount(trial, left.sizes, len(trials)).astype(np.intp)
    owner = np.concatenate([trial, np.arange(len(trials)).repeat(won)])
    order = owner.argsort(kind="stable")
    sizes = np.concatenate([left.sizes, np.ones(won.sum(), np.intp)])
    outcomes = Outcomes(sizes[order], run_starts(owner[order]), won, spent)
    if game.weights is not None:
        is_won = np.ones(len(trials.candidates), bool)
        is_won[trials.keys().searchsorted(left.keys(trial))] = False
        wins = game.weights[trials.candidates[is_won]]
        outcomes.won = np.bincount(trials.owner[is_won], wins, len(trials))
        outcomes.masses = np.concatenate([game.masses(left), wins])[order]
        outcomes.heaviest = np.concatenate([game.weights[game.likeliest(left)[0]], wins])[order]
    return outcomes
