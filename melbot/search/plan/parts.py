"""The independent parts of a search, and all that is known of each.

A part is a position, such as the start of a round for one length, or one that a given opener
leads to.
"""

from collections.abc import Callable
from itertools import compress
from operator import not_
from typing import Any

import numpy as np

from melbot.problem import Position
from melbot.search.kernel.engine import Paths, Ranking
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.kernel.table import Table
from melbot.search.running.checkpoint import (
    Tried,
    Unsound,
    read_totals,
    read_tried,
    whole_numbers,
)
from melbot.search.verify import contradiction, is_strategy

GREEDY = -1  # In place of a width, for a tree that the search did not find.
LEARNT, REGROWN = (GREEDY, 0), (GREEDY, 1)


class Part:
    """Queries are indices into the problem's list, except in `at` and `rankings`.

    Totals are under the table's whole weights.

    paths        [candidate] its queries from here on, in the best tree so far
    rounds       [candidate] how many those are; for a round that is lost, all that are left
    charged      what that tree totals; `total` is the same, or LOST if it loses a round
    found        the width that found that tree, and the rank of its first query
    lower_bound  no tree that wins every round totals less; LOST if there is no such tree
    rankings     for each width, the first queries, each with the least that it can still total
    resumed      for each width not ranked yet, those totals as a checkpoint had them
    """

    def __init__(self, table: Table, position: Position, known: Callable[[int], list[int]]) -> None:
        """It starts from a tree that asks `known(secret)` from here on."""
        self.table, self.position, self.at = table, position, table.locate(position)
        self.secrets: list[int] = table.secrets[self.at.rows].tolist()
        self.adopt([known(secret)[: self.at.left] for secret in self.secrets], LEARNT)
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

    @property
    def searched(self) -> bool:
        """Whether the best tree so far is one that the search found."""
        return self.found[0] != GREEDY

    @property
    def impossible(self) -> bool:
        """Whether it is proven that no tree wins every round."""
        return self.lower_bound >= LOST

    @property
    def tight(self) -> bool:
        """Whether the limit is known to bind: a first query of the ranking cannot win."""
        return EXACT in self.rankings and bool((self.rankings[EXACT].totals >= LOST).any())

    @property
    def cost(self) -> tuple[int, int]:
        """Of two trees, the better loses fewer rounds, or else totals less."""
        return len(self.lost), self.charged

    def plays(self, paths: list[list[int]]) -> bool:
        """Whether these, one for each candidate, are a legal tree by the rules' own definition."""
        by_secret = dict(zip(self.secrets, paths, strict=False))
        return len(paths) == len(self) and is_strategy(self.position, by_secret)

    def offer(self, paths: Paths, found: tuple[int, int]) -> None:
        """Take these paths for the candidates, unless that makes the tree worse."""
        before, cost = self.paths, self.cost
        self.adopt([paths[secret] for secret in self.secrets], found)
        if self.cost > cost:
            self.adopt(before, found)
        self._update_bound()

    def adopt(self, paths: list[list[int]], found: tuple[int, int]) -> None:
        self.paths, self.found = paths, found
        won = [path[-1:] == [secret] for path, secret in zip(paths, self.secrets, strict=True)]
        self.lost = [self.table.problem.secrets[s] for s in compress(self.secrets, map(not_, won))]
        self.rounds = np.where(won, list(map(len, paths)), self.at.left)
        self.charged = self.table.weigh(self.at.rows, self.rounds)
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
            self.adopt([paths[secret] for secret in self.secrets], (width, int(ranks[-1])))
        self._raise(width, ranks, np.array(totals))
        self._update_bound()

    @property
    def key(self) -> str:
        """Its name in a checkpoint: its first secret, and the limit if that is a trial's."""
        first, limit = self.secrets[0], self.position.problem.max_queries
        return str(first) if limit == self.table.problem.max_queries else f"{first} within {limit}"

    def state(self) -> dict[str, Any]:
        """What a checkpoint keeps, as plain values."""
        return {
            "paths": self.paths,
            "found": self.found,
            "lower_bound": self.lower_bound,
            "tried": [] if self.settled else self._tried(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Go on from `state`, if it can be true."""
        problem = self.table.problem
        name = f"the part that holds {problem.secrets[self.secrets[0]]!r}"
        paths = [whole_numbers(path, below=len(problem.queries)) for path in state["paths"]]
        if not self.plays(paths):
            raise Unsound(f"the paths of {name} do not play its rounds")
        width, rank = whole_numbers(state["found"], least=GREEDY)
        fresh, fresh_cost = (self.paths, self.found), self.cost
        self.adopt(paths, (width, rank))
        if fresh_cost < self.cost:  # A later release's learner may start from a better tree.
            self.adopt(*fresh)
        (self.lower_bound,) = read_totals([state["lower_bound"]], problem)
        self.resumed = read_tried(state["tried"], problem)
        # Whatever bounds the tree's own first query bounds the tree.
        own = [self.resumed.get(EXACT, {}).get(query, 0) for query in self.paths[0][:1]]
        if not self.lost and max([self.lower_bound, *own]) > self.total:
            raise Unsound(f"a bound of {name} is above its total, {self.total:,}")

    def _tried(self) -> list[dict[str, Any]]:
        tried = dict(self.resumed)
        for width, (queries, totals, _) in self.rankings.items():
            raised = self._raised[width]
            words = self.table.words[queries[raised]].tolist()
            tried[width] = dict(zip(words, totals[raised].tolist(), strict=True))
        return [
            {"width": width, "queries": list(totals), "totals": list(totals.values())}
            for width, totals in tried.items()
        ]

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


def impossible(parts: list[Part]) -> bool:
    return any(part.impossible for part in parts)
