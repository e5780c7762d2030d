"""A strategy as text, for people and for other programs."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from os.path import commonprefix

from melbot.core.checks import check_count
from melbot.core.errors import MelbotError
from melbot.model.model import Model, ModelLike, as_model, forfeits, openings_of
from melbot.model.outline import Branch, all_branches
from melbot.tables import csv_text
from melbot.text import counted, one_line

# The branches within a depth limit, each with a note on what the limit cuts off below it.
Shown = Iterator[tuple[Branch, str]]


def export(model: ModelLike, format: str = "csv", *, max_depth: int | None = None) -> str:
    """The strategy as "csv" (a row per secret), "text" (an outline), "dot" (Graphviz) or "tree".

    "guesses" is "csv" without its header and its first column, as leaderboards take it.
    With `max_depth`, "text" and "dot" show only that many queries of a round.

    >>> from melbot import fit
    >>> print(export(fit(["cat", "cot", "dog"]), "text"), end="")
    _ _ _  ask cat  (3 candidates)
      _ _ _  ask dog
      c _ t  ask cot
    """
    model = as_model(model)
    if not isinstance(format, str) or format not in [*WRITERS, *VIEWS]:
        raise MelbotError(f"format must be one of csv, text, dot, tree, guesses, not {format!r}")
    check_depth(format, max_depth)
    if format in WRITERS:
        return WRITERS[format](model)
    return VIEWS[format](_down_to(model, max_depth or model.max_queries))


def check_depth(format: str, max_depth: int | None) -> None:
    if max_depth is not None:
        check_count("max_depth", max_depth)
        if format not in VIEWS:
            raise MelbotError(f"{format} holds whole rounds: a depth limit is for text and dot")


def _down_to(model: Model, max_depth: int) -> Shown:
    for branch in all_branches(openings_of(model)):
        if branch.depth <= max_depth:
            hidden = len(branch.children) if branch.depth == max_depth else 0
            yield branch, f"{counted(hidden, 'group')} not shown" if hidden else ""


def write_csv(model: Model) -> str:
    rows = [[secret, *model.path(secret)] for secret in model.secrets]
    for secret, *path in rows:
        if secret not in path and forfeits(model, secret):
            raise MelbotError(
                f"the csv format cannot hold a round that ends in an index outside the list "
                f"({secret!r}): export as text, or save the model"
            )
    return csv_text([["secret", *(f"query_{n}" for n in range(1, max(map(len, rows))))], *rows])


def write_guesses(model: Model) -> str:
    return csv_text(_winning_path(model, secret, "guesses") for secret in model.secrets)


def write_tree(model: Model) -> str:
    """Whatever a line shares with the one above is left blank, among secrets of one length."""
    rounds = sorted((len(secret), _tree_fields(model, secret)) for secret in model.secrets)
    lines = []
    for (length_above, above), (length, fields) in pairwise([(0, []), *rounds]):
        shared = commonprefix([above, fields]) if length == length_above else []  # noqa: RUF071
        indent = sum(len(field) + 1 for field in shared)
        lines.append(" " * indent + " ".join(fields[len(shared) :]) + "\n")
    return "".join(lines)


def _tree_fields(model: Model, secret: str) -> list[str]:
    fields = []
    for number, query in enumerate(_winning_path(model, secret, "tree"), 1):
        response = compact(model.rules.respond(query, secret))
        colon = ":" if response[-1:] in "0123456789:" else ""
        fields += [one_line(query), f"{response}{colon}{number}"]
    return fields


def compact(response: str) -> str:
    """A response as a `tree` spells it: without spaces, since those separate the fields."""
    return one_line("".join(response.split()))


def _winning_path(model: Model, secret: str, format: str) -> list[str]:
    """The queries of a round, for a format that knows the secret only as the last of them."""
    path = model.path(secret)
    if secret not in path:
        raise MelbotError(
            f"the {format} format cannot hold a lost round ({secret!r}): export as csv"
        )
    return path


def write_outline(shown: Shown) -> str:
    return "".join(one_line(_outline_line(*each)) + "\n" for each in shown)


def _outline_line(branch: Branch, cut: str) -> str:
    parts = [branch.response, f"ask {branch.query}" if branch.query else "forfeit"]
    if len(branch.candidates) > 1:
        parts.append(f"({counted(len(branch.candidates), 'candidate')})")
    if branch.lost:
        parts.append(f"loses {', '.join(branch.lost)}")
    if cut:
        parts.append(f"... {cut}")
    return "  " * (branch.depth - 1) + "  ".join(parts)


def write_dot(shown: Shown) -> str:
    """Each query is a box, in bold where it can win. Each response is an edge."""
    lines = ["digraph strategy {", "rankdir=LR", "node [shape=box]", '0 [label="start"]']
    ancestors = [0]
    for number, (branch, cut) in enumerate(shown, 1):
        ancestors[branch.depth :] = [number]
        style = "bold" if branch.wins else "dashed" if branch.query else "dotted"
        lines.append(f"{number} [label={_dot_string(branch.query or '(forfeit)')} style={style}]")
        lines.append(f"{ancestors[-2]} -> {number} [label={_dot_string(branch.response)}]")
        if cut:
            lines.append(f"cut{number} [label={_dot_string(cut)} shape=plaintext]")
            lines.append(f"{number} -> cut{number} [style=dotted]")
    return "\n  ".join(lines) + "\n}\n"


def _dot_string(text: str) -> str:
    # Graphviz expands backslash escapes and HTML entities, even in a quoted label.
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return f'"{one_line(text).translate(escapes)}"'


WRITERS: dict[str, Callable[[Model], str]] = {
    "csv": write_csv,
    "tree": write_tree,
    "guesses": write_guesses,
}
VIEWS: dict[str, Callable[[Shown], str]] = {"text": write_outline, "dot": write_dot}
