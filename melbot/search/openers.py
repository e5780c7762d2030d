"""Ranking first queries by the best tree found under each."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from melbot.core.checks import check_count, checked_words
from melbot.files import PathLike
from melbot.problem import Position, Problem, make_problem
from melbot.rules import Rules
from melbot.search.checkpoint import (
    OPENERS,
    Checkpoint,
    Tried,
    Unsound,
    list_tried,
    open_checkpoint,
    read_tried,
)
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.search import DEFAULT_WIDTH, MAX_WIDTH
from melbot.search.status import StatusLine, status_line
from melbot.search.stopping import CTRL_C, ENDINGS, catching
from melbot.search.table import Table
from melbot.search.tasks import Report, Task
from melbot.search.verify import contradiction, is_strategy
from melbot.search.workers import DEFAULT_MEMORY, Resources, Workers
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
    """`rank_openers` was cut short. `openers` is the ranking of those that were finished.

    `stopped` is the cause, as in a `SearchResult`.
    """

    def __init__(self, openers: list[Opener], stopped: str = "interrupt") -> None:
        super().__init__()
        self.openers = openers
        self.stopped = stopped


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
    checkpoint: PathLike | None = None,
    memory: int = DEFAULT_MEMORY,
    progress: Callable[[int, int], None] | None = None,
) -> list[Opener]:
    """For each length, the `top` best promising openers, or all in `first`, best first.

    With `exact`, each total is the least possible for its opener. `progress` is called with how
    many openers are done and how many there are. The other options are those of `search`. Ctrl-C,
    and all else that stops a search, raises `OpenersInterrupted`, since a ranking cut short should
    not pass for a whole one.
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
    workers = Workers(problem, named, resources)
    with catching(ENDINGS), open_checkpoint(checkpoint, OPENERS, problem) as saved:
        return Contest(problem, workers, named, top, EXACT if exact else width, saved).run(progress)


class Contest:
    """Holds the openers' totals. A background thread finds them, and the caller's reports them."""

    def __init__(
        self,
        problem: Problem,
        workers: Workers,
        named: tuple[int, ...],
        top: int,
        width: int,
        checkpoint: Checkpoint | None,
    ) -> None:
        self._problem, self._workers, self._checkpoint = problem, workers, checkpoint
        self._named, self._top, self._width = named, top, width
        self._entrants: list[tuple[Table, int]] = []
        # For each length. It keeps what earlier runs found at other widths, or for other openers.
        self._tried: dict[int, Tried] = {length: {} for length in problem.lengths}
        self._lock = threading.Lock()
        self._unsaved = True
        self._restore()

    def run(self, progress: Callable[[int, int], None] | None) -> list[Opener]:
        self._workers.connect()
        with catching(CTRL_C) as signals, status_line() as line:
            try:
                tick = partial(self._tick, line, progress)
                stopped = self._workers.supervise(self._search, tick, signals)
            finally:
                self._save()
        ranked = sorted(self._finished(), key=lambda opener: (opener.total or LOST, opener.query))
        by_length = ([o for o in ranked if o.length == length] for length in self._tried)
        openers = [o for some in by_length for o in (some if self._named else some[: self._top])]
        if stopped := signals[0] if signals else stopped:
            raise OpenersInterrupted(openers, stopped)
        return openers

    def _search(self) -> None:
        tasks = dict(task for table in self._workers.tables.values() for task in self._tasks(table))
        with self._lock:
            self._entrants = list(tasks)
            left = [((t, q), task) for (t, q), task in tasks.items() if q not in self._totals(t)]
        for (table, query), report in self._workers.reports(iter(left)):
            if report.totals:
                total = _replayed_total(table, query, report)
                with self._lock:
                    self._totals(table)[query], self._unsaved = total, True

    def _tasks(self, table: Table) -> Iterator[tuple[tuple[Table, int], Task]]:
        """A search under each opener of one length, with no budget to cut it short."""
        at = table.locate(Position(self._problem, table.length))
        ranking = self._workers.rank(at, OVERSAMPLING * self._top, LOST)
        promising = table.words[ranking.queries].tolist() or [int(table.secrets[0])]
        for query in self._named or promising:
            column = table.columns[[self._problem.game.stand_in(query, table.length)]]
            tries = ranking._replace(queries=column, totals=np.array([LOST]))
            # Only a proof is replayed: under a width, that would be much of the work.
            yield (table, query), Task(at, self._width, tries, wants_paths=self._width == EXACT)

    def _totals(self, table: Table) -> dict[int, int]:
        return self._tried[table.length].setdefault(self._width, {})

    def _finished(self) -> list[Opener]:
        with self._lock:
            return [
                _opener(table, query, total, proven=self._width == EXACT)
                for table, query in self._entrants
                if (total := self._totals(table).get(query))
            ]

    def _tick(self, line: StatusLine, progress: Callable[[int, int], None] | None) -> None:
        if self._checkpoint and self._checkpoint.due and self._unsaved:
            self._save()
        done, count = len(self._finished()), len(self._entrants)
        standing = f"{done:,} of {count:,} openers done" if count else "choosing the openers"
        line.update(self._workers.activity, standing)
        if progress:
            progress(done, count)

    def _restore(self) -> None:
        if self._checkpoint:
            with self._checkpoint.restoring() as states:
                for length, table in self._workers.tables.items():
                    if str(length) in states:
                        self._tried[length] = _checked(table, states[str(length)]["tried"])

    def _save(self) -> None:
        if self._checkpoint:
            with self._lock:
                states = {str(n): {"tried": list_tried(tried)} for n, tried in self._tried.items()}
                self._unsaved = False
            self._checkpoint.save(states)


def _replayed_total(table: Table, query: int, report: Report) -> int:
    """The total that a worker reports, once any tree that came with it has been played."""
    (total,) = report.totals
    if report.paths is None:
        return total
    words = table.words.tolist()
    paths = {words[row]: [words[column] for column in path] for row, path in report.paths.items()}
    wins = all(path[-1] == secret for secret, path in paths.items())
    is_legal = is_strategy(Position(table.problem, table.length), paths)
    if not (wins and is_legal and sum(map(len, paths.values())) == total):
        opener = table.problem.queries[query]
        raise contradiction(f"the tree under {opener!r} does not total {total:,} when played")
    return total


def _checked(table: Table, listed: list[dict[str, Any]]) -> Tried:
    """A checkpoint's totals for one length, if they can be true."""
    tried, rounds = read_tried(listed, table.problem), len(table.secrets)
    for totals in tried.values():
        for query, total in totals.items():
            least = max(2 * rounds - 1, tried.get(EXACT, {}).get(query, 0))
            if total < least or rounds * table.problem.max_queries < total < LOST:
                raise Unsound(f"no tree under {table.problem.queries[query]!r} totals {total:,}")
    return tried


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
