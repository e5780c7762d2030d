"""The best way on from each of many positions, found with one table and one cache."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate

from melbot.core.checks import check_count
from melbot.core.errors import MelbotError
from melbot.files import MIB
from melbot.model.replay import paths_of
from melbot.problem import Position, Problem
from melbot.problem.worth import Worth
from melbot.search.kernel.table import Scope, Table
from melbot.search.plan.parts import Part
from melbot.search.plan.passes import MAX_WIDTH, Passes
from melbot.search.results import bounds_of, minimised
from melbot.search.running.session import Errand, Session, open_session
from melbot.search.running.stopping import CAUSES, pass_on_signal
from melbot.search.running.workers import Resources
from melbot.search.verify import contradiction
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
    if width is not None:
        check_count("width", width, MAX_WIDTH)
    if not positions:
        return []
    scopes = _scopes(positions, resources)
    with open_session(positions[0].problem, scopes, resources) as session:
        tables = (session.tables[scope] for scope in scopes)
        parts = list(map(_part, tables, positions, paths or [None] * len(positions)))
        most = math.inf if exact else _cheap_to_prove(max(parts, key=len).position)
        found, stopped = session.run(BestMoves(session, parts, width, prove_up_to=most))
    _check_ending(stopped)
    return found


def promptly_best_at(positions: Sequence[Position], resources: Resources) -> list[Worth]:
    """`best_at` for the smallest positions that a short wait allows; the learner for the others."""
    in_order = sorted(positions, key=lambda at: len(at.candidates))
    pairs = accumulate(len(at.candidates) * len(at.problem.queries) for at in in_order)
    searched = in_order[: bisect_right(list(pairs), PROMPT_PAIRS)]
    found = dict(zip(searched, best_at(searched, resources), strict=True))
    return [found.get(at) or _learnt_worth(at) for at in positions]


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
    scopes = [Scope(length, named) for length in problem.lengths]
    with open_session(problem, scopes, resources) as session:
        _, stopped = session.run(Consultation(session, inquiry))
    _check_ending(stopped)


class BestMoves(Errand[list[Worth]]):
    """Improves each part, and proves those with at most `prove_up_to` candidates."""

    def __init__(
        self, session: Session, parts: list[Part], width: int | None, prove_up_to: float
    ) -> None:
        self._parts, self._prove_up_to = parts, prove_up_to
        self._passes = Passes(session.workers, width)

    def solve(self) -> None:
        self._passes.improve(self._parts)
        for part in self._parts:
            self._passes.win([part], exact=False)
        self._passes.prove([part for part in self._parts if len(part) <= self._prove_up_to])

    def standing(self) -> str:
        total = sum(part.charged for part in self._parts)
        return f"best total {total:,} over {counted(len(self._parts), 'position')}"

    def result(self) -> list[Worth]:
        return list(map(_worth, self._parts))


class Consultation(Errand[None]):
    """Answers an inquiry's questions as they come."""

    def __init__(self, session: Session, inquiry: Callable[[Ask], object]) -> None:
        self._session, self._inquiry = session, inquiry
        self._tables = {scope.length: table for scope, table in session.tables.items()}
        self._answered = 0

    def solve(self) -> None:
        self._inquiry(self._ask)

    def standing(self) -> str:
        return f"{counted(self._answered, 'position')} done"

    def result(self) -> None:
        """The inquiry keeps what it has learnt."""

    def _ask(
        self, positions: Sequence[Position], paths: Sequence[Paths | None], width: int
    ) -> list[Worth]:
        self._session.workers.check_stop()
        tables = (self._tables[position.length] for position in positions)
        parts = list(map(_part, tables, positions, paths))
        moves = BestMoves(self._session, parts, width, prove_up_to=0)
        moves.solve()
        self._answered += len(parts)
        return moves.result()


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
        pair = [problem.indices[secret] for secret in problem.heaviest_first(position.candidates)]
        indices = {secret: pair[:turn] for turn, secret in enumerate(pair, 1)}
    elif known is not None:
        indices = {problem.indices[s]: [problem.indices[q] for q in known[s]] for s in known}
    else:
        indices = paths_of(position.grown())
    return Part(table, position, indices.__getitem__)


def _learnt_worth(position: Position) -> Worth:
    table = Table(position.problem, *_scope([position]))  # It is never filled.
    return _worth(_part(table, position, None))


def _cheap_to_prove(position: Position) -> int:
    """A proof's time goes by the depth of the tree, so by how many groups a query makes."""
    words, (least, most) = position.candidates, CHEAP_TO_PROVE
    groups = max(
        len(position.split(query)) for query in words[:: len(words) // QUERIES_SAMPLED + 1]
    )
    return min(max(4 * groups**2, least), most, CHEAP_PAIRS // len(position.problem.queries))


def _worth(part: Part) -> Worth:
    if part.searched and not part.plays(part.paths):
        raise contradiction("a tree that the search found does not play its rounds")
    query = part.table.problem.queries[next(iter(part.paths[0]), part.secrets[0])]
    figures = part.at.rows, part.rounds, part.lower_bound, part.lost, part.impossible
    bounds = bounds_of(part.table, *figures)
    proven = bounds.proven or bounds.impossible
    return Worth(query, len(bounds.lost), bounds.total, minimised(bounds), proven)
