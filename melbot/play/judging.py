"""Judging each move of a round against the best that the search finds in its place."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain

from melbot.core.errors import MelbotError
from melbot.play.advice import likeliest_first
from melbot.play.review import Outlook, Review, Turn
from melbot.problem import Position, Problem
from melbot.problem.worth import Worth, best_of
from melbot.rules.base import History
from melbot.text import counted
from melbot.words import WordList

# The best at each of some positions of one problem.
Search = Callable[[list[Position]], list[Worth]]


def judge(
    end: Position, secret: str | None, fitting: list[str], words: WordList, search: Search
) -> Review:
    """The review of the round that led to `end`. `words` tells which candidates are common.

    The words in `fitting` stand in where none of the problem's secrets fits.
    """
    history, added = end.history, _missing_secrets(end, secret, fitting)
    visited = _visited(_as_played(end.problem, added, history), end.length, history)
    if won := _found_a_candidate(visited[-1], secret):
        visited.pop()
    _check_fit(visited, secret)
    visited = _equal_where_weightless(visited)
    moves = [(at, query, at.split(query)) for at, (query, _) in zip(visited, history, strict=False)]
    known = _Worths(chain(visited, *(groups.values() for *_, groups in moves)), search)
    # From the last move back, since one that beats the search makes all before it worth more.
    played = [known.play(at, query, groups.values()) for at, query, groups in moves[::-1]][::-1]
    outlooks = [_outlook(at, known[at], words) for at in visited]
    to_come = [outlook.expected for outlook in outlooks[1:]] + [0.0] * won
    turns = map(_turn, visited, outlooks, played, (response for _, response in history), to_come)
    goes_on = not won and end.queries_left > 0
    return Review(tuple(turns), won, outlooks[-1] if goes_on else None, added)


class _Worths:
    """The best that is known for each of many positions."""

    def __init__(self, positions: Iterable[Position], search: Search) -> None:
        places = {(at.problem, at.history): at for at in positions}
        self._known: dict[tuple[Problem, History], Worth] = {}
        for problem in dict.fromkeys(problem for problem, _ in places):
            open_ = [at for at in places.values() if at.problem is problem and at.queries_left]
            for at, best in zip(open_, search(open_), strict=True):
                self._known[problem, at.history] = best

    def __getitem__(self, at: Position) -> Worth:
        if not at.queries_left:
            return Worth("", len(at.candidates), 0, 0, proven=True)
        return self._known[at.problem, at.history]

    def play(self, at: Position, query: str, groups: Iterable[Position]) -> Worth:
        """What `query` is worth here. It becomes the position's best, unless that is better."""
        asking = Worth(query, 0, len(at.candidates), _mass(at), proven=True)
        played = asking.followed_by([self[group] for group in groups])
        self._known[at.problem, at.history] = best_of(self[at], played)
        return played


def _missing_secrets(end: Position, secret: str | None, fitting: list[str]) -> tuple[str, ...]:
    if secret is None and (end.candidates or _found_a_candidate(end, secret)):
        return ()
    listed = set(end.problem.secrets)
    return tuple(word for word in ([secret] if secret else fitting) if word not in listed)


def _as_played(problem: Problem, added: tuple[str, ...], history: History) -> Problem:
    """The game that was played had these secrets and queries, even if our lists lack them."""
    secrets, weights = problem.secrets + added, problem.weights
    queries = dict.fromkeys([*secrets, *problem.queries, *(query for query, _ in history)])
    weights = weights and weights + (min(weights),) * len(added)
    return replace(problem, secrets=secrets, queries=tuple(queries), weights=weights)


def _visited(problem: Problem, length: int, history: History) -> list[Position]:
    """The position before each turn, and that after the last."""
    if len(history) > problem.max_queries:
        raise MelbotError(
            f"this round has {counted(len(history), 'query', 'queries')}, but the limit is "
            f"{problem.max_queries}: raise it with --max-queries N (in Python, max_queries=N)"
        )
    visited = [Position(problem, length)]
    for query, response in history:
        visited[-1].check_legal(query)
        visited.append(visited[-1].after(query, response))
    return visited


def _found_a_candidate(end: Position, secret: str | None) -> bool:
    """Whether the round is won, by a secret that fits the responses before."""
    before = Position(end.problem, end.length, end.history[:-1])
    return end.is_won(secret) and end.history[-1][0] in before.candidates


def _check_fit(visited: list[Position], secret: str | None) -> None:
    secrets = counted(len(visited[0].problem.secrets), "secret")
    if not visited[0].candidates:
        raise MelbotError(f"none of the {secrets} has {counted(visited[0].length, 'letter')}")
    for turn, at in enumerate(visited[1:], 1):
        told = "turn {}, {}={}".format(turn, *at.history[-1])
        if secret is not None and secret not in at.candidates:
            raise MelbotError(f"the round cannot go on after {told}, if the secret is {secret}")
        if not at.candidates:
            raise MelbotError(
                f"none of the {secrets} fits the responses up to {told}: one is mistyped, or "
                "the game had other secrets than these"
            )


def _equal_where_weightless(visited: list[Position]) -> list[Position]:
    """Where all that are left weigh nothing, they are equally likely."""
    plain = replace(visited[0].problem, weights=None)
    return [at if _mass(at) else Position(plain, at.length, at.history) for at in visited]


def _outlook(at: Position, best: Worth, words: WordList) -> Outlook:
    ranked = dict.fromkeys([*likeliest_first(at.candidates, at.problem, words), *at.candidates])
    return Outlook(
        candidates=tuple(ranked),
        best=None if best.lost else best.query,
        expected=None if best.lost else best.weighted_total / _mass(at),
        best_proven=best.proven,
    )


def _turn(
    at: Position, before: Outlook, played: Worth, response: str, to_come: float | None
) -> Turn:
    loss = luck = None
    if not played.lost and before.expected is not None and to_come is not None:
        loss = played.weighted_total / _mass(at) - before.expected
        luck = (played.weighted_total - _mass(at)) / _mass(at) - to_come
    return Turn(
        **vars(before),
        query=played.query,
        response=response,
        safe=not played.lost,
        loss=loss,
        luck=luck,
        luck_proven=played.proven,
    )


def _mass(at: Position) -> float:
    return at.problem.weight_of(at.candidates)
