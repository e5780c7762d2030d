"""What every strategy file comes down to: a row for each secret."""

import reprlib
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.words import is_word, normalize


class Row(NamedTuple):
    """The queries asked for one secret, and the responses to them if the file states those."""

    line: int
    secret: str
    queries: list[str]
    responses: list[str] | None = None


def is_remark(line: str) -> bool:
    """Whether a line is a comment, or the fence that comes with a copy from Markdown."""
    return line.lstrip().startswith(("#", "```"))


def line_error(line: int, cause: str) -> MelbotError:
    return MelbotError(f"line {line}: {cause}")


def word_on(line: int, text: str) -> str:
    word = normalize(text.strip())
    if not is_word(word):
        raise line_error(line, f"{reprlib.repr(text)} is not a word")
    return word
