"""From rules to their vectorised game.

A fast path applies only while the rules keep the very methods that it restates, so a subclass that
changes one is played as it is written.
"""

from collections.abc import Callable

from melbot.core.game import Game
from melbot.core.mask_game import MaskGame
from melbot.core.masks import mask_code
from melbot.rules.base import Rules
from melbot.rules.melbot import Melbot
from melbot.rules.own_game import OwnGame, text_code
from melbot.rules.wordle import HardWordle, Wordle, marks_code
from melbot.rules.wordle_game import WordleGame


def make_game(rules: Rules, queries: list[str], secret_count: int) -> Game:
    """The game on these distinct queries, of which the first `secret_count` are the secrets."""
    if plays_like(rules, Melbot):
        return MaskGame(queries, secret_count)
    if plays_like(rules, Wordle, HardWordle):
        return WordleGame(queries, secret_count, hard=rules.restricts)
    return OwnGame(rules, queries, secret_count)


def response_encoder(rules: Rules) -> Callable[[str], int]:
    """What turns a response's text into the integer that the game gives for it."""
    if plays_like(rules, Melbot):
        return mask_code
    return marks_code if plays_like(rules, Wordle, HardWordle) else text_code


def plays_like(rules: Rules, *kinds: type[Rules]) -> bool:
    own = type(rules)
    return any(own.respond is kind.respond and own.allows is kind.allows for kind in kinds)
