"""The overview of a class, and each student's page."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from melbot.classroom.charts import even_scale, ratio_scale, short, win_rate_spread
from melbot.classroom.marks import FourFigures, Mark, Standing, median_of
from melbot.classroom.reference import Reference
from melbot.evaluation.figures import seconds
from melbot.evaluation.models import score_of
from melbot.explore.page.data import drawing_of, link_to
from melbot.explore.page.rendering import TreeSection, asset, render, tree_script, tree_section
from melbot.model import Model
from melbot.model.outline import outline
from melbot.problem import Problem

if TYPE_CHECKING:
    from melbot.classroom.waste import Waste

PACKAGE = "melbot.classroom"
# An average further from the reference's than this factor would squeeze all others into one step.
FAR = 2
# Fewer seconds than this are noise, and may be none at all.
INSTANT = 0.001


class Pages:
    """`waste` has the worst nodes of each tree that has been searched."""

    def __init__(self, problem: Problem, reference: Reference, size: int, *, course: bool) -> None:
        self.waste: dict[bytes, list[Waste]] = {}
        self._sections: dict[bytes, TreeSection] = {}
        self._par = FourFigures.of(reference.figures)
        tiles, self._shown = drawing_of(problem)
        self._common = {
            "problem": problem,
            "reference": reference,
            "par": self._par,
            "class_size": size,
            "course": course,
            "tiles": tiles,
            "in_words": in_words,
        }

    def draw(self, tree: bytes, model: Model) -> None:
        openings = outline(model.problem, model.tree)
        self._sections[tree] = tree_section(model, openings, score_of(model))

    def student(self, standing: Standing, ranked: Sequence[Standing]) -> str:
        """The template is given nothing of the other students but their number and their median."""
        mark = standing.mark
        tree, waste = self._sections.get(mark.tree or b""), self.waste.get(mark.tree or b"")
        return self._render(
            "student.html",
            ranked,
            script=tree_script() if tree else "",
            title=mark.student,
            mark=mark,
            rank=standing.rank,
            above_reference=standing.above_reference,
            tree=tree,
            advice=None if waste is None else list(map(self._advice, waste)),
        )

    def overview(self, ranked: Sequence[Standing]) -> str:
        graded = [each.mark.figures for each in ranked if each.mark.figures]
        return self._render(
            "overview.html",
            ranked,
            script=asset("sorting.js", PACKAGE),
            title="The class",
            ranked=ranked,
            charts=self._charts(graded) if graded else None,
            failures=_by_cause([each.mark for each in ranked if each.mark.error]),
            short=short,
        )

    def _render(self, template: str, everyone: Sequence[Standing], **values: Any) -> str:
        graded = [each.mark.figures for each in everyone if each.mark.figures]
        behind = sum(not each.keeps_up_with(self._par) for each in graded)
        values |= self._common | {"done": len(everyone), "graded": len(graded), "behind": behind}
        return render(template, package=PACKAGE, median=median_of(graded, self._par), **values)

    def _advice(self, waste: "Waste") -> dict[str, Any]:
        position = waste.position
        turns = [(query, self._shown(response)) for query, response in position.history]
        like_a_win = bool(turns) and position.is_won(turns[-1][0])
        link = link_to(position.length, turns, like_a_win=like_a_win)
        return waste._asdict() | {"turns": turns, "link": link}

    def _charts(self, graded: Sequence[FourFigures]) -> dict[str, Any]:
        _, win_rates, times, sizes = zip(*graded, strict=True)
        par = self._par.average
        fair = [each for each in graded if each.keeps_up_with(self._par)]
        behind = {"loses rounds": len(graded) - len(fair)} if len(fair) < len(graded) else {}
        near = [each for each in fair if par / FAR <= each.average <= par * FAR]
        queries = even_scale([par, *(each.average for each in near)])
        time = ratio_scale([max(each.fit_seconds or 0, INSTANT) for each in graded])
        return {
            "queries": queries,
            "time": time,
            "any_far": not all(queries.holds(each.average) for each in fair),
            "averages": queries.spread([each.average for each in fair]) | behind,
            "win_rates": win_rate_spread(win_rates),
            "times": time.spread(times),
            "sizes": ratio_scale(sizes).spread(sizes),
        }


def in_words(figures: FourFigures | None) -> list[str]:
    """Each figure as the pages show it, or a dash. Only a full win rate reads as 100%.

    >>> in_words(FourFigures(4.05903, 0.99999, None, 1200))
    ['4.0590', '99.99%', '—', '1,200']
    """
    if figures is None:
        return ["—"] * len(FourFigures._fields)
    average, win_rate, time, size = figures
    percent = math.floor(round(win_rate * 10_000, 6)) / 100
    return [
        f"{average:.4f}",
        f"{percent:g}%",
        "—" if time is None else seconds(time),
        "—" if size is None else f"{size:,.0f}",
    ]


def _by_cause(failed: Sequence[Mark]) -> list[tuple[str, list[Mark]]]:
    """The commonest first."""
    groups = defaultdict(list)
    for mark in failed:
        groups[mark.cause].append(mark)
    return sorted(groups.items(), key=lambda group: -len(group[1]))
