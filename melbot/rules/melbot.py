"""The Melbot game. A grader's worker plays it without numpy, so its fast game stands apart."""

from melbot.core.masks import mask
from melbot.rules.base import Rules


class Melbot(Rules):
    """Any word may be asked; the response shows the letters equal in position."""

    name = "melbot"
    swap_invariant = True

    def respond(self, query: str, secret: str) -> str:
        return mask(query, secret)
