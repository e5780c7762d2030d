"""Playing a round, getting help with one played elsewhere, and watching a solver play."""

from melbot.play.assistant import Assistant
from melbot.play.corrections import Correction
from melbot.play.game import Game, Step
from melbot.play.review import Review

__all__ = ["Assistant", "Correction", "Game", "Review", "Step"]
