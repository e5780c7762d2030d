"""What a learner is asked to solve, and a position in one of its rounds."""

from melbot.problem.position import IllegalQuery, Position
from melbot.problem.problem import Problem, Weights, make_problem

__all__ = ["IllegalQuery", "Position", "Problem", "Weights", "make_problem"]
