"""The interface that every game implements."""

from abc import ABC, abstractmethod


class Rules(ABC):
    """A word-guessing game."""

    name: str
    max_queries: int = 15

    @abstractmethod
    def respond(self, query: str, secret: str) -> str:
        """The response that the player sees."""
