"""Putting the commands together, and turning failures into messages and exit codes."""

import io
import os
import sys
import warnings
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from melbot import __version__
from melbot.cli.output import examples, notice, report_error
from melbot.core.errors import MelbotError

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
        typer.Option("--version", help="Show the version.", callback=show_version, is_eager=True),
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
            if not find_spec(f"melbot.cli.{name}"):
                continue
            module = import_module(f"melbot.cli.{name}")
            add = app.command(name.rstrip("_"), epilog=module.EXAMPLES, rich_help_panel=heading)
            add(module.command)
    return app


def main() -> None:
    # Nothing here multiplies matrices, and starting a thread for each core slows numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: notice(str(message))
    try:
        try:
            make_app()(prog_name="melbot")
        finally:
            sys.stdout.flush()
    except MelbotError as error:
        _exit(BAD_INPUT, str(error))
    except KeyboardInterrupt:
        _exit(INTERRUPTED)
    except BrokenPipeError:
        _exit(PIPE_CLOSED)
    except MemoryError:
        _exit(FAILED, "out of memory")
    except OSError as error:
        _exit(FAILED, f"{error.filename or 'cannot write the output'}: {error.strerror or error}")
    except Exception as error:
        from melbot.rules.own_file import blame

        if (mistake := blame(error)) is None:
            raise
        _exit(BAD_INPUT, mistake)


def _exit(status: int, message: str = "") -> None:
    if message:
        report_error(message)
    # Python flushes standard output once more as it exits, and would report the same failure.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
