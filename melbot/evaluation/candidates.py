"""The candidates of a position, as the terminal and a notebook list them."""

from collections.abc import Mapping, Sequence

from melbot.evaluation.figures import format_chance
from melbot.text import counted, first_of

Chances = Mapping[str, float] | None


def with_chances(words: Sequence[str], chances: Chances) -> Sequence[str]:
    return [f"{word} ({format_chance(chances[word])})" for word in words] if chances else words


def candidates_line(words: Sequence[str], chances: Chances, most: int = 6) -> str:
    return f"{counted(len(words), 'candidate')}: {first_of(with_chances(words, chances), most)}"
