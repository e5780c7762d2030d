"""`melbot import`."""

from typing import Annotated

import typer

from melbot.cli import options as o
from melbot.cli.output import examples, save_and_report, working

EXAMPLES = examples(
    "melbot import salet.tree --rules wordle --queries guesses.txt -o model.json",
    "melbot import paths.csv --rules melbot -o model.json",
)


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A csv or tree strategy, or - for standard input.")
    ],
    rules: o.Rules,
    queries: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The only words, besides the secrets, that it may ask."),
    ] = None,
    max_queries: o.MaxQueries = None,
    output: o.ModelOutput = None,
    as_json: o.Json = False,
) -> None:
    """Check that a strategy from elsewhere is legal and consistent, and make it a model."""
    from melbot.cli.endings import check_model_name
    from melbot.cli.inputs import check_one_stdin, read_list, read_rules
    from melbot.files import check_writable
    from melbot.model import import_strategy

    check_writable(output, inputs=[file, queries])
    check_model_name(output)
    check_one_stdin(file, queries)
    game, allowed = read_rules(rules), None if queries is None else read_list(queries)
    with working("Checking"):
        model = import_strategy(file, rules=game, queries=allowed, max_queries=max_queries)
    save_and_report(model, output, as_json)
