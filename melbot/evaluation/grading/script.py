"""The grader's command line. It uses argparse, so that numpy is all that it needs."""

import argparse
import ast
import json
from pathlib import Path
from typing import Any

from melbot.evaluation.figures import CSV_FIGURES, csv_line
from melbot.evaluation.grading.grader import TRIALS, grade
from melbot.evaluation.grading.processes import Limits
from melbot.evaluation.grading.submissions import find_submissions
from melbot.programs import FAILED, show, tell
from melbot.rules import Melbot
from melbot.tables import csv_text, labelled
from melbot.text import counted, printable
from melbot.words import read_words

CSV_COLUMNS = ["submission", "status", *CSV_FIGURES, "error", "line", "warnings"]


def main(description: str | None, default_submission: Path) -> int:
    """Each grade is shown as soon as it is known, so that an interrupted run keeps its rows."""
    args = _parser(description).parse_args()
    words, dictionary = read_dictionary(args)
    options = {key: value for given in args.options or [] for key, value in given.items()}
    heading = csv_text([CSV_COLUMNS]) if args.csv else labelled({"Dictionary": dictionary}) + "\n"
    status = 0
    for path in find_submissions(args.submit or [default_submission], tell):
        result = grade(
            path,
            words,
            options=options,
            trials=args.trials,
            max_queries=args.max_queries,
            prefix_wins=args.prefix_wins,
            time_limit=args.time_limit,
            memory=args.memory,
        )
        if args.json:
            show(json.dumps(result.to_dict()) + "\n")
        else:
            show(heading + (csv_line(result, CSV_COLUMNS) if args.csv else f"\n{result}\n"))
        heading = ""
        if result.error:
            status = FAILED
            if args.json or args.csv:
                tell(f"{path} failed: {result.error}")
    return status


def read_dictionary(args: argparse.Namespace) -> tuple[list[str], str]:
    """The words that the command line names, and a description of them."""
    words = read_words(args.dictionary, header=args.header)
    for notice in words.notices:
        tell(notice)
    return list(words), printable(f"{words.name} ({counted(len(words), 'word')})")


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


def _parser(description: str | None) -> argparse.ArgumentParser:
    parser = grading_parser(description)
    parser.add_argument(
        "--submit",
        action="extend",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="files or folders to grade, given after DICTIONARY (default: the project's submit.py)",
    )
    parser.add_argument(
        "--max-queries",
        "--limit",
        type=int,
        default=Melbot.max_queries,
        metavar="N",
        help="when the referee ends a round; my_fit is not told (default: %(default)s)",
    )
    parser.add_argument(
        "--prefix-wins", action="store_true", help="let a query that starts with the secret win"
    )
    for flag, parse, metavar, help in [
        ("--option", keyword, "KEY=VALUE", "a keyword for my_fit; may be repeated"),
        ("--options", keywords, "JSON", "keywords for my_fit, as a JSON object"),
    ]:
        parser.add_argument(
            flag, dest="options", action="append", type=parse, metavar=metavar, help=help
        )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print a line of JSON per submission")
    form.add_argument("--csv", action="store_true", help="print a row of CSV per submission")
    return parser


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
