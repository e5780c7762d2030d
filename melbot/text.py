"""Keeping users' text as text, wherever it is shown."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from melbot.core.errors import MelbotError

MAX_QUOTED = 40
# Where a spreadsheet may see a formula start. One that splits at semicolons, as in much of Europe,
# starts a cell at each, whatever quotes stand around it.
_CELL_START, _FORMULA = r"(?:^|(?<=;))", r"""(?=[\s"]*[-=+@])"""
# A line break, and the zero-width joiners, which are part of Persian and Indic spelling.
_HARMLESS = "\n\u200c\u200d"


def printable(text: str) -> str:
    r"""`text` with everything that could steer a terminal spelt out; line breaks stay.

    >>> printable("red\x1b[31m")
    'red\\x1b[31m'
    """
    return "".join(c if c.isprintable() or c in _HARMLESS else ascii(c)[1:-1] for c in str(text))


def one_line(text: str) -> str:
    """Like `printable`, with line breaks spelt out too."""
    return str(text) if text.isprintable() else printable(text).replace("\n", "\\n")


def quoted(text: str) -> str:
    r"""`text` as a message shows it: escaped, and cut short if it is long.

    >>> quoted("a\tb"), len(quoted("a" * 999))
    ("'a\\tb'", 43)
    """
    return repr(text if len(text) <= MAX_QUOTED else text[:MAX_QUOTED] + "…")


def spreadsheet_cell(text: str) -> str:
    """`text`, with an apostrophe wherever a spreadsheet might take what follows for a formula.

    >>> print(spreadsheet_cell("=1+1"), spreadsheet_cell("x;=1+1.py"))
    '=1+1 x;'=1+1.py
    """
    return re.sub(_CELL_START + _FORMULA, "'", text)


def from_spreadsheet(cell: str) -> str:
    """The text that `spreadsheet_cell` was given."""
    return re.sub(f"{_CELL_START}'{_FORMULA}", "", cell) if "'" in cell else cell


def counted(count: float, singular: str) -> str:
    """A count with its noun.

    >>> counted(1, "word"), counted(1200, "query")
    ('1 word', '1,200 queries')
    """
    plural = re.sub("ry$", "rie", singular) + "s"
    return f"{count:,} {singular if count == 1 else plural}"


def first_of(words: Sequence[str], most: int = 6) -> str:
    """A list that is cut short, unless that would hide only one word.

    >>> first_of("abc", 2), first_of("abcd", 2)
    ('a, b, c', 'a, b and 2 more')
    """
    if len(words) <= most + 1:
        return ", ".join(words)
    return f"{', '.join(words[:most])} and {len(words) - most:,} more"


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place`, such as a file's name, before the message of any `MelbotError` from within."""
    try:
        yield
    except MelbotError as error:
        raise MelbotError(f"{place}: {error}") from None
