"""Playing a round, getting help with one played elsewhere, and watching a solver play."""

from melbot.play.assistant import Assistant
from melbot.play.corrections import Correction
from melbot.play.game import Game, Step

__all__ = ["Assistant", "Correction", "Game", "Step"]
