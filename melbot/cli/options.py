"""The arguments and options that commands share, so that each has one name and one meaning."""

from collections.abc import Container
from functools import partial
from typing import Annotated, Any

from typer import Argument, Context, Option

from melbot.core.errors import MelbotError
from melbot.grading.arguments import RULES_HELP

WORDS_HELP = (
    "The secrets: a file, FILE#key, FILE#column, - for standard input, or english, "
    "wordle-answers, wordle-guesses or codes such as codes-4x6, codes-4-of-rgbyop and "
    "distinct-4-of-0123456789. By default english; in Mastermind codes-4x6; and in Wordle with "
    "five letters wordle-answers, with wordle-guesses as the queries."
)


# An option without a value, which Typer's help would otherwise show as taking a <bool>.
flag = partial(Option, metavar="", show_default=False)

Rules = Annotated[str, Option("--rules", metavar="RULES", help=RULES_HELP)]
Header = Annotated[
    bool | None,
    flag("--header/--no-header", help="Whether the secrets' first line is a title or header."),
]
Encoding = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The encoding of lists that are not Unicode, such as cp1254.",
    ),
]
Language = Annotated[
    str | None,
    Option(metavar="CODE", help="What a letter is, by a code such as tr, el or ko."),
]
Symbols = Annotated[bool, flag("--symbols", help="Digits and signs are letters too: 12+35=47.")]
Weighted = Annotated[
    bool,
    flag("--weighted", help="Common secrets are likelier: by the list's counts, or else by rank."),
]
First = Annotated[
    list[str] | None, Option(metavar="WORD", help="The query that opens every round.")
]
Opening = Annotated[
    list[str] | None,
    Option(
        metavar="WORD,WORD",
        help="Ask these in turn whatever the responses, until one wins or is illegal.",
    ),
]
MaxQueries = Annotated[
    int | None,
    Option(
        metavar="N",
        help="The limit of a round: 15; 6 in Wordle, 10 in Mastermind.",
    ),
]

ModelFile = Annotated[str, Argument(metavar="MODEL", help="A model file, or - for standard input.")]
ModelRules = Annotated[
    str | None,
    Option("--rules", metavar="FILE.py:CLASS", help="The rules, for a game of your own."),
]
AnyRules = Annotated[
    str | None,
    Option("--rules", metavar="RULES", help=f"{RULES_HELP} By default melbot, or the model's."),
]
SavedModel = Annotated[
    str | None, Option("--model", metavar="MODEL", help="Follow this saved tree.")
]
ModelOutput = Annotated[
    str | None,
    Option("--output", "-o", metavar="MODEL", help="Save the model here; - is standard output."),
]
Output = Annotated[
    str, Option("--output", "-o", metavar="FILE", help="Write here; - is standard output.")
]
Force = Annotated[
    bool, flag("--force", help="Replace the output even if that loses an input, edits or a proof.")
]
Json = Annotated[bool, flag("--json", help="Print the figures as JSON.")]

Plain = Annotated[bool, flag("--plain", help="No colour and no cursor movement, as in a pipe.")]
GameNumber = Annotated[
    int | None,
    Option(
        "--game",
        metavar="N",
        help="The secret's position in the list of secrets, from 1. By default, a random one.",
    ),
]


def given(**options: Any) -> dict[str, Any]:
    """The options that the user gave. The others keep the defaults of the Python function."""
    return {name: value for name, value in options.items() if value is not None}


def as_given(context: Context, but: Container[str]) -> list[str]:
    """The options that the user gave, to be typed again for another command."""
    typed = []
    for option in context.command.params:
        value = context.params[option.name or ""]
        if option.name not in but and value != option.default:
            name = option.secondary_opts[0] if value is False else option.opts[0]
            typed += [name] if isinstance(value, bool) else [name, str(value)]
    return typed


def _once(advice: str, given: list[str] | None) -> str | None:
    """Typer would keep the last of repeats. In `compare` a repeat means one more to try."""
    if given and given[1:]:
        raise MelbotError(advice.format(",".join(given)))
    return given[0] if given else None


parse_first = partial(_once, "--first takes one word; to fix several, use --opening {}")
parse_opening = partial(
    _once, "give --opening once, as --opening {}; melbot compare takes several openings"
)
