"""`melbot wordchecker`."""

import io
import sys
from typing import Annotated

import typer

from melbot.cli.output import examples, notice
from melbot.core.errors import MelbotError

EXAMPLES = examples("melbot wordchecker < input.txt > output.txt", "melbot wordchecker input.txt")


def command(
    source: Annotated[
        str, typer.Argument(metavar="INPUT", help="A file, or - for standard input.")
    ] = "-",
) -> None:
    """Answer the WordChecker protocol: Wordle on a dictionary that grows.

    The input is the word length, the words, and then commands, each on a line of its own.

    +nuova_partita or +new_game: the secret, the number of attempts and the queries follow.

    +stampa_filtrate or +print_filtered: list the words that fit the responses.

    +inserisci_inizio or +insert_begin: add the words up to +inserisci_fine or +insert_end.
    """
    from melbot.wordchecker.protocol import answer

    with open_input(source) as file:
        answer(file.read, sys.stdout.buffer, notice)


def open_input(source: str) -> io.FileIO:
    """Without a buffer, so that reading returns what has arrived rather than wait for more."""
    from melbot.files import source_name

    try:
        return io.FileIO(0, closefd=False) if source == "-" else io.FileIO(source)
    except OSError as error:
        raise MelbotError(f"cannot read {source_name(source)}: {error.strerror}") from error
