"""`search`: from the learner's tree to the best one that can be found or proven."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from melbot.core.checks import bad_option, check_count
from melbot.core.learner import learn
from melbot.core.meter import Meter
from melbot.core.settings import Settings
from melbot.evaluation.models import Evaluation
from melbot.files import PathLike
from melbot.model import Model
from melbot.model.replay import paths_of, tree_from_paths
from melbot.problem import Position, Problem, Weights, make_problem
from melbot.problem.history import legal_query, position_as_typed, turns_of
from melbot.rules import Rules
from melbot.search.kernel.state import COMPILING
from melbot.search.kernel.table import Table
from melbot.search.plan.checkpoint import SEARCH, Checkpoint, open_checkpoint
from melbot.search.plan.draft import Draft
from melbot.search.plan.objectives import OBJECTIVES
from melbot.search.plan.parts import Part
from melbot.search.plan.passes import DEFAULT_WIDTH, MAX_WIDTH, Passes
from melbot.search.results import Progress, SearchResult, WeightedProgress, sum_of
from melbot.search.running.status import StatusLine, status_line
from melbot.search.running.stopping import CTRL_C, ENDINGS, catching
from melbot.search.running.workers import DEFAULT_MEMORY, Resources, Workers
from melbot.search.verify import check_by_referee, check_round


def search(
    words: Iterable[str],
    *,
    rules: str | Rules = "melbot",
    queries: Iterable[str] | None = None,
    length: int | None = None,
    weights: Weights | None = None,
    language: str | None = None,
    symbols: bool = False,
    history: Iterable[tuple[str, str]] | None = None,
    first: str | None = None,
    max_queries: int | None = None,
    objective: str = "total",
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

    history     The turns of a round so far, as `Assistant.tell` takes them. The tree and its total
                then start from there, and `first` is the next query.
    objective   "total"; or "worst" for the least worst case, and the least total within that.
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
    if objective not in tuple(OBJECTIVES):
        raise bad_option("objective", objective, " or ".join(OBJECTIVES))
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
    if history := () if history is None else turns_of(history):
        position = position_as_typed(problem, history)
        problem, history = _problem_left(position, first), position.history
    aim = Aim(objective, first, width, bool(exact))
    with catching(ENDINGS), open_checkpoint(checkpoint, SEARCH, problem, first) as saved:
        return replace(Search(problem, aim, resources, saved).run(progress), history=tuple(history))


class Aim(NamedTuple):
    """What to search for, and how hard. `search` says what each means."""

    objective: str
    first: str | None
    width: int | None
    exact: bool


class Search:
    """A background thread improves the draft, and the caller's thread reports it."""

    def __init__(
        self, problem: Problem, aim: Aim, resources: Resources, checkpoint: Checkpoint | None
    ) -> None:
        self._start = time.perf_counter()
        self._problem, self._aim = problem, aim
        opener = None if aim.first is None else problem.query_index(aim.first)
        named = () if opener is None else (opener,)
        tables = [Table(problem, length, named) for length in problem.lengths]
        self._workers = Workers(problem, tables, resources)
        self._passes = Passes(self._workers, aim.width)
        self._checkpoint, self._saved_reports = checkpoint, -1
        self._learnt = _learnt_paths(problem, opener, resources.time_limit)
        draft = Draft(tables, self._learnt, problem.max_queries, bool(named))
        self._parts: list[Part] = []
        self._objective = OBJECTIVES[aim.objective](draft, self._passes, aim.exact, self._resumed)

    def run(self, progress: Callable[[Any], None] | None) -> SearchResult:
        self._workers.connect()
        # From here on there is a tree to lose, even to a second Ctrl-C.
        with catching(CTRL_C) as signals, status_line() as line:
            try:
                tick = partial(self._tick, line, progress)
                stopped = self._workers.supervise(self._objective.pursue, tick, signals)
            finally:
                self._save()
            with self._passes.lock:
                result = self._result(stopped)
            self._check_learnt_rounds()
            result = _with_families(result, check_by_referee(result.model, result.lengths))
        return replace(result, stopped=signals[0]) if signals else result

    def _tick(self, line: StatusLine, progress: Callable[[Any], None] | None) -> None:
        if self._checkpoint and self._checkpoint.due and self._passes.reports > self._saved_reports:
            self._save()
        with self._passes.lock:
            whole = sum_of(self._objective.draft.bounds().values())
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
        checked = {scope.length for scope in self._workers.filled if not scope.narrow}
        for word, path in zip(problem.secrets, self._learnt, strict=True):
            if problem.rules.restricts and len(word) not in checked:
                check_round(problem.rules, word, [problem.queries[query] for query in path])

    def _resumed(self, draft: Draft) -> Draft:
        """`draft`, with what the checkpoint knows of its parts. They are saved from now on."""
        if self._checkpoint:
            with self._checkpoint.restoring() as states:
                for part in draft.parts if states else ():
                    if part.key in states:
                        part.restore(states[part.key])
            with self._passes.lock:
                self._parts += draft.parts
        return draft

    def _save(self) -> None:
        if self._checkpoint:
            with self._passes.lock:
                self._saved_reports = self._passes.reports
                states = {part.key: part.state() for part in self._parts}
            self._checkpoint.save(states)

    def _result(self, stopped: str | None) -> SearchResult:
        draft = self._objective.draft
        lengths = draft.bounds()
        return SearchResult(
            **vars(sum_of(lengths.values())),
            model=self._model(draft),
            lengths=lengths,
            first=self._aim.first,
            stopped=stopped,
            **self._objective.figures(draft),
        )

    def _model(self, draft: Draft) -> Model:
        aim = self._aim
        settings = {
            "method": "search",
            "width": int(aim.width or DEFAULT_WIDTH),
            "exact": aim.exact,
            "max_queries": self._problem.max_queries,
            "first": aim.first,
        } | ({} if aim.objective == "total" else {"objective": aim.objective})
        tree = tree_from_paths(self._problem, draft.paths())
        return Model(self._problem, tree, settings, time.perf_counter() - self._start)


def _with_families(result: SearchResult, played: Evaluation) -> SearchResult:
    """A family that no strategy can win proves its length impossible, however the search ended."""
    hopeless = {len(family.pattern) for family in played.families}
    lengths = result.lengths | {n: replace(result.lengths[n], impossible=True) for n in hopeless}
    return replace(result, lengths=lengths, impossible=result.impossible or bool(hopeless))


def _problem_left(position: Position, first: str | None) -> Problem:
    """In the order that a model keeps its words."""
    if first is not None:
        legal_query(position, first)
    rest = position.rest()
    others = sorted(rest.queries[len(rest.secrets) :])
    return replace(rest, queries=(*rest.secrets, *others))


def _learnt_paths(
    problem: Problem, opener: int | None, time_limit: float | None
) -> list[list[int]]:
    """[secret] The queries that the learner's tree asks. It stops winning back rounds in time."""
    deadline = time.monotonic() + (time_limit or math.inf)
    meter = Meter(lambda _: time.monotonic() > deadline)
    paths = paths_of(learn(problem.game, Settings(max_queries=problem.max_queries), opener, meter))
    return [paths[secret] for secret in range(len(problem.secrets))]
