"""What users may rely on. A line of the fixture may gain optional arguments, and never goes."""

import dataclasses
import importlib
import inspect
import subprocess
import sys

import typer

from melbot.cli.app import make_app

PACKAGES = [
    "",
    ".rules",
    ".words",
    ".model",
    ".evaluation",
    ".search",
    ".explore",
    ".play",
    ".wordchecker",
]
BUILT_BY_USERS = {"Assistant", "Game", "QueryTree", "Splits", "WordChecker"}


def arguments(function):
    """Names, kinds, and which are optional. Defaults may be tuned, so they are left out."""
    signature = inspect.signature(function)
    bare = [
        parameter.replace(
            annotation=parameter.empty,
            default=parameter.empty if parameter.default is parameter.empty else ...,
        )
        for parameter in signature.parameters.values()
        if parameter.name != "self"
    ]
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=")


def members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("melbot")]
    names = {name for base in ours for name in vars(base)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    for name in sorted(name for name in names if not name.startswith("_")):
        member = getattr(kind, name, None)
        yield name + (
            arguments(member) if inspect.isfunction(member) or inspect.ismethod(member) else ""
        )


def surface():
    for package in (f"melbot{suffix}" for suffix in PACKAGES):
        module = importlib.import_module(package)
        for name in module.__all__:
            value = getattr(module, name)
            called = inspect.isfunction(value) or name in BUILT_BY_USERS
            yield f"{package}.{name}{arguments(value) if called else ''}"
            if inspect.isclass(value):
                yield from (f"{package}.{name}.{member}" for member in members(value))
    for name, command in typer.main.get_command(make_app()).commands.items():
        for parameter in command.params:
            yield f"melbot {name} {' '.join(parameter.opts + parameter.secondary_opts)}"


def test_the_public_surface_is_as_pinned(project):
    pinned = (project / "tests/fixtures/public-surface.txt").read_text().splitlines()
    assert sorted(surface()) == pinned


def test_importing_melbot_and_learning_load_no_heavy_library():
    script = (
        "import sys, melbot; melbot.evaluate(melbot.fit(['cat', 'cot']));"
        "print(*{'sklearn', 'numba', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == []
