"""The arguments and options that commands share, so that each has one name and one meaning."""

from collections.abc import Container
from typing import Annotated, Any

import typer

from melbot.core.errors import MelbotError

WORDS_HELP = (
    "The secrets: a file, FILE#key, FILE#column, - for standard input, or english, "
    "wordle-answers, wordle-guesses or codes such as codes-4x6, codes-4-of-rgbyop and "
    "distinct-4-of-0123456789. By default english; in Mastermind codes-4x6; and in Wordle with "
    "five letters wordle-answers, with wordle-guesses as the queries."
)
RULES_HELP = "melbot, wordle, wordle-hard, wordle-ultra, mastermind, or your own FILE.py:CLASS."


def _option(*names: str, metavar: str | None = None, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def flag(name: str, *, help: str) -> Any:
    """An option without a value, which Typer's help would otherwise show as taking a <bool>."""
    return _option(name, metavar="", help=help)


Words = Annotated[str | None, typer.Argument(metavar="WORDS", help=WORDS_HELP, show_default=False)]
WordsOption = Annotated[str | None, _option("--words", metavar="FILE", help=WORDS_HELP)]
Rules = Annotated[str, typer.Option("--rules", metavar="RULES", help=RULES_HELP)]
Queries = Annotated[
    str | None,
    _option("--queries", metavar="FILE", help="More words that may be asked, besides the secrets."),
]
Length = Annotated[
    int | None,
    _option(
        "--length",
        metavar="N",
        help="Take only secrets of this length. Other words may be asked, if the rules allow.",
    ),
]
SecretLength = Annotated[int | None, _option("--length", metavar="N", help="The secret's length.")]
Header = Annotated[
    bool | None,
    flag("--header/--no-header", help="Whether the secrets' first line is a title or header."),
]
Encoding = Annotated[
    str | None,
    _option(
        "--encoding",
        metavar="NAME",
        help="The encoding of lists that are not Unicode, such as cp1254.",
    ),
]
Language = Annotated[
    str | None,
    _option("--language", metavar="CODE", help="What a letter is, by a code such as tr, el or ko."),
]
Symbols = Annotated[bool, flag("--symbols", help="Digits and signs are letters too: 12+35=47.")]
Weighted = Annotated[
    bool,
    flag("--weighted", help="Common secrets are likelier: by the list's counts, or else by rank."),
]
First = Annotated[
    list[str] | None, _option("--first", metavar="WORD", help="The query that opens every round.")
]
Opening = Annotated[
    list[str] | None,
    _option(
        "--opening",
        metavar="WORD,WORD",
        help="Ask these in turn whatever the responses, until one wins or is illegal.",
    ),
]
MaxQueries = Annotated[
    int | None,
    _option(
        "--max-queries",
        metavar="N",
        help="The limit of a round: 15; 6 in Wordle, 10 in Mastermind.",
    ),
]

ModelFile = Annotated[
    str, typer.Argument(metavar="MODEL", help="A model file, or - for standard input.")
]
ModelRules = Annotated[
    str | None,
    _option("--rules", metavar="FILE.py:CLASS", help="The rules, for a game of your own."),
]
AnyRules = Annotated[
    str | None,
    _option("--rules", metavar="RULES", help=f"{RULES_HELP} By default melbot, or the model's."),
]
SavedModel = Annotated[
    str | None, _option("--model", metavar="MODEL", help="Follow this saved tree.")
]
ModelOutput = Annotated[
    str | None,
    _option("--output", "-o", metavar="MODEL", help="Save the model here; - is standard output."),
]
Output = Annotated[
    str, _option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")
]
Force = Annotated[
    bool, flag("--force", help="Replace the output even if that loses an input, edits or a proof.")
]
Json = Annotated[bool, flag("--json", help="Print the figures as JSON.")]

Plain = Annotated[bool, flag("--plain", help="No colour and no cursor movement, as in a pipe.")]
GameNumber = Annotated[
    int | None,
    _option(
        "--game",
        metavar="N",
        help="The secret's position in the list of secrets, from 1. By default, a random one.",
    ),
]

Criterion = Annotated[
    str | None,
    _option(
        "--criterion",
        metavar="NAME",
        help="queries (the default), entropy, expected_size, largest or groups. "
        "To fit, also FILE.py:FUNCTION for your own.",
    ),
]
Lookahead = Annotated[
    str | None,
    _option(
        "--lookahead",
        metavar="N|full|deep",
        help="Levels grown before a query is judged. 0 is greedy; deep comes close to the optimum.",
    ),
]
Width = Annotated[
    int | None, _option("--width", metavar="N", help="How many queries each node tries.")
]
Balance = Annotated[
    float | None,
    _option("--balance", metavar="WEIGHT", help="The weight of the penalty on uneven splits."),
]


def given(**options: Any) -> dict[str, Any]:
    """The options that the user gave. The others keep the defaults of the Python function."""
    return {name: value for name, value in options.items() if value is not None}


def as_given(context: typer.Context, but: Container[str]) -> list[str]:
    """The options that the user gave, to be typed again for another command."""
    typed = []
    for option in context.command.params:
        value = context.params[option.name or ""]
        if option.name not in but and value != option.default:
            name = option.secondary_opts[0] if value is False else option.opts[0]
            typed += [name] if isinstance(value, bool) else [name, str(value)]
    return typed


def parse_first(given: list[str] | None) -> str | None:
    if given and len(given) > 1:
        words = ",".join(given)
        raise MelbotError(f"--first takes one word; to fix several, use --opening {words}")
    return given[0] if given else None


def parse_opening(given: list[str] | None) -> str | None:
    """In `compare` a repeat means another opening, so here it must not mean a longer one."""
    if given and len(given) > 1:
        raise MelbotError(
            f"give --opening once, as --opening {','.join(given)}; "
            "melbot compare takes several openings"
        )
    return given[0] if given else None


def parse_lookahead(text: str | None) -> int | str | None:
    if text is None or text in ("full", "deep"):
        return text
    try:
        return int(text)
    except ValueError:
        raise MelbotError(
            f"--lookahead must be full, deep or a whole number, not {text!r}"
        ) from None
