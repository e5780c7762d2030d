"""The overview of a class, and each student's page."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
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


def pages(course: Course, ranked: Sequence[Standing], size: int) -> Iterator[tuple[str, str]]:
    """Each file's name and its text. Of a class of `size`, the `ranked` have been graded."""
    problem, reference, par = course.graded.problem, course.reference, course.reference.figures
    graded = [figures for each in ranked if (figures := each.result.grade.figures)]
    behind = sum(not keeps_up(each, par) for each in graded)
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
        behind=behind,
        HEADINGS=HEADINGS,
        in_words=in_words,
        four=four,
    )
    yield INDEX, _overview(page, ranked, graded, par)
    # A student's page is given nothing of the others but their number and their median.
    own_page = partial(page, "student.html", median=medians(graded, par, ANONYMOUS))
    for result, rank, *_ in ranked:
        yield result.page, own_page(rank=rank, **_own(result, course))


def _overview(
    page: Callable[..., str], ranked: Sequence[Standing], graded: list[Figures], par: Figures
) -> str:
    failures = defaultdict(list)
    for result, rank, *_ in ranked:
        if not rank:
            failures[result.grade.cause].append(result)
    return page(
        "overview.html",
        script=asset("sorting.js", PACKAGE),
        title="The class",
        ranked=ranked,
        median=medians(graded, par),
        charts=graded and _charts(graded, par),
        failures=sorted(failures.items(), key=lambda group: -len(group[1])),
        keeps_up=partial(keeps_up, reference=par),
        varies=varies,
        short=short,
    )


def _own(result: Result, course: Course) -> dict[str, Any]:
    """The student's feedback, and their tree on the public list with its advice."""
    model, public = result.model, course.public and course.public.problem
    tiles, shown = drawing_of(public) if public else (None, str)

    def advice(waste: dict[str, Any]) -> dict[str, Any]:
        turns = [(query, shown(response)) for query, response in waste["history"]]
        link = link_to(waste["length"], turns, like_a_win=waste["like_a_win"])
        return waste | {"turns": turns, "link": link}

    return {
        "script": tree_script() if model else "",
        "title": result.grade.student,
        "own": feedback_on(result, course.is_public),
        "problem": public,
        "tiles": tiles,
        "tree": model and tree_section(model, openings_of(model), score_of(model)),
        "advice": result.advice and list(map(advice, result.advice)),
    }


def _charts(graded: list[Figures], reference: Figures) -> dict[str, Any]:
    _, win_rates, times, sizes = zip(*map(four, graded), strict=True)
    par = reference.average
    averages = [each.average for each in graded if keeps_up(each, reference)]
    behind = {"loses rounds": count} if (count := len(graded) - len(averages)) else {}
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
