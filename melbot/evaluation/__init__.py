"""Judging players: the referee, the figures, the grader, and comparisons."""

from typing import TYPE_CHECKING

from melbot.lazy import lazy_names

if TYPE_CHECKING:
    from melbot.evaluation.figures import Figures, Round
    from melbot.evaluation.grades import Grade
    from melbot.evaluation.grading.grader import grade
    from melbot.evaluation.models import evaluate
    from melbot.evaluation.refereeing import Player, referee
    from melbot.evaluation.solvers import classic_solver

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

# A grader's worker imports this package, and must not find numpy loaded on a submission's behalf.
# Every command imports it too, for the grader's arguments.
__getattr__ = lazy_names(
    __name__,
    {
        "evaluation.figures": "Figures Round",
        "evaluation.grades": "Grade",
        "evaluation.grading.grader": "grade",
        "evaluation.models": "evaluate",
        "evaluation.refereeing": "Player referee",
        "evaluation.solvers": "classic_solver",
    },
)
