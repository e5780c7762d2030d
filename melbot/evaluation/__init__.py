"""Judging players: the referee and the figures."""

from melbot.evaluation.figures import Figures, Round, Score
from melbot.evaluation.rounds import Player, referee

__all__ = ["Figures", "Player", "Round", "Score", "referee"]
