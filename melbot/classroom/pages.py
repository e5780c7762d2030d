"""The overview of a class, and each student's page."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from melbot.classroom.charts import even_scale, ratio_scale, short, win_rate_spread
from melbot.classroom.course import Course
from melbot.classroom.feedback import feedback_on
from melbot.classroom.folder import INDEX
from melbot.classroom.results import Result
from melbot.classroom.standings import (
    HEADINGS,
    Standing,
    four,
    in_words,
    keeps_up,
    medians,
    varies,
)
from melbot.evaluation.figures import Figures
from melbot.evaluation.models import score_of
from melbot.explore.page.data import drawing_of, link_to
from melbot.explore.page.rendering import asset, render, tree_script, tree_section
from melbot.model.model import openings_of

PACKAGE = "melbot.classroom"
# An average further from the reference's than this factor would squeeze all others into one step.
FAR = 2
# Fewer seconds than this are noise, and may be none at all.
INSTANT = 0.001
# From the median of fewer, and their own figures, students could work out a classmate's.
ANONYMOUS = 5


def pages(course: Course, ranked: Sequence[Standing], size: int) -> dict[str, Callable[[], str]]:
    """What makes each file, since a large class's pages would not all fit in memory.

    Of a class of `size`, the `ranked` have been graded.
    """
    problem, reference, par = course.graded.problem, course.reference, course.reference.figures
    graded = [figures for each in ranked if (figures := each.result.grade.figures)]
    fair = [each for each in graded if keeps_up(each, par)]
    median = graded and medians(graded, fair)
    # Students' pages get these too, so nothing here may lead to a word of the grading list.
    page = partial(
        render,
        package=PACKAGE,
        rules=problem.rules.name,
        secret_count=len(problem.secrets),
        max_queries=problem.max_queries,
        is_public=course.is_public,
        course=course.graded.course,
        reference={"origin": reference.origin, "caveat": reference.caveat, "total": par.total},
        par=four(par),
        class_size=size,
        done=len(ranked),
        graded=len(graded),
        behind=len(graded) - len(fair),
        HEADINGS=HEADINGS,
        in_words=in_words,
        four=four,
    )
    overview = partial(
        page,
        "overview.html",
        script=asset("sorting.js", PACKAGE),
        title="The class",
        ranked=ranked,
        median=median,
        charts=graded and _charts(graded, fair, par.average),
        failures=_by_cause(each.result for each in ranked if not each.rank),
        varies=varies,
        short=short,
    )
    # A student's page is given nothing of the others but their number and their median.
    own_page = _own_page(partial(page, median=len(fair or graded) >= ANONYMOUS and median), course)
    return {INDEX: overview} | {each.result.page: partial(own_page, each) for each in ranked}


def _own_page(page: Callable[..., str], course: Course) -> Callable[[Standing], str]:
    """It has the student's feedback, and their tree on the public list with its advice."""
    public = course.public and course.public.problem
    tiles, shown = drawing_of(public) if public else (None, str)

    def advice(waste: dict[str, Any]) -> dict[str, Any]:
        turns = [(query, shown(response)) for query, response in waste["history"]]
        link = link_to(waste["length"], turns, like_a_win=waste["like_a_win"])
        return waste | {"turns": turns, "link": link}

    def own_page(standing: Standing) -> str:
        result = standing.result
        model = result.model
        return page(
            "student.html",
            script=tree_script() if model else "",
            title=result.grade.student,
            rank=standing.rank,
            own=feedback_on(result, course.is_public),
            problem=public,
            tiles=tiles,
            tree=model and tree_section(model, openings_of(model), score_of(model)),
            advice=result.advice and list(map(advice, result.advice)),
        )

    return own_page


def _by_cause(failed: Iterable[Result]) -> list[list[Result]]:
    """The commonest first."""
    groups = defaultdict(list)
    for result in failed:
        groups[result.grade.cause].append(result)
    return sorted(groups.values(), key=len, reverse=True)


def _charts(graded: list[Figures], fair: list[Figures], par: float) -> dict[str, Any]:
    _, win_rates, times, sizes = zip(*map(four, graded), strict=True)
    averages = [each.average for each in fair]
    behind = {"loses rounds": count} if (count := len(graded) - len(fair)) else {}
    queries = even_scale([par, *(each for each in averages if par / FAR <= each <= par * FAR)])
    time = ratio_scale([max(each, INSTANT) for each in times])
    return {
        "queries": queries,
        "time": time,
        "any_far": not all(map(queries.holds, averages)),
        "averages": queries.spread(averages) | behind,
        "win_rates": win_rate_spread(win_rates),
        "times": time.spread(times),
        "sizes": ratio_scale(sizes).spread(sizes),
    }
