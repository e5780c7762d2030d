"""The judge of a move, in a tree or in a round: its query against the best that is known there.

The best known play follows either query, so no move is charged with the mistakes that come later.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from melbot.model.outline import Branch, worths
from melbot.problem.worth import Worth, best_of


class Verdict(NamedTuple):
    """What the query that was `played` at `branch` is worth, and what the `best` one is."""

    branch: Branch
    played: Worth
    best: Worth

    @property
    def wasted(self) -> float:
        """The queries that the move costs, each times the weight of its secret."""
        return self.played.weighted_total - self.best.weighted_total

    @property
    def losses(self) -> int:
        """The rounds that it costs."""
        return self.played.lost - self.best.lost

    @property
    def proven(self) -> bool:
        return self.played.proven and self.best.proven


class Audit:
    """A tree, and what a search has `found` at some or all of its nodes.

    own    [branch] how the tree itself ends the rounds from there
    nodes  all its branches
    """

    def __init__(self, openings: list[Branch]) -> None:
        self.openings, self.own = openings, worths(openings)
        self.nodes = list(self.own)
        self.found: dict[Branch, Worth] = {}
        self.total = sum(self.own[opening].weighted_total for opening in openings)

    def judge(self, searched: Iterable[Branch], found: Iterable[Worth]) -> dict[Branch, Verdict]:
        """Add these findings, and give a verdict on each node that has one.

        A node is charged with the waste of its children too, as long as they have none.
        """
        self.found.update(zip(searched, found, strict=True))
        verdicts, best = {}, dict(self.own)
        # From the leaves up, since a move that beats the search makes all before it worth more.
        for branch in sorted(self.found, key=lambda branch: -branch.depth):
            groups = [best[child] for child in branch.children.values()]
            played = branch.share._replace(proven=True).followed_by(groups)
            best[branch] = best_of(self.found[branch], played)
            verdicts[branch] = Verdict(branch, played, best[branch])
        return verdicts

    def winning_paths(self, branch: Branch) -> dict[str, list[str]] | None:
        """The tree's play from here. Where that loses a round, the learner's is a better start."""
        if self.own[branch].lost:
            return None
        paths = defaultdict(list)
        for below in branch.walk():
            for secret in below.candidates:
                paths[secret].append(below.query)
        return paths


def mistakes(verdicts: dict[Branch, Verdict]) -> list[Verdict]:
    """Those where a better query was found, the worst first."""
    beaten = (each for each in verdicts.values() if each.best.beats(each.played))
    return sorted(beaten, key=lambda each: (-each.losses, -each.wasted, each.branch.index))
