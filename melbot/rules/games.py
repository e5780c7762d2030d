"""From rules to their vectorised game.

A fast path applies only while the rules keep the very methods that it restates, so a subclass that
changes one is played as it is written.
"""

from collections.abc import Callable
from functools import partial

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
    if _fits_wordle_game(rules):
        return WordleGame(queries, secret_count, hard=rules.restricts)
    return OwnGame(rules, queries, secret_count)


def response_encoder(rules: Rules, length: int | None = None) -> Callable[[str], int]:
    """What turns a response's text into the integer that the game gives for it.

    With `length`, it refuses Wordle's marks for a word of another length.
    """
    if plays_like(rules, Melbot):
        return mask_code
    return partial(marks_code, length=length) if _fits_wordle_game(rules) else text_code


def plays_like(rules: Rules, *kinds: type[Rules]) -> bool:
    own = type(rules)
    return any(own.respond is kind.respond and own.allows is kind.allows for kind in kinds)


def _fits_wordle_game(rules: Rules) -> bool:
    """A subclass may also lift the bounds on length, which the arrays and codes rely on."""
    bounded = rules.one_length and rules.max_length <= Wordle.max_length
    return bounded and plays_like(rules, Wordle, HardWordle)
