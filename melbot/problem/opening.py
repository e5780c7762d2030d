"""A fixed opening: words that are asked in turn whatever the responses, until one wins.

Where the rules forbid the next of them, the opening ends, and play is free from there.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from melbot.core.checks import checked_words
from melbot.core.errors import MelbotError
from melbot.problem.position import Position, paths_by
from melbot.problem.problem import Problem
from melbot.text import counted

# A list of words, or a string with commas between them.
Opening = str | Iterable[str]


def opening_words(opening: Opening) -> tuple[str, ...]:
    """As they were typed.

    >>> opening_words("parse, clint")
    ('parse', 'clint')
    """
    words = opening.split(",") if isinstance(opening, str) else opening
    return tuple(map(str.strip, checked_words(words, "opening")))


def checked_opening(
    problem: Problem, opening: Opening | None, first: str | None = None
) -> tuple[str, ...]:
    """The words of either option, in the spelling of the lists. `first` is an opening of one."""
    if first is not None and opening is not None:
        raise MelbotError("give either first or opening, not both: an opening has its first word")
    if isinstance(first, str) and "," in first and problem.spelt(first) not in problem.indices:
        raise MelbotError(
            f"{first!r} is not one allowed {problem.notation.noun}; "
            "to fix several, use --opening (in Python, opening=)"
        )
    given = () if first is None else (first,)
    words = tuple(map(problem.spelt, given if opening is None else opening_words(opening)))
    for place, word in enumerate(words):
        problem.query_index(word)
        if word in words[:place]:
            raise MelbotError(f"the opening has {word} twice")
    if len(words) > problem.max_queries:
        limit = counted(problem.max_queries, "query")
        raise MelbotError(f"the opening has {len(words)} words, but a round has only {limit}")
    return words


def next_in_opening(position: Position, opening: Sequence[str]) -> str | None:
    """What the opening asks here; None if it is over, or the round has left it.

    A secret that a word extends gets the same responses and can win, so it stands in for the word.
    """
    asked = [query for query, _ in position.history]
    words = [position.problem.stand_in(word, position.length) for word in opening]
    follows = all(turn in own for turn, *own in zip(asked, opening, words, strict=False))
    if len(asked) < len(words) and follows and position.allows(words[len(asked)]):
        return words[len(asked)]
    return None


def after_opening(start: Position, opening: Sequence[str]) -> Iterator[Position]:
    """The positions in which play is free, for the rounds that the opening does not win."""
    played = start.play_out(partial(next_in_opening, opening=opening))
    return (position for position, query in played if not query)


def opening_paths(problem: Problem, opening: Sequence[str]) -> list[list[int]]:
    """[secret] The queries that the opening asks in its round."""
    return paths_by(problem, partial(next_in_opening, opening=opening))


def opening_settings(opening: Sequence[str]) -> dict[str, object]:
    """How a model's settings record it."""
    several = {"opening": list(opening)} if len(opening) > 1 else {}
    return {"first": next(iter(opening), None), **several}


def opening_in(settings: Mapping[str, Any]) -> list[str]:
    recorded = settings.get("opening") or [settings.get("first")]
    return (
        [word for word in recorded if isinstance(word, str)] if isinstance(recorded, list) else []
    )
