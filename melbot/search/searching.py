"""`search`: from the learner's tree to the best one that can be found or proven."""

import threading
import time
from collections.abc import Callable, Iterable

from melbot.core.learner import learn
from melbot.core.settings import Settings
from melbot.files import PathLike
from melbot.model import Model
from melbot.model.replay import tree_from_paths
from melbot.problem import Problem, make_problem
from melbot.rules import Rules
from melbot.search.checkpoint import Checkpoint, snapshot
from melbot.search.crew import Crew
from melbot.search.kernel.state import COMPILING, EXACT
from melbot.search.options import DEFAULT_MEMORY, DEFAULT_WIDTH, Options, check_depth
from melbot.search.parts import Part, make_parts, paths_of
from melbot.search.results import Progress, SearchResult, bounds_of
from melbot.search.schedule import Pass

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
    first: str | None = None,
    max_queries: int | None = None,
    width: int | None = None,
    exact: bool = False,
    time_limit: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
    memory: int = DEFAULT_MEMORY,
    progress: Callable[[Progress], None] | None = None,
) -> SearchResult:
    """Find the tree with the lowest total that wins every round. The inputs are those of `fit`.

    width       How many of the most promising queries each node tries. By default 12, and up to
                96 where that finds no tree that wins every round.
    exact       Then go on to try all that matter, which proves the result.
    time_limit  Seconds after which to return the best tree so far, as Ctrl-C also does.
    jobs        How many tasks run at once; by default one for each core.
    scheduler   The address of a Dask scheduler, to run them on its workers.
    checkpoint  A file that keeps the work done, and from which it resumes.
    memory      MiB for the response table and the caches, in each process.
    progress    Called with a `Progress` about ten times a second.
    """
    options = Options(width, bool(exact), time_limit, jobs, scheduler, memory)
    problem = make_problem(
        words, rules=rules, queries=queries, length=length, max_queries=max_queries
    )
    return Search(problem, first, options, checkpoint).run(progress)


class Search:
    """Holds the parts. A background thread improves them, and the caller's thread reports them."""

    def __init__(
        self, problem: Problem, first: str | None, options: Options, checkpoint: PathLike | None
    ) -> None:
        check_depth(problem)
        self._start = time.perf_counter()
        self._problem, self._first, self._options = problem, first, options
        opener = None if first is None else problem.query_index(first)
        self._crew = Crew(problem, () if opener is None else (opener,), options)
        self._checkpoint = None if checkpoint is None else Checkpoint(checkpoint, problem, first)
        levels = learn(problem.game, Settings(max_queries=problem.max_queries), opener)
        self._openings = [path[: first is not None] for path in paths_of(levels)]
        self._parts = make_parts(self._crew.tables, levels, opened=first is not None)
        self._lock = threading.Lock()
        self._unsaved = True
        if self._checkpoint:
            self._checkpoint.restore(self._parts)

    def run(self, progress: Callable[[Progress], None] | None) -> SearchResult:
        with self._crew:
            stopped = self._crew.supervise(self._improve, lambda: self._tick(progress))
        self._save()
        with self._lock:
            return self._result(stopped)

    def _improve(self) -> None:
        # Ranking every first query gives each part its first true bound, and settles the easiest.
        self._rank(EXACT, self._parts)
        widest = self._options.width or DEFAULT_WIDTH
        for width in sorted({min(widest, FIRST_WIDTH), min(widest, DEFAULT_WIDTH), widest}):
            self._pass(width, self._parts)
        for width in WIDTHS_TO_WIN if self._options.width is None else ():
            self._pass(width, [part for part in self._parts if part.lost])
        if self._options.exact:
            self._pass(EXACT, self._parts)

    def _rank(self, width: int, parts: list[Part]) -> list[Part]:
        """The parts that are not settled, each with its first queries ranked for this width."""
        for part in parts:
            if not part.settled and width not in part.rankings:
                # One above the total keeps a resumed search's ties in the list.
                ranking = self._crew.rank(part.table.length, part.spot, width, part.total + 1)
                with self._lock:
                    part.add_ranking(width, ranking)
        return [part for part in parts if not part.settled]

    def _pass(self, width: int, parts: list[Part]) -> None:
        climbs = width == EXACT and self._options.time_limit is not None
        for _ in Pass(self._crew, self._rank(width, parts), width, climbs, self._lock).run():
            self._unsaved = True

    def _tick(self, progress: Callable[[Progress], None] | None) -> None:
        if self._checkpoint and self._checkpoint.due and self._unsaved:
            self._save()
        if progress:
            with self._lock:
                whole = bounds_of(self._parts, sum(map(len, self._openings)))
            progress(Progress(whole.total, whole.lower_bound, COMPILING.is_set()))

    def _save(self) -> None:
        if self._checkpoint:
            with self._lock:
                states, self._unsaved = snapshot(self._parts), False
            self._checkpoint.save(states)

    def _result(self, stopped: str | None) -> SearchResult:
        opened = self._first is not None
        lengths = {
            length: bounds_of(
                [p for p in self._parts if p.table is table], opened * len(table.secrets)
            )
            for length, table in self._crew.tables.items()
        }
        whole = bounds_of(self._parts, opened * len(self._problem.secrets))
        return SearchResult(
            **vars(whole), model=self._model(), lengths=lengths, first=self._first, stopped=stopped
        )

    def _model(self) -> Model:
        paths = list(self._openings)
        for part in self._parts:
            for secret, path in zip(part.secrets, part.paths, strict=True):
                paths[secret] = paths[secret] + path
        settings = {
            "method": "search",
            "width": int(self._options.width or DEFAULT_WIDTH),
            "exact": self._options.exact,
            "max_queries": self._problem.max_queries,
            "first": self._first,
        }
        tree = tree_from_paths(self._problem, paths)
        return Model(self._problem, tree, settings, time.perf_counter() - self._start)
