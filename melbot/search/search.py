"""`search`: from the learner's tree to the best one that can be found or proven."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from melbot.core.checks import bad_option, check_count
from melbot.core.meter import Meter
from melbot.core.settings import Settings
from melbot.files import PathLike
from melbot.model import Model
from melbot.model.choosing import learn_levels
from melbot.model.replay import paths_of, tree_from_paths
from melbot.problem import Position, Problem, make_problem, with_game_options
from melbot.problem.history import legal_query, position_as_typed, turns_of
from melbot.problem.opening import Opening, checked_opening, opening_settings
from melbot.search.kernel.state import COMPILING
from melbot.search.kernel.table import Scope
from melbot.search.plan.draft import Draft
from melbot.search.plan.objectives import OBJECTIVES
from melbot.search.plan.parts import Part
from melbot.search.plan.passes import DEFAULT_WIDTH, MAX_WIDTH, Passes
from melbot.search.proof.certificate import certify, check_certifiable
from melbot.search.proof.writing import Findings
from melbot.search.results import Progress, SearchResult, sum_of
from melbot.search.running.checkpoint import SEARCH, open_checkpoint
from melbot.search.running.session import Errand, Session, open_session
from melbot.search.running.workers import DEFAULT_MEMORY, Resources
from melbot.search.verify import check_by_referee, check_round

# About what the referee takes for each round of the result. That is kept back from a time limit.
CHECK_SECONDS = 1e-5


@with_game_options
def search(
    words: Iterable[str],
    *,
    history: Iterable[tuple[str, str]] | None = None,
    first: str | None = None,
    opening: Opening | None = None,
    objective: str = "total",
    width: int | None = None,
    exact: bool = False,
    time_limit: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    checkpoint: PathLike | None = None,
    certificate: PathLike | None = None,
    memory: int = DEFAULT_MEMORY,
    progress: Callable[[Any], None] | None = None,
    **game: Any,
) -> SearchResult:
    """Find the tree with the lowest total that wins every round. The inputs are those of `fit`.

    With `weights` it is the lowest weighted total, and the bound and the proof are of that.

    history     The turns of a round so far, as `Assistant.tell` takes them. The tree and its total
                then start from there, and `first` or `opening` is asked next.
    objective   "total"; or "worst" for the least worst case, and the least total within that.
    width       How many of the most promising queries each node tries. By default 12, and up to
                96 under a tight limit. Whatever the width, the search goes on until it wins every
                round, or proves that no tree can.
    exact       Then go on to try all that matter, which proves the result.
    time_limit  Seconds after which to return the best tree so far. They include the time to learn
                `fit`'s tree, which is always finished, but not that for compiling.
    jobs        How many tasks run at once; by default joblib's `n_jobs`, or one for each core.
    scheduler   The address of a Dask scheduler, to run them on its workers.
    checkpoint  A file that keeps the work done, and from which it resumes. One run holds it.
    certificate A file for the proof of the bound, which `melbot verify` checks. It is written after
                the search, in this process, and the time limit does not count that.
    memory      MiB for the response table and the caches, in each process.
    progress    Called with a `Progress` about ten times a second.

    Ctrl-C, SIGTERM, SIGHUP and the loss of the workers also return the best tree so far, with the
    cause in `stopped`. A program that should then end must look there. Signals are caught only
    in the main thread, and only those that the program neither handles nor ignores.

    Without `scheduler` the workers are threads, unless a surrounding `joblib.parallel_config` names
    `loky` or `dask`. On a cluster the time limit waits up to five minutes for the first worker.
    Rules that forbid a word which could still be the secret are refused: every bound assumes that
    a candidate can be asked. Without `progress`, the figures go to the logger `melbot.search`.
    """
    if width is not None:
        check_count("width", width, MAX_WIDTH)
    if objective not in tuple(OBJECTIVES):
        raise bad_option("objective", objective, " or ".join(OBJECTIVES))
    resources = Resources(jobs, scheduler, memory, time_limit)
    whole = problem = make_problem(words, **game)
    opening = checked_opening(problem, opening, first)
    if history := () if history is None else turns_of(history):
        position = position_as_typed(problem, history)
        problem, history = _problem_left(position, opening), position.history
    aim = Aim(objective, opening, width, bool(exact))
    named = tuple(map(problem.query_index, opening))
    scopes = [Scope(length, named) for length in problem.lengths]
    if time_limit is not None:
        searching = max(time_limit - CHECK_SECONDS * len(problem.secrets), time_limit / 2)
        resources = replace(resources, time_limit=searching)
    saved = open_checkpoint(checkpoint, SEARCH, problem, ",".join(opening) or None)
    with open_session(problem, scopes, resources, saved) as session:
        if certificate is not None:
            check_certifiable(certificate, whole, session, checkpoint)
        errand = BestTree(session, aim)
        result, stopped = session.run(errand, progress)
        result = replace(result, stopped=stopped, history=tuple(history))
        if certificate is not None:
            cut_short = certify(certificate, whole, result, errand.findings, resources)
            result = replace(result, stopped=stopped or cut_short)
    return result


class Aim(NamedTuple):
    """What to search for, and how hard. `search` says what each means."""

    objective: str
    opening: tuple[str, ...]
    width: int | None
    exact: bool


class BestTree(Errand[SearchResult]):
    """Improves a draft that starts as the learner's tree."""

    findings: Findings  # What lies behind the `result`, once there is one.

    def __init__(self, session: Session, aim: Aim) -> None:
        self._session, self._aim = session, aim
        self._problem = problem = session.problem
        self._learnt = learnt_paths(problem, aim.opening)
        tables = list(session.tables.values())
        draft = Draft(tables, self._learnt, problem.max_queries, aim.opening)
        self._parts: list[Part] = []
        passes = Passes(session.workers, aim.width)
        self._objective = OBJECTIVES[aim.objective](draft, passes, aim.exact, self._resumed)

    def solve(self) -> None:
        self._objective.pursue()

    def standing(self) -> Progress:
        best = sum_of(self._objective.draft.bounds().values())
        return Progress(best.total, best.lower_bound, COMPILING.is_set(), best.weighted_total)

    def states(self) -> dict[str, Any]:
        return {part.key: part.state() for part in self._parts}

    def result(self) -> SearchResult:
        draft = self._objective.draft
        model, lengths = self._model(draft), draft.bounds()
        too_few = [p for p in self._parts if p.position.problem.max_queries < draft.limit]
        self.findings = Findings(draft, draft.paths(), too_few)
        self._check_learnt_rounds()
        figures = check_by_referee(model, lengths)
        # A family that no strategy can win proves its length impossible, however the search ended.
        for family in figures.families or ():
            length = len(family.pattern)
            lengths[length] = replace(lengths[length], impossible=True)
        result = SearchResult(
            **vars(sum_of(lengths.values())),
            model=model,
            lengths=lengths,
            first=next(iter(self._aim.opening), None),
            opening=self._aim.opening,
            stopped=None,
            figures=figures,
            **self._objective.figures(draft),
        )
        model.settings |= {"proven": result.proven, "lower_bound": result.lower_bound}
        if result.impossible:
            model.settings["impossible"] = True
        return result

    def _check_learnt_rounds(self) -> None:
        """A filled table has checked every turn, but a search may end without making one."""
        problem = self._problem
        checked = {scope.length for scope in list(self._session.workers.filled)}
        for word, path in zip(problem.secrets, self._learnt, strict=True):
            if problem.rules.restricts and len(word) not in checked:
                check_round(problem.rules, word, [problem.queries[query] for query in path])

    def _resumed(self, draft: Draft) -> Draft:
        """`draft`, with what the checkpoint knows of its parts. They are saved from now on."""
        with self._session.restoring() as states:
            for part in draft.parts:
                if part.key in states:
                    part.restore(states[part.key])
        with self._session.workers.recording():
            self._parts += draft.parts
        return draft

    def _model(self, draft: Draft) -> Model:
        aim = self._aim
        settings = {
            "method": "search",
            "width": int(aim.width or DEFAULT_WIDTH),
            "exact": aim.exact,
            "max_queries": self._problem.max_queries,
            **opening_settings(aim.opening),
        } | ({} if aim.objective == "total" else {"objective": aim.objective})
        tree = tree_from_paths(self._problem, draft.paths())
        return Model(self._problem, tree, settings, self._session.workers.clock.spent)


def learnt_paths(problem: Problem, opening: Sequence[str]) -> list[list[int]]:
    """[secret] The queries that `fit`'s tree asks. Starting there, no search can end worse."""
    settings = Settings(max_queries=problem.max_queries)
    paths = paths_of(learn_levels(problem, settings, opening, Meter()))
    return [paths[secret] for secret in range(len(problem.secrets))]


def _problem_left(position: Position, opening: Sequence[str]) -> Problem:
    """In the order that a model keeps its words."""
    for word in opening:
        legal_query(position, word)
    rest = position.rest()
    others = sorted(rest.queries[len(rest.secrets) :])
    return replace(rest, queries=(*rest.secrets, *others))
