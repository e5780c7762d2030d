"""The names, arguments and flags that users may rely on. Run this file to pin them again."""

import dataclasses
import importlib
import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import typer

from melbot.cli.app import make_app
from melbot.files import write_text

PINNED = Path(__file__).resolve().parents[1] / "tests" / "fixtures" / "public-surface.txt"
PACKAGES = [
    "melbot",
    "melbot.rules",
    "melbot.words",
    "melbot.model",
    "melbot.evaluation",
    "melbot.search",
    "melbot.explore",
    "melbot.play",
    "melbot.wordchecker",
]
# The other classes are results, whose constructors are not public.
BUILT_BY_USERS = {"Assistant", "Game", "QueryTree", "Splits", "WordChecker"}


def exports(package: str) -> dict[str, Any]:
    module = importlib.import_module(package)
    return {name: getattr(module, name) for name in module.__all__}


def members(kind: type) -> dict[str, Any]:
    """What a class has from Melbot's own code, as ordered there. A bare field stands as None."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("melbot")]
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    names = [field.name for field in fields] + [name for base in ours for name in vars(base)]
    return {name: getattr(kind, name, None) for name in names if not name.startswith("_")}


def commands() -> dict[str, Any]:
    group: Any = typer.main.get_command(make_app())
    return group.commands


def is_called(name: str, value: object) -> bool:
    return inspect.isfunction(value) or inspect.ismethod(value) or name in BUILT_BY_USERS


def arguments(function: Callable[..., object]) -> str:
    """Names, kinds, and which are optional. Defaults may be tuned, so they are left out."""
    bare = [
        parameter.replace(
            annotation=parameter.empty,
            default=parameter.empty if parameter.default is parameter.empty else ...,
        )
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=")


def _lines(owner: str, names: dict[str, Any]) -> Iterator[str]:
    for name, value in names.items():
        yield f"{owner}.{name}{arguments(value) if is_called(name, value) else ''}"


def surface() -> Iterator[str]:
    for package in PACKAGES:
        yield from _lines(package, exports(package))
        for name, value in exports(package).items():
            if inspect.isclass(value):
                yield from _lines(f"{package}.{name}", members(value))
    for name, command in commands().items():
        for parameter in command.params:
            yield f"melbot {name} {' '.join(parameter.opts + parameter.secondary_opts)}"


if __name__ == "__main__":
    write_text(PINNED, "".join(f"{line}\n" for line in sorted(surface())))
