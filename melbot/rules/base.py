"""The interface that every game implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_LETTERS
from melbot.text import quoted

# The turns of a round so far: each query with its response.
History = Sequence[tuple[str, str]]


class Rules(ABC):
    """A word-guessing game. The player learns the secret's length, and wins by asking the secret.

    A game of your own needs a `name` and `respond`:

    >>> class Jotto(Rules):
    ...     name = "jotto"
    ...     def respond(self, query, secret):
    ...         return str(len(set(query) & set(secret)))
    >>> Jotto().respond("stare", "crane")
    '3'
    """

    name: str
    """What model files and messages call the game."""

    max_queries: int = 15
    """The limit of a round, unless the user gives another."""

    one_length: bool = False
    """Whether all secrets and queries must have the same length."""

    max_length: int = MAX_LETTERS
    """The most letters that a secret may have."""

    swap_invariant: bool = False
    """Whether the game stays the same if two letters, or two positions, are swapped in all words.

    Responses may change, as long as they group the secrets alike. The search then skips queries
    that such swaps make alike. A subclass that changes a rule must say so again.
    """

    @abstractmethod
    def respond(self, query: str, secret: str) -> str:
        """The response that the player sees."""

    def allows(self, query: str, earlier_query: str, response: str) -> bool:
        """Whether `query` may be asked once `earlier_query` has had `response`.

        A word that could still be the secret must be allowed.
        """
        return True

    @property
    def restricts(self) -> bool:
        """Whether a response can make a query illegal."""
        return type(self).allows is not Rules.allows

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def forbidden_secret(rules: Rules, secret: str, query: str) -> MelbotError:
    """The search's bounds assume that a candidate can be asked."""
    return MelbotError(
        f"the rules {quoted(rules.name)} forbid {quoted(secret)} after {quoted(query)} has had the "
        f"response {quoted(rules.respond(query, secret))}, though it could still be the secret: "
        "allows() must accept every such word"
    )
