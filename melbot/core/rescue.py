"""Winning back the rounds that a tree loses to the limit on queries.

A round is mostly lost in a knot: a few words so alike that they had to be told apart early, by a
query that splits the other candidates poorly. No shortlist offers such a query, so the rescue
backtracks over all queries, and lets each knot that it meets decide which to try next. Each dead
end also adds to the *blame* of its words. Every node tries hardest to tell the most blamed apart,
so what one branch has learnt serves the others.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from melbot.core.criteria import entropy, estimated_queries
from melbot.core.game import FastGame
from melbot.core.greedy import Greedy
from melbot.core.grower import grafted, grow, remembering, tally
from melbot.core.lookahead import Heat, Lookahead
from melbot.core.meter import Meter, OutOfWork
from melbot.core.nodes import Nodes
from melbot.core.splits import Outcomes, Split

if TYPE_CHECKING:
    from melbot.core.grower import Chooser

# The rescue may do this many times the work that the tree took. A few lost rounds can often all be
# won, so then it may do the second figure over their number, until all the work reaches the third.
WORK_SHARE, NEAR_WIN_SHARE, NEAR_WIN_WORK = 1.25, 120, 90_000_000
# Work is counted in pairs scored. These are the rates for a table, its responses and comparisons.
TABLE_PAIRS, RESPONSES_PER_PAIR, COMPARISONS_PER_PAIR = 8000, 2, 400
# How many queries a losing node tries, sweep after sweep. Each level below it tries about half.
WIDTHS = 2, 4, 8, 16, 32, 64, 128, 256, 512
# A large node is slow to search and dear to change. It waits for a sweep that is wide enough, and
# above the second figure it keeps to the best few of its shortlist.
CANDIDATES_PER_WIDTH, LARGE_NODE, LARGE_QUERIES, LARGE_EFFORT = 512, 256, 100, 8
# A losing node with so few queries left is a knot: a smaller one tells too little of what failed.
KNOT_QUERIES = 3
# Comparing all pairs takes quadratic time, so a set is judged by samples of its words. With many
# queries only small ones are quick enough. `_confusion` needs far fewer than 255 words.
MANY_QUERIES, SMALL_SAMPLE, LARGE_SAMPLE = 1000, 20, 64
# The words of a dead end share this much blame. Each starts with about one such share.
BLAME, FIRST_BLAME = 1000, 200
# A query must split the whole node well too, and that counts for so many knots. With half as many,
# small lists lose rounds more often; with twice as many, games that restrict the queries do.
NODE_WEIGHT = 6
MAX_DEPTH = 100  # The search recurses, and Python's stack is small.
# A tree that loses more than this share of its rounds, and this many, is hopeless. It is grown
# again for the most groups, with a shortlist and a race that are a little wider than usual.
HOPELESS_SHARE, HOPELESS_ROUNDS = 0.02, 40
HOPELESS_EFFORT, HOPELESS_WIDTH = 4, 6


class Finding:
    """What is known of a position: its best `query` so far, and the rounds `lost` after that.

    None of its first `width` queries loses fewer than `bound`, and `knot` stood in their way.
    """

    def __init__(self, node: Nodes) -> None:
        self.query, self.lost, self.knot = -1, len(node.candidates), node.candidates
        self.width = self.bound = 0


class Backtracker:
    """Looks depth first for queries that lose fewer rounds, whatever that does to the total."""

    def __init__(self, game: FastGame, meter: Meter) -> None:
        self._game = game
        self._meter = meter
        self._greedy = Greedy(game, estimated_queries, 0, 1, meter)
        self._findings: dict[tuple[int, int], Finding] = {}
        self._alike = np.ones_like(game.lengths, np.int64)  # [secret] weights that favour none
        self._blame = FIRST_BLAME * self._alike  # [secret]
        self._rows: dict[int, np.ndarray] = {}

    def finding(self, node: Nodes, queries_left: int) -> Finding:
        return self._findings.setdefault((node.fingerprints().item(), queries_left), Finding(node))

    def sweep(self, levels: list[Split], width: int) -> int:
        """Search each losing node, the lowest first, and return the rounds that are still lost."""
        lost = levels[-1].children.sizes
        for queries_left, level in enumerate(reversed(levels), 1):
            lost = level.sum(lost).astype(np.intp)
            ready = (lost > 0) & (level.nodes.sizes <= width * CANDIDATES_PER_WIDTH)
            for at in ready.nonzero()[0] if 1 < queries_left <= MAX_DEPTH else ():
                found = self._search(level.nodes.take([at]), queries_left, lost[at], width)
                lost[at] = min(lost[at], found.lost)
        return int(lost.sum())

    def _search(self, node: Nodes, queries_left: int, bound: int, width: int) -> Finding:
        """Try `width` queries for one that loses fewer than `bound` rounds, and than the best."""
        found = self.finding(node, queries_left)
        bound = min(bound, found.lost)
        if not bound or (found.width >= width and found.bound >= bound):
            return found
        if queries_left == 2:
            found.query, found.lost = self._most_groups(node)
            width, bound = WIDTHS[-1], found.lost
            self._blame[node.candidates] += (bound > 0) * BLAME // len(node.candidates)
        elif (least := self._game.certain_losses(node.candidates, queries_left)) < bound:
            queries = self._queries(node, queries_left)
            confusion, sample = self._confusion(queries, node.candidates, self._blame)
            # Pairs are compared within parts as large as that sample, which between them hold all.
            parts = len(node.candidates) // len(sample)
            for part in range(parts):
                evenly = self._confusion(queries, node.candidates[part::parts], self._alike)[0]
                confusion += NODE_WEIGHT * evenly // parts
            for tries_left in reversed(range(width)):
                best = confusion.argmin()
                split = Split(self._game, node, queries[best, None])
                lost, knot = self._lost_below(split, queries_left - 1, bound, max(width // 2, 2))
                if lost < bound:
                    found.query, found.lost, bound = queries[best], lost, lost
                if queries_left > KNOT_QUERIES:
                    found.knot = knot
                splits_alike = (sample == sample[:, best, None]).all(axis=0)
                confusion[splits_alike] = np.inf
                if bound <= least or not tries_left or confusion.min() == np.inf:
                    break
                confusion += self._confusion(queries, knot, self._alike)[0]
        found.width, found.bound = width, bound
        return found

    def _lost_below(
        self, split: Split, queries_left: int, bound: int, width: int
    ) -> tuple[int, np.ndarray]:
        """The rounds lost in its groups, counted until they reach `bound`; and the last knot."""
        groups, lost, knot = split.children, 0, split.nodes.candidates
        blame = np.bincount(groups.owner, self._blame[groups.candidates])
        hardest_first = (-blame).argsort(kind="stable")
        # A group with no more candidates than queries left is safe: they can be asked in turn.
        for at in hardest_first[groups.sizes[hardest_first] > queries_left]:
            found = self._search(groups.take([at]), queries_left, bound - lost, width)
            if found.lost:
                lost, knot = lost + (bound if found.query < 0 else found.lost), found.knot
            if lost >= bound:
                break
        return lost, knot

    def _most_groups(self, node: Nodes) -> tuple[int, int]:
        """The best query if only one more can follow, and its losses: each group wins one round."""
        queries = self._queries(node, 2)
        table = self._table(queries, node.candidates)
        lost = sum((table[:at] == row).any(axis=0) for at, row in enumerate(table))
        return queries[np.argmin(lost)], np.min(lost)

    def _confusion(
        self, queries: np.ndarray, secrets: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """[query] The weight of the pairs that respond alike, among the heaviest of the secrets.

        Also their `_table`. Their weights are scaled to sum to about 255, so that bytes will do.
        """
        size = SMALL_SAMPLE if len(queries) > MANY_QUERIES else LARGE_SAMPLE
        sample = secrets[weights[secrets].argsort(kind="stable")[-size:]]
        table, own = self._table(queries, sample), weights[sample]
        shares = (1 + own * (255 - len(own)) // own.sum()).astype(np.uint8)
        alike = (table[:, None] == table).view(np.uint8)  # [secret, secret, query]
        alike *= shares[:, None, None]
        group_shares = alike.sum(axis=0, dtype=np.uint8)  # [secret, query]
        return np.einsum("s,sq", shares, group_shares, dtype=np.uint16).astype(float), table

    def _queries(self, node: Nodes, queries_left: int) -> np.ndarray:
        secret = node.candidates[0]
        if len(node.candidates) > LARGE_NODE:
            scores = self._greedy.score_shortlist(node, queries_left, LARGE_EFFORT)
            return scores.queries[scores.ranking()[:LARGE_QUERIES, 0], 0]
        if node.history is None:
            return self._game.distinct_queries(self._game.lengths[secret])
        return self._game.legal_queries(node.history[0].tolist(), secret)

    def _table(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        """[secret, query] The responses. A secret's row for all the queries is kept."""
        self._meter.spend(TABLE_PAIRS + len(queries) * len(secrets) ** 2 // COMPARISONS_PER_PAIR)
        if not np.array_equal(queries, self._game.distinct_queries(self._game.lengths[secrets[0]])):
            self._meter.spend(len(queries) * len(secrets) // RESPONSES_PER_PAIR)
            pairs = np.tile(queries, len(secrets)), secrets.repeat(len(queries))
            return self._game.responses(*pairs).reshape(len(secrets), -1)
        for secret in set(secrets).difference(self._rows):
            self._meter.spend(len(queries) // RESPONSES_PER_PAIR)
            self._rows[secret] = self._game.responses(queries, np.array([secret]))
        return np.array([self._rows[secret] for secret in secrets])


def rescue(game: FastGame, levels: list[Split], chooser: Chooser, meter: Meter) -> list[Split]:
    """`levels` with as few rounds lost as can be found. `chooser` grows what has to change."""
    if not (lost := len(levels[-1].children.candidates)):
        return levels
    tree_work, backtracker = meter.work, Backtracker(game, meter)
    meter.allowed, meter.doing = np.inf, f"trying to win back {lost:,} lost rounds"
    try:
        if lost > max(HOPELESS_SHARE * len(levels[0].nodes.candidates), HOPELESS_ROUNDS):
            levels = regrown_for_groups(game, levels, meter)
        for width in WIDTHS:
            near_win = min(tree_work * NEAR_WIN_SHARE // lost, NEAR_WIN_WORK - tree_work)
            meter.allowed = tree_work + max(tree_work * WORK_SHARE, near_win)
            if not (lost := backtracker.sweep(levels, width)):
                break
    except OutOfWork:
        pass
    meter.allowed = None
    return mended(game, levels, backtracker, chooser)


def regrown_for_groups(game: FastGame, levels: list[Split], meter: Meter) -> list[Split]:
    """Under a hopeless limit each group is about one more round won. Entropy only breaks ties."""

    def most_groups(outcomes: Outcomes) -> np.ndarray:
        return entropy(outcomes) / 32 - outcomes.groups  # No node holds 32 bits.

    greedy = Greedy(game, most_groups, 0, 2, meter)
    heat = Heat(HOPELESS_WIDTH, remembering(game, greedy.choose), None, np.inf)
    racing = Lookahead(greedy, HOPELESS_WIDTH, lambda nodes: (HOPELESS_EFFORT, [heat]))
    return grafted(game, levels, grow(game, levels[0].nodes, racing.choose, len(levels)))


def mended(
    game: FastGame, levels: list[Split], backtracker: Backtracker, chooser: Chooser
) -> list[Split]:
    """`levels`, grown again in place wherever the backtracker knows a better query."""
    for depth in reversed(range(len(levels) - 1)):
        subtrees, better = levels[depth:], {}
        nodes, lost, left = subtrees[0].nodes, tally(game, subtrees)[0], len(subtrees)
        for at in lost.nonzero()[0]:
            if (found := backtracker.finding(nodes.take([at]), left)).lost < lost[at]:
                better[at] = found.query
        if better:
            split = Split(game, nodes.take(list(better)), np.array([*better.values()]))
            below = mended(
                game, grow(game, split.children, chooser, left - 1), backtracker, chooser
            )
            levels[depth:] = grafted(game, subtrees, [split, *below])
    return levels
