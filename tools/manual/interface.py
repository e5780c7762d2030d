"""The packages, names and commands that the reference describes."""

import dataclasses
import importlib
import inspect
from typing import Any

import typer

from melbot.cli.app import make_app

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
