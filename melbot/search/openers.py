"""Ranking first queries by the best tree found under each."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from melbot.core.checks import check_count, checked_words
from melbot.problem import make_problem
from melbot.rules import Rules
from melbot.search.crew import Crew
from melbot.search.engine import Ranking, Spot
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.options import DEFAULT_MEMORY, DEFAULT_WIDTH, MAX_WIDTH, Options, check_depth
from melbot.search.table import Table

# The estimate ranks openers only roughly, so more are searched than are wanted.
OVERSAMPLING = 3


class Opener(NamedTuple):
    """`total` is None if no tree was found that opens with `query` and wins every round."""

    length: int
    query: str
    total: int | None
    average: float | None
    proven: bool


class OpenersInterrupted(KeyboardInterrupt):
    """Ctrl-C during `rank_openers`. `openers` is the ranking of those that were finished."""

    def __init__(self, openers: list[Opener]) -> None:
        super().__init__()
        self.openers = openers


def rank_openers(
    words: Iterable[str],
    *,
    rules: str | Rules = "melbot",
    queries: Iterable[str] | None = None,
    length: int | None = None,
    max_queries: int | None = None,
    first: Iterable[str] | None = None,
    top: int = 10,
    width: int | None = None,
    exact: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    memory: int = DEFAULT_MEMORY,
    progress: Callable[[int, int], None] | None = None,
) -> list[Opener]:
    """For each length, the `top` best promising openers, or all in `first`, best first.

    With `exact`, each total is the least possible for its opener. `progress` is called with how
    many openers are done and how many there are. The other options are those of `search`. Ctrl-C
    raises `OpenersInterrupted`, since a ranking cut short should not pass for a whole one.
    """
    width = DEFAULT_WIDTH if width is None else width
    options = Options(width, bool(exact), None, jobs, scheduler, memory)
    check_count("top", top, MAX_WIDTH)
    problem = make_problem(
        words, rules=rules, queries=queries, length=length, max_queries=max_queries
    )
    check_depth(problem)
    names = [] if first is None else dict.fromkeys(checked_words(first, "first"))
    named = [problem.query_index(word) for word in names]
    with Crew(problem, tuple(named), options) as crew:
        contest = _Contest(crew, named, top, EXACT if exact else width)
        if crew.supervise(contest.run, lambda: contest.report(progress)):
            raise OpenersInterrupted(contest.ranking())
    return contest.ranking()


class _Entry(NamedTuple):
    table: Table
    query: int
    tries: Ranking


class _Contest:
    """Searches each opener in full, with no budget to cut it short."""

    def __init__(self, crew: Crew, named: list[int], top: int, width: int) -> None:
        self._crew, self._named, self._top, self._width = crew, named, top, width
        self._entries: list[_Entry] = []
        self._done: list[Opener] = []

    def report(self, progress: Callable[[int, int], None] | None) -> None:
        if progress:
            progress(len(self._done), len(self._entries))

    def ranking(self) -> list[Opener]:
        ranked = sorted(self._done, key=lambda o: (o.total or LOST, o.query))
        by_length = [[o for o in ranked if o.length == length] for length in self._crew.tables]
        listed = None if self._named else self._top
        return [opener for some in by_length for opener in some[:listed]]

    def run(self) -> None:
        self._entries = [e for table in self._crew.tables.values() for e in self._enter(table)]
        tasks = (
            self._crew.task(ticket, table.length, _whole(table), self._width, tries, False)
            for ticket, (table, _, tries) in enumerate(self._entries)
        )
        for report in self._crew.reports(tasks):
            if report.totals:
                self._done.append(self._opener(self._entries[report.ticket], report.totals[0]))

    def _enter(self, table: Table) -> Iterator[_Entry]:
        ranking = self._crew.rank(table.length, _whole(table), OVERSAMPLING * self._top, LOST)
        promising = table.words[ranking.queries].tolist() or [int(table.secrets[0])]
        for query in self._named or promising:
            column = table.columns_of([table.problem.game.stand_in(query, table.length)])
            yield _Entry(table, query, ranking._replace(queries=column, totals=np.array([LOST])))

    def _opener(self, entry: _Entry, total: int) -> Opener:
        table, wins = entry.table, total < LOST
        return Opener(
            length=table.length,
            query=table.problem.queries[entry.query],
            total=total if wins else None,
            average=total / len(table.secrets) if wins else None,
            proven=self._width == EXACT,
        )


def _whole(table: Table) -> Spot:
    return Spot(np.arange(len(table.secrets)))
