"""A comparison as text. Names and errors are users' text, so each format has its own escaping."""

import csv
import html
import io
import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.cells import cell_len

from melbot.evaluation.figures import format_win_rate, seconds
from melbot.explore.comparison_rows import Row
from melbot.text import counted, one_line, spreadsheet_cell

if TYPE_CHECKING:
    from melbot.explore.comparison import Comparison

HEADINGS = ["Strategy", "Time (s)", "Size (B)", "Average", "Total", "Worst", "Win rate"]
CSV_COLUMNS = [
    *("name", "kind", "status", "criterion", "lookahead", "width", "balance"),
    *("fit_seconds", "pickle_bytes", "total", "average", "win_rate", "worst", "lost_count"),
    *("error", "warnings"),
]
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


def as_table(comparison: "Comparison") -> str:
    lines = ["  ".join(cells).rstrip() for cells in _aligned(_grid(comparison, str))]
    notes = _notes(comparison, str)
    return _lines(_caption(comparison), "", *lines, *([""] if notes else []), *notes)


def as_markdown(comparison: "Comparison") -> str:
    grid = _aligned(_grid(comparison, _markdown))
    first, *others = ["-" * (len(heading) - 1) for heading in grid[0]]
    grid.insert(1, [f":{first}", *(f"{dashes}:" for dashes in others)])
    table = [f"| {' | '.join(cells)} |" for cells in grid]
    return _lines(*table, *(f"\n{note}" for note in _notes(comparison, _markdown)))


def as_latex(comparison: "Comparison") -> str:
    """A `tabular` that needs no package."""
    headings, *rows = [" & ".join(cells) + r" \\" for cells in _aligned(_grid(comparison, _latex))]
    begin, rule = r"\begin{tabular}{l" + "r" * (len(HEADINGS) - 1) + "}", r"\hline"
    notes = (f"\n{note}" for note in _notes(comparison, _latex))
    return _lines(begin, rule, headings, rule, *rows, rule, r"\end{tabular}", *notes)


def as_csv(comparison: "Comparison") -> str:
    """Figures at full precision, under the names that JSON gives them."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(CSV_COLUMNS)
    for row in comparison.rows:
        fields = row.to_dict() | row.settings | {"warnings": ". ".join(row.warnings)}
        fields["lost_count"] = len(row.figures.lost) if row.figures else None
        cells = map(fields.get, CSV_COLUMNS)
        writer.writerow(spreadsheet_cell(one_line(c)) if isinstance(c, str) else c for c in cells)
    return text.getvalue()


def as_json(comparison: "Comparison") -> str:
    return json.dumps(comparison.to_dict()) + "\n"


def as_html(comparison: "Comparison") -> str:
    """For notebooks. The classes keep MathJax from reading a name's `$` as mathematics."""
    headings, *rows = _grid(comparison, html.escape)
    body = "".join(_html_row("td", cells) for cells in rows)
    notes = "".join(f"<p>{note}</p>" for note in _notes(comparison, html.escape))
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(_caption(comparison))}</p>'
        f"<table><thead>{_html_row('th', headings)}</thead><tbody>{body}</tbody></table>"
        f"{notes}</div>"
    )


def _html_row(tag: str, cells: list[str]) -> str:
    sides = ["left", *["right"] * (len(cells) - 1)]
    tagged = (
        f'<{tag} style="text-align: {side}">{cell}</{tag}>'
        for side, cell in zip(sides, cells, strict=True)
    )
    return f"<tr>{''.join(tagged)}</tr>"


def _caption(comparison: "Comparison") -> str:
    secrets = counted(comparison.secrets, "secret")
    limit = counted(comparison.max_queries, "query", "queries")
    return one_line(f"{secrets}, {comparison.rules} rules, at most {limit} a round")


def _grid(comparison: "Comparison", escape: Callable[[str], str]) -> list[list[str]]:
    rows = [[escape(one_line(row.name)), *map(escape, _figures(row))] for row in comparison.rows]
    return [HEADINGS, *rows]


def _figures(row: Row) -> list[str]:
    if (figures := row.figures) is None:
        return ["failed", *["-"] * (len(HEADINGS) - 2)]
    return [
        "-" if figures.fit_seconds is None else seconds(figures.fit_seconds),
        "-" if figures.pickle_bytes is None else f"{figures.pickle_bytes:,}",
        f"{figures.average:.4f}",
        f"{figures.total:,}",
        str(figures.worst),
        format_win_rate(len(figures.lost), len(figures.rounds)).partition(" ")[0],
    ]


def _notes(comparison: "Comparison", escape: Callable[[str], str]) -> list[str]:
    """What does not fit in a cell. A label comes first, so that no name can start a line."""
    return [
        f"{label}: {escape(one_line(row.name))}: {escape(one_line(message))}"
        for row in comparison.rows
        for label, message in [("Failed", row.error), *(("Warning", w) for w in row.warnings)]
        if message
    ]


def _aligned(grid: list[list[str]]) -> list[list[str]]:
    """Cells padded to their column's width on a terminal: names to the left, figures right."""
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]

    def padded(at: int, cell: str) -> str:
        padding = " " * (widths[at] - cell_len(cell))
        return padding + cell if at else cell + padding

    return [[padded(at, cell) for at, cell in enumerate(cells)] for cells in grid]


def _markdown(text: str) -> str:
    r"""`text` as the literal content of a table's cell or a paragraph.

    >>> print(_markdown("__init__|*.py"))
    \_\_init\_\_\|\*.py
    """
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text)


def _latex(text: str) -> str:
    r"""`text` as LaTeX sets it literally.

    >>> print(_latex("100%_a--b.py"))
    100\%\_a-{}-b.py
    """
    # Two hyphens would join into a dash, and two commas into a low quotation mark.
    return re.sub(r"([-,])(?=\1)", r"\1{}", text.translate(LATEX_ESCAPES))


def _lines(*lines: str) -> str:
    return "\n".join(lines) + "\n"


WRITERS: dict[str, Callable[["Comparison"], str]] = {
    "table": as_table,
    "csv": as_csv,
    "markdown": as_markdown,
    "latex": as_latex,
    "json": as_json,
}
