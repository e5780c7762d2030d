"""`--marks`: the teacher's own function from four figures to a number."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from melbot.classroom.results import Result
from melbot.core.checks import is_number
from melbot.core.errors import MelbotError
from melbot.evaluation.figures import Figures
from melbot.rules.own_file import blaming
from melbot.text import located, quoted

DECIMALS = 4


def mark_of(function: Callable[..., Any], name: str, reference: Figures, result: Result) -> float:
    """The reference has the time of the result's own run, so late work moves no other mark."""
    if not (figures := result.grade.figures):
        return 0
    failure = f"the grades stand without marks, as --marks failed for {result.label}"
    with located(failure), blaming():
        mark = function(figures, replace(reference, fit_seconds=result.reference_seconds))
        if not is_number(mark):
            raise MelbotError(f"{name} returned {quoted(str(mark))}, not a finite number")
    number = round(float(mark), DECIMALS)
    return int(number) if number.is_integer() else number
