"""Whether a query is legal after what has been asked."""

from melbot.model.model import Model
from melbot.model.outline import outline
from melbot.rules.legality import why_illegal


def first_illegal(model: Model) -> str | None:
    """Why the first query of the tree that breaks the rules does so, or None if none does."""
    for opening in outline(model) if model.rules.restricts else ():
        queries: list[str] = []
        responses: list[str] = []
        for branch in opening.walk():
            queries[branch.depth - 1 :] = [branch.query]
            responses[branch.depth - 1 :] = [branch.response]
            history = zip(queries[:-1], responses[1:], strict=True)
            if reason := why_illegal(model.rules, branch.query, history):
                return reason
    return None
