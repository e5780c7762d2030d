"""Searching for the best possible tree, with bounds that say how far from it a tree can be."""

from melbot.search.openers import Opener, OpenersInterrupted, rank_openers
from melbot.search.results import Bounds, Progress, SearchResult
from melbot.search.search import search

__all__ = [
    "Bounds",
    "Opener",
    "OpenersInterrupted",
    "Progress",
    "SearchResult",
    "rank_openers",
    "search",
]
