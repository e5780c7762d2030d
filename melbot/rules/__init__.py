"""The games, behind one interface."""

from melbot.rules.base import Rules
from melbot.rules.melbot import Melbot

__all__ = ["Melbot", "Rules"]
