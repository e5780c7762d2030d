"""A strategy as text, for people and for other programs."""

from collections.abc import Callable

from melbot.core.errors import MelbotError
from melbot.model.csv_format import write_csv
from melbot.model.model import Model, as_model
from melbot.model.outline import Branch, all_branches
from melbot.model.tree_format import write_tree
from melbot.text import counted, one_line


def export(model: Model, format: str = "csv") -> str:
    """The strategy as "csv" (a row per secret), "text" (an outline), "dot" (Graphviz) or "tree".

    >>> from melbot import fit
    >>> print(export(fit(["cat", "cot", "dog"]), "text"), end="")
    _ _ _  ask cat  (3 candidates)
      _ _ _  ask dog
      c _ t  ask cot
    """
    model = as_model(model)
    if not isinstance(format, str) or format not in WRITERS:
        raise MelbotError(f"format must be one of {', '.join(WRITERS)}, not {format!r}")
    return WRITERS[format](model)


def write_outline(model: Model) -> str:
    branches = all_branches(model.problem, model.tree)
    return "".join(one_line(_outline_line(branch)) + "\n" for branch in branches)


def _outline_line(branch: Branch) -> str:
    line = f"{'  ' * (branch.depth - 1)}{branch.response}  ask {branch.query}"
    if len(branch.candidates) > 1:
        line += f"  ({counted(len(branch.candidates), 'candidate')})"
    return line + (f"  loses {', '.join(branch.lost)}" if branch.lost else "")


def write_dot(model: Model) -> str:
    """Each query is a box, in bold where it can win. Each response is an edge."""
    lines = ["digraph strategy {", "rankdir=LR", "node [shape=box]", '0 [label="start"]']
    ancestors = [0]
    branches = all_branches(model.problem, model.tree)
    for number, branch in enumerate(branches, 1):
        ancestors[branch.depth :] = [number]
        style = "bold" if branch.wins else "dashed"
        lines.append(f"{number} [label={_dot_string(branch.query)} style={style}]")
        lines.append(f"{ancestors[-2]} -> {number} [label={_dot_string(branch.response)}]")
    return "\n  ".join(lines) + "\n}\n"


def _dot_string(text: str) -> str:
    # Graphviz expands backslash escapes and HTML entities, even in a quoted label.
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return f'"{one_line(text).translate(escapes)}"'


WRITERS: dict[str, Callable[[Model], str]] = {
    "csv": write_csv,
    "text": write_outline,
    "dot": write_dot,
    "tree": write_tree,
}
