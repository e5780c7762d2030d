"""Growing a tree in which the user has a say: by a fixed opening, or by a function."""

import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.grower import nodes_by_length
from melbot.core.learner import learn_from, make_chooser
from melbot.core.lookahead import Lookahead
from melbot.core.meter import Meter
from melbot.core.nodes import Nodes
from melbot.core.settings import Settings
from melbot.core.splits import Split
from melbot.model.position_view import Choose, Leaf, PositionView, ResponseTexts
from melbot.model.replay import paths_of, replay
from melbot.problem import Position, Problem
from melbot.problem.opening import opening_paths
from melbot.programs import Signalled
from melbot.rules.own_file import blame


def name_of(choose: Choose) -> str:
    return getattr(choose, "__name__", type(choose).__name__)


def learn_levels(
    problem: Problem,
    settings: Settings,
    opening: Sequence[str],
    meter: Meter,
    choose: Choose | None = None,
) -> list[Split]:
    """The levels of the tree."""
    if choose or len(opening) > 1:
        return replay(problem, Grower(problem, settings, opening, meter, choose).choices)
    # The learner does this much by itself.
    game, openers = problem.game, None
    if opening:
        first = problem.indices[opening[0]]
        openers = np.array([game.stand_in(first, length) for length in problem.lengths])
    return learn_from(game, nodes_by_length(game), settings, problem.max_queries, openers, meter)


@dataclass
class Grower:
    """Asks what the opening says, or else the function, or else the learner's plan.

    The learner plans a whole subtree, so that it can win back lost rounds. The function still has
    its say at each node there, and where it departs from the plan, the rest of that is dropped.

    paths  [secret] the queries of its round so far, and then those that are planned
    """

    problem: Problem
    settings: Settings
    opening: Sequence[str]
    meter: Meter
    choose: Choose | None

    def __post_init__(self) -> None:
        self.paths = opening_paths(self.problem, self.opening)
        self._opened = list(map(len, self.paths))
        self._racer = make_chooser(self.problem.game, self.settings, self.meter)
        self._texts = ResponseTexts(dict)

    def choices(self, nodes: Nodes, asked: int) -> tuple[np.ndarray, np.ndarray]:
        firsts, leaves = nodes.first().tolist(), np.zeros(len(nodes), bool)
        for at, first in enumerate(firsts):
            if self.choose and nodes.sizes[at] > 1 and asked >= self._opened[first]:
                self.meter.doing = f"query {asked + 1}, node {at + 1:,} of {len(nodes):,}"
                self.meter.spend(0)  # which shows that
                leaves[at] = self._consult(self.choose, nodes.take([at]), asked)
        if unplanned := [at for at, first in enumerate(firsts) if len(self.paths[first]) == asked]:
            self._plan(nodes.take(unplanned), self.problem.max_queries - asked)
        return np.array([self.paths[first][asked] for first in firsts]), leaves

    def _plan(self, nodes: Nodes, left: int) -> None:
        # A meter of its own, since the rescue may work in proportion to what that has counted.
        meter = Meter(self.meter.watch)
        levels = learn_from(self.problem.game, nodes, self.settings, left, None, meter)
        for secret, path in paths_of(levels).items():
            self.paths[secret] += path

    def _consult(self, choose: Choose, node: Nodes, asked: int) -> bool:
        """Put the function's query on the node's paths. The result is whether that is a leaf."""
        problem, secrets = self.problem, node.candidates.tolist()
        candidates, path = [problem.secrets[secret] for secret in secrets], self.paths[secrets[0]]
        queries = (problem.queries[query] for query in path[:asked])
        history = [(query, problem.rules.respond(query, candidates[0])) for query in queries]
        position = Position(problem, len(candidates[0]), history, candidates)
        position.node = node
        view = PositionView(position, self._texts)
        try:
            if (returned := choose(view)) is None:
                return False
            offered = _offered(returned, position)
        except Signalled:
            raise
        except (Exception, SystemExit) as error:
            raised = f"{type(error).__name__}: {error}"
            cause = error if isinstance(error, MelbotError) else blame(error) or raised
            raise MelbotError(f"{name_of(choose)} failed {view}: {cause}") from error
        query = self._race(node, offered, position.queries_left) if offered[1:] else offered[0]
        if query not in path[asked : asked + 1]:
            for secret in secrets:
                self.paths[secret][asked:] = [query]
        return isinstance(returned, Leaf)

    def _race(self, node: Nodes, offered: list[int], left: int) -> int:
        learner = self._racer
        scorer = learner.greedy if isinstance(learner, Lookahead) else learner
        scores = scorer.score(node, np.array(offered)[:, None], left)
        if left == 1:  # Only a win counts.
            return offered[scores.wins.argmax()]
        if isinstance(learner, Lookahead):
            return learner.race(node, left, scores)[0]
        return scores.queries[scores.best()][0]


def _offered(returned: object, position: Position) -> list[int]:
    """The queries among which the function leaves the choice, once they have proved legal."""
    match returned:
        case Leaf(word) | str(word):
            words = [word]
        case set() | frozenset():
            words = sorted(returned)  # Ties go to the earlier word, and a set's order is chance.
        case _:
            words = list(returned) if isinstance(returned, Iterable) else []
    if not words or not all(isinstance(word, str) for word in words):
        raise MelbotError(
            f"it must return a word, several words, a leaf or None, not {reprlib.repr(returned)}"
        )
    offered = list(map(position.problem.query_index, dict.fromkeys(words)))
    for word in words:
        position.check_legal(word)
    return offered
