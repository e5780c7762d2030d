"""The learner without its shortlists, as the textbooks have it."""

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
        best = [self._best_queries(node, queries_left) for node in nodes.portions(1)]
        return self.score(nodes, np.column_stack(best), queries_left)

    def _best_queries(self, node: Nodes, queries_left: int) -> np.ndarray:
        legal = legal_at(self.game, node)
        ranks = self.score(node, legal[:, None], queries_left).ranking()[:RANKS_KEPT, 0]
        # A node with few legal queries repeats them, and the race drops what it has seen.
        return np.resize(legal[ranks], min(RANKS_KEPT, len(self.game.words)))


def legal_at(game: FullGame, node: Nodes) -> np.ndarray:
    """The queries that may be asked at a single node, ascending."""
    asked = [] if node.history is None else node.history[0].tolist()
    return game.legal_queries(asked, node.candidates[0])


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
