"""A strategy as text, for people and for other programs."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from os.path import commonprefix

from melbot.core.checks import bad_option, check_count
from melbot.core.errors import MelbotError
from melbot.model.model import Model, ModelLike, as_model, openings_of, round_of
from melbot.model.outline import Branch, all_branches
from melbot.tables import csv_text
from melbot.text import counted, one_line

# Graphviz expands backslash escapes and HTML entities, even in a quoted label.
DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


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
    if format not in [*WRITERS, *VIEWS]:
        raise bad_option("format", format, "one of csv, text, dot, tree, guesses")
    check_depth(format, max_depth)
    if format in WRITERS:
        return WRITERS[format](model)
    depth = max_depth or model.max_queries
    shown = [branch for branch in all_branches(openings_of(model)) if branch.depth <= depth]
    return "".join(line + "\n" for line in VIEWS[format](shown, depth))


def check_depth(format: str, max_depth: int | None) -> None:
    if max_depth is not None:
        check_count("max_depth", max_depth)
        if format not in VIEWS:
            raise MelbotError(f"{format} holds whole rounds: a depth limit is for text and dot")


def write_csv(model: Model) -> str:
    rows = [[secret, *round_of(model, secret)] for secret in model.secrets]
    for row in rows:
        if not row[-1]:
            raise MelbotError(
                f"the csv format cannot hold a round that ends in an index outside the list "
                f"({row[0]!r}): export as text, or save the model"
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
    for turn, query in enumerate(_winning_path(model, secret, "tree"), 1):
        fields += [one_line(query), numbered(model.rules.respond(query, secret), turn)]
    return fields


def numbered(response: str, turn: int) -> str:
    """A response as a `tree` spells it. Spaces would pass for the ends of fields.

    >>> numbered("c _ t", 1), numbered("3", 2)
    ('c_t1', '3:2')
    """
    compact = one_line("".join(response.split()))
    return f"{compact}:{turn}" if compact[-1:] in "0123456789:" else f"{compact}{turn}"


def _winning_path(model: Model, secret: str, format: str) -> list[str]:
    """The queries of a round, for a format that knows the secret only as the last of them."""
    path = model.path(secret)
    if secret not in path:
        raise MelbotError(
            f"the {format} format cannot hold a lost round ({secret!r}): export as csv"
        )
    return path


def _cut_off(branch: Branch, max_depth: int) -> str:
    """A note on what the limit hides below this branch, if anything."""
    is_cut = branch.children and branch.depth == max_depth
    return f"{counted(len(branch.children), 'group')} not shown" if is_cut else ""


def outline_lines(branches: list[Branch], max_depth: int) -> Iterator[str]:
    for branch in branches:
        line = branch.response + (f"  ask {branch.query}" if branch.query else "  forfeit")
        if len(branch.candidates) > 1:
            line += f"  ({len(branch.candidates):,} candidates)"
        if branch.lost:
            line += f"  loses {', '.join(branch.lost)}"
        if cut := _cut_off(branch, max_depth):
            line += f"  ... {cut}"
        yield "  " * (branch.depth - 1) + one_line(line)


def dot_lines(branches: list[Branch], max_depth: int) -> Iterator[str]:
    """Each query is a box, in bold where it can win. Each response is an edge."""
    yield 'digraph strategy {\n  rankdir=LR\n  node [shape=box]\n  0 [label="start"]'
    for branch in branches:
        node, label = branch.index, _dot_string(branch.query or "(forfeit)")
        style = "bold" if branch.wins else "dashed" if branch.query else "dotted"
        yield f"  {node} [label={label} style={style}]"
        yield f"  {branch.parent} -> {node} [label={_dot_string(branch.response)}]"
        if cut := _cut_off(branch, max_depth):
            yield f'  cut{node} [label="{cut}" shape=plaintext]'
            yield f"  {node} -> cut{node} [style=dotted]"
    yield "}"


def _dot_string(text: str) -> str:
    return f'"{one_line(text).translate(DOT_ESCAPES)}"'


WRITERS: dict[str, Callable[[Model], str]] = {
    "csv": write_csv,
    "tree": write_tree,
    "guesses": write_guesses,
}
VIEWS = {"text": outline_lines, "dot": dot_lines}
