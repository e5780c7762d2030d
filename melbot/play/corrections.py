"""Finding the response that was most likely mistyped."""

from collections import defaultdict
from typing import Any, NamedTuple

from melbot.play.advice import Rank
from melbot.problem import Position

MOST_SHOWN = 3


class Correction(NamedTuple):
    """Had `query`, at `history[turn]`, got `response` in place of `typed`, `words` would fit.

    The fields are the keys of a correction in JSON too, and `turn` counts from 0.
    """

    turn: int
    query: str
    typed: str
    response: str
    words: tuple[str, ...]


def likely_corrections(position: Position, rank: Rank) -> list[Correction]:
    """Where no word fits: the smallest changes to one response that let some, the likeliest first.

    Of equally small slips, the one that lets the most secrets fit is the likeliest. If no single
    change is enough, the latest responses are left out until one is.
    """
    problem, history = position.problem, position.history
    respond, secrets, asked = problem.rules.respond, set(problem.secrets), dict(history)
    # [how far-fetched a slip is][the slip] The words that fit once it is corrected.
    fitting: Any = defaultdict(lambda: defaultdict(list))
    for word in rank(problem.queries):
        # The round would have ended at a word that was asked, and nobody overlooks a win.
        if len(word) == position.length and word not in asked:
            misses = (at for at, (query, got) in enumerate(history) if respond(query, word) != got)
            turn, explained = next(misses), next(misses, len(history))
            query, typed = history[turn]
            meant = respond(query, word)
            doubt = -explained, problem.notation.slips(typed, meant)
            fitting[doubt][turn, query, typed, meant].append(word)
    found = [
        Correction._make([*slip, tuple(words)])
        for slip, words in fitting[min(fitting, default=None)].items()
    ]
    found.sort(
        key=lambda c: (len(secrets.intersection(c.words)), len(c.words), c.turn), reverse=True
    )
    return found[:MOST_SHOWN]
