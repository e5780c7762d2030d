"""What every strategy file comes down to: a round for each secret."""

import reprlib
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.model.model import Model
from melbot.words.letters import Alphabet


class StatedRound(NamedTuple):
    """The queries asked for one secret, and the responses to them if the file states those."""

    line: int
    secret: str
    queries: list[str]
    responses: list[str] | None = None


def winning_path(model: Model, secret: str, format: str) -> list[str]:
    """The queries of a round, for a format that knows the secret only as the last of them."""
    path = model.path(secret)
    if secret not in path:
        raise MelbotError(
            f"the {format} format cannot hold a lost round ({secret!r}): export as csv"
        )
    return path


def is_remark(line: str) -> bool:
    """Whether a line is a comment, or the fence that comes with a copy from Markdown."""
    return line.lstrip().startswith(("#", "```"))


class LineError(MelbotError):
    """A fault on one line. Whoever knows the file's name puts that before it."""

    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"line {line}: {cause}")


def word_on(line: int, text: str, alphabet: Alphabet) -> str:
    word = alphabet.spell(text.strip())
    if not alphabet.is_word(word):
        fault = alphabet.fault(word)
        raise LineError(line, f"{reprlib.repr(text)} is not a word{f': {fault}' if fault else ''}")
    return word
