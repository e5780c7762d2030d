"""The independent parts of a search, and all that is known of each.

A part is a position: the start of a round for one length or, under a given opener, one of the
positions that it leads to.
"""

from typing import Any

import numpy as np

from melbot.problem import Position
from melbot.search.checkpoint import (
    Tried,
    Unsound,
    list_tried,
    read_totals,
    read_tried,
    stored_total,
    whole_numbers,
)
from melbot.search.engine import Paths, Ranking
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.results import Bounds
from melbot.search.scale import weighted_sum
from melbot.search.table import Table
from melbot.search.verify import contradiction, is_strategy

GREEDY = -1  # In place of a width, for a tree that the search did not find.


class Part:
    """Queries are indices into the problem's list, except in `at` and `rankings`.

    Totals are under the table's whole weights.

    paths        [candidate] its queries from here on, in the best tree so far
    charged      what that tree totals; `total` is the same, or LOST if it loses a round
    found        the width that found that tree, and the rank of its first query
    lower_bound  no tree that wins every round totals less; LOST if there is no such tree
    rankings     for each width, the first queries, each with the least that it can still total
    resumed      for each width not ranked yet, those totals as a checkpoint had them
    """

    def __init__(self, table: Table, position: Position, learnt: list[list[int]]) -> None:
        """It starts from the learner's tree, which asks `learnt[secret]` in a whole round."""
        self.table, self.position, self.at = table, position, table.locate(position)
        self.secrets: list[int] = table.secrets[self.at.rows].tolist()
        self.adopt([learnt[s][len(position.history) :] for s in self.secrets], (GREEDY, 0))
        # One round may end with the first query. The others need two.
        winnable = min(len(self), 2) <= position.queries_left
        self.lower_bound = table.least_total(self.at.rows) if winnable else LOST
        self.rankings: dict[int, Ranking] = {}
        self.resumed: Tried = {}
        self._raised: dict[int, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self.secrets)

    @property
    def settled(self) -> bool:
        """Whether the search has nothing left to find or prove here."""
        if EXACT in self.rankings:
            return not self.open_ranks(EXACT).any()
        return self.lower_bound >= self.total and EXACT not in self.resumed

    def adopt(self, paths: list[list[int]], found: tuple[int, int]) -> None:
        self.paths, self.found = paths, found
        words, rounds = self.table.problem.secrets, zip(paths, self.secrets, strict=True)
        self.lost = [words[secret] for path, secret in rounds if path[-1:] != [secret]]
        self.charged = self.table.weigh(self.at.rows, map(len, paths))
        self.total = LOST if self.lost else self.charged

    def add_ranking(self, width: int, ranking: Ranking) -> None:
        known = self.resumed.pop(width, {})
        self._raised[width] = np.zeros(len(ranking.queries), bool)
        self.rankings[width] = ranking
        if known:
            totals = np.array([known.get(q, 0) for q in self.table.words[ranking.queries].tolist()])
            self._raise(width, np.flatnonzero(totals), totals[totals > 0])
        self._update_bound()

    def budgets(self, width: int) -> np.ndarray:
        """[rank] What each first query must get below to give the best tree.

        Of two that tie, the earlier rank wins, whichever worker happens to finish first.
        """
        budgets = np.full(len(self.rankings[width].queries), self.total)
        if self.found[0] == width:
            budgets[: self.found[1]] += 1
        return budgets

    def open_ranks(self, width: int, cap: int = LOST) -> np.ndarray:
        """[rank] Whether the first query might still give the best tree, and one below `cap`."""
        return self.rankings[width].totals < np.minimum(self.budgets(width), cap)

    def record(self, width: int, ranks: np.ndarray, totals: list[int], paths: Paths | None) -> None:
        """Take in a worker's report on these ranks."""
        ranks = ranks[: len(totals)]
        if paths is not None and totals[-1] < self.budgets(width)[ranks[-1]]:
            words = self.table.words
            in_order = [words[paths[row]].tolist() for row in self.at.rows.tolist()]
            self.adopt(in_order, (width, int(ranks[-1])))
        self._raise(width, ranks, np.array(totals))
        self._update_bound()

    @property
    def key(self) -> str:
        """Its name in a checkpoint: its first secret."""
        return str(self.secrets[0])

    def state(self) -> dict[str, Any]:
        """What a checkpoint keeps, as plain values."""
        problem = self.table.problem
        return {
            "paths": self.paths,
            "found": self.found,
            "lower_bound": stored_total(self.lower_bound, problem),
            "tried": [] if self.settled else list_tried(self._tried(), problem),
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from `state`, if it can be true."""
        problem = self.table.problem
        name = f"the part that holds {problem.secrets[self.secrets[0]]!r}"
        paths = [whole_numbers(path, below=len(problem.queries)) for path in state["paths"]]
        by_secret = dict(zip(self.secrets, paths, strict=False))
        if len(paths) != len(self) or not is_strategy(self.position, by_secret):
            raise Unsound(f"the paths of {name} do not play its rounds")
        width, rank = whole_numbers(state["found"], least=GREEDY)
        fresh = self.paths, self.found, self.total
        self.adopt(paths, (width, rank))
        if fresh[2] < self.total:  # A later release's learner may start from a better tree.
            self.adopt(*fresh[:2])
        (self.lower_bound,) = read_totals([state["lower_bound"]], problem)
        self.resumed = read_tried(state["tried"], problem)
        # Whatever bounds the tree's own first query bounds the tree.
        own = [self.resumed.get(EXACT, {}).get(query, 0) for query in self.paths[0][:1]]
        if not self.lost and max([self.lower_bound, *own]) > self.total:
            raise Unsound(f"a bound of {name} is above its total, {self.total:,}")

    def _tried(self) -> Tried:
        tried = dict(self.resumed)
        for width, (queries, totals, _) in self.rankings.items():
            raised = self._raised[width]
            words = self.table.words[queries[raised]].tolist()
            tried[width] = dict(zip(words, totals[raised].tolist(), strict=True))
        return tried

    def _raise(self, width: int, ranks: np.ndarray, totals: np.ndarray) -> None:
        known = self.rankings[width].totals
        known[ranks] = np.maximum(known[ranks], totals)
        self._raised[width][ranks] = True

    def _update_bound(self) -> None:
        # Only the exact ranking holds every query. A bound under a width limit proves nothing.
        if EXACT in self.rankings:
            totals = self.rankings[EXACT].totals
            least = int(totals.min()) if len(totals) else LOST
            self.lower_bound = max(self.lower_bound, least)
        if not self.lost and self.lower_bound > self.total:
            raise contradiction(
                f"a bound of {self.lower_bound:,} exceeds a known total, {self.total:,}"
            )


def make_parts(table: Table, learnt: list[list[int]], opened: bool) -> list[Part]:
    """The parts of one length. If `opened`, they keep the first query of the learner's tree."""
    start = Position(table.problem, table.length)
    opener = table.problem.queries[learnt[table.secrets[0]][0]]
    positions = start.split(opener).values() if opened else [start]
    return [Part(table, position, learnt) for position in positions]


def bounds_of(table: Table, parts: list[Part], opened: bool) -> Bounds:
    """The sum over the parts of one length, and over the given opener if they are `opened`."""
    queries = np.full(len(table.secrets), int(opened))
    for part in parts:
        queries[part.at.rows] += list(map(len, part.paths))
    openings = table.weigh(np.arange(len(queries)), [opened] * len(queries))
    charged = openings + sum(part.charged for part in parts)
    # A lost round is charged only the limit, so a losing tree may total less than any that wins.
    bound = openings + sum(min(part.charged, part.lower_bound) for part in parts)
    lost = sorted(word for part in parts for word in part.lost)
    impossible = any(part.lower_bound >= LOST for part in parts)
    if table.problem.weights is None:
        return Bounds(charged, bound, lost, impossible)
    scale, closed = table.scale, bound == charged
    weighted = weighted_sum(scale.given, queries.tolist())
    # Fractions may differ in their last digit, which must not show as a gap.
    least = weighted if closed and not scale.rounded else min(scale.bound(bound), weighted)
    return Bounds(
        int(queries.sum()),
        least,
        lost,
        impossible,
        weighted_total=weighted,
        rounded=scale.rounded,
        _closed=closed,
    )
