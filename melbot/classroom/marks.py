"""What is kept of each grade, and how it stands in the class."""

import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from melbot.evaluation.figures import Figures, mean_of
from melbot.evaluation.grades import CSV_COLUMNS, Grade, Remark, csv_cells, format_ranges
from melbot.evaluation.grading.grader import FIRST_COUNTS
from melbot.explore.tallies import rounds_by_queries
from melbot.files import BYTE_ORDER_MARK
from melbot.tables import csv_text

CLASS_COLUMNS = ["rank", "above_reference", "same_tree_as"]
# Enough to show one query among a million secrets, and none of a subtraction's noise.
DECIMALS = 6
MEANS_COUNT = Remark("the trials differ, so it is ranked by their mean win rate and average")


class FourFigures(NamedTuple):
    average: float
    win_rate: float
    fit_seconds: float | None
    pickle_bytes: float | None

    @classmethod
    def of(cls, figures: Figures) -> "FourFigures":
        return cls._make(getattr(figures, name) for name in cls._fields)

    def keeps_up_with(self, other: "FourFigures") -> bool:
        """Whether it wins as often. If not, its other figures may be low because it gives up."""
        return self.win_rate >= other.win_rate


class Mark:
    """A grade without its rounds, which would fill the memory in a large class.

    name     the student, with the submission's path if another has that name
    page     the file of the student's page
    tree     equal for two marks whose trees ask the same query in every position
    no_tree  why a submission that has figures has no tree
    varies   whether its trials played differently, so that its figures are their means
    """

    def __init__(self, grade: Grade, name: str, page: str) -> None:
        self.name, self.page = name, page
        self.varies = len({(trial.total, trial.win_rate) for trial in grade.trials}) > 1
        figures = grade.figures
        if figures and self.varies:
            figures = replace(mean_of(grade.trials), fit_seconds=figures.fit_seconds)
            others = (warning for warning in grade.warnings if warning != FIRST_COUNTS)
            grade = replace(grade, warnings=(*others, MEANS_COUNT))
        self.student, self.submission = grade.student, grade.submission
        self.error, self.line, self.output = grade.error, grade.line, grade.output
        self.warnings, self.ranges = grade.warnings, format_ranges(grade.trials)
        self.cells = csv_cells(grade, CSV_COLUMNS)
        self.figures = FourFigures.of(figures) if figures else None
        self.total = figures.total if figures else 0
        self.lost = figures.lost if figures else []
        self.spread = rounds_by_queries(figures) if figures else {}
        self.tree: bytes | None = None
        self.no_tree = ""

    @property
    def cause(self) -> str:
        """The kind of its error, without the place and the details that differ between students."""
        error = self.error or ""
        if self.submission in error:
            return error.replace(self.submission, "the file")
        _place, _, what = error.partition(": ")
        return re.split(r"[:;] |\. ", what or error)[0]


@dataclass(frozen=True)
class Standing:
    """A mark in its class. One that failed has no rank."""

    mark: Mark
    rank: int | None
    above_reference: float | None
    same_tree_as: list[Mark]


def standings(marks: Sequence[Mark], reference: Figures) -> list[Standing]:
    """The best first. Win rate comes before the average, so that giving up early never pays."""
    merits = {
        mark: (-figures.win_rate, figures.average) for mark in marks if (figures := mark.figures)
    }
    order, par = sorted(merits.values()), reference.average
    sharing = defaultdict(list)
    for mark in marks:
        if mark.tree:
            sharing[mark.tree].append(mark)
    ranked = [
        Standing(
            mark,
            rank=order.index(merit) + 1,
            above_reference=round(merit[1] - par, DECIMALS) or 0.0,  # never -0.0
            same_tree_as=[other for other in sharing[mark.tree or b""] if other is not mark],
        )
        for mark, merit in sorted(merits.items(), key=lambda item: item[1])
    ]
    return ranked + [Standing(mark, None, None, []) for mark in marks if mark not in merits]


def median_of(graded: Sequence[FourFigures], par: FourFigures) -> FourFigures | None:
    """The median win rate of all, and the other figures' of those that keep up, if any do."""
    if not graded:
        return None
    fair = [each for each in graded if each.keeps_up_with(par)] or graded
    medians = FourFigures._make(map(statistics.median, zip(*fair, strict=True)))
    return medians._replace(win_rate=statistics.median(each.win_rate for each in graded))


def grades_csv(ranked: Sequence[Standing]) -> str:
    rows: list[Sequence[object]] = [[*CSV_COLUMNS, *CLASS_COLUMNS]]
    for each in ranked:
        others = ", ".join(other.name for other in each.same_tree_as)
        rows.append([*each.mark.cells, each.rank, each.above_reference, others])
    return BYTE_ORDER_MARK + csv_text(rows)
