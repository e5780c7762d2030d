"""`melbot compare`."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Any

import typer

from melbot.cli import options as o
from melbot.cli.flags import GameFlags
from melbot.cli.inputs import (
    check_one_stdin,
    read_choose,
    read_criterion,
    read_inputs,
    read_secrets,
)
from melbot.cli.output import format_of
from melbot.core.errors import MelbotError
from melbot.files import check_writable, write_csv, write_text
from melbot.programs import tell
from melbot.progress import working


class TableFormat(str, Enum):
    table = "table"
    csv = "csv"
    markdown = "markdown"
    latex = "latex"
    json = "json"


ENDINGS = {".txt": "table", ".csv": "csv", ".md": "markdown", ".tex": "latex", ".json": "json"}
Values = list[str] | None
SETTINGS_PANEL = "Settings to combine"


@dataclass(frozen=True)
class CompareFlags(GameFlags):
    """A game on any number of dictionaries."""

    words: Annotated[
        Values,
        typer.Argument(
            metavar="WORDS", help=f"{o.WORDS_HELP} There may be several.", show_default=False
        ),
    ] = None  # type: ignore[assignment]


def _several(metavar: str, help: str) -> Any:
    return typer.Option(metavar=f"{metavar},...", help=help, rich_help_panel=SETTINGS_PANEL)


def _setting(name: str, metavar: str, help: str) -> Any:
    return typer.Option(
        name, metavar=metavar, help=help, show_default=False, rich_help_panel=SETTINGS_PANEL
    )


def compare(
    flags: CompareFlags,
    criterion: Annotated[
        Values,
        _several("NAME", "queries, entropy, expected_size, largest, groups or FILE.py:FUNCTION."),
    ] = None,
    lookahead: Annotated[
        Values, _several("N|full|deep", "Levels grown before a query is judged; 0 is greedy.")
    ] = None,
    width: Annotated[Values, _several("N", "How many queries each node tries.")] = None,
    balance: Annotated[Values, _several("WEIGHT", "The penalty on uneven splits.")] = None,
    no_shortlist: Annotated[
        bool, _setting("--no-shortlist", "", "Score every legal query at every node.")
    ] = False,
    shortlist: Annotated[
        bool, _setting("--shortlist", "", "The default; with --no-shortlist, try both.")
    ] = False,
    opening: Annotated[
        Values,
        _setting("--opening", "WORD,WORD", "Words to ask first; repeat it to compare openings."),
    ] = None,
    choose: Annotated[
        Values,
        _setting("--choose", "FILE.py:FUNCTION", "Your own rule for what to ask; may be repeated."),
    ] = None,
    submit: Annotated[
        Values,
        typer.Option(metavar="FILE", help="A submit.py, a zip or a folder; may be repeated."),
    ] = None,
    passwords: Annotated[
        str | None, typer.Option(metavar="FILE", help="A CSV of each zip's file name and password.")
    ] = None,
    trust: Annotated[
        bool, o.flag("--trust", help="Run the submissions unconfined, with all your own rights.")
    ] = False,
    solvers: Annotated[
        bool,
        o.flag(
            "--solvers/--no-solvers",
            help="Whether the classic solvers play too; by default they do.",
        ),
    ] = True,
    trials: Annotated[
        int | None,
        typer.Option(metavar="N", help="How often to time each, by default 3; the median counts."),
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="For each trial of a submission; by default 120."),
    ] = None,
    format: Annotated[
        TableFormat | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="table, csv, markdown, latex or json. By default, as the output's name ends: "
            ".txt, .csv, .md, .tex or .json.",
        ),
    ] = None,
    as_json: o.Json = False,
    output: o.Output = "-",
) -> None:
    """Put settings, submitted files and the classic solvers side by side on the four figures.

    Each setting may be repeated, or hold values between commas. Every
    combination is a row, up to 200. With no setting, the rows are the default
    learner, full lookahead at width 8, and each criterion without lookahead.

    With --weighted, the learner and the frequency solver go by the weights. A
    submitted file is scored by them, but is not told them. If a file fails,
    its row says so and the exit status is 1.

    Examples:
        melbot compare words.txt
        melbot compare --criterion queries,entropy --lookahead 0,2 --format markdown
        melbot compare english.txt spanish.txt --choose mine.py:most_groups
        melbot compare words.txt --submit mine.py --submit theirs.py -o table.tex
    """
    from melbot.evaluation.comparison import compare as run_comparison
    from melbot.evaluation.comparison_tables import Comparisons

    check_writable(output, inputs=[*(flags.words or []), flags.queries, passwords, *(submit or [])])
    check_one_stdin(*dict.fromkeys(flags.words or []), flags.queries, passwords)
    chosen = choose_format(format, as_json, output)
    options = o.given(
        criterion=parse_values(criterion, read_criterion),
        lookahead=parse_values(lookahead, o.parse_lookahead),
        width=parse_values(width, int, "--width must be a whole number"),
        balance=parse_values(balance, float, "--balance must be a number"),
        shortlist=[True] * shortlist + [False] * no_shortlist or None,
        opening=opening and [words.split(",") for words in opening],
        choose=[read_choose(name) for name in dict.fromkeys(choose or [])] or None,
        submit=submit,
        passwords=passwords,
        trust=trust,
        solvers=solvers,
        trials=trials,
        time_limit=time_limit,
    )
    words, game = read_game(flags)
    with working("Comparing"), redirect_stdout(sys.stderr):  # The user's code may print.
        compared = run_comparison(words, **game, **options)
    write = write_csv if chosen is TableFormat.csv else write_text
    write(output, compared.render(chosen.value))

    if isinstance(compared, Comparisons):
        tables = {f"{name}: ": each for name, each in compared.dictionaries.items()}
    else:
        tables = {"": compared}
    failed = [(place, row) for place, each in tables.items() for row in each.rows if row.error]
    # A table on the screen has given the errors already.
    if output != "-" or chosen is not TableFormat.table:
        for place, row in failed:
            tell(f"error: {place}{row.name}: {row.error}")
    if failed:
        raise typer.Exit(1)


def read_game(flags: CompareFlags) -> tuple[Any, dict[str, Any]]:
    """The dictionary or the list of several, and the options of their game."""
    sources = list(dict.fromkeys(flags.words or []))
    on_first: dict[str, Any] = vars(flags) | {"words": sources[0] if sources else None}
    first = read_inputs(GameFlags(**on_first))
    if len(sources) < 2:
        return first.words, first.keywords()
    others, weights = zip(*(read_secrets(source, flags) for source in sources[1:]), strict=True)
    each = [first.options.weights, *weights] if flags.weighted else None
    return [first.words, *others], first.keywords() | {"weights": each}


def choose_format(format: TableFormat | None, as_json: bool, output: str) -> TableFormat:
    if as_json and format not in (None, TableFormat.json):
        raise MelbotError("give either --json or --format, not both")
    if as_json:
        return TableFormat.json
    return format or TableFormat(format_of(output, ENDINGS, "table"))


def parse_values(given: Values, parse: Callable[[str], Any], rule: str = "") -> list[Any] | None:
    """The values of an option that may be repeated, and may hold several between commas.

    >>> parse_values(["1, 2", "8"], int)
    [1, 2, 8]
    """
    values = []
    for text in ",".join(given).split(",") if given else []:
        try:
            values.append(parse(text.strip()))
        except MelbotError:
            raise
        except ValueError:
            raise MelbotError(f"{rule}, not {text!r}") from None
    return values or None
