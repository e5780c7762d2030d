"""Judging players: the referee, the figures, and the grader of submitted files."""

from typing import TYPE_CHECKING

from melbot.evaluation.figures import Figures, Round, Score
from melbot.evaluation.rounds import Player, referee

if TYPE_CHECKING:
    from melbot.evaluation.grader import Grade, grade

__all__ = ["Figures", "Grade", "Player", "Round", "Score", "grade", "referee"]


def __getattr__(name: str) -> object:
    """The grader loads on first use, since most callers start no process."""
    if name not in {"Grade", "grade"}:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from melbot.evaluation import grader

    return getattr(grader, name)
