"""Judging players: the referee, the figures, and the grades of submissions."""

from typing import TYPE_CHECKING

from melbot.lazy import lazy_names

if TYPE_CHECKING:
    from melbot.evaluation.figures import Figures, Round
    from melbot.evaluation.grades import Grade
    from melbot.evaluation.models import evaluate
    from melbot.evaluation.refereeing import Player, referee
    from melbot.evaluation.solvers import classic_solver
    from melbot.grading.grader import grade

__all__ = [
    "Figures",
    "Grade",
    "Player",
    "Round",
    "classic_solver",
    "evaluate",
    "grade",
    "referee",
]

# The grader rests on this package, so its `grade` can be offered here only on first use.
__getattr__ = lazy_names(
    __name__,
    {
        "evaluation.figures": "Figures Round",
        "evaluation.grades": "Grade",
        "grading.grader": "grade",
        "evaluation.models": "evaluate",
        "evaluation.refereeing": "Player referee",
        "evaluation.solvers": "classic_solver",
    },
)
