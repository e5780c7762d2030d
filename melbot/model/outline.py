"""The walk over a tree, with its words and responses as text, for whatever shows or judges it."""

import itertools
from collections.abc import Iterator, Sequence

from melbot.core.masks import mask
from melbot.core.splits import Split
from melbot.core.tree import Tree
from melbot.model.replay import stored_levels
from melbot.problem import Position, Problem
from melbot.problem.worth import Worth
from melbot.rules.base import History


class Branch(Position):
    """A node: a position, the query that the tree asks there, and what follows each response.

    index   its number in the `Tree`
    parent  that of the node above, where 0 is the root
    query   empty where an imported tree forfeits the round
    depth   the number of that query in the round
    """

    parent = 0

    def __init__(
        self, index: int, problem: Problem, history: History, candidates: list[str], query: str
    ) -> None:
        super().__init__(problem, len(candidates[0]), history, candidates)
        self.index, self.query, self.depth = index, query, len(history) + 1
        self.children: dict[str, Branch] = {}

    @property
    def response(self) -> str:
        """The one that leads here. At the start of a round, that is the blank mask."""
        return self.history[-1][1] if self.history else mask("", self.candidates[0])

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
        limit = self.problem.max_queries
        return min(self.depth + 1, limit) if self.query else limit

    @property
    def share(self) -> Worth:
        """What this node alone adds: a query for each candidate, and what a loss costs beyond."""
        weigh = self.problem.weight_of
        total, weighted = len(self.candidates), weigh(self.candidates)
        if lost := self.lost:
            beyond = self.charged - self.depth
            total, weighted = total + len(lost) * beyond, weighted + weigh(lost) * beyond
        return Worth(self.query, len(lost), total, weighted)

    def walk(self) -> Iterator["Branch"]:
        """This branch and all below it, depth first, siblings by response."""
        stack = [self]
        while stack:
            yield (branch := stack.pop())
            if children := branch.children:
                stack += [children[response] for response in sorted(children, reverse=True)]


def outline(problem: Problem, tree: Tree) -> list[Branch]:
    """The branch for each length, shortest first."""
    return unfold(problem, stored_levels(problem, tree.queries, tree.child_counts))


def unfold(problem: Problem, levels: list[Split], history: History = ()) -> list[Branch]:
    """The top branches of these levels, to which `history` leads."""
    indices = itertools.count(1)
    tops: list[Branch] = []
    parents: list[Branch] = []
    for level in levels:
        secrets = map(problem.secrets.__getitem__, level.nodes.candidates.tolist())
        nodes = itertools.zip_longest(parents, level.nodes.sizes.tolist(), level.queries.tolist())
        branches = []
        for parent, size, query in nodes:
            candidates = list(itertools.islice(secrets, size))
            if parent:
                response = problem.rules.respond(parent.query, candidates[0])
                history = *parent.history, (parent.query, response)
            branch = Branch(next(indices), problem, history, candidates, problem.words[query])
            branches.append(branch)
            if parent:
                parent.children[response], branch.parent = branch, parent.index
        tops = tops or branches
        parents = [branches[at] for at in level.parents.tolist()]
    return tops


def all_branches(tops: Sequence[Branch]) -> list[Branch]:
    return [branch for top in tops for branch in top.walk()]


def worths(tops: Sequence[Branch]) -> dict[Branch, Worth]:
    """How the tree itself ends the rounds, from each of these branches and all below them."""
    found: dict[Branch, Worth] = {}
    for branch in reversed(all_branches(tops)):
        found[branch] = branch.share.followed_by([found[each] for each in branch.children.values()])
    return found


def check_legal(problem: Problem, tree: Tree) -> None:
    """Raise `IllegalQuery` for the first query of the tree that breaks the rules."""
    for branch in all_branches(outline(problem, tree)) if problem.rules.restricts else ():
        if branch.query:
            branch.check_legal(branch.query)
