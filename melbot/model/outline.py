"""A tree with its words and responses as text, for whatever shows or judges it."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from melbot.core.masks import mask
from melbot.core.splits import Split
from melbot.core.tree import Tree
from melbot.model.replay import stored_levels
from melbot.problem import Position, Problem
from melbot.problem.worth import Worth


class Branch:
    """A node: its position, the query that it asks there, and what follows each response.

    index  its number in the `Tree`
    query  empty where an imported tree forfeits the round
    depth  the number of that query in the round
    """

    def __init__(self, index: int, position: Position, query: str) -> None:
        self.index, self.position, self.query = index, position, query
        self.candidates, self.depth = position.candidates, len(position.history) + 1
        self.children: dict[str, Branch] = {}

    @property
    def response(self) -> str:
        """The one that leads here. At the start of a round, that is the blank mask."""
        history = self.position.history
        return history[-1][1] if history else mask("", self.candidates[0])

    @property
    def wins(self) -> bool:
        return self.query in self.candidates

    @property
    def lost(self) -> list[str]:
        """The candidates whose round ends here without a win."""
        return [] if self.children else [word for word in self.candidates if word != self.query]

    @property
    def charged(self) -> int:
        """What a round costs if it is lost here: a leaf is asked again, and a forfeit costs all."""
        limit = self.position.problem.max_queries
        return min(self.depth + 1, limit) if self.query else limit

    @property
    def share(self) -> Worth:
        """What this node alone adds: a query for each candidate, and what a loss costs beyond."""
        lost, beyond, weigh = self.lost, self.charged - self.depth, self.position.problem.weight_of
        total = len(self.candidates) + len(lost) * beyond
        return Worth(self.query, len(lost), total, weigh(self.candidates) + weigh(lost) * beyond)

    def worth(self, below: Mapping["Branch", Worth]) -> Worth:
        """Its query's worth, given that of each child."""
        asking = self.share._replace(proven=True)
        return asking.followed_by([below[child] for child in self.children.values()])

    def walk(self) -> Iterator["Branch"]:
        """This branch and all below it, depth first, siblings by response."""
        stack = [self]
        while stack:
            yield (branch := stack.pop())
            stack += [branch.children[key] for key in sorted(branch.children, reverse=True)]


def outline(problem: Problem, tree: Tree) -> list[Branch]:
    """The branch for each length, shortest first."""
    starts = [Position(problem, length) for length in problem.lengths]
    return unfold(starts, stored_levels(problem, tree.queries, tree.child_counts))


def unfold(starts: list[Position], levels: list[Split]) -> list[Branch]:
    """The top branches of these levels, the first of which has a node for each of the `starts`."""
    problem, indices = starts[0].problem, itertools.count(1)
    words = (*problem.queries, "")
    above = tops = [
        Branch(next(indices), start, words[query])
        for start, query in zip(starts, levels[0].queries, strict=True)
    ]
    for upper, level in itertools.pairwise(levels):
        secrets = map(problem.secrets.__getitem__, level.nodes.candidates.tolist())
        nodes = upper.parents.tolist(), level.nodes.sizes.tolist(), level.queries.tolist()
        branches = []
        for at, size, query in zip(*nodes, strict=True):
            parent, candidates = above[at], list(itertools.islice(secrets, size))
            response = problem.rules.respond(parent.query, candidates[0])
            position = parent.position.after(parent.query, response)
            position.candidates = candidates
            parent.children[response] = branch = Branch(next(indices), position, words[query])
            branches.append(branch)
        above = branches
    return tops


def all_branches(tops: Sequence[Branch]) -> list[Branch]:
    return [branch for top in tops for branch in top.walk()]


def worths(tops: Sequence[Branch]) -> dict[Branch, Worth]:
    """How the tree itself ends the rounds, from each of these branches and all below them."""
    found: dict[Branch, Worth] = {}
    for branch in reversed(all_branches(tops)):
        found[branch] = branch.worth(found)._replace(proven=False)
    return found


def check_legal(problem: Problem, tree: Tree) -> None:
    """Raise `IllegalQuery` for the first query of the tree that breaks the rules."""
    for branch in all_branches(outline(problem, tree)) if problem.rules.restricts else ():
        if branch.query:
            branch.position.check_legal(branch.query)
