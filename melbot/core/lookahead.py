"""Choosing each node's query by a race: the best few are grown on, and judged by the result.

A trial is one query of one node, with what grows below it. All nodes of a level race at once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from melbot.core.game import FastGame
from melbot.core.greedy import Greedy, Scores
from melbot.core.grower import grow, remembering, tally
from melbot.core.nodes import Nodes, repeats, run_starts, scrambled
from melbot.core.splits import Outcomes, Split

if TYPE_CHECKING:
    from collections.abc import Callable

    from melbot.core.grower import Chooser

# The trials that run at once hold about this many candidates, which bounds their memory.
MAX_TRIAL_CANDIDATES = 1 << 16
# About half of the best queries split like a better one, so twice the width is looked at.
SEEN_PER_ENTRANT = 2

# A large node repays a long shortlist: a unit of effort for so many candidates, within bounds.
CANDIDATES_PER_EFFORT, MIN_EFFORT, MAX_EFFORT = 120, 3, 8
# In a huge dictionary nearly all nodes are large, so effort times secrets stays below this.
AFFORDABLE_EFFORT = 800_000
# A wide race needs a long shortlist to fill it: so much effort for each place, up to the second.
EFFORT_PER_PLACE, WIDEST_EFFORT = 2 / 3, 24
# Whoever asks for a wider race wants fewer queries given up early. The usual width has reach 1.
REACH_PER_PLACE = 1 / 4
# With so few candidates in all, numpy's overhead is most of the time, so twice the width is cheap.
FEW_CANDIDATES = 4096

# Traits misjudge some of the very best queries, so deep lookahead gives a large node a long
# shortlist: a unit of effort for so many candidates, from the second figure up to the width.
DEEP_CANDIDATES_PER_EFFORT, DEEP_MIN_EFFORT = 12, 16
# The final, and each race within its trials, has a place for so many of the first heat's.
PLACES_PER_FINALIST = 4
# A query's own split says little, so the first heat reaches far. Its trials say much more.
FIRST_REACH, INNER_REACH, FINAL_REACH = 2, 1, 0.75
# Few groups outlast three levels. The inner races are many, so their shortlists are short.
DEEP_DEPTH, INNER_EFFORT = 3, 4


class Heat:
    """A stage of a race: the `width` best queries so far are each grown on by `chooser`.

    depth  for how many more levels; None is to the leaves
    reach  how far behind the leader a query may be and still run: see `Trials.qualifiers`
    """

    def __init__(self, width: int, chooser: Chooser, depth: int | None, reach: float) -> None:
        self.width = width
        self.chooser = chooser
        self.depth = depth
        self.reach = reach


class Trials:
    """The standings of a race, node by node and best first. Each array is [trial].

    node     the node that it is for
    query    the query that it tries
    floor    the least that the node can average after this query
    penalty  the query's weighted share of the largest group
    score    the criterion after its last heat, with the penalty; at first, that of its own split
    lost     the rounds that it lost in that heat
    """

    def __init__(self, *columns: np.ndarray) -> None:
        self.node, self.query, self.floor, self.penalty, self.score, self.lost = columns

    def take(self, which: np.ndarray) -> Trials:
        return Trials(*(column[which] for column in vars(self).values()))

    def qualifiers(self, width: int, reach: float, node_sizes: np.ndarray) -> Trials:
        """Those that run in a heat: the first `width`, if they may yet overtake the leader.

        Any may if that loses rounds. Otherwise, what a trial totals above its floor is uncertain by
        about the square root of that. A query that has no rival need not run.
        """
        leader, sizes = self.node.searchsorted(self.node), node_sizes[self.node]
        total = self.score * sizes
        doubt = np.sqrt(np.maximum(total - self.floor * sizes, 1))
        in_reach = (total - total[leader] <= reach * doubt) | (self.lost[leader] > 0)
        running = in_reach & (np.arange(len(leader)) - leader < width)
        has_rival = np.bincount(self.node, running)[self.node] > 1
        return self.take(running & has_rival)


class Lookahead:
    """Races the best of a shortlist through heats, each narrower and more thorough.

    `plan` gives the effort of the shortlist, and the heats, for some nodes. If `log` is set to a
    list, each heat's nodes and standings go there.
    """

    log: list[tuple[Nodes, Trials]] | None = None

    def __init__(
        self, greedy: Greedy, width: int, plan: Callable[[Nodes], tuple[int, list[Heat]]]
    ) -> None:
        self.game = greedy.game
        self.greedy = greedy
        self.width = width
        self.plan = plan

    def choose(self, nodes: Nodes, queries_left: int) -> np.ndarray:
        queries, _, undecided = self.greedy.obvious(nodes, queries_left)
        if len(undecided):
            parts = nodes.take(undecided).batches(MAX_TRIAL_CANDIDATES // self.width)
            queries[undecided] = np.concatenate([self.race(part, queries_left) for part in parts])
        return queries

    def race(self, nodes: Nodes, queries_left: int, scores: Scores | None = None) -> np.ndarray:
        """[node] The query that wins, of the shortlist or of `scores`."""
        effort, heats = self.plan(nodes)
        scores = scores or self.greedy.score_shortlist(nodes, queries_left, effort)
        winners = scores.queries[scores.best()]
        trials = self._entrants(nodes, scores, heats[0].width)
        for heat in heats:
            reach = heat.reach if self.greedy.scores_totals else np.inf  # It is measured in totals.
            trials = trials.qualifiers(heat.width, reach, nodes.sizes)
            if not len(trials.node):
                break
            spent = self._run(heat, trials, nodes.take(trials.node), queries_left)
            trials = trials.take(np.lexsort((spent, trials.score, trials.lost, trials.node)))
            leaders = run_starts(trials.node)
            winners[trials.node[leaders]] = trials.query[leaders]
            if self.log is not None:
                self.log.append((nodes, trials))
        return winners

    def _entrants(self, nodes: Nodes, scores: Scores, width: int) -> Trials:
        """The best queries by their own splits, less those that split like a better one."""
        ranks = scores.ranking()[: SEEN_PER_ENTRANT * width]
        seen = ranks, np.arange(len(nodes))
        is_new = ~repeats(
            split_fingerprints(self.game, nodes, scores.queries[seen], scores.wins[seen] > 0)
        )
        node, place = (is_new & np.isfinite(scores.cost[seen])).T.nonzero()
        entered = ranks[place, node], node
        columns = scores.queries, scores.floor, scores.penalty, scores.cost
        return Trials(node, *(column[entered] for column in columns), 0 * node)

    def _run(self, heat: Heat, trials: Trials, nodes: Nodes, queries_left: int) -> np.ndarray:
        """Ask each trial's query of `nodes[trial]`, grow on, and write down how it fared.

        Returns the queries that each spent, which settle a tie.
        """
        game = self.game
        levels, masses = [Split(game, nodes, trials.query)], game.masses(nodes)
        if heat.depth and self.greedy.costs_add_up and heat.depth + 1 < queries_left:
            trials.score = self.greedy.totals(levels[0], queries_left - 1, heat.depth) / masses
            return masses
        levels += grow(game, levels[0].children, heat.chooser, queries_left - 1, heat.depth)
        unfinished, spent = tally(game, levels)
        trials.lost = unfinished * (len(levels) == queries_left)
        score = (
            spent / masses
            if heat.depth is None
            else self.greedy.criterion(frontier(game, levels, spent))
        )
        trials.score = score + trials.penalty
        return spent


def quick_lookahead(greedy: Greedy, depth: int | None, width: int) -> Lookahead:
    """One heat of greedy trials, which spends its time where that repays most."""
    secrets = len(greedy.game.lengths)

    def plan(nodes: Nodes) -> tuple[int, list[Heat]]:
        # Hasty trials gain little from a wider race, so for them the whole list must be so short.
        candidates = secrets if greedy.game.hides_positions else len(nodes.candidates)
        places = 2 * width if candidates <= FEW_CANDIDATES else width
        largest = int(nodes.sizes.max())
        for_size = min(largest // CANDIDATES_PER_EFFORT, AFFORDABLE_EFFORT // secrets, MAX_EFFORT)
        for_width = min(int(EFFORT_PER_PLACE * places), WIDEST_EFFORT)
        heat = Heat(places, greedy.choose, depth, REACH_PER_PLACE * width)
        return max(for_size, for_width, MIN_EFFORT), [heat]

    return Lookahead(greedy, width, plan)


def deep_lookahead(greedy: Greedy, width: int) -> Lookahead:
    """Greedy trials misjudge, so the best of them run again with a lookahead of their own."""
    quick, finalists = remembering(greedy.game, greedy.choose), max(width // PLACES_PER_FINALIST, 2)
    inner_heat = Heat(finalists, quick, DEEP_DEPTH, INNER_REACH)
    inner = Lookahead(greedy, finalists, lambda nodes: (INNER_EFFORT, [inner_heat]))
    first = Heat(width, quick, DEEP_DEPTH, FIRST_REACH)
    final = Heat(finalists, remembering(greedy.game, inner.choose), None, FINAL_REACH)

    def plan(nodes: Nodes) -> tuple[int, list[Heat]]:
        for_size = max(int(nodes.sizes.max()) // DEEP_CANDIDATES_PER_EFFORT, DEEP_MIN_EFFORT)
        return max(min(for_size, width), INNER_EFFORT), [first, final]

    return Lookahead(greedy, width, plan)


def split_fingerprints(
    game: FastGame, nodes: Nodes, queries: np.ndarray, can_win: np.ndarray
) -> np.ndarray:
    """[place, node] A hash that is equal for queries which tell the same and win the same."""
    responses = game.responses_in(nodes, queries).astype(np.uint64)
    # A part of the response that all candidates share tells nothing, and cancels here.
    responses -= responses.take(nodes.starts, axis=1).repeat(nodes.sizes, axis=1)
    responses *= scrambled(nodes.candidates)
    return np.add.reduceat(responses, nodes.starts, axis=1) + scrambled(queries) * can_win


def frontier(game: FastGame, levels: list[Split], spent: np.ndarray) -> Outcomes:
    """The groups that are left at the foot of `levels`, as if one query had made them."""
    trials, left = levels[0].nodes, levels[-1].children
    keys = np.arange(len(trials.candidates), dtype=np.uint32)
    places = levels[0].places  # [candidate that is left] where it stood in the trials
    for level in levels[1:]:
        places = places[level.places]
    # A secret that was won keeps a key of its own. The others take that of their group's first.
    firsts = places[left.starts]
    keys[places] = firsts[left.owner]
    unfinished = np.bincount(trials.owner[firsts], game.masses(left), len(trials))
    return Outcomes(game, trials, keys[None], game.masses(trials) - unfinished, spent)
