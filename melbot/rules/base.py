"""The interface that every game implements."""

from abc import ABC, abstractmethod


class Rules(ABC):
    """A word-guessing game."""

    name: str
    max_queries: int = 15

    @abstractmethod
    def respond(self, query: str, secret: str) -> str:
        """The response that the player sees."""

    def allows(self, query: str, earlier_query: str, response: str) -> bool:
        """Whether `query` may be asked once `earlier_query` has had `response`."""
        return True

    @property
    def restricts(self) -> bool:
        """Whether a response can make a query illegal."""
        return type(self).allows is not Rules.allows
