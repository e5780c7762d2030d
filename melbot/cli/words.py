"""The commands for word lists."""

import io
import re
import sys
from typing import Annotated

import typer

from melbot.cli import options as o
from melbot.cli.output import notice
from melbot.core.errors import MelbotError
from melbot.files import check_writable, source_name, split_key, write_text
from melbot.words import read_words, select_words


def words(
    source: Annotated[
        str,
        typer.Argument(metavar="SOURCE", help="A file, - for standard input, or a built-in list."),
    ],
    length: Annotated[
        str | None, typer.Option(metavar="N|A-B", help="Keep words of these lengths.")
    ] = None,
    top: Annotated[int | None, typer.Option(metavar="N", help="Keep the N commonest.")] = None,
    fold_accents: Annotated[bool, o.flag("--fold-accents", help="Turn é into e.")] = False,
    skip_invalid: Annotated[
        bool, o.flag("--skip-invalid", help="Pass over entries that are not words.")
    ] = False,
    no_names: Annotated[
        bool, o.flag("--no-names", help="Leave out entries with a capital: Aaron, ASCII.")
    ] = False,
    header: o.Header = None,
    language: o.Language = None,
    symbols: o.Symbols = False,
    output: o.Output = "-",
) -> None:
    """Make a clean word list: UTF-8, lower case, one word to a line, no duplicates.

    Examples:
        melbot words counts.csv --length 5 --top 5000 -o five.txt
        melbot words spanish.txt --length 4-15 --fold-accents --skip-invalid -o clean.txt
        melbot words /usr/share/dict/words --skip-invalid --no-names -o clean.txt
        melbot words words.js#solutions -o answers.txt
    """
    # A list may be cleaned in place, but not over the other lists of its file.
    check_writable(output, inputs=[source] if split_key(source)[1] else [])
    lengths = None if length is None else parse_lengths(length)
    listed = read_words(
        source,
        header=header,
        skip_invalid=skip_invalid,
        no_names=no_names,
        language=language,
        symbols=symbols,
    )
    listed = select_words(listed, length=lengths, top=top, fold_accents=fold_accents)
    for message in listed.notices:
        notice(message)
    write_text(output, "\n".join(listed.words) + "\n")


def parse_lengths(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", text.strip())
    if match is None:
        raise MelbotError(f"--length must be a number or a range such as 4-15, not {text!r}")
    return int(match[1]), int(match[2] or match[1])


def wordchecker(
    source: Annotated[
        str, typer.Argument(metavar="INPUT", help="A file, or - for standard input.")
    ] = "-",
) -> None:
    """Answer the WordChecker protocol: Wordle on a dictionary that grows.

    The input is the word length, the words, and then commands, each on a line of its own.

    +nuova_partita or +new_game: the secret, the number of attempts and the queries follow.

    +stampa_filtrate or +print_filtered: list the words that fit the responses.

    +inserisci_inizio or +insert_begin: add the words up to +inserisci_fine or +insert_end.

    Examples:
        melbot wordchecker < input.txt > output.txt
        melbot wordchecker input.txt
    """
    from melbot.wordchecker.protocol import answer

    with open_input(source) as file:
        answer(file.read, sys.stdout.buffer, notice)


def open_input(source: str) -> io.FileIO:
    """Without a buffer, so that reading returns what has arrived rather than wait for more."""

    try:
        return io.FileIO(0, closefd=False) if source == "-" else io.FileIO(source)
    except OSError as error:
        raise MelbotError(f"cannot read {source_name(source)}: {error.strerror}") from error
