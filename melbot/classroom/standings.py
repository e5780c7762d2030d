"""How each grade stands in its class."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import median
from typing import Any, NamedTuple

from melbot.classroom.results import Result
from melbot.evaluation.figures import Figures, format_win_rate, mean_of, seconds
from melbot.evaluation.grades import CSV_COLUMNS, Grade, Remark, csv_record, csv_table
from melbot.files import BYTE_ORDER_MARK
from melbot.grading.grader import FIRST_COUNTS

FOUR = "average", "win_rate", "fit_seconds", "pickle_bytes"
HEADINGS = ["Average queries", "Win rate", "Training seconds", "Pickle bytes"]
FORMS: list[Callable[[float], str]] = ["{:.4f}".format, format_win_rate, seconds, "{:,.0f}".format]
# Enough to show one query among a million secrets, and none of a subtraction's noise.
DECIMALS = 6
MEANS_COUNT = Remark("the trials differ, so it is ranked by their mean win rate and average")


class Standing(NamedTuple):
    """A result in its class. One that failed has no rank."""

    result: Result
    rank: int | None = None
    above_reference: float | None = None
    same_tree_as: Sequence[Result] = ()


def varies(grade: Grade) -> bool:
    return len({(trial.total, trial.win_rate) for trial in grade.trials}) > 1


def as_ranked(grade: Grade) -> Grade:
    """A submission that draws at random counts by its means, and not by a lucky first trial."""
    if not (grade.figures and varies(grade)):
        return grade
    figures = replace(mean_of(grade.trials), fit_seconds=grade.figures.fit_seconds)
    others = (warning for warning in grade.warnings if warning != FIRST_COUNTS)
    return replace(grade, figures=figures, warnings=(*others, MEANS_COUNT))


def keeps_up(figures: Figures, reference: Figures) -> bool:
    """Whether it wins as often. If not, its other figures may be low because it gives up."""
    return figures.win_rate >= reference.win_rate


def standings(results: Sequence[Result], reference: Figures) -> list[Standing]:
    """The best first. After the mark comes the win rate, so that giving up early never pays."""
    graded = {result: figures for result in results if (figures := result.grade.figures)}

    def merit(result: Result) -> tuple[float, ...]:
        return -(result.grade.mark or 0), -graded[result].win_rate, graded[result].average

    def standing(result: Result) -> Standing:
        above = round(graded[result].average - reference.average, DECIMALS) or 0.0  # never -0.0
        return Standing(
            result,
            bisect_left(ranked, merit(result), key=merit) + 1,
            above if keeps_up(graded[result], reference) else None,
            [each for each in graded if each != result and each.shape == result.shape != ""],
        )

    ranked = sorted(graded, key=merit)
    return [*map(standing, ranked), *(Standing(each) for each in results if each not in graded)]


def four(figures: Figures | None) -> list[Any]:
    return [getattr(figures, name, None) for name in FOUR]


def in_words(figures: Sequence[Any]) -> list[str]:
    """The four figures as the pages show them, or a dash.

    >>> in_words([4.05903, 0.99999, None, 1200])
    ['4.0590', '99.99%', '—', '1,200']
    """
    return ["—" if each is None else form(each) for form, each in zip(FORMS, figures, strict=True)]


def medians(graded: Sequence[Figures], fair: Sequence[Figures]) -> list[float]:
    """The median win rate of all, and the other figures' of those that keep up, if any do."""
    return [
        median(getattr(each, name) for each in (fair if fair and name != "win_rate" else graded))
        for name in FOUR
    ]


def grades_csv(ranked: Sequence[Standing]) -> str:
    marks = ["mark"] * any(each.result.grade.mark is not None for each in ranked)
    records = [
        {
            "rank": rank,
            **csv_record(result.grade, ["student", "id", "section", *marks, *CSV_COLUMNS]),
            "above_reference": above,
            "same_tree_as": ", ".join(each.label for each in same),
        }
        for result, rank, above, same in ranked
    ]
    return BYTE_ORDER_MARK + csv_table(records)
