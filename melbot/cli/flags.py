"""The flags that name a game, as one value that a command takes in place of them all."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from typing import Annotated, Any

from typer import Argument, Option

from melbot.cli import options as o


@dataclass(frozen=True)
class GameFlags:
    """Those that `GameOptions` has too reach it by their name. `read_inputs` reads the files."""

    rules: o.Rules = "melbot"
    words: Annotated[str | None, Argument(metavar="WORDS", help=o.WORDS_HELP)] = None
    queries: Annotated[
        str | None,
        Option(metavar="FILE", help="More words that may be asked, besides the secrets."),
    ] = None
    length: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Take only secrets of this length. Other words may be asked, if the rules allow.",
        ),
    ] = None
    header: o.Header = None
    encoding: o.Encoding = None
    language: o.Language = None
    symbols: o.Symbols = False
    weighted: o.Weighted = False
    max_queries: o.MaxQueries = None


@dataclass(frozen=True)
class RoundFlags(GameFlags):
    """For a command that plays one round. Its arguments are the round's, so the list is a flag."""

    words: Annotated[str | None, Option("--words", metavar="FILE", help=o.WORDS_HELP)] = None
    length: Annotated[int | None, Option(metavar="N", help="The secret's length.")] = None


@dataclass(frozen=True)
class RoundOrModelFlags(RoundFlags):
    """Where a model may bring the rules, they have no default."""

    rules: o.AnyRules = None  # type: ignore[assignment]


def spread(command: Callable[..., None]) -> Callable[..., None]:
    """`command` as Typer needs it: a parameter that is a dataclass gives way to its fields."""
    groups: dict[str, Any] = {}
    parameters = []
    for name, own in inspect.signature(command).parameters.items():
        fields = [own]
        if is_dataclass(own.annotation):
            groups[name] = own.annotation
            fields = list(inspect.signature(groups[name]).parameters.values())
        parameters += [field.replace(kind=own.KEYWORD_ONLY) for field in fields]

    @functools.wraps(command)
    def gathering(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(*map(given.pop, group.__match_args__))
        command(**given)

    gathering.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return gathering
