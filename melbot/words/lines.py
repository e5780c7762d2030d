"""The lines of a text that say something, and the headings above them."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from melbot.text import quoted
from melbot.words.entries import are_letters
from melbot.words.list_file import ListFile, mostly, spread

# `#` is no comment in `c#`, which must not turn into the word `c`, or in a cell such as `#N/A`.
_COMMENT = r'(?m)(?:^[ \t"]*|[ \xa0]|[\t,;|](?=# ))#.*'
# Where a column is picked, `#1` and `#ff0000` are cells. So a comment then needs a space.
_TABLE_COMMENT = r'(?m)(?:^"?| )#+(?: (?! *\|).*|$)'
# Without a space after its sign, a comment may have been meant as a word or a row.
_DOUBTFUL_COMMENT = r'(?m)^(?:[^#\n]* |[\t"]*)#\w.*'
# The rule under the header of Markdown's table, and Excel's hint at its delimiter.
_MARKUP = r'(?m)^(?![^-|: "s])(?:(?=.*\|)[|: ]*---[-|: ]*|"?sep=."?[,;]*)$'
# `#` is no comment as the heading of a column of row numbers, as in `#,name`.
_NUMBER_SIGN = r'(?m)^"?#"?(?=([,;\t]).*\n"?[0-9]+"?\1)'
# A row that has a line break in a quoted cell, from that cell on. The limit, and the
# ban on tabs, keep stray quotes from pairing.
_BROKEN_ROW = r"""(?mx)
    " (?: (?<=[,;\t]") | (?<![^\n]") (?P<first>) ) (?![,;\n])
    (?:[^"\t\n]|""){1,2000} \n (?:[^"\t]|""){0,2000}
    " (?= [,;\t] | (?(first) (?!) | $ ) ) (?: [^"\n] | "[^"\t]{0,2000}" )*
"""
_BULLET = re.compile(r"^\s*(?:[-*+•]|[0-9]+\))\s+(?=\S)")
# Two words in a row, each with an indented phrase under it.
_DEFINED = r"(?m)^(?:\w+\n[ \t]+\w\S* .*\n(?:[ \t].*\n)*){2}"


class Lines(NamedTuple):
    """Lines without their comments, and the number of each in the file."""

    numbers: Sequence[int]
    texts: list[str]

    def cited(self, at: int) -> str:
        return f"line {self.numbers[at]}, {quoted(self.texts[at].strip())}"

    def after(self, count: int) -> "Lines":
        return Lines(self.numbers[count:], self.texts[count:])

    def where(self, facts: Sequence[object]) -> "Lines":
        return Lines._make(list(compress(each, facts)) for each in self)

    def sample(self) -> list[str]:
        """Enough lines to tell a file's shape, and enough of a line to tell its own."""
        return [text[:2000] for text in spread(self.texts)]


def content_lines(text: str, file: ListFile) -> Lines:
    """The lines of `text` but for comments, blank lines, empty rows and markup."""
    texts = text.rstrip().split("\n")
    numbers = range(1, len(texts) + 1)
    if are_letters(texts):
        return Lines(numbers, texts)
    # Blank lines keep the rows after a broken one at their numbers.
    text = re.sub(
        _BROKEN_ROW, lambda row: row[0].replace("\n", " ") + "\n" * row[0].count("\n"), text
    )
    text = re.sub(_MARKUP, "", text)
    if "#" in text:
        text = _without_comments(re.sub(_NUMBER_SIGN, "number", text), file)
    texts = text.split("\n")
    return Lines(numbers, texts).where([line.strip().strip(' \t",;|，、،') for line in texts])


def _without_comments(text: str, file: ListFile) -> str:
    if file.key:
        return re.sub(_TABLE_COMMENT, "", text)
    if found := re.search(_DOUBTFUL_COMMENT, text):
        number = text.count("\n", 0, found.start()) + 1
        file.note(
            f"in line {number}, {quoted(found[0])}, and any like it, took # to start a comment; "
            "remove it to keep what follows, or in a table pick the column of words"
        )
    return re.sub(_COMMENT, "", text)


def only_items(lines: Lines, file: ListFile) -> Lines:
    """Of a list with bullets its items, and of a glossary its words. Other lines as they are."""
    sample = lines.sample()
    if mostly(_BULLET.match(line) for line in sample if line[-1] != ":"):
        are_items = [bool(_BULLET.match(line)) for line in lines.texts]
        lines.texts[:] = (_BULLET.sub("", line) for line in lines.texts)
    elif re.search(_DEFINED, "\n".join(sample) + "\n"):
        are_items = [not line[0].isspace() for line in lines.texts]
    else:
        return lines
    if file.header is False or all(are_items):
        return lines
    file.note(
        f"passed over {lines.cited(are_items.index(False))}, and any other line with no item of "
        "the list; --no-header keeps them"
    )
    file.header = file.header and are_items[0]
    return lines.where(are_items)
