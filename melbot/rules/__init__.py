"""The games, behind one interface."""

from melbot.rules.base import Rules
from melbot.rules.melbot import Melbot
from melbot.rules.wordle import HardWordle, Wordle

__all__ = ["HardWordle", "Melbot", "Rules", "Wordle"]
