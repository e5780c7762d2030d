"""What the scripts in `eval/` share. They use argparse, so that numpy is all they need."""

import argparse
import ast
import json
import os
import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from melbot.core.errors import MelbotError
from melbot.evaluation.grader import TRIALS
from melbot.evaluation.processes import Limits
from melbot.evaluation.submissions import find_submissions
from melbot.files import prepare_streams, settle_streams, write_text
from melbot.text import counted, printable
from melbot.words import read_words


def grading_parser(description: str | None) -> argparse.ArgumentParser:
    """A parser that has the dictionary, the trials and the limits already."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "dictionary",
        nargs="?",
        default="english",
        metavar="DICTIONARY",
        help="a file of words, - for standard input, or a built-in list (default: %(default)s)",
    )
    parser.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the dictionary's first line is a heading rather than a word",
    )
    parser.add_argument(
        "--trials",
        type=int,
        default=TRIALS,
        metavar="N",
        help="how often to time my_fit; the median counts (default: %(default)s)",
    )
    parser.add_argument(
        "--time-limit",
        type=float,
        default=Limits.time_limit,
        metavar="SECONDS",
        help="for each trial, and for playing all rounds (default: %(default)s)",
    )
    parser.add_argument(
        "--memory",
        type=float,
        default=Limits.memory,
        metavar="MIB",
        help="the memory cap of each process (default: %(default)s)",
    )
    return parser


def read_dictionary(args: argparse.Namespace) -> tuple[list[str], str]:
    """The words that the command line names, and a description of them."""
    words = read_words(args.dictionary, header=args.header)
    for notice in words.notices:
        tell(notice)
    return list(words), printable(f"{words.name} ({counted(len(words), 'word')})")


def submission_paths(given: Iterable[Path]) -> list[Path]:
    """The files given, with each folder replaced by the submissions in it."""
    paths = []
    for path in given:
        found, others = find_submissions(path) if os.path.isdir(path) else ([path], [])  # noqa: PTH112
        if not found:
            raise MelbotError(f"there is no Python file in {path}")
        if others:
            tell(f"not graded in {path}: {', '.join(other.name for other in others)}")
        paths += found
    return list(dict.fromkeys(paths))


def keyword(text: str) -> dict[str, Any]:
    """One keyword for `my_fit`. A value that is neither JSON nor Python is a string.

    >>> keyword("width=8"), keyword("lookahead=full"), keyword("verbose=False")
    ({'width': 8}, {'lookahead': 'full'}, {'verbose': False})
    """
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not key.isidentifier():
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE, such as lookahead=0")
    for parse in (json.loads, ast.literal_eval):
        try:
            return {key: parse(value)}
        except (ValueError, SyntaxError):
            continue
    return {key: value}


def keywords(text: str) -> dict[str, Any]:
    """Several keywords for `my_fit`, from a JSON object."""
    try:
        options = json.loads(text)
    except ValueError:
        options = None
    if not isinstance(options, dict):
        example = '{"lookahead": 0}'
        raise argparse.ArgumentTypeError(f"{text!r} is not a JSON object, such as '{example}'")
    return options


def show(text: str) -> None:
    """Write to standard output at once."""
    write_text("-", text)


def tell(message: str) -> None:
    """Write a line to standard error."""
    print(printable(message), file=sys.stderr)


def run(main: Callable[[], int]) -> NoReturn:
    """Exit with `main`'s status, or with the usual one for whatever cut it short."""
    # As an exception, so that the running submission is stopped and its folder removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    prepare_streams()
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        sys.exit(141)
    except (MelbotError, OSError, MemoryError) as error:
        with suppress(OSError):
            tell(f"error: {'out of memory' if isinstance(error, MemoryError) else error}")
        sys.exit(2)
    finally:
        settle_streams()
