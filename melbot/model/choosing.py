"""Growing a tree in which the user has a say: by a fixed opening, or by a function."""

import reprlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.greedy import Greedy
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
from melbot.problem.opening import next_in_opening, opening_paths
from melbot.problem.position import Place
from melbot.programs import Signalled
from melbot.rules.own_file import blame


class Answer(NamedTuple):
    """What the function said at a position. With no `queries`, it left that to the learner."""

    queries: tuple[str, ...] = ()
    is_leaf: bool = False


def name_of(choose: Choose) -> str:
    return getattr(choose, "__name__", type(choose).__name__)


class Consultant:
    """Puts each position to the function once, and holds its answer to the rules."""

    def __init__(self, problem: Problem, choose: Choose | None) -> None:
        self._answers: dict[Place, Answer] = {}
        self._choose, self._texts = choose, ResponseTexts(problem)

    def answer(self, position: Position) -> Answer:
        if self._choose is None:
            return Answer()
        if position.place not in self._answers:
            view = PositionView(position, self._texts)
            try:
                self._answers[position.place] = _checked(self._choose(view), position)
            except Signalled:
                raise
            except (Exception, SystemExit) as error:
                raised = f"{type(error).__name__}: {error}"
                cause = error if isinstance(error, MelbotError) else blame(error) or raised
                raise MelbotError(f"{name_of(self._choose)} failed {view}: {cause}") from error
        return self._answers[position.place]


def _checked(returned: object, position: Position) -> Answer:
    if returned is None:
        return Answer()
    if isinstance(returned, Leaf):
        words: list[object] = [returned.query]
    elif isinstance(returned, set | frozenset):
        words = sorted(returned)  # Ties go to the earlier word, and a set's order is chance.
    elif isinstance(returned, Iterable) and not isinstance(returned, str):
        words = list(returned)
    else:
        words = [returned]
    queries = tuple(word for word in words if isinstance(word, str))
    if not words or len(queries) < len(words):
        raise MelbotError(
            f"it must return a word, several words, a leaf or None, not {reprlib.repr(returned)}"
        )
    for query in queries:
        position.problem.query_index(query)
        position.check_legal(query)
    return Answer(tuple(map(str, dict.fromkeys(queries))), isinstance(returned, Leaf))


class Growth:
    """One tree, grown along each secret's path in the `opening`, and then as the function says.

    Where it says nothing, a secret's path in the `plan` is followed, and failing that the learner.

    free_from  [secret] the depth from which neither has said anything on its way
    """

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        consultant: Consultant,
        opening: list[list[int]],
        meter: Meter,
        plan: Mapping[int, list[int]],
    ) -> None:
        self._problem, self._consultant, self._meter = problem, consultant, meter
        self._opening, self._plan = opening, plan
        self._learner = make_chooser(problem.game, settings, meter)
        self.paths: defaultdict[int, list[int]] = defaultdict(list)
        self.free_from = np.zeros(len(problem.secrets), np.intp)
        self.levels = replay(problem, self._choices)
        self.lost = [secret for secret, path in self.paths.items() if path[-1] != secret]

    def _choices(self, nodes: Nodes, asked: int) -> tuple[np.ndarray, np.ndarray]:
        left = self._problem.max_queries - asked + 1
        queries, leaves = np.full(len(nodes), -1), np.zeros(len(nodes), bool)
        in_opening = [len(self._opening[secret]) >= asked for secret in nodes.first().tolist()]
        for at in ((nodes.sizes > 1) | in_opening).nonzero()[0].tolist():
            self._meter.doing = f"query {asked}, node {at + 1:,} of {len(nodes):,}"
            self._meter.spend(0)  # which shows that
            queries[at], leaves[at] = self._decide(nodes.take(np.array([at])), left)
        if len(open_nodes := (queries < 0).nonzero()[0]):
            queries[open_nodes] = self._learner.choose(nodes.take(open_nodes), left)
        taken = zip(nodes.candidates.tolist(), queries[nodes.owner].tolist(), strict=True)
        for secret, query in taken:
            self.paths[secret].append(query)
        return queries, leaves

    def _decide(self, node: Nodes, left: int) -> tuple[int, bool]:
        """The node's query, or -1 to leave it to the learner; and whether it is a leaf."""
        secret = int(node.candidates[0])
        path, opening = self.paths[secret], self._opening[secret]
        if len(path) < len(opening):
            answer = Answer((self._problem.queries[opening[len(path)]],))
        else:
            answer = self._consultant.answer(self._position(node, path))
        if not answer.queries:
            planned = self._plan.get(secret, [])
            follows = len(planned) > len(path) and planned[: len(path)] == path
            return planned[len(path)] if follows else -1, False
        self.free_from[node.candidates] = len(path) + 1
        offered = [self._problem.indices[query] for query in answer.queries]
        return offered[0] if len(offered) == 1 else self._race(node, offered, left), answer.is_leaf

    def _position(self, node: Nodes, path: list[int]) -> Position:
        problem = self._problem
        candidates = [problem.secrets[secret] for secret in node.candidates.tolist()]
        asked = (problem.queries[query] for query in path)
        history = [(query, problem.rules.respond(query, candidates[0])) for query in asked]
        position = Position(problem, len(candidates[0]), history)
        position.candidates, position.node = candidates, node
        return position

    def _race(self, node: Nodes, offered: list[int], left: int) -> int:
        learner = self._learner
        scorer = learner.greedy if isinstance(learner, Lookahead) else learner
        assert isinstance(scorer, Greedy)
        scores = scorer.score(node, np.array(offered)[:, None], left)
        if left == 1:  # Only a win counts.
            return offered[int(scores.wins.argmax())]
        if isinstance(learner, Lookahead):
            return int(learner.race(node, left, scores)[0][0])
        return int(scores.queries[scores.best()][0])


def learn_levels(
    problem: Problem,
    settings: Settings,
    opening: Sequence[str],
    meter: Meter,
    choose: Choose | None = None,
) -> list[Split]:
    """The levels of the tree.

    The learner's rescue must not overrule the function. So if rounds are lost, the rescue only
    draws up a plan, and a second tree follows that wherever the function still says nothing.
    """
    if choose is None and len(opening) <= 1:  # The learner does this much by itself.
        firsts = [next_in_opening(Position(problem, length), opening) for length in problem.lengths]
        openers = np.array([problem.indices[word] for word in firsts if word]) if opening else None
        tops, limit = nodes_by_length(problem.game), problem.max_queries
        return learn_from(problem.game, tops, settings, limit, openers, meter)
    consultant = Consultant(problem, choose)
    opened = opening_paths(problem, opening)
    grown = Growth(problem, settings, consultant, opened, meter, plan={})
    if plan := _rescue_plan(problem, settings, grown, meter):
        rescued = Growth(problem, settings, consultant, opened, meter, plan)
        grown = rescued if len(rescued.lost) < len(grown.lost) else grown
    return grown.levels


def _rescue_plan(
    problem: Problem, settings: Settings, grown: Growth, meter: Meter
) -> dict[int, list[int]]:
    """[secret] Its path if the learner alone grew the subtrees in which the function is silent."""
    plan: dict[int, list[int]] = {}
    covered = np.zeros(len(problem.secrets), bool)
    for depth, level in enumerate(grown.levels if grown.lost else []):
        nodes = level.nodes
        is_free = np.maximum.reduceat(grown.free_from[nodes.candidates], nodes.starts) <= depth
        tops = nodes.take((is_free & ~covered[nodes.first()]).nonzero()[0])
        covered[tops.candidates] = True
        if np.isin(tops.candidates, grown.lost).any():
            # A meter of its own, since the rescue may work in proportion to what that has counted.
            left, own_meter = problem.max_queries - depth, Meter(meter.watch)
            below = learn_from(problem.game, tops, settings, left, None, own_meter)
            plan |= {s: grown.paths[s][:depth] + path for s, path in paths_of(below).items()}
    return plan
