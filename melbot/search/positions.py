"""The best way on from each of many positions, found with one table and one cache."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.model.replay import paths_of
from melbot.problem import Position
from melbot.search.kernel.table import Table
from melbot.search.plan.parts import Part
from melbot.search.plan.passes import Passes
from melbot.search.results import Bounds
from melbot.search.running.status import status_line
from melbot.search.running.stopping import CAUSES
from melbot.search.running.workers import Resources, Workers
from melbot.search.verify import contradiction, is_strategy
from melbot.text import counted

Paths = Mapping[str, Sequence[str]]


class Optimum(NamedTuple):
    """The query that opens the best tree found from a position, and that tree's figures."""

    query: str
    bounds: Bounds


def optima(
    positions: Sequence[Position],
    *,
    paths: Sequence[Paths | None] | None = None,
    width: int | None = None,
    prove_up_to: float = 0,
    resources: Resources | None = None,
) -> list[Optimum]:
    """One for each of these positions of one problem, which must each have a candidate.

    Those with at most `prove_up_to` candidates get a proof. The result is no worse than asking
    `paths[place][secret]` from there, which by default is what the learner would.
    """
    if not positions:
        return []
    tables = _tables(positions)
    workers = Workers(positions[0].problem, list(tables.values()), resources or Resources())
    for table in tables.values():
        workers.memory.check(table)
    parts = [
        _part(tables[position.length], position, paths[place] if paths else None)
        for place, position in enumerate(positions)
    ]
    _improve(parts, workers, Passes(workers, width), prove_up_to)
    return list(map(_optimum, parts))


def _tables(positions: Sequence[Position]) -> dict[int, Table]:
    """For each length, with no more rows than the positions have candidates."""
    problem, tables = positions[0].problem, {}
    for length in {position.length for position in positions}:
        alike = [position for position in positions if position.length == length]
        secrets = {problem.indices[word] for at in alike for word in at.candidates}
        turns = (turn for at in alike for turn in at.history if problem.rules.restricts)
        asked = {problem.query_index(query) for query, _ in turns}
        tables[length] = Table(problem, length, tuple(sorted(asked)), tuple(sorted(secrets)))
    return tables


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


def _improve(parts: list[Part], workers: Workers, passes: Passes, prove_up_to: float) -> None:
    def job() -> None:
        passes.improve(parts)
        for part in parts:
            passes.win([part], exact=False)
        passes.prove([part for part in parts if len(part) <= prove_up_to])

    def tick() -> None:
        with passes.lock:
            total = sum(part.charged for part in parts)
        line.update(
            workers.activity, f"best total {total:,} over {counted(len(parts), 'position')}"
        )

    workers.connect()
    with status_line() as line:
        stopped = workers.supervise(job, tick, [])
    if stopped == "interrupt":
        raise KeyboardInterrupt
    if stopped and stopped != "time_limit":
        raise MelbotError(f"the search was stopped {CAUSES[stopped].words}")


def _optimum(part: Part) -> Optimum:
    position, paths = part.position, dict(zip(part.secrets, part.paths, strict=True))
    if part.searched and not is_strategy(position, paths):
        raise contradiction("a tree that the search found does not play its rounds")
    query = position.problem.queries[next(iter(part.paths[0]), part.secrets[0])]
    figures = part.at.rows, part.rounds, part.lower_bound, part.lost, part.impossible
    return Optimum(query, part.table.bounds(*figures))
