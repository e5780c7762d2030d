"""The independent parts of a search, and all that is known of each.

A part is a position, such as the start of a round for one length, or one that a given opener
leads to.
"""

import numpy as np

from melbot.core.errors import MelbotError
from melbot.model.replay import check_paths
from melbot.problem import Position
from melbot.search.kernel.engine import Paths, Ranking
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.kernel.table import Table
from melbot.search.running.checkpoint import State, listed, read_total, read_tried
from melbot.search.running.tasks import Report
from melbot.search.verify import contradiction
from melbot.text import located

GREEDY = -1  # In place of a width, for a tree that the search did not find.
LEARNT, REGROWN = (GREEDY, 0), (GREEDY, 1)


class Part:
    """Queries are indices into the problem's list, except in `at` and `rankings`.

    Totals are under the table's whole weights.

    paths        [secret] its queries from here on, in the best tree so far
    rounds       [candidate] how many those are; for a round that is lost, all that are left
    charged      what that tree totals; `total` is the same, or LOST if it loses a round
    found        the width that found that tree, and the rank of its first query
    lower_bound  no tree that wins every round totals less; LOST if there is no such tree
    rankings     for each width, the first queries, each with the least that it can still total
    tried        [width][first query] those totals where work has raised them, in any run
    """

    def __init__(self, table: Table, position: Position, known: Paths) -> None:
        """It starts from a tree that asks `known[secret]` from here on."""
        self.table, self.position, self.at = table, position, table.locate(position)
        self.secrets: list[int] = table.secrets[self.at.rows].tolist()
        self._adopt(known, LEARNT)
        # One round may end with the first query. The others need two.
        winnable = min(len(self), 2) <= self.at.left
        self.lower_bound = table.least_total(self.at.rows) if winnable else LOST
        self.rankings: dict[int, Ranking] = {}
        self.tried: dict[int, dict[int, int]] = {}

    def __len__(self) -> int:
        return len(self.secrets)

    @property
    def settled(self) -> bool:
        """Whether the search has nothing left to find or prove here."""
        if EXACT in self.rankings:
            return not self.open_ranks(EXACT).any()
        return self.lower_bound >= self.total and EXACT not in self.tried

    @property
    def searched(self) -> bool:
        """Whether the best tree so far is one that the search found."""
        return self.found[0] != GREEDY

    @property
    def impossible(self) -> bool:
        """Whether it is proven that no tree wins every round."""
        return self.lower_bound >= LOST

    def is_tight(self, width: int) -> bool:
        """Whether the limit is known to bind: a first query of this width's ranking cannot win."""
        return width in self.rankings and any(self.rankings[width].totals >= LOST)

    def check(self, paths: Paths) -> None:
        """Refuse paths that are no legal tree here by the rules' own definition, or stop short."""
        with located("a tree does not play its rounds"):
            if self.at.left:
                check_paths(self.position.problem, paths, self.position.history)
            if any(
                secret not in path and len(path) < self.at.left for secret, path in paths.items()
            ):
                raise MelbotError("one of them stops before the win or the limit")

    def offer(self, paths: Paths, found: tuple[int, int]) -> None:
        """Take this tree, unless it loses more rounds, or as many and totals more."""
        before, cost = (self.paths, self.found), (len(self.lost), self.charged)
        self._adopt(paths, found)
        if (len(self.lost), self.charged) > cost:
            self._adopt(*before)
        self._update_bound()

    def add_ranking(self, width: int, ranking: Ranking) -> None:
        if tried := self.tried.setdefault(width, {}):
            reached = [tried.get(query, 0) for query in self.table.words[ranking.queries].tolist()]
            ranking.totals[:] = np.maximum(ranking.totals, reached)
        self.rankings[width] = ranking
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

    def record(self, width: int, ranks: np.ndarray, report: Report) -> None:
        """Take in a worker's report on the first of these ranks."""
        ranks, (queries, totals, _) = ranks[: len(report.totals)], self.rankings[width]
        if report.paths and report.totals[-1] < self.budgets(width)[ranks[-1]]:
            self._adopt(report.paths, (width, int(ranks[-1])))
        totals[ranks] = np.maximum(totals[ranks], report.totals)
        words = self.table.words[queries[ranks]]
        self.tried[width].update(zip(words.tolist(), totals[ranks].tolist(), strict=True))
        self._update_bound()

    @property
    def key(self) -> str:
        """Its name in a checkpoint: its first secret, and the limit if that is a trial's."""
        first, limit = self.secrets[0], self.position.problem.max_queries
        return str(first) if limit == self.table.problem.max_queries else f"{first} within {limit}"

    def state(self) -> State:
        return {
            "paths": list(self.paths.values()),
            "found": self.found,
            "lower_bound": self.lower_bound,
            "tried": [] if self.settled else [listed(*some) for some in self.tried.items()],
        }

    def restore(self, state: State) -> None:
        problem, paths = self.table.problem, dict(zip(self.secrets, state["paths"], strict=True))
        self.check(paths)
        self.offer(paths, state["found"])  # A later release's learner may start from a better tree.
        self.lower_bound = read_total(state["lower_bound"], problem)
        self.tried = read_tried(state, problem)
        # Whatever bounds the tree's own first query bounds the tree.
        own = self.tried.get(EXACT, {}).get(self.query, 0)
        if max(self.lower_bound, own) > self.total:
            word = self.position.candidates[0]
            raise MelbotError(f"a bound of the part that holds {word!r} is above its total")

    @property
    def query(self) -> int:
        """What the tree asks first; past the limit, the heaviest candidate."""
        return next(iter(self.paths[self.secrets[0]]), self.secrets[0])

    def _adopt(self, paths: Paths, found: tuple[int, int]) -> None:
        left, words = self.at.left, self.table.problem.secrets
        self.paths, self.found = {secret: paths[secret][:left] for secret in self.secrets}, found
        self.lost = [words[secret] for secret, path in self.paths.items() if secret not in path]
        self.rounds = [len(path) if secret in path else left for secret, path in self.paths.items()]
        self.charged = self.table.weigh(self.at.rows, self.rounds)
        self.total = LOST if self.lost else self.charged

    def _update_bound(self) -> None:
        # Only the exact ranking holds every query. A bound under a width limit proves nothing.
        if EXACT in self.rankings:
            least = self.rankings[EXACT].totals.min(initial=LOST)
            self.lower_bound = max(self.lower_bound, int(least))
        if self.lower_bound > self.total:
            raise contradiction(
                f"a bound of {self.lower_bound:,} exceeds a known total, {self.total:,}"
            )


def impossible(parts: list[Part]) -> bool:
    return any(part.impossible for part in parts)
