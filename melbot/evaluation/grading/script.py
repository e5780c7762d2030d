"""What `eval/validate.py` and `melbot grade` do with their arguments."""

import argparse
import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from melbot.core.errors import MelbotError
from melbot.evaluation.figures import CSV_FIGURES, RANGE_KEYS, csv_line
from melbot.evaluation.grading.arguments import LIMITS, TRIALS, WORDS, Argument, make_parser
from melbot.evaluation.grading.grader import Grade, Submission
from melbot.evaluation.grading.passwords import Passwords, read_passwords
from melbot.evaluation.grading.processes import Limits
from melbot.evaluation.grading.submissions import find_students
from melbot.files import check_writable, is_stdin
from melbot.programs import FAILED, show, tell
from melbot.tables import csv_text, labelled
from melbot.text import counted, printable
from melbot.words import read_words
from melbot.words.word_list import is_built_in

if TYPE_CHECKING:
    from melbot.model import Model
    from melbot.problem import Problem

CSV_COLUMNS = [
    *("submission", "status", *CSV_FIGURES, "error", "line", "warnings"),
    *("student", *RANGE_KEYS),
]


class Reporter(Protocol):
    """Follows a run, to write more about it than its rows. It is called in the main thread."""

    def begin(self, problem: "Problem", students: Mapping[str, str]) -> None:
        """The game, and each submission's path with its student, in the order of the rows."""

    def add(self, grade: Grade, model: Callable[[], "Model"]) -> None:
        """A grade. `model` makes its first trial's tree, or raises why there is none."""

    def end(self) -> None:
        """No more grades will come, even if some are missing, as after Ctrl-C."""


def main(
    args: argparse.Namespace,
    own_name: str,
    own_source: bytes | None = None,
    reporter: Reporter | None = None,
) -> int:
    """Grade what is submitted, or else our own file, which is read unless its source is given.

    Each grade is shown as soon as it is known, so that an interrupted run keeps its rows.
    """
    _check(args)
    words, dictionary = read_dictionary(args)
    passwords = read_passwords(args.passwords, tell) if args.passwords else Passwords()
    students = find_students(args.submit, tell) if args.submit else {own_name: "melbot"}
    _check_output(args, list(students))
    heading = csv_text([CSV_COLUMNS]) if args.csv else labelled({"Dictionary": dictionary}) + "\n"
    status = 0
    with _reporting(reporter, words, students, args):
        for path, student in students.items():
            submission = Submission(
                path,
                words,
                Limits(args.time_limit, args.memory),
                student=student,
                source=None if args.submit else own_source,
                passwords=passwords,
                options={k: v for given in args.options or [] for k, v in given.items()},
                max_queries=args.max_queries,
                prefix_wins=args.prefix_wins,
                seed=args.seed,
                record=args.output is not None or reporter is not None,
            )
            result = submission.grade_trials(args.trials, course=args.course)
            _report(result, args, heading)
            heading = ""
            if reporter:
                reporter.add(result, partial(_model, submission, result, args))
            if result.error:
                status = FAILED
            elif args.output is not None:
                _save_model(submission, result, args)
    return status


@contextmanager
def _reporting(
    reporter: Reporter | None,
    words: list[str],
    students: Mapping[str, str],
    args: argparse.Namespace,
) -> Iterator[None]:
    if reporter:
        from melbot.problem import make_problem

        letters = {"language": args.language, "symbols": args.symbols}
        reporter.begin(make_problem(words, max_queries=args.max_queries, **letters), students)
    try:
        yield
    finally:
        if reporter:
            reporter.end()


def read_dictionary(args: argparse.Namespace) -> tuple[list[str], str]:
    """The words that the command line names, and a description of them."""
    words = read_words(
        args.dictionary, header=args.header, language=args.language, symbols=args.symbols
    )
    for notice in words.notices:
        tell(notice)
    return list(words), printable(f"{words.name} ({counted(len(words), 'word')})")


def grading_parser(description: str | None) -> argparse.ArgumentParser:
    """A benchmark's parser, which has the dictionary, the trials and the limits already."""
    about = f"How often to time my_fit, by default {TRIALS}; the median counts."
    trials = Argument("--trials", type=int, default=TRIALS, metavar="N", help=about)
    return make_parser(description, [*WORDS, trials, *LIMITS])


def _check(args: argparse.Namespace) -> None:
    if args.json and args.csv:
        raise MelbotError("give either --json or --csv, not both")
    if is_stdin(args.dictionary) and is_stdin(args.passwords):
        raise MelbotError("only one of the files can come from standard input")
    given = args.dictionary
    is_folder = not is_built_in(given) and os.path.isdir(given)  # noqa: PTH112, as Path may raise
    if not args.submit and (is_folder or given.lower().endswith((".py", ".zip"))):
        inside = f"; for a list in it, write {given}#NAME" if given.lower().endswith(".py") else ""
        raise MelbotError(f"{given} is no dictionary: to grade it, put --submit before it{inside}")


def _check_output(args: argparse.Namespace, paths: list[str]) -> None:
    if args.output is None:
        return
    if args.output == "-" or Path(args.output).suffix.lower() not in ("", ".json"):
        raise MelbotError(
            f"cannot write {args.output}: -o saves a model, so name it like model.json; "
            "the report goes to standard output"
        )
    if len(paths) > 1:
        raise MelbotError(f"-o saves one submission's model, but there are {len(paths):,}")
    check_writable(args.output, inputs=[args.dictionary, args.passwords, *paths])


def _report(result: Grade, args: argparse.Namespace, heading: str) -> None:
    if args.json:
        show(json.dumps(result.to_dict()) + "\n")
    else:
        show(heading + (csv_line(result, CSV_COLUMNS) if args.csv else f"\n{result}\n"))
    if result.error and (args.json or args.csv):
        tell(f"{result.submission} failed: {result.error}")


def _model(submission: Submission, result: Grade, args: argparse.Namespace) -> "Model":
    from melbot.model.model import relettered
    from melbot.model.played import model_from_asked

    if result.error:
        raise MelbotError("the submission failed")
    words = [played.secret for played in result.trials[0].rounds]  # In the order that my_fit left.
    model = model_from_asked(words, submission.asked, submission.max_queries)
    return relettered(model, args.language, args.symbols)


def _save_model(submission: Submission, result: Grade, args: argparse.Namespace) -> None:
    from melbot.evaluation.models import evaluate

    try:
        model = _model(submission, result, args)
    except MelbotError as error:
        raise MelbotError(f"cannot save {args.output}: {error}") from error
    model.save(args.output)
    if (total := evaluate(model).total) != result.trials[0].total:
        tell(f"in {args.output} only the secret itself wins, so its total is {total:,}")
