"""Finding the response that was most likely mistyped."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from melbot.rules import Rules
from melbot.rules.built_in import notation_of
from melbot.words import WordList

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


def likely_corrections(
    rules: Rules, history: Sequence[tuple[str, str]], words: Sequence[str], secrets: WordList
) -> list[Correction]:
    """The smallest changes to one response that let some of `words` fit, the likeliest first.

    Of equally small slips, the one that lets the most secrets fit is the likeliest. If no single
    change is enough, the latest responses are left out until one is.
    """
    first_misses = {word: _misses(rules, history, word) for word in words}
    end = max((_explained(misses, history) for misses in first_misses.values()), default=0)
    groups: dict[tuple[int, str], list[str]] = defaultdict(list)
    for word, misses in first_misses.items():
        if misses and _explained(misses, history) == end:
            groups[misses[0]].append(word)
    found = [
        Correction(turn, *history[turn], response, tuple(fitting))
        for (turn, response), fitting in groups.items()
    ]
    slips = {c: notation_of(rules).slips(c.typed, c.response) for c in found}
    found.sort(
        key=lambda c: (slips[c], -sum(w in secrets for w in c.words), -len(c.words), -c.turn)
    )
    return [c for c in found[:MOST_SHOWN] if slips[c] == slips[found[0]]]


def _misses(rules: Rules, history: Sequence[tuple[str, str]], word: str) -> list[tuple[int, str]]:
    """The first two turns at which `word` gives another response, each with that response."""
    if any(word == query for query, _ in history):
        # The round would have ended there, and nobody overlooks a win.
        return []
    given = ((turn, rules.respond(query, word)) for turn, (query, _) in enumerate(history))
    return list(islice(((turn, r) for turn, r in given if r != history[turn][1]), 2))


def _explained(misses: list[tuple[int, str]], history: Sequence[tuple[str, str]]) -> int:
    """How many turns a word explains, from the first on, if one response is changed for it."""
    return 0 if not misses else len(history) if len(misses) == 1 else misses[1][0]
