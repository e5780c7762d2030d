"""What `eval/validate.py` and `melbot grade` do with their arguments."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from melbot.core.checks import check_count
from melbot.core.errors import MelbotError
from melbot.evaluation.grades import CSV_COLUMNS, Grade, csv_cells
from melbot.files import is_stdin, spreadsheet_mark
from melbot.grading.assignment import Assignment
from melbot.grading.downloads.passwords import Passwords, read_passwords
from melbot.grading.downloads.submissions import Student, Work, find_work
from melbot.grading.grader import Submission, must_confine
from melbot.grading.jobs import grade_in_order, usable_cores
from melbot.grading.sandbox.processes import Limits
from melbot.outputs import MODEL, Output
from melbot.problem import make_problem
from melbot.problem.options import in_characters
from melbot.programs import FAILED, show, tell
from melbot.rules.built_in import built_in_lists
from melbot.rules.own_file import read_rules
from melbot.tables import csv_text, labelled
from melbot.text import counted, printable
from melbot.words import WordList, read_words
from melbot.words.word_list import is_built_in


class Reporter(Protocol):
    """Follows a run, to write more about it than its rows."""

    def begin(
        self, assignment: Assignment, works: Sequence[Work], source_of: Callable[[Work], bytes]
    ) -> None:
        """The game, and what each student handed in, in the order of the rows."""

    def follow_up(self, submission: Submission) -> None:
        """It has been graded. Only this is called in its job's thread, and may take long."""

    def add(self, work: Work, grade: Grade, submission: Submission) -> float | None:
        """A grade, whose mark is returned. The `submission` can make its first trial's tree."""

    def end(self) -> None:
        """No more grades will come, even if some are missing, as after Ctrl-C."""


def main(
    args: argparse.Namespace,
    own_name: str,
    own_source: bytes | None = None,
    reporter: Reporter | None = None,
) -> int:
    """Grade what is submitted, or else our own file, which is read unless its source is given.

    Each grade is shown as soon as those before it are, so that an interrupted run keeps its rows.
    """
    _check(args)
    assignment, about = read_assignment(args)
    passwords = (
        read_passwords(args.passwords, tell, args.encoding) if args.passwords else Passwords()
    )
    works = find_work(args.submit, tell) if args.submit else [Work(own_name, Student("melbot"))]
    _check_output(args, [work.path for work in works])
    is_confined = must_confine(args.submit or [own_name], works, trust=args.trust)
    submission_of = partial(
        Submission,
        assignment=assignment,
        limits=Limits(args.time_limit, args.memory, is_confined),
        source=None if args.submit else own_source,
        passwords=passwords,
        options={key: value for given in args.options or [] for key, value in given.items()},
        prefix_wins=args.prefix_wins,
        seed=args.seed,
        record=args.output is not None or reporter is not None,
    )
    rows = _Rows(args, about, reporter)
    _tell_of_jobs(args.jobs)
    if reporter:
        reporter.begin(assignment, works, lambda work: submission_of(work).source or b"")
    try:
        grade_in_order(
            map(submission_of, works),
            rows.grade,
            rows.add,
            args.jobs,
        )
    finally:
        if reporter:
            reporter.end()
    return FAILED if rows.any_failed else 0


class _Rows:
    """Where each grade goes: to standard output, to the reporter, and into the model of `-o`."""

    def __init__(
        self, args: argparse.Namespace, about: dict[str, str], reporter: Reporter | None
    ) -> None:
        self.args = args
        self.reporter = reporter
        self.any_failed = False
        self.columns = CSV_COLUMNS + ["mark"] * bool(args.marks)
        if args.csv:
            # Whether a later row will need the mark is not known yet.
            self.heading = spreadsheet_mark("-") + csv_text([self.columns])
        else:
            self.heading = labelled(about) + "\n"

    def grade(self, submission: Submission) -> Grade:
        result = submission.grade_trials(self.args.trials, course=self.args.course)
        if self.reporter:
            self.reporter.follow_up(submission)
        return result

    def add(self, submission: Submission, result: Grade) -> None:
        try:
            if self.reporter:
                mark = self.reporter.add(submission.work, result, submission)
                result = replace(result, mark=mark)
        finally:
            self._show(result)
        if result.error:
            self.any_failed = True
        elif self.args.output is not None:
            _save_model(submission, result, self.args.output)

    def _show(self, result: Grade) -> None:
        args, heading, self.heading = self.args, self.heading, ""
        if args.json:
            show(json.dumps(result.to_dict()) + "\n")
        else:
            show(
                heading
                + (csv_text([csv_cells(result, self.columns)]) if args.csv else f"\n{result}\n")
            )
        if result.error and (args.json or args.csv):
            tell(f"{result.submission} failed: {result.error}")


def read_assignment(args: argparse.Namespace) -> tuple[Assignment, dict[str, str]]:
    """The game that the command line names, and the lines that describe it."""
    rules, secrets, queries = read_rules(args.rules), args.dictionary, args.queries
    if secrets is None:
        secrets, queries = built_in_lists(rules, args.length, queries, tell)
    words = _read_list(secrets, args, args.header)
    more = None if queries is None else _read_list(queries, args, symbols=words.alphabet.symbols)
    problem = make_problem(
        in_characters(words),
        rules=rules,
        queries=more,
        length=args.length,
        max_queries=args.max_queries,
    )
    assignment = Assignment(problem, words)
    about = {"Dictionary": _described(words.name, len(assignment.words))}
    if not assignment.is_the_courses:
        if not args.submit:
            raise MelbotError(f"our own submit.py cannot play {rules.name}: give --submit")
        limit = counted(problem.max_queries, "query", "queries")
        about["Rules"] = f"{rules.name}, at most {limit} a round"
    if assignment.others:
        about["Also allowed"] = counted(len(assignment.others), "other word")
    return assignment, about


def _read_list(
    source: str, args: argparse.Namespace, header: bool | None = None, symbols: bool = False
) -> WordList:
    words = read_words(
        source,
        header=header,
        language=args.language,
        symbols=symbols or args.symbols,
        encoding=args.encoding,
    )
    for notice in words.notices:
        tell(notice)
    return words


def _described(name: str, count: int) -> str:
    return printable(f"{name} ({counted(count, 'word')})")


def _check(args: argparse.Namespace) -> None:
    if args.json and args.csv:
        raise MelbotError("give either --json or --csv, not both")
    check_count("--jobs", args.jobs)
    # With a public list, the queries are read for that too.
    lists = args.dictionary, args.queries, args.public, args.public and args.queries
    if sum(map(is_stdin, [*lists, args.passwords, args.roster])) > 1:
        raise MelbotError("only one of the files can come from standard input")
    given = args.dictionary or ""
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
    inputs = args.dictionary, args.queries, args.passwords, args.reference
    Output(args.output, MODEL, args.force).check(*inputs, *paths)


def _tell_of_jobs(jobs: int) -> None:
    if jobs > (cores := usable_cores()) and sys.platform != "linux":
        tell(
            f"warning: {jobs:,} jobs share {counted(cores, 'core')}. This system does not tell how "
            "long a process waits for one, so training times will be too long and not comparable"
        )


def _save_model(submission: Submission, result: Grade, output: str) -> None:
    from melbot.evaluation.models import evaluate

    try:
        model = submission.model()
    except MelbotError as error:
        raise MelbotError(f"cannot save {output}: {error}") from error
    # The model holds the tree in Melbot's own form, whose size is not the one that was graded.
    model.settings["pickle_bytes"] = result.trials[0].pickle_bytes
    model.save(output)
    if (total := evaluate(model).total) != result.trials[0].total:
        tell(f"in {output} only the secret itself wins, so its total is {total:,}")
