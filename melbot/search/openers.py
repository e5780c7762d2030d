"""Ranking first queries by the best tree found under each."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from melbot.core.checks import check_count, checked_words
from melbot.core.errors import MelbotError
from melbot.evaluation.figures import format_weight
from melbot.files import PathLike
from melbot.problem import Position, make_problem, with_game_options
from melbot.search.kernel.scale import weighted_sum
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.kernel.table import Scope, Table
from melbot.search.plan.parts import Part
from melbot.search.plan.passes import MAX_WIDTH, checked_width
from melbot.search.running.checkpoint import OPENERS, State, listed, open_checkpoint, read_tried
from melbot.search.running.session import Session
from melbot.search.running.tasks import Attempt, Report
from melbot.search.running.workers import DEFAULT_MEMORY, Resources, Workers
from melbot.search.verify import contradiction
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
    memory: int | None = DEFAULT_MEMORY,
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
    width = checked_width(width)
    resources = Resources(jobs, scheduler, memory)
    check_count("top", top, MAX_WIDTH)
    problem = make_problem(words, **game)
    names = [] if first is None else map(problem.spelt, checked_words(first, "first"))
    named = tuple(map(problem.query_index, dict.fromkeys(names)))
    scopes = [Scope(length, named) for length in problem.lengths]
    with (
        open_checkpoint(checkpoint, OPENERS, problem) as saved,
        Session(problem, scopes, resources, saved) as session,
    ):
        workers = session.workers
        contests = [Contest(table, EXACT if exact else width) for table in session.tables.values()]
        for contest in contests:
            workers.memory.check(contest.table)
            session.checkpoint.keep(contest)
        with session.running(partial(_standing, contests, progress)):
            for contest in contests:
                contest.enter(workers, named, top)
            for batch in workers.memory.batches(contests):
                for (contest, query), report in workers.reports(chain(*map(Contest.tasks, batch))):
                    contest.record(query, report)
        openers = [o for contest in contests for o in contest.ranking()[: len(named) or top]]
        stopped = session.ending()
    if stopped:
        raise OpenersInterrupted(openers, stopped)
    return openers


class Contest:
    """The openers of one length, each searched in full.

    _tried   [width][opener] its total under the whole weights, from this run or an earlier one
    _rounds  [width, opener] with weights, the queries in each round, which give the plain total

    Under a width the tree is much of the work, so only a proof or weights ask for it.
    """

    def __init__(self, table: Table, width: int) -> None:
        self.table, self.key, self._width = table, str(table.length), width
        self._start = Position(table.problem, table.length)
        self.entrants: dict[int, Attempt] = {}
        self._tried: dict[int, dict[int, int]] = defaultdict(dict)
        self._rounds: dict[tuple[int, int], list[int]] = {}

    @property
    def finished(self) -> set[int]:
        return self.entrants.keys() & self._tried[self._width]

    def enter(self, workers: Workers, named: tuple[int, ...], top: int) -> None:
        """Choose the openers. Each gets a search with no budget to cut it short."""
        table, problem, at = self.table, self.table.problem, self.table.locate(self._start)
        ranking = workers.rank(at, OVERSAMPLING * top, LOST)
        promising = table.words[ranking.queries].tolist() or table.scale.secrets[:1]

        def learnt_cost(query: int) -> tuple[int, float]:
            worth = workers.call(self._start.learnt_worth, None, problem.queries[query])
            return worth.lost, worth.weighted_total

        if len(at.rows) * table.width > SCREENED_PAIRS and self._width != EXACT and not named:
            promising = sorted(promising, key=learnt_cost)[:top]
        wants_paths = self._width == EXACT or bool(problem.weights)
        for query in named or promising:
            column = table.column_of(problem.game.stand_in(query, table.length))
            tries = ranking._replace(queries=np.array([column]), totals=np.array([LOST]))
            self.entrants[query] = Attempt(at, self._width, tries, wants_paths)

    def tasks(self) -> Iterator[tuple[tuple["Contest", int], Attempt]]:
        for query, task in self.entrants.items():
            if query not in self._tried[self._width]:
                yield (self, query), task

    def record(self, query: int, report: Report) -> None:
        """Take in a worker's report, once any tree that came with it has been played."""
        (total,), problem = report.totals, self.table.problem
        if report.paths:
            part = Part(self.table, self._start, report.paths)
            part.check(part.paths)
            if part.total != total:
                opener = problem.queries[query]
                raise contradiction(
                    f"the tree under {opener!r} does not total {total:,} when played"
                )
            if problem.weights:
                self._rounds[self._width, query] = part.rounds
        self._tried[self._width][query] = total

    def ranking(self) -> list[Opener]:
        return sorted(map(self._opener, self.finished), key=_merit)

    def state(self) -> State:
        tried = [
            listed(width, totals) | {"rounds": [self._rounds.get((width, q)) for q in totals]}
            for width, totals in self._tried.items()
        ]
        return {"tried": tried}

    def restore(self, state: State) -> None:
        table, problem, rows = self.table, self.table.problem, np.arange(len(self.table.secrets))
        self._tried |= read_tried(state, problem)
        fewest, most = table.least_total(rows), table.weigh(rows, problem.max_queries)
        for some in state["tried"]:
            for place, (query, total) in enumerate(self._tried[some["width"]].items()):
                opener = problem.queries[query]
                if total < fewest or most < total < LOST:
                    raise MelbotError(f"no tree under {opener!r} totals {total:,}")
                if problem.weights and total < LOST:
                    rounds = self._rounds[some["width"], query] = some["rounds"][place] or []
                    if table.weigh(rows, rounds) != total:
                        raise MelbotError(f"the rounds under {opener!r} do not add up to its total")

    def _opener(self, query: int) -> Opener:
        table, proven = self.table, self._width == EXACT
        word, given, rounded = table.problem.queries[query], table.scale.given, table.scale.rounded
        weighted: float
        total = weighted = self._tried[self._width][query]
        if total >= LOST:
            return Opener(table.length, word, None, None, proven, None, None, rounded)
        if rounds := self._rounds.get((self._width, query)):
            total, weighted = sum(rounds), weighted_sum(given, rounds)
        mean = weighted / math.fsum(given) if any(given) else None
        return Opener(
            table.length, word, total, total / len(given), proven, weighted, mean, rounded
        )


def _standing(contests: list[Contest], progress: Callable[[int, int], None] | None) -> str:
    done, count = sum(len(c.finished) for c in contests), sum(len(c.entrants) for c in contests)
    if progress:
        progress(done, count)
    return f"{done:,} of {count:,} openers done" if count else "choosing the openers"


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
