"""Ranking first queries by the best tree found under each."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from melbot.core.checks import check_count, checked_words
from melbot.problem import Position, make_problem
from melbot.rules import Rules
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.search import DEFAULT_WIDTH, MAX_WIDTH
from melbot.search.status import status_line
from melbot.search.table import Table
from melbot.search.workers import DEFAULT_MEMORY, Resources, Task, Workers
from melbot.tables import TextTable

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
    check_count("width", width, MAX_WIDTH)
    resources = Resources(jobs, scheduler, memory)
    check_count("top", top, MAX_WIDTH)
    problem = make_problem(
        words, rules=rules, queries=queries, length=length, max_queries=max_queries
    )
    names = [] if first is None else dict.fromkeys(checked_words(first, "first"))
    named = tuple(map(problem.query_index, names))
    width = EXACT if exact else width
    tasks: list[tuple[tuple[Table, int], Task]] = []
    done: list[Opener] = []

    def run() -> None:
        tables = workers.tables.values()
        tasks[:] = [task for table in tables for task in _tasks(workers, table, named, top, width)]
        for (table, query), report in workers.reports(iter(tasks)):
            done.extend(_opener(table, query, total, width == EXACT) for total in report.totals)

    def tick() -> None:
        line.update(workers.activity, _standing(len(done), len(tasks)))
        if progress:
            progress(len(done), len(tasks))

    with status_line() as line, Workers(problem, named, resources) as workers:
        stopped = workers.supervise(run, tick)
    ranked = sorted(done, key=lambda opener: (opener.total or LOST, opener.query))
    by_length = ([o for o in ranked if o.length == length] for length in workers.tables)
    openers = [opener for some in by_length for opener in (some if named else some[:top])]
    if stopped:
        raise OpenersInterrupted(openers)
    return openers


def _standing(done: int, count: int) -> str:
    return f"{done:,} of {count:,} openers done" if count else "choosing the openers"


def _tasks(
    workers: Workers, table: Table, named: tuple[int, ...], top: int, width: int
) -> Iterator[tuple[tuple[Table, int], Task]]:
    """A search under each opener of one length, with no budget to cut it short."""
    at = table.locate(Position(table.problem, table.length))
    ranking = workers.rank(at, OVERSAMPLING * top, LOST)
    for query in named or table.words[ranking.queries].tolist() or [int(table.secrets[0])]:
        column = table.columns[[table.problem.game.stand_in(query, table.length)]]
        tries = ranking._replace(queries=column, totals=np.array([LOST]))
        yield (table, query), Task(at, width, tries, wants_paths=False)


def _opener(table: Table, query: int, total: int, proven: bool) -> Opener:
    least, average = (total, total / len(table.secrets)) if total < LOST else (None, None)
    return Opener(table.length, table.problem.queries[query], least, average, proven)


def openers_table(openers: list[Opener]) -> TextTable:
    rows = [(str(opener.length), opener.query, *_outcome(opener)) for opener in openers]
    return TextTable(("length", "opener", "total", "average", ""), rows, left=(1, 4))


def _outcome(opener: Opener) -> tuple[str, str, str]:
    if opener.total is None:
        return "", "", f"no tree {'can win' if opener.proven else 'found that wins'} every round"
    return f"{opener.total:,}", f"{opener.average:.4f}", "proven" if opener.proven else ""
