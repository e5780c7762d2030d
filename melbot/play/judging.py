"""The review of a round, which is judged as a tree that gives up wherever the round did not go."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import Any

from melbot.core.errors import MelbotError
from melbot.evaluation.audit import Audit, Verdict
from melbot.model.outline import Branch
from melbot.play.advice import Rank
from melbot.play.review import Outlook, Review, Turn
from melbot.play.round import with_words
from melbot.problem import Position
from melbot.problem.worth import Worth
from melbot.rules.base import History
from melbot.text import counted

# The best at each of some positions of one problem.
Search = Callable[[Sequence[Position]], list[Worth]]


def judge(
    end: Position, secret: str | None, fitting: list[str], rank: Rank, search: Search
) -> Review:
    """The review of the round that led to `end`. Any word in `fitting` may be the secret."""
    problem, history = end.problem, end.history
    listed, asked = set(problem.secrets), [query for query, _ in history]
    if end.is_won() and asked[-1] in Position(problem, end.length, history[:-1]).candidates:
        fitting = []  # A listed secret has won, though an anagram in the wider list may fit too.
    added = tuple(word for word in ([secret] if secret else fitting) if word not in listed)
    # The game that was played had these secrets and queries, even if our lists lack them.
    as_played = with_words(problem, problem.secrets + added, chain(problem.queries, asked))
    visited, won = _visited(Position(as_played, end.length), history, secret)
    verdicts = list(_verdicts(visited, asked, search))
    outlooks = [_outlook(verdict, rank) for verdict in verdicts]
    to_come = [each.expected for each in outlooks[1:]] + [0.0 if won else None]
    turns = tuple(map(_turn, verdicts, outlooks, history, to_come))
    ahead = outlooks[-1] if len(outlooks) > len(turns) else None
    proven = all(each.proven for each in verdicts)
    loss, luck = _summed([each.loss for each in turns]), _summed([each.luck for each in turns])
    return Review(turns, loss, luck, won, proven, added, ahead)


def _summed(figures: list[Any]) -> float | None:
    return None if None in figures else sum(figures)


def _visited(at: Position, history: History, secret: str | None) -> tuple[list[Position], bool]:
    """The position before each turn, and the next if the round goes on; and whether it is won."""
    if len(history) > at.queries_left:
        raise MelbotError(
            f"this round has {len(history)} queries, but the limit is {at.queries_left}: "
            "raise it with --max-queries N (in Python, max_queries=N)"
        )
    visited = []
    for turn, (query, response) in enumerate(history, 1):
        at.check_legal(query)
        visited.append(at)
        at, told = at.after(query, response), f"turn {turn}, {query}={response}"
        if at.history == history and at.is_won(secret) and query in visited[-1].candidates:
            return visited, True
        if secret and secret not in at.candidates:
            raise MelbotError(f"the round cannot go on after {told}, if the secret is {secret}")
        if not at.candidates:
            raise MelbotError(
                f"none of the {counted(len(at.problem.secrets), 'secret')} fits the responses up "
                f"to {told}: one is mistyped, or the game had other secrets than these"
            )
    return [*visited, at] if at.queries_left else visited, False


def _verdicts(visited: list[Position], asked: list[str], search: Search) -> Iterator[Verdict]:
    """One for each position. Once all that are left weigh nothing, they are equally likely."""
    queries: dict[History, str] = dict(zip((at.history for at in visited), asked, strict=False))
    for has_weight, (start, *rest) in groupby(visited, lambda at: _mass(at) > 0):
        if not has_weight:
            start = Position(replace(start.problem, weights=None), start.length, start.history)
        audit = Audit([_as_tree(start, queries)])
        verdicts = audit.judge(audit.nodes, search(audit.nodes))
        by_history = {branch.history: verdict for branch, verdict in verdicts.items()}
        yield from (by_history[at.history] for at in (start, *rest))


def _as_tree(at: Position, queries: Mapping[History, str]) -> Branch:
    branch = Branch(0, at.problem, at.history, at.candidates, queries.get(at.history, ""))
    if branch.query and at.queries_left > 1:
        for response, group in at.split(branch.query).items():
            branch.children[response] = _as_tree(group, queries)
    return branch


def _outlook(verdict: Verdict, rank: Rank) -> Outlook:
    at, _, best = verdict
    return Outlook(
        candidates=tuple(rank(at.candidates)),
        best=None if best.lost else best.query,
        expected=None if best.lost else best.weighted_total / _mass(at),
        best_proven=best.proven,
    )


def _turn(verdict: Verdict, before: Outlook, move: tuple[str, str], to_come: float | None) -> Turn:
    (at, played, _), loss, luck = verdict, None, None
    if not played.lost and to_come is not None:
        loss = verdict.wasted / _mass(at)
        luck = (played.weighted_total - _mass(at)) / _mass(at) - to_come
    return Turn(
        **vars(before),
        query=played.query,
        response=move[1],
        safe=not played.lost,
        loss=loss,
        luck=luck,
        luck_proven=played.proven,
        proven=verdict.proven,
    )


def _mass(at: Position) -> float:
    return at.problem.weight_of(at.candidates)
