"""`--marks`: the teacher's own function from four figures to a number."""

from dataclasses import replace

from melbot.classroom.results import Result
from melbot.classroom.standings import label
from melbot.core.checks import is_number
from melbot.core.errors import MelbotError
from melbot.evaluation.figures import Figures
from melbot.rules.own_file import blaming, read_function
from melbot.text import quoted

DECIMALS = 4


class Marker:
    """The function's first `fault` waits for the end of the run, so that it costs no grade."""

    def __init__(self, name: str) -> None:
        self._name, self.fault = name, ""
        self._function = read_function(name, "--marks", "the grade", "the reference")

    def mark(self, result: Result, reference: Figures) -> None:
        """The reference has the time of the result's own run, so late work moves no other mark."""
        figures, mark = result.grade.figures, None
        par = replace(reference, fit_seconds=result.reference_seconds)
        try:
            mark = self._number(figures, par) if figures else 0
        except MelbotError as error:
            self.fault = self.fault or f"--marks failed for {label(result)}: {error}"
        result.grade = replace(result.grade, mark=mark)

    def _number(self, figures: Figures, reference: Figures) -> float:
        with blaming():
            mark = self._function(figures, reference)
        if not is_number(mark):
            code = getattr(self._function, "__code__", None)
            place = f"{code.co_filename}, line {code.co_firstlineno}" if code else self._name
            raise MelbotError(f"{place}: it returned {quoted(str(mark))}, not a finite number")
        number = round(float(mark), DECIMALS)
        return int(number) if number.is_integer() else number
