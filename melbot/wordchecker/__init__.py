"""WordChecker: Wordle on a dictionary that grows, as a class and as a line protocol."""

from melbot.wordchecker.checker import WordChecker

__all__ = ["WordChecker"]
