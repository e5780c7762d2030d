"""`melbot words`."""

import re
from typing import Annotated

import typer

from melbot.cli import options as o
from melbot.cli.output import examples, notice
from melbot.core.errors import MelbotError

EXAMPLES = examples(
    "melbot words counts.csv --length 5 --top 5000 -o five.txt",
    "melbot words spanish.txt --length 4-15 --fold-accents --skip-invalid -o clean.txt",
)


def command(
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
    header: o.Header = None,
    output: o.Output = "-",
) -> None:
    """Make a clean word list: UTF-8, lower case, one word to a line, no duplicates."""
    from melbot.files import check_writable, write_text
    from melbot.words import read_words, select_words

    check_writable(output)
    lengths = None if length is None else parse_lengths(length)
    words = read_words(source, header=header, skip_invalid=skip_invalid)
    words = select_words(words, length=lengths, top=top, fold_accents=fold_accents)
    for message in words.notices:
        notice(message)
    write_text(output, "\n".join(words.words) + "\n")


def parse_lengths(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", text.strip())
    if match is None:
        raise MelbotError(f"--length must be a number or a range such as 4-15, not {text!r}")
    return int(match[1]), int(match[2] or match[1])
