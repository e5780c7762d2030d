"""Ranking first queries by the best tree found under each."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np

from melbot.core.checks import check_count, checked_words
from melbot.evaluation.figures import format_weight
from melbot.files import PathLike
from melbot.problem import Position, make_problem, with_game_options
from melbot.search.kernel.scale import weighted_sum
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.kernel.table import Scope, Table
from melbot.search.plan.parts import Part
from melbot.search.plan.passes import DEFAULT_WIDTH, MAX_WIDTH
from melbot.search.running.checkpoint import (
    OPENERS,
    Unsound,
    open_checkpoint,
    read_tried,
    whole_numbers,
)
from melbot.search.running.session import Errand, Session, open_session
from melbot.search.running.tasks import Report, Task
from melbot.search.running.workers import DEFAULT_MEMORY, Resources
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


class Outcome(NamedTuple):
    """An opener's total under the whole weights. With weights, also the queries in each round."""

    total: int
    rounds: list[int] | None = None


class Contest(Errand[list[Opener]]):
    """Searches under each opener in full.

    The kernel gives an opener's weighted total. Its plain one takes the tree, which under a width
    is much of the work. So only a proof, or a problem with weights, asks for the tree.
    """

    def __init__(self, session: Session, named: tuple[int, ...], top: int, width: int) -> None:
        self._problem, self._workers = session.problem, session.workers
        self._named, self._top, self._width = named, top, width
        self._entrants: dict[tuple[Table, int], Task] = {}
        # [table][width][opener] It keeps what earlier runs found at other widths too.
        self._known: dict[Table, dict[int, dict[int, Outcome]]] = {}
        with session.restoring() as states:
            for table in session.tables.values():
                self._workers.memory.check(table)
                saved = states.get(str(table.length), {"tried": []})
                self._known[table] = {width: {}} | _restored(table, saved["tried"])

    def solve(self) -> None:
        self._entrants = dict(task for table in self._known for task in self._tasks(table))
        finished = self._finished()
        left = [entrant for entrant in self._entrants if entrant not in finished]
        for batch in self._workers.memory.batches(left, lambda entrant: entrant[0]):
            labelled = ((entrant, self._entrants[entrant]) for entrant in batch)
            for (table, query), report in self._workers.reports(labelled):
                if report.totals:
                    outcome = _replayed(table, query, report)
                    with self._workers.recording():
                        self._known[table][self._width][query] = outcome

    def standing(self) -> Tally:
        return Tally(len(self._finished()), len(self._entrants))

    def states(self) -> dict[str, Any]:
        return {
            str(table.length): {"tried": list(starmap(_listed, widths.items()))}
            for table, widths in self._known.items()
        }

    def result(self) -> list[Opener]:
        ranked = sorted(starmap(self._opener, self._finished()), key=_merit)
        by_length = ([o for o in ranked if o.length == table.length] for table in self._known)
        return [o for some in by_length for o in (some if self._named else some[: self._top])]

    def _tasks(self, table: Table) -> Iterator[tuple[tuple[Table, int], Task]]:
        """A search under each opener of one length, with no budget to cut it short."""
        start = Position(self._problem, table.length)
        at = table.locate(start)
        ranking = self._workers.rank(at, OVERSAMPLING * self._top, LOST)
        wants_paths = self._width == EXACT or self._problem.weights is not None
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
        levels = start.grown(first=self._problem.queries[query])
        total = sum(int(self._problem.game.masses(level.nodes).sum()) for level in levels)
        return len(levels[-1].children.candidates), total

    def _finished(self) -> set[tuple[Table, int]]:
        return {(t, query) for t, query in self._entrants if query in self._known[t][self._width]}

    def _opener(self, table: Table, query: int) -> Opener:
        length, word, proven = table.length, self._problem.queries[query], self._width == EXACT
        given, rounded = table.scale.given, table.scale.rounded
        total, rounds = self._known[table][self._width][query]
        weighted: float = total
        if total >= LOST:
            return Opener(length, word, None, None, proven, None, None, rounded)
        if rounds:
            total, weighted = sum(rounds), weighted_sum(given, rounds)
        mass = weighted_sum(given, [1] * len(given))
        average, mean = total / len(given), weighted / mass if mass else None
        return Opener(length, word, total, average, proven, weighted, mean, rounded)


def _replayed(table: Table, query: int, report: Report) -> Outcome:
    """What a worker reports, once any tree that came with it has been played."""
    (total,) = report.totals
    if report.paths is None:
        return Outcome(total)
    part = Part(table, Position(table.problem, table.length), report.paths.__getitem__)
    if part.total != total or not part.plays(part.paths):
        opener = table.problem.queries[query]
        raise contradiction(f"the tree under {opener!r} does not total {total:,} when played")
    return Outcome(total, None if table.problem.weights is None else part.rounds.tolist())


def _listed(width: int, outcomes: dict[int, Outcome]) -> dict[str, Any]:
    totals, rounds = [o.total for o in outcomes.values()], [o.rounds for o in outcomes.values()]
    return {"width": width, "queries": list(outcomes), "totals": totals, "rounds": rounds}


def _restored(table: Table, listed: list[dict[str, Any]]) -> dict[int, dict[int, Outcome]]:
    """A checkpoint's outcomes for one length, by width and opener, if they can be true."""
    problem, rows = table.problem, np.arange(len(table.secrets))
    tried, known = read_tried(listed, problem), defaultdict[int, dict[int, Outcome]](dict)
    fewest, most = table.least_total(rows), table.weigh(rows, problem.max_queries)
    for some in listed:
        for place, (query, total) in enumerate(tried[some["width"]].items()):
            opener, rounds = problem.queries[query], None
            if total < max(fewest, tried.get(EXACT, {}).get(query, 0)) or most < total < LOST:
                raise Unsound(f"no tree under {opener!r} totals {total:,}")
            if problem.weights is not None and total < LOST:
                rounds = whole_numbers(some["rounds"][place], problem.max_queries + 1, least=1)
                if len(rounds) != len(rows) or table.weigh(rows, rounds) != total:
                    raise Unsound(f"the rounds under {opener!r} do not add up to its total")
            known[some["width"]][query] = Outcome(total, rounds)
    return known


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
