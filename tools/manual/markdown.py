"""Help texts and docstrings, which are plain text, as Markdown."""

import re
import textwrap

# A row of aligned columns: a name or several, a gap of two spaces or more, and their meaning.
ROW = re.compile(r"^(\S+(?: \S+)*) {2,}(?=\S)", re.M)


def escaped(text: str) -> str:
    """Text in which only `code` is markup, so that a mask such as _o_ stays as it is."""
    return re.sub(r"(`[^`]+`)|[\\*_<>\[\]#|&]", lambda found: found[1] or "\\" + found[0], text)


def fenced(kind: str, text: str) -> str:
    """A block of code, or a directive. Its fence is longer than any within it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"\n{fence}{kind}\n{text.rstrip()}\n{fence}\n"


def definition(term: str, meaning: str) -> str:
    return f"`{term}`\n: {escaped(' '.join(meaning.split()))}\n"


def from_docstring(docstring: str) -> str:
    """Examples and indented paragraphs become code, and aligned columns a list of definitions."""
    return "\n\n".join(map(_paragraph, docstring.split("\n\n")))


def _paragraph(text: str) -> str:
    if text.startswith(">>>"):
        return fenced("pycon", re.sub(r"(\n\.\.\.)? *# doctest:.*", "", text))
    if text.startswith(" "):
        return fenced("text", textwrap.dedent(text))
    prose, *cells = ROW.split(text)
    return "\n".join([escaped(prose), *map(definition, cells[::2], cells[1::2])])
