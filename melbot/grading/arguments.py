"""The grader's arguments, stated once for `eval/validate.py` and `melbot grade`.

argparse reads them for both, so that the script needs no library. Every `melbot` command imports
this module, so it loads none of the grader.
"""

import argparse
import ast
import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

TRIALS = 3
COURSE_TRIALS = 5
TIME_LIMIT = 120
MEMORY = 4096
FLAG = ""
RULES_HELP = "melbot, wordle, wordle-hard, wordle-ultra, mastermind, or your own FILE.py:CLASS."


class Argument:
    """`metavar` is what the help calls its value, or else `FLAG`. The `settings` are argparse's."""

    def __init__(self, names: str, metavar: str, meaning: str, **settings: Any) -> None:
        self.names, self.metavar, self.meaning = names.split(), metavar, meaning
        kind = {"metavar": metavar} if metavar else {"action": "store_true"}
        self.settings = {"help": meaning, **kind, **settings}


def literal(text: str) -> Any:
    """A value that is neither JSON nor Python is a string.

    >>> literal("8"), literal("full"), literal("False"), literal("false")
    (8, 'full', False, False)
    """
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError):
            return parse(text)
    return text


def keyword(text: str) -> dict[str, Any]:
    """One keyword for `my_fit`, with its value."""
    key, equals, value = map(str.strip, text.partition("="))
    if not equals or not key.isidentifier():
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE, such as lookahead=0")
    return {key: literal(value)}


WORDS = [
    Argument(
        "dictionary",
        "DICTIONARY",
        "A file of words, - for standard input, or a built-in list. "
        "By default, english or the list of the rules.",
        nargs="?",
    ),
    Argument(
        "--header",
        FLAG,
        "Whether the dictionary's first line is a title or header.",
        action=argparse.BooleanOptionalAction,
    ),
    Argument("--encoding", "NAME", "Of the lists that are not Unicode, such as cp1254."),
    Argument("--language", "CODE", "What a letter is, by a code such as tr, el or ko."),
    Argument("--symbols", FLAG, "Digits and signs are letters too: 12+35=47."),
]
LIMITS = [
    Argument(
        "--time-limit",
        "SECONDS",
        f"For each call of my_fit, and for playing its model; by default {TIME_LIMIT}.",
        type=float,
        default=TIME_LIMIT,
    ),
    Argument(
        "--memory",
        "MIB",
        f"The memory cap of each process; by default {MEMORY}. Linux caps the address space "
        "beyond what Python starts with, macOS checks the peak afterwards, and Windows "
        "has no cap.",
        type=float,
        default=MEMORY,
    ),
]
GRADING = [
    *WORDS,
    Argument("--rules", "RULES", RULES_HELP, default="melbot"),
    Argument(
        "--queries",
        "FILE",
        "More words that may be asked, for a my_fit that has a parameter named queries.",
    ),
    Argument("--length", "N", "Take only secrets of this length.", type=int),
    Argument(
        "--submit",
        "PATH",
        "Files ending in .py or .zip, or folders, given after DICTIONARY. The wildcards "
        "*, ? and ** work on every system. By default, Melbot's own learner.",
        action="extend",
        nargs="+",
    ),
    Argument("--passwords", "FILE", "A CSV of each zip's file name and password."),
    Argument("--trust", FLAG, "Run the submissions unconfined, with all your own rights."),
    Argument(
        "--course",
        FLAG,
        "Grade as the course's script does: live models, one list, and mean figures.",
    ),
    Argument(
        "--trials",
        "N",
        f"How often to call my_fit: by default {TRIALS}, or {COURSE_TRIALS} with --course.",
        type=int,
    ),
    Argument(
        "--jobs",
        "N",
        "How many submissions to grade at once; by default 1. In each, numpy gets one "
        "thread, unless you set OPENBLAS_NUM_THREADS or its like.",
        type=int,
        default=1,
    ),
    Argument(
        "--seed",
        "N",
        "Seed random and numpy's global generator, so that a grade can be repeated.",
        type=int,
    ),
    Argument(
        "--max-queries",
        "N",
        "When the referee ends a round: 15; 6 in Wordle, 10 in Mastermind. A "
        "my_fit that has a parameter named max_queries is told too.",
        type=int,
    ),
    Argument("--prefix-wins", FLAG, "Let a query that starts with the secret win."),
    Argument(
        "--option",
        "KEY=VALUE",
        "A keyword for my_fit; may be repeated. A value that is neither JSON nor a "
        "Python literal is a string.",
        dest="options",
        action="append",
        type=keyword,
    ),
    *LIMITS,
    Argument(
        "--output -o",
        "MODEL",
        "Save the first trial's tree of a single submission as a model. In a model only "
        "the secret wins, so a note says when its total differs from the grade's.",
    ),
    Argument(
        "--reports",
        "DIR",
        "Write ranked grades, an overview and a page for each student into this folder.",
    ),
    Argument(
        "--public",
        "LIST",
        "Words that the students may see. Each submission is run on them too, for the tree, "
        "the messages and the advice in its feedback. It may be DICTIONARY itself.",
    ),
    Argument(
        "--marks",
        "FILE.py:FUNCTION",
        "Give each submission the mark function(grade, reference). Both have average, "
        "win_rate, fit_seconds and pickle_bytes. A failed submission gets 0.",
    ),
    Argument(
        "--roster",
        "FILE[#COLUMN]",
        "A gradebook's CSV from Moodle, Canvas or Gradescope. A copy with the marks goes to "
        "roster.csv among the reports, or else to FILE-marked.csv.",
    ),
    Argument(
        "--gradescope",
        "FILE",
        "Write the mark and the feedback of a single submission as Gradescope's results.json.",
    ),
    Argument(
        "--reference",
        "MODEL",
        "The tree that reports and marks measure against. By default, one found quickly.",
    ),
    Argument("--force", FLAG, "Replace the outputs even if that loses an input, edits or a proof."),
    Argument(
        "--json", FLAG, "Print a line of JSON for each submission, as Grade.to_dict does in Python."
    ),
    Argument(
        "--csv",
        FLAG,
        "Print a row of CSV for each submission. In a file it starts with a byte-order "
        "mark for Excel, so Python reads it as utf-8-sig. Text that a spreadsheet might "
        "take for a formula gets an apostrophe.",
    ),
]


def make_parser(description: str | None, arguments: Iterable[Argument]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for argument in arguments:
        parser.add_argument(*argument.names, **argument.settings)
    return parser
