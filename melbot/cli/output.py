"""What commands print. Results go to standard output, and all else to standard error."""

import json
import sys
from typing import TYPE_CHECKING, Any

from melbot.console.terminal import working as working
from melbot.text import counted, printable

if TYPE_CHECKING:
    from melbot.model import Model


def examples(*commands: str) -> str:
    """The end of a help page. Typer starts a new line only at an empty one."""
    return "\n\n".join(["[bold]Examples[/]", *commands])


def notice(message: str) -> None:
    print(printable(f"note: {message}"), file=sys.stderr)


def notice_stand_ins(model: "Model", first: str | None) -> None:
    """Say for which lengths a secret that `first` extends opens the rounds in its place."""
    from melbot.core.masks import mask
    from melbot.words import normalize

    if first is None:
        return
    first = normalize(first)
    for length in sorted(set(map(len, model.secrets))):
        opener = model.queries[model.root.get_child(mask("", "x" * length)).get_query()]
        if opener != first and first.startswith(opener):
            notice(
                f"words of {counted(length, 'letter')} open with {opener}, not {first}: "
                "it gets the same responses, and can win"
            )


def report_error(message: str) -> None:
    print(printable(f"error: {message}"), file=sys.stderr)


def print_json(figures: Any) -> None:
    print(json.dumps(figures))


def save_and_report(
    model: "Model",
    output: str | None,
    as_json: bool,
    more: dict[str, Any] | None = None,
    text: str = "",
) -> None:
    """Save the model if asked to, then print its figures, with `more` of them or their `text`."""
    from melbot.evaluation import evaluate

    if output is not None:
        model.save(output)
    with working("Playing every round"):
        evaluation = evaluate(model)
    figures = {"rules": model.rules.name, "max_queries": model.max_queries, **evaluation.to_dict()}
    report = json.dumps(figures | (more or {})) if as_json else f"{evaluation}\n{text}".rstrip()
    print(report, file=sys.stderr if output == "-" else sys.stdout)
