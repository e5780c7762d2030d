"""Charging each node of a tree with what its own query wastes, and with none of its children's."""

from collections import defaultdict
from typing import NamedTuple

from melbot.core.tree import Tree
from melbot.model.outline import Branch, outline, worths
from melbot.problem import Problem
from melbot.problem.worth import Worth, best_of


class Regret(NamedTuple):
    """What a node's query costs beyond the `best` one, with the best known play after either."""

    branch: Branch
    best: str
    wasted: float
    losses: int
    proven: bool


class Audit:
    """A tree, and what a search has `found` at some or all of its nodes.

    own   [branch] how the tree itself ends the rounds from there
    best  [branch] the best play that is known from there, as of the last call of `regrets`
    """

    def __init__(self, problem: Problem, tree: Tree) -> None:
        self.openings = outline(problem, tree)
        self.found: dict[Branch, Worth] = {}
        self.own = worths(self.openings)
        self.best = dict(self.own)
        self.total = sum(self.own[opening].weighted_total for opening in self.openings)

    def regrets(self) -> list[Regret]:
        """The nodes where a better query was found, the worst first.

        Where the children were not searched, a node is charged with their waste too.
        """
        regrets = []
        # Nodes are numbered level by level, so children come before their parent.
        for branch in sorted(self.found, key=lambda branch: -branch.index):
            asking = branch.share._replace(proven=True)
            played = asking.followed_by([self.best[child] for child in branch.children.values()])
            self.best[branch] = best = best_of(self.found[branch], played)
            if best.beats(played):
                cost = played.weighted_total - best.weighted_total, played.lost - best.lost
                proven = best.proven and played.proven
                regrets.append(Regret(branch, best.query, *cost, proven))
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
