"""Judging players: the referee, the figures, the grader, and comparisons."""

from typing import TYPE_CHECKING

from melbot.lazy import lazy_names

if TYPE_CHECKING:
    from melbot.evaluation.figures import Figures, Round, Score
    from melbot.evaluation.grading.grader import Grade, grade
    from melbot.evaluation.models import Evaluation, evaluate
    from melbot.evaluation.refereeing import Player, referee
    from melbot.evaluation.solvers import classic_solver

__all__ = [
    "Evaluation",
    "Figures",
    "Grade",
    "Player",
    "Round",
    "Score",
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
        "evaluation.figures": "Figures Round Score",
        "evaluation.grading.grader": "Grade grade",
        "evaluation.models": "Evaluation evaluate",
        "evaluation.refereeing": "Player referee",
        "evaluation.solvers": "classic_solver",
    },
)
