"""The lists that ship with Melbot. `tools/make_word_lists.py` makes them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

BUILT_IN = ("english", "wordle-answers", "wordle-guesses")
DATA = Path(__file__).with_name("data")


@cache
def built_in_words(name: str) -> tuple[str, ...]:
    return tuple((DATA / f"{name}.txt").read_text(encoding="utf-8").split())


@cache
def english_ranks() -> Mapping[str, int]:
    """The place of each English word in the built-in ranking: 0 for the commonest."""
    return {word: rank for rank, word in enumerate(built_in_words("ranking"))}
