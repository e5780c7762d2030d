"""The overview of a class, and each student's page."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from melbot.classroom.charts import even_scale, ratio_scale, short, win_rate_spread
from melbot.classroom.feedback import feedback_on
from melbot.classroom.folder import INDEX
from melbot.classroom.lists import Lists
from melbot.classroom.reference import Reference
from melbot.classroom.results import Result
from melbot.classroom.standings import (
    HEADINGS,
    Standing,
    four,
    in_words,
    keeps_up,
    label,
    medians,
    varies,
)
from melbot.evaluation.models import score_of
from melbot.explore.page.data import drawing_of, link_to
from melbot.explore.page.rendering import asset, render, tree_script, tree_section
from melbot.model.outline import outline

PACKAGE = "melbot.classroom"
# An average further from the reference's than this factor would squeeze all others into one step.
FAR = 2
# Fewer seconds than this are noise, and may be none at all.
INSTANT = 0.001
# From the median of fewer, and their own figures, students could work out a classmate's.
ANONYMOUS = 5


class Pages:
    """Of a class of `size` students, those that are `ranked` have been graded."""

    def __init__(
        self,
        lists: Lists,
        reference: Reference,
        ranked: Sequence[Standing],
        size: int,
        course: bool,
    ) -> None:
        self._lists, problem = lists, lists.graded.problem
        self._ranked, self._par = ranked, reference.figures
        self._graded = [figures for each in ranked if (figures := each.result.grade.figures)]
        self._fair = [each for each in self._graded if keeps_up(each, self._par)]
        self._public = lists.public and lists.public.problem
        self._tiles, self._shown = drawing_of(self._public or problem)
        self._median = medians(self._graded, self._par, ANONYMOUS)
        # Students' pages get these too, so nothing here may lead to a word of the grading list.
        self._common: dict[str, Any] = {
            "package": PACKAGE,
            "rules": problem.rules.name,
            "secret_count": len(problem.secrets),
            "max_queries": problem.max_queries,
            "is_public": lists.is_public,
            "HEADINGS": HEADINGS,
            "course": course,
            "reference": {
                "origin": reference.origin,
                "caveat": reference.caveat,
                "total": self._par.total,
            },
            "par": four(self._par),
            "class_size": size,
            "done": len(ranked),
            "graded": len(self._graded),
            "behind": len(self._graded) - len(self._fair),
            **{helper.__name__: helper for helper in (in_words, four, varies, label, short)},
        }

    def writers(self) -> dict[str, Callable[[], str]]:
        """What makes each file. A large class's pages would not all fit in memory."""
        students = {each.result.page: partial(self._student, each) for each in self._ranked}
        return {INDEX: self._overview, **students}

    def _student(self, standing: Standing) -> str:
        """The template is given nothing of the other students but their number and their median."""
        result = standing.result
        model = result.model
        tree = model and tree_section(model, outline(model.problem, model.tree), score_of(model))
        return self._render(
            "student.html",
            script=tree_script() if tree else "",
            title=result.grade.student,
            own=feedback_on(result, is_public=self._lists.is_public),
            median=self._median,
            problem=self._public,
            tiles=self._public and self._tiles,
            rank=standing.rank,
            tree=tree,
            advice=result.advice and list(map(self._advice, result.advice)),
        )

    def _overview(self) -> str:
        return self._render(
            "overview.html",
            script=asset("sorting.js", PACKAGE),
            title="The class",
            ranked=self._ranked,
            median=medians(self._graded, self._par),
            charts=self._graded and self._charts(),
            failures=_by_cause([each.result for each in self._ranked if not each.rank]),
            keeps_up=partial(keeps_up, reference=self._par),
        )

    def _render(self, template: str, **values: Any) -> str:
        return render(template, **self._common | values)

    def _advice(self, waste: dict[str, Any]) -> dict[str, Any]:
        turns = [(query, self._shown(response)) for query, response in waste["history"]]
        link = link_to(waste["length"], turns, like_a_win=waste["like_a_win"])
        return waste | {"turns": turns, "link": link}

    def _charts(self) -> dict[str, Any]:
        _, win_rates, times, sizes = zip(*map(four, self._graded), strict=True)
        par, averages = self._par.average, [each.average for each in self._fair]
        behind = {"loses rounds": count} if (count := self._common["behind"]) else {}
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


def _by_cause(failed: Sequence[Result]) -> list[tuple[str | None, list[Result]]]:
    """The commonest first."""
    groups = defaultdict(list)
    for result in failed:
        groups[result.grade.cause].append(result)
    return sorted(groups.items(), key=lambda group: -len(group[1]))
