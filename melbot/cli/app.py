"""Putting the commands together, and turning failures into messages and exit codes."""

import gc
import os
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from melbot import __version__
from melbot.cli.output import examples, notice, report_error
from melbot.core.errors import MelbotError
from melbot.files import prepare_streams, settle_streams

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
FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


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
    prepare_streams()
    warnings.showwarning = lambda message, *_, **__: notice(str(message))
    try:
        try:
            _run()
        finally:
            sys.stdout.flush()
            gc.freeze()  # Or Python's shutdown would spend 0.3 s looking through numba for garbage.
    except SystemExit as stop:
        # Typer and Rich answer a closed pipe themselves, with the status of a failure.
        if not isinstance(stop.__context__, BrokenPipeError):
            raise
        _exit(PIPE_CLOSED)
    except MelbotError as error:
        _exit(BAD_INPUT, str(error))
    except KeyboardInterrupt:
        _exit(INTERRUPTED)
    except BrokenPipeError:
        _exit(PIPE_CLOSED)
    except MemoryError:
        _exit(FAILED, "out of memory")
    except Exception as error:
        from melbot.rules.own_file import blame

        if mistake := blame(error):
            _exit(BAD_INPUT, mistake)
        if not isinstance(error, OSError):
            raise
        _exit(FAILED, f"{error.filename or 'cannot write the output'}: {error.strerror or error}")


def _run() -> None:
    # Loading libraries makes many objects and no garbage, so the collector can wait.
    gc.set_threshold(200_000)
    if sys.argv[1:] == ["wordchecker"]:
        # With nothing to parse, building the parser would take a third of a typical run.
        import_module("melbot.cli.wordchecker").command()
    else:
        make_app()(prog_name="melbot")


def _exit(status: int, message: str = "") -> NoReturn:
    if message:
        with suppress(OSError):
            report_error(message)
    settle_streams()
    sys.exit(status)
