"""`search`: from the learner's tree to the best one that can be found or proven."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from melbot.core.checks import bad_option
from melbot.core.meter import Meter
from melbot.core.settings import Settings
from melbot.files import PathLike
from melbot.model import Model
from melbot.model.choosing import learn_levels
from melbot.model.replay import paths_of, tree_from_paths
from melbot.problem import Position, Problem, make_problem, with_game_options
from melbot.problem.history import find_position, legal_query, turns_of
from melbot.problem.opening import Opening, checked_opening, opening_settings
from melbot.search.kernel.engine import Paths
from melbot.search.kernel.state import COMPILING
from melbot.search.kernel.table import Scope
from melbot.search.plan.draft import Draft
from melbot.search.plan.objectives import OBJECTIVES
from melbot.search.plan.passes import Passes, checked_width
from melbot.search.proof.certificate import certify, check_certifiable
from melbot.search.results import Progress, SearchResult, sum_of
from melbot.search.running.checkpoint import SEARCH, open_checkpoint
from melbot.search.running.session import Session
from melbot.search.running.workers import DEFAULT_MEMORY, Resources
from melbot.search.verify import check_by_referee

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
    memory: int | None = DEFAULT_MEMORY,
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
    `dask`. On a cluster the time limit waits up to five minutes for the workers to be ready.
    Rules that forbid a word which could still be the secret are refused: every bound assumes that
    a candidate can be asked. The figures also go to the logger `melbot.search`.
    """
    widest = checked_width(width)
    if objective not in tuple(OBJECTIVES):
        raise bad_option("objective", objective, " or ".join(OBJECTIVES))
    resources = Resources(jobs, scheduler, memory, time_limit)
    whole = problem = make_problem(words, **game)
    opening = checked_opening(problem, opening, first)
    if history := () if history is None else turns_of(history):
        position = find_position(problem, history, as_typed=True)
        problem, history = _problem_left(position, opening), position.history
    named = tuple(map(problem.query_index, opening))
    scopes = [Scope(length, named) for length in problem.lengths]
    if time_limit is not None:
        searching = max(time_limit - CHECK_SECONDS * len(problem.secrets), time_limit / 2)
        resources = replace(resources, time_limit=searching)
    settings: dict[str, Any] = {
        "method": "search",
        "width": widest,
        "exact": bool(exact),
        "max_queries": problem.max_queries,
        **opening_settings(opening),
    } | ({} if objective == "total" else {"objective": objective})
    with (
        open_checkpoint(checkpoint, SEARCH, problem, ",".join(opening) or None) as saved,
        Session(problem, scopes, resources, saved) as session,
    ):
        if certificate is not None:
            check_certifiable(certificate, whole, session, checkpoint)
        learnt = Draft(session, learnt_paths(problem, opening), problem.max_queries, opening)
        aim = OBJECTIVES[objective](learnt, Passes(session.workers, width), exact)
        with session.running(lambda: _standing(aim.draft, progress)):
            aim.pursue()
        result = SearchResult(
            **_refereed(session, aim.draft, settings),
            first=settings["first"],
            opening=opening,
            history=tuple(history),
            stopped=session.ending(),
            **aim.figures(),
        )
        result.model.settings |= {"proven": result.proven, "lower_bound": result.lower_bound}
        if result.impossible:
            result.model.settings["impossible"] = True
        if certificate is not None:
            result = replace(result, stopped=certify(certificate, whole, result, aim, resources))
    return result


def learnt_paths(problem: Problem, opening: Sequence[str]) -> Paths:
    """Those of `fit`'s tree. Starting there, no search can end worse."""
    settings = Settings(max_queries=problem.max_queries)
    return paths_of(learn_levels(problem, settings, opening, Meter()))


def _standing(draft: Draft, progress: Callable[[Progress], None] | None) -> str:
    best = sum_of(draft.bounds().values())
    now = Progress(best.total, best.lower_bound, COMPILING.is_set(), best.weighted_total)
    if progress:
        progress(now)
    return str(now)


def _refereed(session: Session, draft: Draft, settings: dict[str, Any]) -> dict[str, Any]:
    """A result's model and figures, once the referee has confirmed them."""
    tree, lengths = tree_from_paths(session.problem, draft.paths()), draft.bounds()
    model = Model(session.problem, tree, settings, session.workers.clock.spent)
    figures = check_by_referee(model, sum_of(lengths.values()))
    # A family that no strategy can win proves its length impossible, however the search ended.
    for family in figures.families or ():
        length = len(family.pattern)
        lengths[length] = replace(lengths[length], impossible=True)
    return dict(vars(sum_of(lengths.values())), model=model, lengths=lengths, figures=figures)


def _problem_left(position: Position, opening: Sequence[str]) -> Problem:
    """In the order that a model keeps its words."""
    for word in opening:
        legal_query(position, word)
    rest = position.rest()
    others = sorted(rest.queries[len(rest.secrets) :])
    return replace(rest, queries=(*rest.secrets, *others))
