"""The table of built-in games, and what it gives any rules.

A subclass gets a game's notation and fast path only while it keeps the very methods that those
restate. So one that changes a rule is played as it is written.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.rules.base import Rules
from melbot.rules.full_game import FullGame
from melbot.rules.masks import Masks, MelbotGame
from melbot.rules.mastermind import Mastermind, MastermindGame, Pegs
from melbot.rules.melbot import Melbot
from melbot.rules.notation import Notation
from melbot.rules.own_game import OwnGame
from melbot.rules.wordle import HardMarks, HardWordle, Marks, Wordle, WordleGame
from melbot.rules.wordle_ultra import UltraMarks, UltraWordle, UltraWordleGame
from melbot.words import read_words
from melbot.words.letters import PLAIN, Alphabet


class BuiltIn(NamedTuple):
    """A game, with the built-in lists that it plays when the user gives none.

    `any_length` stands in for the `secrets` where the user asks for a length that those lack.
    """

    rules: Rules
    notation: type[Notation]
    game: type[FullGame]
    secrets: str
    queries: str | None = None
    any_length: str = "english"


GAMES = [
    BuiltIn(Melbot(), Masks, MelbotGame, "english"),
    BuiltIn(Wordle(), Marks, WordleGame, "wordle-answers", "wordle-guesses"),
    BuiltIn(HardWordle(), HardMarks, WordleGame, "wordle-answers", "wordle-guesses"),
    BuiltIn(UltraWordle(), UltraMarks, UltraWordleGame, "wordle-answers", "wordle-guesses"),
    BuiltIn(Mastermind(), Pegs, MastermindGame, "codes-4x6", any_length="codes-{length}x6"),
]
BUILT_IN_RULES = {game.rules.name: game.rules for game in GAMES}


def as_rules(rules: str | Rules) -> Rules:
    """The built-in rules of this name, or the user's own once they have been checked."""
    if isinstance(rules, str) and rules in BUILT_IN_RULES:
        return BUILT_IN_RULES[rules]
    if not isinstance(rules, Rules):
        names = ", ".join(BUILT_IN_RULES)
        raise MelbotError(f"rules must be {names} or an instance of Rules, not {rules!r}")
    if not isinstance(getattr(rules, "name", None), str):
        raise MelbotError(f"{type(rules).__name__} needs a `name`, which model files store")
    if not _plays_as(rules, BUILT_IN_RULES.get(rules.name, rules)):
        raise MelbotError(
            f"{type(rules).__name__} needs a `name` of its own: "
            f"its model files would be taken for {rules.name}"
        )
    return rules


def notation_of(rules: Rules, alphabet: Alphabet = PLAIN, words: Sequence[str] = ()) -> Notation:
    alike = [game for game in GAMES if type(game.rules).respond is type(rules).respond]
    same = [game for game in alike if _plays_as(rules, game.rules)]
    notation = (same or alike)[0].notation if alike else Notation
    return notation(rules, alphabet, words)


def game_type(rules: Rules) -> type[FullGame]:
    same = (game.game for game in GAMES if _plays_as(rules, game.rules))
    return next((game for game in same if game.can_play(rules)), OwnGame)


def is_swap_invariant(rules: Rules) -> bool:
    """Whether the rules say so, and not only an ancestor whose methods they have replaced."""
    namespaces = (vars(owner) for owner in (rules, *type(rules).__mro__))
    nearest = next(own for own in namespaces if {"swap_invariant", "respond", "allows"} & set(own))
    return bool(nearest.get("swap_invariant"))


def ancestor(rules: Rules) -> BuiltIn:
    """The built-in game that `rules` derive from, or else the first."""
    return next((game for game in GAMES if isinstance(rules, type(game.rules))), GAMES[0])


def built_in_lists(
    rules: Rules, length: int | None, queries: str | None, notice: Callable[[str], object]
) -> tuple[str, str | None]:
    """The secrets and the queries for a user who names no secrets."""
    game = ancestor(rules)
    if length and game.rules.one_length and (own := len(read_words(game.secrets)[0])) != length:
        name, other = type(game.rules).__name__, game.any_length.format(length=length)
        notice(f"{name}'s built-in lists have {own} letters, so the secrets are from {other}")
        return other, queries
    return game.secrets, queries or game.queries


def _plays_as(rules: Rules, other: Rules) -> bool:
    own, kind = type(rules), type(other)
    return own.respond is kind.respond and own.allows is kind.allows
