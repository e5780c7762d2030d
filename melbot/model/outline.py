"""A tree with its words and responses as text, for whatever shows it."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

from melbot.core.masks import mask
from melbot.core.tree import Tree
from melbot.model.replay import stored_levels
from melbot.problem import Position, Problem


@dataclass(eq=False)
class Branch:
    """A node: the response that leads to it, the query that it asks, and what follows.

    index    its number in the `Tree`
    query    empty where an imported tree forfeits the round
    charged  the queries that a round costs if it is lost here
    """

    index: int
    response: str
    query: str
    depth: int
    charged: int
    candidates: list[str] = field(repr=False)
    children: dict[str, "Branch"] = field(default_factory=dict, repr=False)

    @property
    def wins(self) -> bool:
        return self.query in self.candidates

    @property
    def lost(self) -> list[str]:
        """The candidates whose round ends here without a win."""
        return [] if self.children else [word for word in self.candidates if word != self.query]

    @property
    def spent(self) -> int:
        """Its share of the total: a query for each candidate, and what a loss costs beyond."""
        return len(self.candidates) + len(self.lost) * (self.charged - self.depth)

    def weighted_spent(self, problem: Problem) -> float:
        """Its share of the weighted total."""
        beyond = self.charged - self.depth
        return problem.weight_of(self.candidates) + problem.weight_of(self.lost) * beyond

    def walk(self) -> Iterator["Branch"]:
        """This branch and all below it, depth first, siblings by response."""
        stack = [self]
        while stack:
            yield (branch := stack.pop())
            stack += [branch.children[key] for key in sorted(branch.children, reverse=True)]


def outline(problem: Problem, tree: Tree) -> list[Branch]:
    """The branch for each length, shortest first. Its response is the blank mask, its depth 1."""
    root = Branch(0, "", "", 0, 0, [])
    words, limit = (*problem.queries, ""), problem.max_queries
    above, parents, indices = [root], [0] * len(problem.lengths), itertools.count(1)
    for depth, level in enumerate(stored_levels(problem, tree.queries, tree.child_counts), 1):
        secrets = [problem.secrets[secret] for secret in level.nodes.candidates.tolist()]
        spans = itertools.pairwise([*level.nodes.starts.tolist(), len(secrets)])
        branches = []
        for at, query, (start, end) in zip(parents, level.queries.tolist(), spans, strict=True):
            parent, candidates = above[at], secrets[start:end]
            respond = mask if parent is root else problem.rules.respond
            response = respond(parent.query, candidates[0])
            charged = min(depth + 1, limit) if words[query] else limit
            branch = Branch(next(indices), response, words[query], depth, charged, candidates)
            parent.children[response] = branch
            branches.append(branch)
        above, parents = branches, level.parents.tolist()
    return list(root.children.values())


def all_branches(problem: Problem, tree: Tree) -> Iterator[Branch]:
    return (branch for opening in outline(problem, tree) for branch in opening.walk())


def positions(problem: Problem, tree: Tree) -> Iterator[tuple[Branch, Position]]:
    """Each branch, depth first, with the position in which it asks its query."""
    above: list[tuple[Branch, Position]] = []
    for branch in all_branches(problem, tree):
        del above[branch.depth - 1 :]
        if above:
            position = above[-1][1].after(above[-1][0].query, branch.response)
        else:
            position = Position(problem, len(branch.candidates[0]))
        position.candidates = branch.candidates
        above.append((branch, position))
        yield branch, position


def check_legal(problem: Problem, tree: Tree) -> None:
    """Raise `IllegalQuery` for the first query of the tree that breaks the rules."""
    for branch, position in positions(problem, tree) if problem.rules.restricts else ():
        if branch.query:
            position.check_legal(branch.query)
