"""Keeping users' text as text, wherever it is shown."""


def printable(text: str) -> str:
    r"""`text` with everything that could steer a terminal spelt out; line breaks stay.

    >>> printable("red\x1b[31m")
    'red\\x1b[31m'
    """
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    """Like `printable`, with line breaks spelt out too."""
    return text if text.isprintable() else printable(text).replace("\n", "\\n")


def spreadsheet_cell(text: str) -> str:
    """`text`, marked with an apostrophe if a spreadsheet would take it for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def counted(count: int, singular: str, plural: str = "") -> str:
    """A count with its noun.

    >>> counted(1, "word"), counted(1200, "query", "queries")
    ('1 word', '1,200 queries')
    """
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
