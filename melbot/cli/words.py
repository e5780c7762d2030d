"""The commands for word lists."""

import functools
import re
import sys
from typing import Annotated

import typer

from melbot.cli import options as o
from melbot.cli.inputs import check_one_stdin
from melbot.cli.output import notice
from melbot.core.errors import MelbotError
from melbot.files import open_input
from melbot.outputs import Output
from melbot.words import WordList, read_words, select_words


def words(
    source: Annotated[
        str,
        typer.Argument(metavar="SOURCE", help="A file, - for standard input, or a built-in list."),
    ],
    length: Annotated[
        str | None, typer.Option(metavar="N|A-B", help="Keep words of these lengths.")
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", help="Keep the N commonest, commonest first.")
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Leave out the words of this list; may be repeated."),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Keep N words, drawn at random.")
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Which sample to draw; by default 0. A seed draws the same words on any "
            "machine, from a file in any order.",
        ),
    ] = None,
    counts: Annotated[
        bool, o.flag("--counts", help="Write each word's count after a tab, for --weighted.")
    ] = False,
    fold_accents: Annotated[
        bool, o.flag("--fold-accents", help="Turn é into e, but keep the --language's own letters.")
    ] = False,
    skip_invalid: Annotated[
        bool, o.flag("--skip-invalid", help="Pass over entries that are not words.")
    ] = False,
    no_names: Annotated[
        bool,
        o.flag(
            "--no-names",
            help="Leave out entries with a capital: Aaron, ASCII. Of no use on a list in "
            "capitals, or on German nouns.",
        ),
    ] = False,
    header: o.Header = None,
    encoding: o.Encoding = None,
    language: o.Language = None,
    symbols: o.Symbols = False,
    output: o.Output = "-",
    force: o.Force = False,
) -> None:
    """Make a clean word list: UTF-8, lower case, one word to a line, no duplicates.

    The options apply in this order: --no-names, --fold-accents, --length,
    --top, --exclude, --sample.

    Examples:
        melbot words counts.csv --length 5 --top 5000 -o five.txt
        melbot words spanish.txt --length 4-15 --fold-accents --skip-invalid -o clean.txt
        melbot words /usr/share/dict/words --skip-invalid --no-names -o clean.txt
        melbot words words.js#solutions -o answers.txt
        melbot words table.csv#title --encoding cp1254 -o clean.txt
        melbot words english --sample 2000 --seed 1 -o tune.txt
        melbot words english --exclude tune.txt -o report.txt
    """
    others = exclude or []
    target = Output(output, "word list", force).check(source, *others)
    check_one_stdin(source, *others)
    if seed is not None and sample is None:
        raise MelbotError("--seed says which sample to draw, so it needs --sample N")
    lengths = None if length is None else parse_lengths(length)
    read = functools.partial(
        read_words, skip_invalid=skip_invalid, language=language, encoding=encoding
    )
    listed = read(source, header=header, no_names=no_names, symbols=symbols)
    excluded = [read(other, symbols=listed.alphabet.symbols) for other in others]
    listed = select_words(
        listed,
        length=lengths,
        top=top,
        fold_accents=fold_accents,
        exclude=[word for other in excluded for word in other] or None,
        **o.given(sample=sample, seed=seed),
    )
    for each in (*excluded, listed):
        notice(*each.notices)
    if (others or sample) and listed.counts is not None and not counts:
        notice(f"{listed.name} has counts; --counts keeps them, for use with --weighted")
    target.write("\n".join(lines_with_counts(listed) if counts else listed.words) + "\n")


def lines_with_counts(listed: WordList) -> list[str]:
    """Not by `csv_text`, whose escaping for spreadsheets would change a word such as -1+2=1."""
    if listed.counts is None:
        raise MelbotError(f"{listed.name} has no counts for --counts to write")
    cells = dict(zip(listed, map(str, listed.counts), strict=True))
    cells |= dict.fromkeys(listed.uncounted, "")
    return ["word\tcount", *(f"{word}\t{count}" for word, count in cells.items())]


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

    Any line ends will do, and so will a byte-order mark, blank lines and spaces
    around a line. A duplicate word is ignored, with a notice. After 100 notices
    the rest are only counted.

    The input may end in the middle of a game. It may not be empty, or end
    inside an insertion or before a game's secret and attempts.

    Examples:
        melbot wordchecker < input.txt > output.txt
        melbot wordchecker input.txt
    """
    from melbot.wordchecker.protocol import answer

    with open_input(source) as file:
        answer(file.read1, sys.stdout.buffer, notice)
