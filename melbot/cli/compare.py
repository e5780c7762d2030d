"""`melbot compare`."""

import io
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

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
from melbot.cli.output import PICTURES, ending, format_of
from melbot.core.errors import MelbotError
from melbot.files import for_spreadsheets
from melbot.grading.arguments import literal
from melbot.outputs import Output
from melbot.programs import tell
from melbot.progress import working

if TYPE_CHECKING:
    from melbot.comparing.comparison_tables import Comparison, Comparisons

ENDINGS = {".txt": "table", ".csv": "csv", ".md": "markdown", ".tex": "latex", ".json": "json"}
Values = list[str] | None
SETTINGS_PANEL = "Settings to combine"
# A comma between values, and not one within a value such as [1,2].
BETWEEN_VALUES = re.compile(r",(?![^\[({]*[])}])")
PICTURE_DPI = 150  # Sharp enough to print at the width of a page.


@dataclass(frozen=True)
class CompareFlags(GameFlags):
    """A game on any number of dictionaries."""

    words: Annotated[
        Values,
        typer.Argument(
            metavar="WORDS", help=f"{o.WORDS_HELP} There may be several.", show_default=False
        ),
    ] = None  # type: ignore[assignment]


def _setting(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(
        *names, metavar=metavar, help=help, show_default=False, rich_help_panel=SETTINGS_PANEL
    )


def compare(
    flags: CompareFlags,
    criterion: Annotated[
        Values,
        _setting(
            "NAME,...", "queries, entropy, expected_size, largest, groups or FILE.py:FUNCTION."
        ),
    ] = None,
    lookahead: Annotated[
        Values, _setting("N|full|deep,...", "Levels grown before a query is judged; 0 is greedy.")
    ] = None,
    width: Annotated[Values, _setting("N,...", "How many queries each node tries.")] = None,
    balance: Annotated[Values, _setting("WEIGHT,...", "The penalty on uneven splits.")] = None,
    no_shortlist: Annotated[
        bool, _setting("", "Score every legal query at every node.", "--no-shortlist")
    ] = False,
    shortlist: Annotated[
        bool, _setting("", "The default; with --no-shortlist, try both.", "--shortlist")
    ] = False,
    opening: Annotated[
        Values,
        _setting("WORD,WORD", "Words to ask first; repeat it to compare openings."),
    ] = None,
    choose: Annotated[
        Values,
        _setting("FILE.py:FUNCTION", "Your own rule for what to ask; may be repeated."),
    ] = None,
    submit: Annotated[
        Values,
        typer.Option(metavar="FILE", help="A submit.py, a zip or a folder; may be repeated."),
    ] = None,
    option: Annotated[
        Values,
        typer.Option(
            metavar="KEY=VALUE,...",
            help="A keyword for its my_fit, with a row for each value; may be repeated.",
        ),
    ] = None,
    peer: Annotated[
        Values, typer.Option(metavar="FILE", help="Like --submit, but it gets no --option.")
    ] = None,
    model: Annotated[
        Values, typer.Option(metavar="FILE", help="A saved model of this game; may be repeated.")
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
    memory: Annotated[
        float | None,
        typer.Option(metavar="MIB", help="For each process of a submission; by default 4096."),
    ] = None,
    format: Annotated[
        Literal["table", "csv", "markdown", "latex", "json"] | None,
        typer.Option(
            metavar="FORMAT",
            help="table, csv, markdown, latex or json. By default, as the output's name ends: "
            ".txt, .csv, .md, .tex or .json.",
        ),
    ] = None,
    as_json: o.Json = False,
    output: o.Output = "-",
    force: o.Force = False,
) -> None:
    """Put settings, submitted files, models and solvers side by side on the four figures.

    Each setting may be repeated, or hold values between commas. Every
    combination is a row, up to 200. With no setting and no --option, the rows
    are the default learner, full lookahead at width 8, and each criterion
    without lookahead.

    An output that ends in .png, .pdf, .svg or .jpg gets a picture of queries
    against time and size, and the table is printed.

    With --weighted, the learner and the frequency solver go by the weights. A
    submitted file is scored by them, but is not told them. If a file fails,
    its row says so and the exit status is 1.

    Examples:
        melbot compare words.txt
        melbot compare --criterion queries,entropy --lookahead 0,2 --format markdown
        melbot compare english.txt spanish.txt --choose mine.py:most_groups
        melbot compare words.txt --submit mine.py --submit theirs.py -o table.tex
        melbot compare --submit mine.py --option width=2,4,8 --model best.json -o plot.png
    """
    from melbot.comparing.comparison import compare as run_comparison
    from melbot.comparing.comparison_tables import by_dictionary
    from melbot.explore.extra import from_extra

    files = [*dict.fromkeys(flags.words or []), *(model or []), flags.queries, passwords]
    target = Output(output, "comparison", force).check(*files, *(submit or []), *(peer or []))
    check_one_stdin(*files)
    if is_picture := ending(output) in PICTURES:
        with from_extra("matplotlib"):  # Before the work, so that none is done in vain.
            import matplotlib  # noqa: F401
    table = "-" if is_picture else output
    if as_json and format not in (None, "json"):
        raise MelbotError("give either --json or --format, not both")
    chosen = "json" if as_json else format or format_of(table, ENDINGS, "table")
    options = o.given(
        criterion=parse_values(criterion, read_criterion),
        lookahead=parse_values(lookahead),
        width=parse_values(width),
        balance=parse_values(balance),
        shortlist=[True] * shortlist + [False] * no_shortlist or None,
        opening=opening and [words.split(",") for words in opening],
        choose=choose and list(map(read_choose, dict.fromkeys(choose))),
        submit=submit,
        options=option and parse_options(option),
        peers=peer,
        models=model,
        passwords=passwords,
        trust=trust,
        solvers=solvers,
        trials=trials,
        time_limit=time_limit,
        memory=memory,
    )
    words, game = read_game(flags)
    with working("Comparing"), redirect_stdout(sys.stderr):  # The user's code may print.
        compared = run_comparison(words, **game, **options)
    text = compared.render(chosen)
    replace(target, path=table).write(for_spreadsheets(table, text) if chosen == "csv" else text)
    errors = [
        f"error: {place}{row.name}: {row.error}"
        for place, each in by_dictionary(compared).items()
        for row in each.rows
        if row.error
    ]
    # A table on the screen has given the errors already.
    if (table, chosen) != ("-", "table"):
        for error in errors:
            tell(error)
    if is_picture:
        target.write(picture_of(compared, ending(output)))
    if errors:
        raise typer.Exit(1)


def picture_of(compared: "Comparison | Comparisons", suffix: str) -> bytes:
    from matplotlib import pyplot

    from melbot.explore.plots import plot_tradeoff

    pyplot.switch_backend("agg")  # It needs no screen.
    plot_tradeoff(compared)
    pyplot.savefig(picture := io.BytesIO(), format=suffix[1:], dpi=PICTURE_DPI)
    return picture.getvalue()


def read_game(flags: CompareFlags) -> tuple[Any, dict[str, Any]]:
    """The dictionary or the list of several, and the options of their game."""
    sources = list(dict.fromkeys(flags.words or []))
    first = read_inputs(replace(flags, words=next(iter(sources), None)))  # type: ignore[arg-type]
    if len(sources) < 2:
        return first.words, first.keywords()
    others, weights = zip(*(read_secrets(source, flags) for source in sources[1:]), strict=True)
    each = [first.options.weights, *weights] if flags.weighted else None
    return [first.words, *others], first.keywords() | {"weights": each}


def parse_options(given: list[str]) -> dict[str, list[Any]]:
    """The values of each keyword, read as `melbot grade` reads one.

    >>> parse_options(["depth=2,full", "sizes=[1,2],[3]", "depth=0"])
    {'depth': [2, 'full', 0], 'sizes': [[1, 2], [3]]}
    """
    options: dict[str, list[Any]] = {}
    for text in given:
        key, _, listed = text.partition("=")
        for value in BETWEEN_VALUES.split(listed):
            if not (key.isidentifier() and value):
                raise MelbotError(f"--option must be like width=2,4,8, not {text!r}")
            options.setdefault(key, []).append(literal(value.strip()))
    return options


def parse_values(given: Values, parse: Callable[[str], Any] = literal) -> list[Any] | None:
    """The values of an option that may be repeated, and may hold several between commas.

    >>> parse_values(["1, 2.5", "full"])
    [1, 2.5, 'full']
    """
    return given and [parse(text.strip()) for text in ",".join(given).split(",")]
