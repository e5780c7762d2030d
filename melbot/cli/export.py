"""`melbot export`."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from melbot.cli import options as o
from melbot.cli.endings import EXPORTS, format_of
from melbot.cli.output import examples, working

EXAMPLES = examples(
    "melbot export model.json --format csv -o paths.csv",
    "melbot export model.json --format html -o report.html",
    "melbot export model.json --format dot | dot -Tsvg > tree.svg",
)


class Format(str, Enum):
    csv = "csv"
    text = "text"
    dot = "dot"
    tree = "tree"
    html = "html"


def command(
    model: o.ModelFile,
    format: Annotated[
        Format | None,
        typer.Option(help="By default, as the output's name ends; csv if it has no ending."),
    ] = None,
    rules: o.ModelRules = None,
    output: o.Output = "-",
) -> None:
    """Write a model's strategy as a table, an outline, a graph, a tree file or a page."""
    from melbot.cli.inputs import read_model
    from melbot.files import check_writable, write_text
    from melbot.model import export

    check_writable(output, inputs=[model])
    name = format.value if format else format_of(output, EXPORTS, "csv")
    loaded = read_model(model, rules)
    with working("Exporting"):
        if name == "html":
            from melbot.explore import report_page

            text = report_page(loaded, title=None if model == "-" else Path(model).name)
        else:
            text = export(loaded, name)
    write_text(output, text)
