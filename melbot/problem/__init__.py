"""What a learner is asked to solve, and a position in one of its rounds."""

from melbot.problem.options import GameOptions, Weights, make_problem, with_game_options
from melbot.problem.position import IllegalQuery, Position
from melbot.problem.problem import Problem

__all__ = [
    "GameOptions",
    "IllegalQuery",
    "Position",
    "Problem",
    "Weights",
    "make_problem",
    "with_game_options",
]
