"""The learner without its shortlists, as the textbooks have it."""

from collections.abc import Iterator

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.greedy import Greedy, Scores
from melbot.core.nodes import Nodes
from melbot.core.settings import MAX_WIDTH, Settings
from melbot.problem.problem import Problem
from melbot.rules.full_game import FullGame

# Each level of the tree scores about this many pairs of query and secret, in ten seconds or so.
MAX_PAIRS = 500_000_000
# No race looks further down the ranking of a node's queries.
RANKS_KEPT = 4 * MAX_WIDTH


class Exhaustive(Greedy):
    """Scores every legal query. A tie goes to a candidate, and then to the earlier word."""

    game: FullGame

    def obvious(
        self, nodes: Nodes, queries_left: int, small_node: int = 0
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Only where scores cannot matter: two candidates have one split, and a last query none."""
        return super().obvious(nodes, queries_left, 0)

    def score_shortlist(self, nodes: Nodes, queries_left: int, effort: int) -> Scores:
        """The best of all the legal queries, for a race."""
        best = []
        for scores in self._score_each(nodes, queries_left):
            ranks = scores.ranking()[:RANKS_KEPT, 0]
            # A node with few legal queries repeats them, and the race drops what it has seen.
            best.append(np.resize(scores.queries[ranks, 0], min(RANKS_KEPT, len(self.game.words))))
        return self.score(nodes, np.column_stack(best), queries_left)

    def _score_each(self, nodes: Nodes, queries_left: int) -> Iterator[Scores]:
        for node in nodes.portions(1) if len(nodes) else ():
            asked = [] if node.history is None else node.history[0].tolist()
            legal = self.game.legal_queries(asked, node.candidates[0])
            yield self.score(node, legal[:, None], queries_left)


class ExhaustiveSettings(Settings):
    greedy = Exhaustive

    def as_dict(self) -> dict[str, object]:
        return super().as_dict() | {"shortlist": False}


def settings_type(shortlist: object) -> type[Settings]:
    if shortlist not in (True, False):
        raise MelbotError(f"shortlist must be True or False, not {shortlist!r}")
    return Settings if shortlist else ExhaustiveSettings


def check_affordable(problem: Problem) -> None:
    if (pairs := len(problem.secrets) * len(problem.queries)) > MAX_PAIRS:
        raise MelbotError(
            f"these lists make {pairs:,} pairs of query and secret; "
            f"the limit without a shortlist is {MAX_PAIRS:,}"
        )
