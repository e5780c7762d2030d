"""How a model shows itself in a notebook: plain HTML, with no script and no library."""

from collections.abc import Iterable
from html import escape

from melbot.model.model import Model
from melbot.model.outline import Branch, outline
from melbot.text import counted, one_line

# Notebooks typeset whatever stands between dollar signs, except under these classes.
NO_MATH = "tex2jax_ignore mathjax_ignore"
HEADINGS = "Letters", "Secrets", "Opens with", "Total", "Average", "Worst", "Lost"
# How many of the largest groups can be unfolded at each level.
BRANCHES = 6, 3


def model_html(model: Model) -> str:
    """A row of figures for each length, and the top of the tree to unfold."""
    openings = outline(model)
    limit = counted(model.max_queries, "query", "queries")
    title = f"Model for {model.rules.name}: {counted(len(model.secrets), 'secret')}"
    settings = (f"{name}={value}" for name, value in model.settings.items() if value is not None)
    rows = [_row("th", HEADINGS)]
    rows += [_figures(len(each.candidates[0]), each.query, [each]) for each in openings]
    if len(openings) > 1:
        rows.append(_figures("All", "", openings))
    top = "".join(_folded(opening, BRANCHES) for opening in openings)
    return (
        f'<div class="{NO_MATH}"><p><b>{_text(title)}</b>, at most {limit} a round<br>'
        f"{_text(', '.join(settings))}</p><table>{''.join(rows)}</table>"
        f"<details><summary>The top of the tree</summary>{top}</details></div>"
    )


def _figures(letters: int | str, query: str, openings: list[Branch]) -> str:
    branches = [branch for opening in openings for branch in opening.walk()]
    secrets = sum(len(opening.candidates) for opening in openings)
    total = sum(len(branch.candidates) for branch in branches)
    worst = max(branch.depth for branch in branches)
    lost = sum(len(branch.lost) for branch in branches)
    average = f"{total / secrets:.3f}"
    return _row("td", [letters, f"{secrets:,}", query, f"{total:,}", average, worst, f"{lost:,}"])


def _folded(branch: Branch, branches: tuple[int, ...]) -> str:
    size = counted(len(branch.candidates), "candidate")
    line = f"<code>{_text(branch.response)}</code> ask <b>{_text(branch.query)}</b> ({size})"
    if not (branches and branch.children):
        return _indented(line)
    groups = sorted(branch.children.values(), key=lambda group: -len(group.candidates))
    shown = [_folded(group, branches[1:]) for group in groups[: branches[0]]]
    if hidden := len(groups) - len(shown):
        shown.append(_indented(f"<i>{counted(hidden, 'more group')}</i>"))
    return _indented(f"<details><summary>{line}</summary>{''.join(shown)}</details>")


def _indented(html: str) -> str:
    return f'<div style="margin-left:1.5em">{html}</div>'


def _row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_text(str(cell))}</{tag}>" for cell in cells) + "</tr>"


def _text(text: str) -> str:
    return escape(one_line(text))
