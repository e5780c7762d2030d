"""What is kept of each grade, and how it stands in the class."""

import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from melbot.evaluation.figures import Figures, csv_cells, format_ranges
from melbot.evaluation.grading.grader import Grade
from melbot.evaluation.grading.script import CSV_COLUMNS
from melbot.explore.tallies import rounds_by_queries
from melbot.files import BYTE_ORDER_MARK
from melbot.tables import csv_text

CLASS_COLUMNS = ["rank", "above_reference", "same_tree_as"]


class FourFigures(NamedTuple):
    average: float
    win_rate: float
    fit_seconds: float | None
    pickle_bytes: float | None

    @classmethod
    def of(cls, figures: Figures) -> "FourFigures":
        return cls._make(getattr(figures, name) for name in cls._fields)


class Mark:
    """A grade without its rounds, which would fill the memory in a large class.

    name     the student, with the submission's path if another has that name
    page     the file of the student's page
    tree     equal for two marks whose trees ask the same query in every position
    no_tree  why a submission that has figures has no tree
    """

    def __init__(self, grade: Grade, name: str, page: str) -> None:
        self.name, self.page = name, page
        self.student, self.submission = grade.student, grade.submission
        self.error, self.line, self.output = grade.error, grade.line, grade.output
        self.warnings, self.ranges = grade.warnings, format_ranges(grade.trials)
        self.cells = csv_cells(grade, CSV_COLUMNS)
        figures = grade.figures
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
            above_reference=merit[1] - par,
            same_tree_as=[other for other in sharing[mark.tree or b""] if other is not mark],
        )
        for mark, merit in sorted(merits.items(), key=lambda item: item[1])
    ]
    return ranked + [Standing(mark, None, None, []) for mark in marks if mark not in merits]


def median_of(marks: Sequence[Mark]) -> FourFigures | None:
    """Each figure's median over those that have figures."""
    graded = [mark.figures for mark in marks if mark.figures]
    columns = zip(*graded, strict=True)
    return FourFigures._make(map(statistics.median, columns)) if graded else None


def grades_csv(ranked: Sequence[Standing]) -> str:
    rows: list[Sequence[object]] = [[*CSV_COLUMNS, *CLASS_COLUMNS]]
    for each in ranked:
        others = ", ".join(other.name for other in each.same_tree_as)
        rows.append([*each.mark.cells, each.rank, each.above_reference, others])
    return BYTE_ORDER_MARK + csv_text(rows)
