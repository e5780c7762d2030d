"""Putting the commands together."""

import gc
import os
import sys
import warnings
from collections.abc import Callable, Container
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from melbot import __version__
from melbot.cli import assignment, compare, grade, learning, models, playing, search, verify, words
from melbot.cli.flags import spread
from melbot.cli.output import notice
from melbot.programs import run, unwinding_on_signals
from melbot.rules.own_file import blaming

# Each command, under the heading that lists it.
COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Learn": [learning.fit, search.search, search.openers, verify.verify, learning.submission],
    "Inspect": [models.evaluate, compare.compare, models.export, models.import_],
    "Teach": [assignment.assignment, grade.grade],
    "Play": [playing.play, playing.assist, playing.review, playing.solve],
    "Words": [words.words, words.wordchecker],
}
# These start processes, which would outlive a `melbot` that a signal simply killed.
START_PROCESSES = {assignment.assignment, grade.grade, compare.compare, verify.verify}


class HelpIsAFlag:
    """Typer makes `--help` itself, and would show it as taking a <bool>, like `options.flag`."""

    def get_help_option(self, ctx: Any) -> Any:
        option = super().get_help_option(ctx)  # type: ignore[misc]
        option.metavar = ""
        return option


class Group(HelpIsAFlag, TyperGroup):
    pass


class Command(HelpIsAFlag, TyperCommand):
    pass


class GradeCommand(HelpIsAFlag, grade.GradeCommand):
    pass


def show_version(wanted: bool) -> None:
    if wanted:
        print(f"melbot {__version__}")
        raise typer.Exit


def about(
    version: Annotated[
        bool,
        typer.Option(
            "--version", metavar="", help="Show the version.", callback=show_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Learn, prove and play decision trees for word-guessing games.

    Examples:
        melbot fit words.txt -o model.json
        melbot search --rules wordle -o wordle.json
        melbot export wordle.json --format html -o report.html
        melbot assist --rules wordle crane=BYBBG
    """


def make_app(arguments: Container[str] | None = None) -> typer.Typer:
    """Setting up options is slow. So given the `arguments`, only the commands in them get any."""
    app = typer.Typer(
        cls=Group,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="rich",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(**_help(about))(about)
    for heading, commands in COMMANDS.items():
        for command in commands:
            name = command.__name__.rstrip("_")
            kind = GradeCommand if command is grade.grade else Command
            add = app.command(name, cls=kind, rich_help_panel=heading, **_help(command))
            callback = spread(command) if arguments is None or name in arguments else _only_listed
            add(unwinding_on_signals()(callback) if command in START_PROCESSES else callback)
    return app


def _only_listed() -> None:
    """Stands for a command that the help page names, but that this run cannot reach."""


def _help(command: Callable[..., None]) -> dict[str, Any]:
    """A docstring as a help page and its end. Typer starts a new line only at an empty one."""
    text, _, examples = (command.__doc__ or "").partition("Examples:")
    lines = ["[bold]Examples[/]", *map(str.strip, examples.strip().splitlines())]
    return {"help": text.rstrip(), "epilog": "\n\n".join(lines)}


def main() -> None:
    # Nothing here multiplies matrices, and starting a thread for each core slows numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading libraries makes many objects and no garbage, so the collector can wait.
    gc.set_threshold(200_000)
    warnings.showwarning = lambda message, *_, **__: notice(str(message))
    run(_command)


@blaming()
def _command() -> None:
    try:
        if sys.argv[1:] == ["wordchecker"]:
            # With nothing to parse, building the parser would take a third of a typical run.
            words.wordchecker()
        else:
            make_app(sys.argv[1:])(prog_name="melbot")
    finally:
        gc.freeze()  # Or Python's shutdown would spend 0.3 s looking through numba for garbage.
