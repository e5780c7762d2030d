"""The flags that name a game, as one value that a command takes in place of them all."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from melbot.cli import options as o


@dataclass(frozen=True)
class GameFlags:
    """Those that `GameOptions` has too reach it by their name. `read_inputs` reads the files."""

    rules: o.Rules = "melbot"
    words: o.Words = None
    queries: o.Queries = None
    length: o.Length = None
    header: o.Header = None
    encoding: o.Encoding = None
    language: o.Language = None
    symbols: o.Symbols = False
    weighted: o.Weighted = False
    max_queries: o.MaxQueries = None


@dataclass(frozen=True)
class RoundFlags(GameFlags):
    """For a command that plays one round. Its arguments are the round's, so the list is a flag."""

    words: o.WordsOption = None
    length: o.SecretLength = None


@dataclass(frozen=True)
class RoundOrModelFlags(RoundFlags):
    """Where a model may bring the rules, they have no default."""

    rules: o.AnyRules = None  # type: ignore[assignment]


def spread(command: Callable[..., None]) -> Callable[..., None]:
    """`command` as Typer needs it, with a parameter for each of the fields of its `flags`."""
    own = inspect.signature(command).parameters
    if "flags" not in own:
        return command
    kind = own["flags"].annotation
    fields = inspect.signature(kind).parameters

    @functools.wraps(command)
    def gathering(**given: Any) -> None:
        flags = kind(**{name: given.pop(name) for name in fields})
        command(flags=flags, **given)

    parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name in own
        for parameter in (fields.values() if name == "flags" else [own[name]])
    ]
    gathering.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathering
