"""Keeping users' text as text, wherever it is shown."""

MAX_QUOTED = 40


def printable(text: str) -> str:
    r"""`text` with everything that could steer a terminal spelt out; line breaks stay.

    >>> printable("red\x1b[31m")
    'red\\x1b[31m'
    """
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    """Like `printable`, with line breaks spelt out too."""
    return text if text.isprintable() else printable(text).replace("\n", "\\n")


def quoted(text: str) -> str:
    r"""`text` as a message shows it: escaped, and cut short if it is long.

    >>> quoted("a\tb"), len(quoted("a" * 999))
    ("'a\\tb'", 43)
    """
    return repr(text if len(text) <= MAX_QUOTED else text[:MAX_QUOTED] + "…")


def spreadsheet_cell(text: str) -> str:
    """`text`, marked with an apostrophe if a spreadsheet would take it for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def counted(count: int, singular: str, plural: str = "") -> str:
    """A count with its noun.

    >>> counted(1, "word"), counted(1200, "query", "queries")
    ('1 word', '1,200 queries')
    """
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
