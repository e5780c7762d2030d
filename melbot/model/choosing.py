"""Growing a tree in which the user has a say: by a fixed opening, or by a function."""

import reprlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.grower import grow, nodes_by_length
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
        return Grower(problem, settings, opening, meter, choose).levels()
    # The learner does this much by itself.
    game, openers = problem.game, None
    if opening:
        first = problem.indices[opening[0]]
        openers = np.array([game.stand_in(first, length) for length in problem.lengths])
    return learn_from(game, nodes_by_length(game), settings, problem.max_queries, openers, meter)


@dataclass
class Grower:
    """Asks what the opening says, or else the function, or else the learner.

    The function may speak at any node, so at first the learner chooses one level at a time. To win
    back lost rounds it must plan whole subtrees. So it then plans again those in which the function
    was silent, and the function has its say at each node that is new.

    paths  [secret] the queries of its round so far, and then those that are planned
    """

    problem: Problem
    settings: Settings
    opening: Sequence[str]
    meter: Meter
    choose: Choose | None

    def __post_init__(self) -> None:
        self.paths = opening_paths(self.problem, self.opening)
        # [secret] How many of its first queries the learner must not change.
        self._fixed = np.array(list(map(len, self.paths)))
        # [first candidate, queries before] What the function has returned in that position.
        self._answers: dict[tuple[int, ...], object] = {}
        self._learner = make_chooser(self.problem.game, self.settings, self.meter)
        self._texts = ResponseTexts(dict)

    def levels(self) -> list[Split]:
        if not self.choose:
            return self._grown(self._plan_subtrees)
        levels = self._grown(self._plan_level)
        if _wins(levels) == len(self.paths):
            return levels
        for asked, level in enumerate(levels):
            nodes = level.nodes  # One is free if nothing is fixed in its whole subtree.
            is_free = np.maximum.reduceat(self._fixed[nodes.candidates], nodes.starts) <= asked
            for secret in nodes.candidates[is_free[nodes.owner]]:
                del self.paths[secret][asked:]
        return max(levels, self._grown(self._plan_subtrees), key=_wins)

    def _grown(self, plan: Callable[[Nodes, int], list[Split]]) -> list[Split]:
        """The tree of the paths. Where they end, `plan` gives the levels that follow."""

        def choices(nodes: Nodes, asked: int) -> tuple[np.ndarray, np.ndarray]:
            leaves = np.zeros(len(nodes), bool)
            for at in (nodes.sizes > 1).nonzero()[0] if self.choose else ():
                self.meter.doing = f"query {asked + 1}, node {at + 1:,} of {len(nodes):,}"
                self.meter.spend(0)  # which shows that
                leaves[at] = isinstance(self._consult(nodes.take([at]), asked), Leaf)
            paths = [self.paths[first] for first in nodes.first().tolist()]
            if ended := [at for at, path in enumerate(paths) if len(path) == asked]:
                planned = plan(nodes.take(ended), self.problem.max_queries - asked)
                for secret, path in paths_of(planned).items():
                    self.paths[secret] += path
            return np.array([path[asked] for path in paths]), leaves

        return replay(self.problem, choices)

    def _plan_level(self, nodes: Nodes, left: int) -> list[Split]:
        return grow(self.problem.game, nodes, self._learner.choose, left, max_levels=1)

    def _plan_subtrees(self, nodes: Nodes, left: int) -> list[Split]:
        # A meter of its own, since the rescue may work in proportion to what that has counted.
        meter = Meter(self.meter.watch)
        return learn_from(self.problem.game, nodes, self.settings, left, None, meter)

    def _consult(self, node: Nodes, asked: int) -> object:
        """What the function returns here. The first time, its query goes on the node's paths."""
        problem, secrets = self.problem, node.candidates.tolist()
        first, *before = place = secrets[0], *self.paths[secrets[0]][:asked]
        if not self.choose or place in self._answers or asked < self._fixed[first]:
            return self._answers.get(place)
        candidates = [problem.secrets[secret] for secret in secrets]
        queries = map(problem.queries.__getitem__, before)
        history = [(query, problem.rules.respond(query, candidates[0])) for query in queries]
        position = Position(problem, len(candidates[0]), history, candidates)
        position.node = node
        view = PositionView(position, self._texts)
        try:
            answer = self._answers[place] = self.choose(view)
            if answer is None:
                return None
            offered = _offered(answer, position)
        except Signalled:
            raise
        except (Exception, SystemExit) as error:
            raised = f"{type(error).__name__}: {error}"
            cause = error if isinstance(error, MelbotError) else blame(error) or raised
            raise MelbotError(f"{name_of(self.choose)} failed {view}: {cause}") from error
        query = self._race(node, offered, position.queries_left) if offered[1:] else offered[0]
        self._fixed[secrets] = asked + 1
        if query not in self.paths[first][asked : asked + 1]:
            for secret in secrets:
                self.paths[secret][asked:] = [query]
        return answer

    def _race(self, node: Nodes, offered: list[int], left: int) -> int:
        learner = self._learner
        scorer = learner.greedy if isinstance(learner, Lookahead) else learner
        scores = scorer.score(node, np.array(offered)[:, None], left)
        if left == 1:  # Only a win counts.
            return offered[scores.wins.argmax()]
        if isinstance(learner, Lookahead):
            return learner.race(node, left, scores)[0]
        return scores.queries[scores.best()][0]


def _wins(levels: list[Split]) -> int:
    return sum(level.nodes.hold(level.queries[None]).sum() for level in levels)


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
