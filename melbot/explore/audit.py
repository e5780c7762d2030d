"""Charging each node of a tree with what its own query wastes, and with none of its children's."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from melbot.core.tree import Tree
from melbot.model.outline import Branch, positions
from melbot.problem import Problem
from melbot.problem.position import Position
from melbot.problem.worth import Worth, best_of


class Regret(NamedTuple):
    """What a node's query costs beyond the `best` one, with the best known play after either."""

    branch: Branch
    position: Position
    best: str
    losses: int
    wasted: float
    proven: bool


class Audit:
    """A tree, and what a search has `found` at some or all of its nodes.

    own   [branch] how the tree itself ends the rounds from there
    best  [branch] the best play that is known from there, as of the last call of `regrets`
    """

    def __init__(self, problem: Problem, tree: Tree) -> None:
        self.problem = problem
        self.positions = dict(positions(problem, tree))
        self.openings = [branch for branch in self.positions if branch.depth == 1]
        self.found: dict[Branch, Worth] = {}
        self.own: dict[Branch, Worth] = {}
        for branch in reversed(self.positions):
            self.own[branch] = self._played(branch, self.own)._replace(proven=False)
        self.best = dict(self.own)
        self.total = sum(self.own[opening].weighted_total for opening in self.openings)

    def regrets(self) -> list[Regret]:
        """The nodes where a better query was found, the worst first.

        Where the children were not searched, a node is charged with their waste too.
        """
        regrets = []
        # Nodes are numbered level by level, so children come before their parent.
        for branch in sorted(self.found, key=lambda branch: -branch.index):
            played = self._played(branch, self.best)
            self.best[branch] = best = best_of(self.found[branch], played)
            if best.beats(played):
                cost = played.lost - best.lost, played.weighted_total - best.weighted_total
                proven = best.proven and played.proven
                regrets.append(Regret(branch, self.positions[branch], best.query, *cost, proven))
        return sorted(regrets, key=lambda each: (-each.losses, -each.wasted, each.branch.index))

    def winning_paths(self, branch: Branch) -> dict[str, list[str]] | None:
        """The tree's play from here. Where that loses a round, the learner's is a better start."""
        if self.own[branch].lost:
            return None
        paths = defaultdict(list)
        for below in branch.walk():
            for secret in below.candidates:
                paths[secret].append(below.query)
        return paths

    def _played(self, branch: Branch, after: Mapping[Branch, Worth]) -> Worth:
        spent = branch.spent, branch.weighted_spent(self.problem)
        asking = Worth(branch.query, len(branch.lost), *spent, proven=True)
        return asking.followed_by([after[child] for child in branch.children.values()])
