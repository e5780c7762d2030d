"""How a model shows itself in a notebook: plain HTML, with no script and no library."""

from collections.abc import Mapping

from melbot.model.outline import Branch, all_branches
from melbot.problem import Problem
from melbot.problem.worth import summed
from melbot.tables import TextTable, html_text, notebook_html
from melbot.text import counted

HEADINGS = "Letters", "Secrets", "Opens with", "Total", "Average", "Worst", "Lost"
# How many of the largest groups can be unfolded at each level.
BRANCHES = 6, 3


def model_html(openings: list[Branch], settings: Mapping[str, object]) -> str:
    """A row of figures for each length, and the top of the tree to unfold."""
    problem = openings[0].problem
    limit = counted(problem.max_queries, "query")
    title = f"Model for {problem.rules.name}: {counted(len(problem.secrets), 'secret')}"
    made_by = ", ".join(f"{name}={value}" for name, value in settings.items() if value is not None)
    rows = [_row(problem, str(each.length), each.query, [each]) for each in openings]
    if len(openings) > 1:
        rows.append(_row(problem, "All", "", openings))
    headings = [*HEADINGS, "Weighted average"] if problem.weights else HEADINGS
    top = "".join(_folded(opening, BRANCHES) for opening in openings)
    return notebook_html(
        f"<p><b>{html_text(title)}</b>, at most {limit} a round<br>{html_text(made_by)}</p>",
        TextTable(headings, rows, left=(2,)).html(),
        f"<details><summary>The top of the tree</summary>{top}</details>",
    )


def _row(problem: Problem, letters: str, query: str, openings: list[Branch]) -> list[str]:
    secrets = [secret for opening in openings for secret in opening.candidates]
    branches = all_branches(openings)
    _, lost, total, weighted_total, _ = summed(branch.share for branch in branches)
    worst = max(each.charged if each.lost else each.depth for each in branches)
    figures = f"{total:,}", f"{total / len(secrets):.3f}", str(worst), f"{lost:,}"
    row = [letters, f"{len(secrets):,}", query, *figures]
    if problem.weights:
        mass = problem.weight_of(secrets)
        row.append(f"{weighted_total / mass:.3f}" if mass else "-")
    return row


def _folded(branch: Branch, branches: tuple[int, ...]) -> str:
    size = counted(len(branch.candidates), "candidate")
    action = f"ask <b>{html_text(branch.query)}</b>" if branch.query else "forfeit"
    line = f"<code>{html_text(branch.response)}</code> {action} ({size})"
    if not (branches and branch.children):
        return _indented(line)
    groups = sorted(branch.children.values(), key=lambda group: -len(group.candidates))
    shown = [_folded(group, branches[1:]) for group in groups[: branches[0]]]
    if hidden := len(groups) - len(shown):
        shown.append(_indented(f"<i>{counted(hidden, 'more group')}</i>"))
    return _indented(f"<details><summary>{line}</summary>{''.join(shown)}</details>")


def _indented(html: str) -> str:
    return f'<div style="margin-left:1.5em">{html}</div>'
