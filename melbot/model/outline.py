"""A model's tree with its words and responses as text, for whatever shows it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from melbot.core.masks import mask
from melbot.model.model import Model


@dataclass(eq=False)
class Branch:
    """A node: the response that leads to it, the query that it asks, and what follows."""

    response: str
    query: str
    depth: int
    candidates: list[str] = field(default_factory=list, repr=False)
    children: dict[str, "Branch"] = field(default_factory=dict, repr=False)

    @property
    def wins(self) -> bool:
        return self.query in self.candidates

    @property
    def lost(self) -> list[str]:
        """The candidates for which the limit ends the round here."""
        return [] if self.children else [word for word in self.candidates if word != self.query]

    def walk(self) -> Iterator["Branch"]:
        """This branch and all below it, depth first, siblings by response."""
        stack = [self]
        while stack:
            yield (branch := stack.pop())
            stack += [branch.children[key] for key in sorted(branch.children, reverse=True)]


def outline(model: Model) -> list[Branch]:
    """The branch for each length, shortest first. Its response is the blank mask, its depth 1."""
    openings: dict[str, Branch] = {}
    for secret in model.secrets:
        siblings, response = openings, mask("", secret)
        for depth, query in enumerate(model.path(secret), 1):
            if response not in siblings:
                siblings[response] = Branch(response, query, depth)
            siblings[response].candidates.append(secret)
            siblings, response = siblings[response].children, model.rules.respond(query, secret)
    return [openings[blank] for blank in sorted(openings)]
