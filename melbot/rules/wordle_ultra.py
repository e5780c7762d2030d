"""Wordle's ultra-hard mode: the rules, why they refuse a query, and the fast game."""

import numpy as np

from melbot.rules.full_game import Hints
from melbot.rules.one_length import times
from melbot.rules.wordle import GREEN, GREY, Marks, Wordle, WordleGame, broken_hint, coloured

RULE = "Each query must fit all the marks so far, as if it could be the secret."


class UltraWordle(Wordle):
    """Wordle in which each query fits all that is known, as if it could be the secret.

    On top of hard mode's rules, a yellow must move, and a letter that was grey appears no more
    often than it was coloured. The query need not be among the secrets.

    >>> [UltraWordle().allows(query, "tarse", "BGBBY") for query in ("panel", "pagle")]
    [True, False]
    """

    name = "wordle-ultra"
    swap_invariant = True

    def allows(self, query: str, earlier_query: str, response: str) -> bool:
        return len(query) == len(earlier_query) and self.respond(earlier_query, query) == response


class UltraMarks(Marks):
    intro = f"{Marks.intro}\n{RULE}"
    about = f"{Marks.about} {RULE}"

    def refusal(self, query: str, earlier_query: str, response: str, cited: str) -> str:
        fact = broken_fact(query, earlier_query, response)
        return f"{query} breaks ultra-hard mode: after {earlier_query} scored {cited}, {fact}"


def broken_fact(query: str, earlier_query: str, response: str) -> str:
    """Why ultra-hard mode forbids `query`.

    >>> broken_fact("pagle", "tarse", "BGBBY"), broken_fact("panes", "tarse", "BGBBY")
    ('letter 5 must not be e', 'it must not contain s')
    """
    if hint := broken_hint(query, earlier_query, response):
        return hint
    marked = list(zip(earlier_query, response, strict=True))
    for letter, mark in marked:
        most = coloured(earlier_query, response).count(letter)
        if mark == GREY and query.count(letter) > most:
            return (
                f"it must contain {letter} only {times(most)}"
                if most
                else f"it must not contain {letter}"
            )
    for at, (letter, mark) in enumerate(marked):
        if mark != GREEN and query[at : at + 1] == letter:
            return f"letter {at + 1} must not be {letter}"
    return "no word could be the secret"


class UltraWordleGame(WordleGame):
    """A response tells, of each trait of the query, whether the secret has it, and no more.

    So there are two hints for each trait: "has it", as in hard mode, and "lacks it".
    """

    _keepers = np.bitwise_xor

    def hints(self) -> Hints:
        offered, _, has = super().hints()
        kept = np.vstack([has, ~has])
        return Hints(np.hstack([offered, offered + len(has)]), kept[:, : len(self.lengths)], kept)
