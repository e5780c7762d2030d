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

    name            what model files and messages call the game; not a built-in game's name
    max_queries     the limit of a round, unless the user gives another; by default 15
    one_length      whether all secrets and queries must have the same length; by default not
    max_length      the most letters that a secret may have; by default 64
    swap_invariant  whether the game stays the same if two letters, or two positions, are swapped in
                    all words; by default not. Responses may change, as long as they group the
                    secrets alike. The search then skips queries that such swaps make alike. It
                    spot-checks the claim, but its proofs rest on it. A subclass that changes a rule
                    must say so again

    Your responses are worked out in Python when first needed, and kept at 8 bytes each. The learner
    calls `respond` 200 to 700 times for each secret. A subclass of a built-in game keeps its speed
    until it overrides `respond` or `allows`, and then needs its own `name`. To pickle a model, its
    rules must be a class that Python can import.

    A game of your own needs a `name` and `respond`:

    >>> class Jotto(Rules):
    ...     name = "jotto"
    ...     def respond(self, query, secret):
    ...         return str(len(set(query) & set(secret)))
    >>> Jotto().respond("stare", "crane")
    '3'
    """

    name: str
    max_queries: int = 15
    one_length: bool = False
    max_length: int = MAX_LETTERS
    swap_invariant: bool = False

    @abstractmethod
    def respond(self, query: str, secret: str) -> str:
        """The response that the player sees: any string, and always the same for the same words.

        The win needs no response of its own: a secret's anagram may score just as the secret does.
        """

    def allows(self, query: str, earlier_query: str, response: str) -> bool:
        """Whether `query` may be asked once `earlier_query` has had `response`.

        A word that could still be the secret must be allowed. With an `allows` of your own, the
        learner asks candidates only. A search calls it for every query after every response to
        every query.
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
