"""The best way on from each of many positions, found with one table and one cache."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, repeat

from melbot.core.errors import MelbotError
from melbot.files import MIB
from melbot.model.replay import paths_of
from melbot.problem import Position, Problem
from melbot.problem.worth import Worth
from melbot.search.kernel.scale import weighted_sum
from melbot.search.kernel.table import Scope, Table
from melbot.search.plan.parts import Part
from melbot.search.plan.passes import Passes, checked_width
from melbot.search.plan.winners import plain_paths
from melbot.search.running.session import Session
from melbot.search.running.stopping import CAUSES, pass_on_signal
from melbot.search.running.workers import Resources
from melbot.text import counted

# The candidates for which a proof seldom takes a second: where a query has few responses, and many.
CHEAP_TO_PROVE = 50, 300
# That holds for as many queries as Wordle has. With more, the candidates must be fewer in step.
CHEAP_PAIRS = 300 * 15_000
QUERIES_SAMPLED = 8
# A few seconds search so many pairs of candidate and query: enough for a round of Wordle.
PROMPT_PAIRS = 1 << 27

Paths = Mapping[str, Sequence[str]]
# `best_at` within a running search. It takes the positions, their paths and the width.
Ask = Callable[[Sequence[Position], Sequence[Paths | None], int], list[Worth]]


def best_at(
    positions: Sequence[Position],
    resources: Resources,
    *,
    paths: Sequence[Paths | None] | None = None,
    width: int | None = None,
    exact: bool = False,
) -> list[Worth]:
    """The best that is found at each of these positions of one problem. Each needs a candidate.

    Unless `exact`, it proves only what is cheap, and it never proves what `resources` cut short.
    A result is no worse than asking `paths[place][secret]`, by default what the learner would.
    """
    checked_width(width)
    if not positions:
        return []
    scopes = _scopes(positions, resources)
    with Session(positions[0].problem, scopes, resources) as session:
        tables = map(session.tables.__getitem__, scopes)
        parts = list(map(_part, tables, positions, paths or repeat(None)))
        most = math.inf if exact else _cheap_to_prove(max(parts, key=len).position)
        passes, count = Passes(session.workers, width), counted(len(parts), "position")
        with session.running(lambda: f"best total {sum(p.charged for p in parts):,} over {count}"):
            _improve(passes, parts)
            passes.prove([part for part in parts if len(part) <= most])
        _check_ending(session.ending())
    return list(map(_worth, parts))


def promptly_best_at(positions: Sequence[Position], resources: Resources) -> list[Worth]:
    """`best_at` for the smallest positions that a short wait allows; the learner for the others."""
    in_order = sorted(positions, key=lambda at: len(at.candidates))
    pairs = accumulate(len(at.candidates) * len(at.problem.queries) for at in in_order)
    searched = in_order[: bisect_right(list(pairs), PROMPT_PAIRS)]
    found = dict(zip(searched, best_at(searched, resources), strict=True))
    return [found.get(at) or at.learnt_worth() for at in positions]


def consult(
    problem: Problem,
    inquiry: Callable[[Ask], object],
    resources: Resources,
    *,
    asked: Iterable[int],
) -> None:
    """Call `inquiry` with a function like `best_at`, for questions that depend on earlier answers.

    One table and one cache serve them all, and nothing is proven. `asked` has every query that may
    stand in a position's history. The time limit ends the inquiry wherever it is.
    """
    named = tuple(sorted(set(asked))) if problem.rules.restricts else ()
    session = Session(problem, (Scope(length, named) for length in problem.lengths), resources)
    answered = 0

    def ask(
        positions: Sequence[Position], paths: Sequence[Paths | None], width: int
    ) -> list[Worth]:
        nonlocal answered
        session.workers.tick()
        tables = (session.tables[Scope(position.length, named)] for position in positions)
        parts = list(map(_part, tables, positions, paths))
        _improve(Passes(session.workers, width), parts)
        answered += len(parts)
        return list(map(_worth, parts))

    with session, session.running(lambda: f"{counted(answered, 'position')} done"):
        inquiry(ask)
    _check_ending(session.ending())


def _improve(passes: Passes, parts: list[Part]) -> None:
    passes.improve(parts)
    for part in parts:
        passes.win([part], exact=False)


def _check_ending(stopped: str | None) -> None:
    pass_on_signal(stopped)
    if CAUSES[stopped].status:
        raise MelbotError(f"the search was stopped {CAUSES[stopped].words}")


def _scopes(positions: Sequence[Position], resources: Resources) -> list[Scope]:
    """[position] Those of one length share a table, unless memory is too small for that."""
    problem, shared = positions[0].problem, {}
    for length in {position.length for position in positions}:
        scope = _scope([position for position in positions if position.length == length])
        if Table(problem, *scope).size <= resources.mib * MIB:
            shared[length] = scope
    return [shared.get(position.length) or _scope([position]) for position in positions]


def _scope(alike: Sequence[Position]) -> Scope:
    """That of a table with no more rows than these positions have candidates."""
    problem = alike[0].problem
    secrets = {problem.indices[word] for at in alike for word in at.candidates}
    turns = (turn for at in alike for turn in at.history if problem.rules.restricts)
    asked = {problem.query_index(query) for query, _ in turns}
    return Scope(alike[0].length, tuple(sorted(asked)), tuple(sorted(secrets)))


def _part(table: Table, position: Position, known: Paths | None) -> Part:
    problem = position.problem
    if len(position.candidates) <= 2:  # Asking them in turn is the best, and needs no kernel.
        indices = plain_paths(position)
    elif known is not None:
        indices = {problem.indices[s]: [problem.indices[q] for q in known[s]] for s in known}
    else:
        indices = paths_of(position.grown())
    return Part(table, position, indices)


def _cheap_to_prove(position: Position) -> int:
    """A proof's time goes by the depth of the tree, so by how many groups a query makes."""
    words, (least, most) = position.candidates, CHEAP_TO_PROVE
    groups = max(
        len(position.split(query)) for query in words[:: len(words) // QUERIES_SAMPLED + 1]
    )
    return min(max(4 * groups**2, least), most, CHEAP_PAIRS // len(position.problem.queries))


def _worth(part: Part) -> Worth:
    if part.searched:
        part.check(part.paths)
    problem, proven = part.table.problem, part.lower_bound >= part.total
    weighted = weighted_sum(map(problem.masses.__getitem__, part.secrets), part.rounds)
    return Worth(problem.queries[part.query], len(part.lost), sum(part.rounds), weighted, proven)
