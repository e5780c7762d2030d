"""Rows of cells as text. Cells may be users' text, so each format has its own escaping."""

import html
import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from melbot.text import one_line, printable, spreadsheet_cell

# What a spreadsheet puts between cells, the likeliest first.
CSV_DELIMITERS = ",;\t"
LABEL_WIDTH = 17
# Notebooks typeset whatever stands between dollar signs, except under these classes.
NO_MATH = "tex2jax_ignore mathjax_ignore"
LATEX_ESCAPES = str.maketrans(
    {
        **{char: "\\" + char for char in "{}$&#%_"},
        # The line break of the row before would take these for its own arguments.
        **{char: "{" + char + "}" for char in "[]*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",
    }
)


@dataclass(frozen=True)
class TextTable:
    """Headings and rows. The columns in `left` hold words; the others, figures, go to the right.

    >>> print(TextTable(["opener", "total"], [["salet", "7,920"], ["at", "3"]]).plain())
    opener  total
    salet   7,920
    at          3
    """

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: Container[int] = (0,)

    def plain(self) -> str:
        """By hand, as is Markdown, since the scripts in `eval/` show both with numpy alone."""
        return "\n".join("  ".join(cells).rstrip() for cells in self._aligned(str))

    def markdown(self) -> str:
        headings, *rows = self._aligned(markdown_text)
        dashes = ("-" * max(len(heading) - 1, 1) for heading in headings)
        lines = headings, map(str.format, self._by_side(":{}", "{}:"), dashes), *rows
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

    def latex(self) -> str:
        """A `tabular` that needs no package."""
        return self._tabulated("latex_raw", latex_text)

    def html(self) -> str:
        unpadded = re.sub("(?<=>) +| +(?=<)", "", self._tabulated("html", str))
        # A notebook sets cells to the right, unless they say otherwise.
        return re.sub("<(t[dh])>", r'<\1 style="text-align: left">', unpadded)

    def _tabulated(self, form: str, escape: Callable[[str], str]) -> str:
        """Left to itself, tabulate would turn `007` into `7`, and escape only HTML in full."""
        from tabulate import tabulate

        headings, *rows = self._cells(escape)
        sides = self._by_side("left", "right")
        return tabulate(rows, headings, form, disable_numparse=True, colalign=sides)

    def _aligned(self, escape: Callable[[str], str]) -> Iterable[Sequence[str]]:
        columns = zip(*self._cells(escape), strict=True)
        padded = map(_padded, columns, self._by_side(str.ljust, str.rjust))
        return zip(*padded, strict=True)

    def _cells(self, escape: Callable[[str], str]) -> list[list[str]]:
        return [[escape(one_line(cell)) for cell in row] for row in (self.headings, *self.rows)]

    def _by_side(self, left: Any, right: Any) -> list[Any]:
        """For each column, the one of the two that fits it."""
        return [left if at in self.left else right for at in range(len(self.headings))]


def _padded(cells: Sequence[str], justify: Callable[[str, int], str]) -> list[str]:
    width = max(map(screen_width, cells))
    return [justify(cell, len(cell) + width - screen_width(cell)) for cell in cells]


def labelled(rows: dict[str, str]) -> str:
    """Labels in one column and their texts in another, leaving out the empty ones."""
    margin = "\n" + " " * LABEL_WIDTH
    lines = (label.ljust(LABEL_WIDTH) + t.replace("\n", margin) for label, t in rows.items() if t)
    return printable("\n".join(lines))


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """A line for each row. No cell can pass for a formula, and None is an empty one."""
    return "".join(",".join(map(_csv_cell, row)) + "\n" for row in rows)


def _csv_cell(cell: object) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    text = spreadsheet_cell(one_line(cell))
    # The csv module would leave a semicolon bare, and LibreOffice splits at those too.
    is_bare = set(text).isdisjoint(f'{CSV_DELIMITERS}"')
    return text if is_bare else '"' + text.replace('"', '""') + '"'


def screen_width(text: str) -> int:
    """The columns that `text` fills. Rich would give none to an Indic vowel sign that takes one.

    >>> screen_width("cat"), screen_width("猫"), screen_width("कुल")
    (3, 2, 2)
    """
    spacing = (char for char in str(text) if unicodedata.category(char) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in spacing)


def html_text(text: str) -> str:
    return html.escape(one_line(text))


def notebook_html(*parts: str) -> str:
    """Pieces of HTML as one output of a notebook."""
    return f'<div class="{NO_MATH}">{"".join(parts)}</div>'


def markdown_text(text: str) -> str:
    r"""`text` as the literal content of a table's cell or a paragraph.

    >>> print(markdown_text("__init__|*.py"))
    \_\_init\_\_\|\*.py
    """
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text)


def latex_text(text: str) -> str:
    r"""`text` as LaTeX sets it literally.

    >>> print(latex_text("100%_a--b.py"))
    100\%\_a-{}-b.py
    """
    # Two hyphens would join into a dash, and two commas into a low quotation mark.
    return re.sub(r"([-,])(?=\1)", r"\1{}", text.translate(LATEX_ESCAPES))
