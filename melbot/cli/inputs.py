"""From what the user typed to rules and word lists."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from melbot.cli.output import notice, working
from melbot.core.errors import MelbotError
from melbot.rules import Rules, Wordle
from melbot.rules.names import BUILT_IN_RULES
from melbot.text import counted
from melbot.words import WordList, read_words

if TYPE_CHECKING:
    from melbot.model import Model

WORDLE_LENGTH = 5


class Inputs(NamedTuple):
    words: WordList
    rules: Rules
    queries: WordList | None
    length: int | None

    def keywords(self) -> dict[str, Any]:
        """What `fit` and its like take after the words."""
        return {"rules": self.rules, "queries": self.queries, "length": self.length}


def read_inputs(
    words: str | None, rules: str, queries: str | None, length: int | None, header: bool | None
) -> Inputs:
    """The game that the options name. Wordle's own lists stand in where they fit."""
    game = read_rules(rules)
    check_one_stdin(words, queries)
    if words is None and isinstance(game, Wordle) and length in (None, WORDLE_LENGTH):
        words, queries = "wordle-answers", queries or "wordle-guesses"
    elif words is None and isinstance(game, Wordle):
        notice(
            f"Wordle's built-in lists have {WORDLE_LENGTH} letters, so the secrets are from english"
        )
    secrets = read_list("english" if words is None else words, header)
    inputs = Inputs(secrets, game, None if queries is None else read_list(queries), length)
    _notice_other_lengths(inputs)
    return inputs


def check_one_stdin(*sources: str | None) -> None:
    if sources.count("-") > 1:
        raise MelbotError("only one of the files can come from standard input")


def read_list(source: str, header: bool | None = None) -> WordList:
    words = read_words(source, header=header)
    for message in words.notices:
        notice(message)
    return words


def read_model(path: str, rules: str | None = None) -> "Model":
    from melbot.model import load

    with working("Reading the model"):
        return load(path, rules=None if rules is None else read_rules(rules))


def read_rules(name: str) -> Rules:
    if name in BUILT_IN_RULES:
        return BUILT_IN_RULES[name]
    path, _, class_name = name.rpartition(":")
    if not path.endswith(".py"):
        names = ", ".join(BUILT_IN_RULES)
        raise MelbotError(f"--rules must be {names} or FILE.py:CLASS, not {name!r}")
    from melbot.rules.own_file import rules_from_file

    return rules_from_file(path, class_name)


def read_criterion(name: str) -> str | Callable[..., float]:
    """The function that FILE.py:FUNCTION names. Any other name is left to the learner."""
    from melbot.rules.own_file import defined_in

    path, _, function_name = name.rpartition(":")
    if name.endswith(".py"):
        raise MelbotError(f"--criterion needs the function too: {name}:FUNCTION")
    if not path.endswith(".py"):
        return name
    function = defined_in(path, function_name)
    if not callable(function):
        raise MelbotError(f"{path} has no function named {function_name!r}")
    try:
        inspect.signature(function).bind("sizes")
    except (TypeError, ValueError):
        raise MelbotError(f"{name} must take one argument, the sizes of the groups") from None
    return function


def _notice_other_lengths(inputs: Inputs) -> None:
    lengths = {inputs.length} if inputs.length else set(map(len, inputs.words))
    if inputs.queries is not None and inputs.rules.one_length and len(lengths) == 1:
        unused = sum(len(word) not in lengths for word in inputs.queries)
        if unused and not inputs.length:
            notice(f"{inputs.queries.name}: left out {counted(unused, 'word')} of other lengths")
