"""All that a student may learn of their grade. Whatever is written for them starts from here."""

from typing import Any, NamedTuple

from melbot.classroom.results import Result
from melbot.classroom.standings import four, varies
from melbot.evaluation.grades import Grade, format_ranges
from melbot.explore.tallies import rounds_by_queries


class Feedback(NamedTuple):
    """Of the grade, only numbers and the grader's own words: it may be that of a hidden list.

    public  the grade on a public list, in full
    """

    mark: float | None
    figures: list[Any]
    total: float
    lost: int
    spread: dict[int | str, int]
    varies: bool
    ranges: list[str]
    cause: str | None
    line: int | None
    warnings: list[str]
    public: Grade | None


def feedback_on(result: Result, is_public: bool) -> Feedback:
    """`is_public` says that the grading list is no secret."""
    grade, figures = result.grade, result.grade.figures
    return Feedback(
        grade.mark,
        four(figures),
        figures.total if figures else 0,
        len(figures.lost) if figures else 0,
        rounds_by_queries(grade.trials[0]) if figures else {},
        varies(grade),
        format_ranges(grade.trials).splitlines(),
        grade.cause,
        grade.line,
        [] if is_public else [warning.safe for warning in grade.warnings],
        grade if is_public else result.public,
    )
