"""Ranking first queries by the best tree found under each."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from melbot.core.checks import check_count, checked_words
from melbot.core.learner import learn_from
from melbot.core.meter import Meter
from melbot.core.settings import Settings
from melbot.evaluation.figures import format_weight
from melbot.files import PathLike
from melbot.problem import Position, make_problem, with_game_options
from melbot.search.kernel.scale import weighted_sum
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.kernel.table import Scope, Table
from melbot.search.plan.passes import DEFAULT_WIDTH, MAX_WIDTH
from melbot.search.running.checkpoint import (
    OPENERS,
    Tried,
    Unsound,
    list_tried,
    open_checkpoint,
    read_tried,
    whole_numbers,
)
from melbot.search.running.session import Errand, Session, open_session
from melbot.search.running.tasks import Report, Task
from melbot.search.running.workers import DEFAULT_MEMORY, Resources
from melbot.search.verify import contradiction, is_strategy
from melbot.tables import TextTable

# The estimate ranks openers only roughly, so more are searched than are wanted.
OVERSAMPLING = 3
# Beyond so many pairs of secret and query, an opener's search takes a second or more. The learner's
# trees rank openers almost as well in a twentieth of the time, so they pick the ones to search.
SCREENED_PAIRS = 1 << 26


class Opener(NamedTuple):
    """`total` is None if no tree was found that opens with `query` and wins every round.

    The tree, the rank and `proven` go by `weighted_total`, which without weights is the `total`. If
    `rounded`, that is under the weights as the search rounded them. `weighted_average` is None too
    for a length that weighs 0.
    """

    length: int
    query: str
    total: int | None
    average: float | None
    proven: bool
    weighted_total: float | None
    weighted_average: float | None
    rounded: bool


class OpenersInterrupted(KeyboardInterrupt):
    """`rank_openers` was cut short. `openers` is the ranking of those that were finished.

    `stopped` is the cause, as in a `SearchResult`.
    """

    def __init__(self, openers: list[Opener], stopped: str = "interrupt") -> None:
        super().__init__()
        self.openers = openers
        self.stopped = stopped


@with_game_options
def rank_openers(
    words: Iterable[str],
    *,
    first: Iterable[str] | None = None,
    top: int = 10,
    width: int | None = None,
    exact: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
    memory: int = DEFAULT_MEMORY,
    progress: Callable[[int, int], None] | None = None,
    **game: Any,
) -> list[Opener]:
    """For each length, the `top` best promising openers, or all in `first`, best first.

    Without `first`, three times `top` are searched, and of those that a symmetry makes alike only
    one. On a very large list the learner first narrows them down to `top`, unless `exact` is set.

    With `exact`, each total is the least possible for its opener. `progress` is called with how
    many openers are done and how many there are. The other options are those of `search`. Ctrl-C,
    and all else that stops a search, raises `OpenersInterrupted`, since a ranking cut short should
    not pass for a whole one.
    """
    width = DEFAULT_WIDTH if width is None else width
    check_count("width", width, MAX_WIDTH)
    resources = Resources(jobs, scheduler, memory)
    check_count("top", top, MAX_WIDTH)
    problem = make_problem(words, **game)
    names = (
        [] if first is None else dict.fromkeys(map(problem.spelt, checked_words(first, "first")))
    )
    named = tuple(map(problem.query_index, names))
    scopes = [Scope(length, named) for length in problem.lengths]
    saved = open_checkpoint(checkpoint, OPENERS, problem)
    with open_session(problem, scopes, resources, saved) as session:
        contest = Contest(session, named, top, EXACT if exact else width)
        openers, stopped = session.run(contest, progress and (lambda now: progress(*now)))
    if stopped:
        raise OpenersInterrupted(openers, stopped)
    return openers


class Tally(NamedTuple):
    done: int
    entrants: int

    def __str__(self) -> str:
        if not self.entrants:
            return "choosing the openers"
        return f"{self.done:,} of {self.entrants:,} openers done"


class Contest(Errand[list[Opener]]):
    """Searches under each opener in full.

    The kernel gives an opener's weighted total. Its plain one takes the tree, which under a width
    is much of the work. So a contest `keeps_rounds` only where the two may differ.
    """

    def __init__(self, session: Session, named: tuple[int, ...], top: int, width: int) -> None:
        self._problem, self._workers = session.problem, session.workers
        self._tables = list(session.tables.values())
        self._named, self._top, self._width = named, top, width
        self._keeps_rounds = self._problem.weights is not None
        self._entrants: list[tuple[Table, int]] = []
        # For each length. It keeps what earlier runs found at other widths, or for other openers.
        self._tried: dict[int, Tried] = {length: {} for length in self._problem.lengths}
        # For each length, width and opener: the queries in each row's round.
        self._rounds: dict[tuple[int, int, int], list[int]] = {}
        for table in self._tables:
            self._workers.memory.check(table)
        with session.restoring() as states:
            for table in self._tables:
                if (key := str(table.length)) in states:
                    self._restore(table, states[key]["tried"])

    def solve(self) -> None:
        tasks = dict(task for table in self._tables for task in self._tasks(table))
        with self._workers.recording():
            self._entrants = list(tasks)
            left = [(table, query) for table, query in tasks if query not in self._totals(table)]
        for batch in self._workers.memory.batches(left, lambda entrant: entrant[0]):
            labelled = ((entrant, tasks[entrant]) for entrant in batch)
            for (table, query), report in self._workers.reports(labelled):
                if report.totals:
                    self._record(table, query, report)

    def standing(self) -> Tally:
        return Tally(len(self._finished()), len(self._entrants))

    def states(self) -> dict[str, Any]:
        return {str(length): {"tried": self._listed(length)} for length in self._tried}

    def result(self) -> list[Opener]:
        ranked = sorted((self._opener(*entrant) for entrant in self._finished()), key=_merit)
        by_length = ([o for o in ranked if o.length == length] for length in self._tried)
        return [o for some in by_length for o in (some if self._named else some[: self._top])]

    def _record(self, table: Table, query: int, report: Report) -> None:
        total = _replayed_total(table, query, report)
        with self._workers.recording():
            self._totals(table)[query] = total
            if report.paths:
                rounds = [len(report.paths[row]) for row in sorted(report.paths)]
                self._rounds[table.length, self._width, query] = rounds

    def _tasks(self, table: Table) -> Iterator[tuple[tuple[Table, int], Task]]:
        """A search under each opener of one length, with no budget to cut it short."""
        start = Position(self._problem, table.length)
        at = table.locate(start)
        ranking = self._workers.rank(at, OVERSAMPLING * self._top, LOST)
        wants_paths = self._width == EXACT or self._keeps_rounds
        promising = table.words[ranking.queries].tolist() or [int(table.secrets[0])]
        is_slow = len(table.secrets) * table.width > SCREENED_PAIRS
        if is_slow and self._width != EXACT and not self._named:
            promising = sorted(promising, key=partial(self._learnt_cost, start))[: self._top]
        for query in self._named or promising:
            column = table.column_of(self._problem.game.stand_in(query, table.length))
            tries = ranking._replace(queries=np.array([column]), totals=np.array([LOST]))
            yield (table, query), Task(at, self._width, tries, wants_paths)

    def _learnt_cost(self, start: Position, query: int) -> tuple[int, int]:
        """The rounds that the learner loses under this opener, and its total."""
        self._workers.check_stop()
        game, opener, meter = self._problem.game, np.array([query]), Meter()
        levels = learn_from(game, start.node, Settings(), start.queries_left, opener, meter)
        total = sum(int(game.masses(level.nodes).sum()) for level in levels)
        return len(levels[-1].children.candidates), total

    def _totals(self, table: Table) -> dict[int, int]:
        return self._tried[table.length].setdefault(self._width, {})

    def _finished(self) -> list[tuple[Table, int]]:
        return [(table, query) for table, query in self._entrants if query in self._totals(table)]

    def _opener(self, table: Table, query: int) -> Opener:
        length, word, proven = table.length, self._problem.queries[query], self._width == EXACT
        given, rounded = table.scale.given, table.scale.rounded
        total = self._totals(table)[query]
        weighted: float = total
        if total >= LOST:
            return Opener(length, word, None, None, proven, None, None, rounded)
        if rounds := self._rounds.get((length, self._width, query)):
            total, weighted = sum(rounds), weighted_sum(given, rounds)
        mass = weighted_sum(given, [1] * len(given))
        average, mean = total / len(given), weighted / mass if mass else None
        return Opener(length, word, total, average, proven, weighted, mean, rounded)

    def _restore(self, table: Table, listed: list[dict[str, Any]]) -> None:
        self._tried[table.length] = tried = _checked(table, listed)
        for some in listed if self._keeps_rounds else ():
            for query, rounds in zip(some["queries"], some["rounds"], strict=True):
                if (total := tried[some["width"]][query]) < LOST:
                    _check_rounds(table, query, rounds, total)
                    self._rounds[table.length, some["width"], query] = rounds

    def _listed(self, length: int) -> list[dict[str, Any]]:
        listed = list_tried(self._tried[length])
        for some in listed if self._keeps_rounds else ():
            some["rounds"] = [self._rounds.get((length, some["width"], q)) for q in some["queries"]]
        return listed


def _replayed_total(table: Table, query: int, report: Report) -> int:
    """The total that a worker reports, once any tree that came with it has been played."""
    (total,) = report.totals
    if report.paths is None:
        return total
    words = table.words.tolist()
    paths = {words[row]: [words[column] for column in path] for row, path in report.paths.items()}
    wins = all(path[-1] == secret for secret, path in paths.items())
    is_legal = is_strategy(Position(table.problem, table.length), paths)
    played = table.weigh(np.array(list(report.paths)), list(map(len, paths.values())))
    if not (wins and is_legal and played == total):
        opener = table.problem.queries[query]
        raise contradiction(f"the tree under {opener!r} does not total {total:,} when played")
    return total


def _checked(table: Table, listed: list[dict[str, Any]]) -> Tried:
    """A checkpoint's totals for one length, if they can be true."""
    tried, rows = read_tried(listed, table.problem), np.arange(len(table.secrets))
    fewest, most = table.least_total(rows), table.weigh(rows, table.problem.max_queries)
    for totals in tried.values():
        for query, total in totals.items():
            least = max(fewest, tried.get(EXACT, {}).get(query, 0))
            if total < least or most < total < LOST:
                raise Unsound(f"no tree under {table.problem.queries[query]!r} totals {total:,}")
    return tried


def _check_rounds(table: Table, query: int, rounds: Any, total: int) -> None:
    rows = np.arange(len(table.secrets))
    whole_numbers(rounds, below=table.problem.max_queries + 1, least=1)
    if len(rounds) != len(rows) or table.weigh(rows, rounds) != total:
        opener = table.problem.queries[query]
        raise Unsound(f"the rounds under {opener!r} do not add up to its total")


def _merit(opener: Opener) -> tuple[float, str]:
    return math.inf if (total := opener.weighted_total) is None else total, opener.query


def openers_table(openers: list[Opener], *, is_weighted: bool) -> TextTable:
    figures = ["total", "average", *["weighted_total", "weighted_average"] * is_weighted]
    rows = [
        (
            str(opener.length),
            opener.query,
            *(_cell(opener, f) for f in figures),
            _outcome(opener, is_weighted),
        )
        for opener in openers
    ]
    headings = "length", "opener", *(figure.replace("_", " ") for figure in figures), ""
    return TextTable(headings, rows, left=(1, len(headings) - 1))


def _cell(opener: Opener, figure: str) -> str:
    if (value := getattr(opener, figure)) is None:
        return ""
    return f"{value:.4f}" if figure.endswith("average") else format_weight(value)


def _outcome(opener: Opener, is_weighted: bool) -> str:
    if opener.total is None:
        return f"no tree {'can win' if opener.proven else 'found that wins'} every round"
    if opener.proven and is_weighted:
        return f"proven for {'the rounded' if opener.rounded else 'these'} weights"
    return "proven" if opener.proven else ""
