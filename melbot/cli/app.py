"""Putting the commands together."""

import gc
import os
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

from melbot import __version__
from melbot.cli.output import examples, notice
from melbot.core.errors import MelbotError
from melbot.programs import run

# The module of each command, under the heading that lists it.
COMMANDS = {
    "Learn": ["fit", "search", "openers", "submission"],
    "Inspect": ["evaluate", "compare", "export", "import_"],
    "Play": ["play", "assist", "solve"],
    "Words": ["words", "wordchecker"],
}
EXAMPLES = examples(
    "melbot fit words.txt -o model.json",
    "melbot search --rules wordle -o wordle.json",
    "melbot export wordle.json --format html -o report.html",
    "melbot assist --rules wordle crane=BYBBG",
)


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
    """Learn, prove and play decision trees for word-guessing games."""


def make_app() -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="rich",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(epilog=EXAMPLES)(about)
    for heading, names in COMMANDS.items():
        for name in names:
            module = import_module(f"melbot.cli.{name}")
            add = app.command(name.rstrip("_"), epilog=module.EXAMPLES, rich_help_panel=heading)
            add(module.command)
    return app


def main() -> None:
    # Nothing here multiplies matrices, and starting a thread for each core slows numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading libraries makes many objects and no garbage, so the collector can wait.
    gc.set_threshold(200_000)
    warnings.showwarning = lambda message, *_, **__: notice(str(message))
    run(_command)


def _command() -> None:
    try:
        if sys.argv[1:] == ["wordchecker"]:
            # With nothing to parse, building the parser would take a third of a typical run.
            import_module("melbot.cli.wordchecker").command()
        else:
            make_app()(prog_name="melbot")
    except (MelbotError, MemoryError, BrokenPipeError):
        raise
    except Exception as error:
        from melbot.rules.own_file import blame

        if mistake := blame(error):
            raise MelbotError(mistake) from error
        raise
    finally:
        gc.freeze()  # Or Python's shutdown would spend 0.3 s looking through numba for garbage.
