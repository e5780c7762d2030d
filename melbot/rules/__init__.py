"""The games, behind one interface."""

from typing import TYPE_CHECKING

from melbot.lazy import lazy_names
from melbot.rules.base import Rules
from melbot.rules.melbot import Melbot

if TYPE_CHECKING:
    from melbot.rules.mastermind import Mastermind
    from melbot.rules.wordle import HardWordle, Wordle
    from melbot.rules.wordle_ultra import UltraWordle

__all__ = ["HardWordle", "Mastermind", "Melbot", "Rules", "UltraWordle", "Wordle"]
__getattr__ = lazy_names(
    __name__,
    {
        "rules.mastermind": "Mastermind",
        "rules.wordle": "HardWordle Wordle",
        "rules.wordle_ultra": "UltraWordle",
    },
)
