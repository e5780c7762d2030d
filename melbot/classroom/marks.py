"""`--marks`: the teacher's own function from four figures to a number."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from melbot.classroom.course import Course
from melbot.classroom.results import Result
from melbot.core.checks import is_number
from melbot.core.errors import MelbotError
from melbot.rules.own_file import blaming, read_function
from melbot.text import quoted

DECIMALS = 4


class Marker:
    """The function's first `fault` waits for the end of the run, so that it costs no grade."""

    def __init__(self, course: Course) -> None:
        self._course, self.fault, name = course, "", course.args.marks
        self._function = (
            None if name is None else read_function(name, "--marks", "the grade", "the reference")
        )

    def mark(self, result: Result) -> None:
        """Without a function, it loses any mark from an earlier run."""
        mark = None
        try:
            if self._function:
                mark = self._number(self._function, result) if result.grade.figures else 0
        except MelbotError as error:
            self.fault = self.fault or f"--marks failed for {result.label}: {error}"
        result.grade = replace(result.grade, mark=mark)

    def _number(self, function: Callable[..., Any], result: Result) -> float:
        # The reference has the time of the result's own run, so late work moves no other mark.
        reference = replace(self._course.reference.figures, fit_seconds=result.reference_seconds)
        with blaming():
            mark = function(result.grade.figures, reference)
        if not is_number(mark):
            name = self._course.args.marks
            raise MelbotError(f"{name} returned {quoted(str(mark))}, not a finite number")
        number = round(float(mark), DECIMALS)
        return int(number) if number.is_integer() else number
