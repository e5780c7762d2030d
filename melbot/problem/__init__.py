"""What a learner is asked to solve, and a position in one of its rounds."""

from melbot.problem.position import Position
from melbot.problem.problem import Problem, make_problem

__all__ = ["Position", "Problem", "make_problem"]
