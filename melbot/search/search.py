"""`search`: from the learner's tree to the best one that can be found or proven."""

import math
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from melbot.core.checks import check_count
from melbot.core.learner import learn
from melbot.core.meter import Meter
from melbot.core.settings import Settings
from melbot.files import PathLike
from melbot.model import Model
from melbot.model.replay import tree_from_paths
from melbot.problem import Problem, Weights, make_problem
from melbot.rules import Rules
from melbot.search.checkpoint import SEARCH, Checkpoint, open_checkpoint
from melbot.search.kernel.state import COMPILING, EXACT
from melbot.search.parts import Part, bounds_of, make_parts
from melbot.search.results import Bounds, Progress, SearchResult, WeightedProgress, sum_of
from melbot.search.schedule import run_pass
from melbot.search.status import StatusLine, status_line
from melbot.search.stopping import CTRL_C, ENDINGS, catching
from melbot.search.verify import check_by_referee, check_round
from melbot.search.workers import DEFAULT_MEMORY, Resources, Workers

DEFAULT_WIDTH = 12
MAX_WIDTH = 100_000
# A quick pass first gives the wider ones a tight budget, and a time limit something to return.
FIRST_WIDTH = 4
# The queries that win every round often look poor. A width that finds no such tree fails quickly.
WIDTHS_TO_WIN = 24, 48, 96


def search(
    words: Iterable[str],
    *,
    rules: str | Rules = "melbot",
    queries: Iterable[str] | None = None,
    length: int | None = None,
    weights: Weights | None = None,
    language: str | None = None,
    symbols: bool = False,
    first: str | None = None,
    max_queries: int | None = None,
    width: int | None = None,
    exact: bool = False,
    time_limit: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
    memory: int = DEFAULT_MEMORY,
    progress: Callable[[Any], None] | None = None,
) -> SearchResult:
    """Find the tree with the lowest total that wins every round. The inputs are those of `fit`.

    With `weights` it is the lowest weighted total, and the bound and the proof are of that.

    width       How many of the most promising queries each node tries. By default 12, and up to
                96 where that finds no tree that wins every round.
    exact       Then go on to try all that matter, which proves the result.
    time_limit  Seconds after which to return the best tree so far. Compiling does not count.
    jobs        How many tasks run at once; by default one for each core.
    scheduler   The address of a Dask scheduler, to run them on its workers.
    checkpoint  A file that keeps the work done, and from which it resumes. One run holds it.
    memory      MiB for the response table and the caches, in each process.
    progress    Called with a `Progress` about ten times a second. With weights, that has
                `weighted_total` too.

    Ctrl-C, SIGTERM, SIGHUP and the loss of the workers also return the best tree so far, with the
    cause in `stopped`. A program that should then end must look there.
    """
    if width is not None:
        check_count("width", width, MAX_WIDTH)
    resources = Resources(jobs, scheduler, memory, time_limit)
    problem = make_problem(
        words,
        rules=rules,
        queries=queries,
        length=length,
        max_queries=max_queries,
        weights=weights,
        language=language,
        symbols=symbols,
    )
    first = first and problem.spelt(first)
    with catching(ENDINGS), open_checkpoint(checkpoint, SEARCH, problem, first) as saved:
        return Search(problem, first, width, bool(exact), resources, saved).run(progress)


class Search:
    """Holds the parts. A background thread improves them, and the caller's thread reports them."""

    def __init__(
        self,
        problem: Problem,
        first: str | None,
        width: int | None,
        exact: bool,
        resources: Resources,
        checkpoint: Checkpoint | None,
    ) -> None:
        self._start = time.perf_counter()
        self._problem, self._first, self._width, self._exact = problem, first, width, exact
        self._opened = first is not None
        opener = None if first is None else problem.query_index(first)
        self._workers = Workers(problem, () if opener is None else (opener,), resources)
        self._checkpoint = checkpoint
        self._learnt = _learnt_paths(problem, opener, resources.time_limit)
        tables = self._workers.tables.values()
        parts = (part for table in tables for part in make_parts(table, self._learnt, self._opened))
        self._parts = sorted(parts, key=len)
        self._lock = threading.Lock()
        self._unsaved = True
        self._restore()

    def run(self, progress: Callable[[Any], None] | None) -> SearchResult:
        self._workers.connect()
        # From here on there is a tree to lose, even to a second Ctrl-C.
        with catching(CTRL_C) as signals, status_line() as line:
            try:
                tick = partial(self._tick, line, progress)
                stopped = self._workers.supervise(self._improve, tick, signals)
            finally:
                self._save()
            with self._lock:
                result = self._result(stopped)
            self._check_learnt_rounds()
            check_by_referee(result.model, result.lengths)
        return replace(result, stopped=signals[0]) if signals else result

    def _improve(self) -> None:
        # Ranking every first query gives each part its first true bound, and settles the easiest.
        self._rank(EXACT, self._parts)
        widest = self._width or DEFAULT_WIDTH
        for width in sorted({min(widest, FIRST_WIDTH), min(widest, DEFAULT_WIDTH), widest}):
            self._pass(width, self._parts)
        for width in WIDTHS_TO_WIN if self._width is None else ():
            self._pass(width, [part for part in self._parts if part.lost])
        if self._exact:
            self._pass(EXACT, self._parts)

    def _rank(self, width: int, parts: list[Part]) -> list[Part]:
        """The parts that are not settled, each with its first queries ranked for this width."""
        for part in parts:
            if not part.settled and width not in part.rankings:
                # One above the total keeps a resumed search's ties in the list.
                ranking = self._workers.rank(part.at, width, part.total + 1)
                with self._lock:
                    part.add_ranking(width, ranking)
        return [part for part in parts if not part.settled]

    def _pass(self, width: int, parts: list[Part]) -> None:
        climbs = width == EXACT and self._workers.resources.time_limit is not None
        for _ in run_pass(self._workers, self._rank(width, parts), width, climbs, self._lock):
            self._unsaved = True

    def _tick(self, line: StatusLine, progress: Callable[[Any], None] | None) -> None:
        if self._checkpoint and self._checkpoint.due and self._unsaved:
            self._save()
        with self._lock:
            whole = sum_of(self._bounds().values())
        now: Progress | WeightedProgress
        if whole.weighted_total is None:
            now = Progress(whole.total, int(whole.lower_bound), COMPILING.is_set())
        else:
            now = WeightedProgress(
                whole.total, whole.lower_bound, COMPILING.is_set(), whole.weighted_total
            )
        line.update(self._workers.activity, str(now))
        if progress:
            progress(now)

    def _check_learnt_rounds(self) -> None:
        """A filled table has checked every turn, but a search may end without making one."""
        problem = self._problem
        for word, path in zip(problem.secrets, self._learnt, strict=True):
            if problem.rules.restricts and len(word) not in self._workers.filled:
                check_round(problem.rules, word, [problem.queries[query] for query in path])

    def _restore(self) -> None:
        if self._checkpoint:
            with self._checkpoint.restoring() as states:
                for part in self._parts:
                    if part.key in states:
                        part.restore(states[part.key])

    def _save(self) -> None:
        if self._checkpoint:
            with self._lock:
                states, self._unsaved = {part.key: part.state() for part in self._parts}, False
            self._checkpoint.save(states)

    def _bounds(self) -> dict[int, Bounds]:
        return {
            length: bounds_of(table, [p for p in self._parts if p.table is table], self._opened)
            for length, table in self._workers.tables.items()
        }

    def _result(self, stopped: str | None) -> SearchResult:
        lengths = self._bounds()
        whole = sum_of(lengths.values())
        return SearchResult(
            **vars(whole), model=self._model(), lengths=lengths, first=self._first, stopped=stopped
        )

    def _model(self) -> Model:
        paths = [path[: self._opened] for path in self._learnt]
        for part in self._parts:
            for secret, path in zip(part.secrets, part.paths, strict=True):
                paths[secret] += path
        settings = {
            "method": "search",
            "width": int(self._width or DEFAULT_WIDTH),
            "exact": self._exact,
            "max_queries": self._problem.max_queries,
            "first": self._first,
        }
        tree = tree_from_paths(self._problem, paths)
        return Model(self._problem, tree, settings, time.perf_counter() - self._start)


def _learnt_paths(
    problem: Problem, opener: int | None, time_limit: float | None
) -> list[list[int]]:
    """[secret] The queries that the learner's tree asks. It stops winning back rounds in time."""
    deadline = time.monotonic() + (time_limit or math.inf)
    meter = Meter(lambda _: time.monotonic() > deadline)
    paths: list[list[int]] = [[] for _ in problem.secrets]
    for level in learn(problem.game, Settings(max_queries=problem.max_queries), opener, meter):
        asked = level.queries[level.nodes.owner].tolist()
        for secret, query in zip(level.nodes.candidates.tolist(), asked, strict=True):
            paths[secret].append(query)
    return paths
