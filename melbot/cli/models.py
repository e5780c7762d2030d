"""The commands that take a strategy: to play it, write it out or read it in."""

from typing import Annotated, Literal

import typer

import melbot
from melbot.cli import options as o
from melbot.cli.inputs import check_one_stdin, read_list, read_model, read_rules, weighted_model
from melbot.cli.output import EXPORTS, format_of, model_output, save_and_report
from melbot.core.errors import MelbotError
from melbot.files import for_spreadsheets
from melbot.outputs import MODEL, Output
from melbot.progress import working
from melbot.tables import labelled
from melbot.words.letters import Alphabet


def evaluate(
    model: o.ModelFile,
    rules: o.ModelRules = None,
    weighted: o.Weighted = False,
    counts: Annotated[
        str | None, typer.Option(metavar="FILE", help="Weigh the secrets by this list's counts.")
    ] = None,
    encoding: o.Encoding = None,
    language: o.Language = None,
    symbols: o.Symbols = False,
    as_json: o.Json = False,
) -> None:
    """Play every secret of a model: the four figures, the spread, and what is lost.

    Examples:
        melbot evaluate model.json
        melbot evaluate model.json --counts counts.csv --json
    """
    from melbot.evaluation.models import claim_in_words

    check_one_stdin(model, counts)
    loaded = read_model(model, rules, language, symbols)
    if weighted or counts is not None:
        loaded = weighted_model(loaded, counts, encoding)
    claim = labelled({"Search's claim": claim_in_words(loaded)})
    save_and_report(loaded, Output(None, MODEL), as_json, loaded.claim, claim)


def export(
    model: o.ModelFile,
    format: Annotated[
        Literal["csv", "text", "dot", "tree", "guesses", "html"] | None,
        typer.Option(
            metavar="FORMAT",
            help="csv, text, dot, tree, guesses or html. By default, as the output's name ends: "
            ".csv, .txt, .dot, .gv, .tree or .html; and csv if it has no ending.",
        ),
    ] = None,
    max_depth: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="In text and dot, show N queries of each round."),
    ] = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="In html, the page's title.")
    ] = None,
    rules: o.ModelRules = None,
    output: o.Output = "-",
    force: o.Force = False,
) -> None:
    """Write a model's strategy as a table, an outline, a graph, a tree file or a page.

    Examples:
        melbot export model.json --format csv -o paths.csv
        melbot export model.json --format guesses -o leaderboard.txt
        melbot export model.json --title "My strategy" -o report.html
        melbot export model.json --format dot --max-depth 2 | dot -Tsvg > tree.svg
    """
    from melbot.model.exports import check_depth

    target = Output(output, "export", force).check(model)
    name = format or format_of(output, EXPORTS, "csv")
    check_depth(name, max_depth)
    if title is not None and name != "html":
        raise MelbotError(f"{name} has no title: --title is for --format html")
    loaded = read_model(model, rules)
    with working("Exporting"):
        if name == "html":
            from melbot.explore import report_page

            text = report_page(loaded, title=title)
        else:
            text = melbot.export(loaded, name, max_depth=max_depth)
    target.write(for_spreadsheets(output, text) if name == "csv" else text)


def import_(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="A csv, guesses or tree strategy, or - for standard input.",
        ),
    ],
    rules: o.Rules,
    queries: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The only words, besides the secrets, that it may ask."),
    ] = None,
    encoding: o.Encoding = None,
    language: o.Language = None,
    symbols: o.Symbols = False,
    max_queries: o.MaxQueries = None,
    output: o.ModelOutput = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Check that a strategy from elsewhere is legal and consistent, and make it a model.

    Examples:
        melbot import salet.tree --rules wordle --queries guesses.txt -o model.json
        melbot import paths.csv --rules melbot -o model.json
    """
    target = model_output(output, force, file, queries)
    check_one_stdin(file, queries)
    game, alphabet = read_rules(rules), Alphabet(language, symbols)
    allowed = None if queries is None else read_list(queries, alphabet, encoding)
    with working("Checking"):
        model = melbot.import_strategy(
            file,
            rules=game,
            queries=allowed,
            max_queries=max_queries,
            encoding=encoding,
            **alphabet.options(),
        )
    save_and_report(model, target, as_json)
