"""What `eval/validate.py` and `melbot grade` do with their arguments."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

from melbot.core.checks import check_count
from melbot.core.errors import MelbotError
from melbot.evaluation.figures import Figures
from melbot.evaluation.grades import CSV_COLUMNS, Grade, csv_record
from melbot.files import check_one_stdin, spreadsheet_mark
from melbot.grading.assignment import Assignment
from melbot.grading.downloads.listing import Student
from melbot.grading.downloads.passwords import as_passwords
from melbot.grading.downloads.submissions import find_work, work_at
from melbot.grading.downloads.work import Work
from melbot.grading.grader import Submission, must_confine
from melbot.grading.jobs import grade_in_order
from melbot.grading.sandbox.processes import Limits
from melbot.outputs import MODEL, Output
from melbot.problem import make_problem
from melbot.problem.options import in_characters
from melbot.programs import FAILED, show, tell
from melbot.rules.built_in import built_in_lists
from melbot.rules.own_file import read_rules
from melbot.tables import csv_text, labelled
from melbot.text import counted, located
from melbot.words import WordList, read_words
from melbot.words.word_list import is_built_in


class Run:
    """Grades what is submitted, or else our `own` file, which is read unless its `source` is given.

    All that can be refused is refused before anybody is graded.
    """

    def __init__(self, args: argparse.Namespace, own: str, source: bytes) -> None:
        _check(args)
        self.args, self._source, self._status = args, source, 0
        self.assignment = read_assignment(args, args.dictionary)
        self._columns = [*CSV_COLUMNS, "mark"] if args.marks else CSV_COLUMNS
        # Whether a later row will need Excel's mark is not known yet.
        headings = spreadsheet_mark("-") + csv_text([self._columns])
        self._heading = headings if args.csv else _described(self.assignment)
        self._passwords = as_passwords(args.passwords, tell, args.encoding)
        if args.submit:
            self.works = find_work(args.submit, tell)
        elif self.assignment.is_the_courses:
            self.works = [Work(own, Student("melbot"), work_at(own).files)]
        else:
            rules = self.assignment.problem.rules
            raise MelbotError(f"our own submit.py cannot play {rules.name}: give --submit")
        if args.output is not None:
            _check_output(args, self.works)
        is_confined = must_confine(args.submit or [own], self.works, trust=args.trust)
        self._limits = Limits(args.time_limit, args.memory, is_confined)

    def grade_all(self) -> int:
        """The exit status. Each grade is shown once those before it are, so Ctrl-C loses no row."""
        grade_in_order(
            map(self.submission_of, self.works), self.grade, self.deliver, self.args.jobs
        )
        return self._status

    def submission_of(self, work: Work) -> Submission:
        args = self.args
        return Submission(
            work,
            self.assignment,
            self._limits,
            self._passwords,
            {key: value for given in args.options or [] for key, value in given.items()},
            args.seed,
            self._source,
            record=bool(args.output or args.reports),
        )

    def grade(self, submission: Submission) -> Grade:
        """Only this is called in a job's own thread."""
        return submission.graded()

    def deliver(self, submission: Submission, grade: Grade) -> None:
        args, heading, self._heading = self.args, self._heading, ""
        if args.json:
            show(json.dumps(grade.to_dict()) + "\n")
        elif args.csv:
            show(heading + csv_text([csv_record(grade, self._columns).values()]))
        else:
            show(f"{heading}\n{grade}\n")
        if grade.error:
            self._status = FAILED
            if args.json or args.csv:
                tell(f"{grade.name} failed: {grade.error}")
        elif args.output:
            _save_model(submission, grade.trials[0], args.output)


def read_assignment(args: argparse.Namespace, secrets: str | None) -> Assignment:
    """The game that the command line names, on these secrets or else on those of its rules."""

    def read(source: str, symbols: bool, header: bool | None = None) -> WordList:
        words = read_words(
            source, header=header, language=args.language, symbols=symbols, encoding=args.encoding
        )
        for notice in words.notices:
            tell(notice)
        return words

    rules, queries = read_rules(args.rules), args.queries
    if secrets is None:
        secrets, queries = built_in_lists(rules, args.length, queries, tell)
    words = read(secrets, args.symbols, args.header)
    problem = make_problem(
        in_characters(words),
        rules=rules,
        queries=None if queries is None else read(queries, words.alphabet.symbols),
        length=args.length,
        max_queries=args.max_queries,
    )
    return Assignment(problem, words, args.trials, args.course, args.prefix_wins)


def _described(assignment: Any) -> str:
    problem, others = assignment.problem, len(assignment.others)
    limit = f"{problem.rules.name}, at most {counted(problem.max_queries, 'query')}"
    about = {
        "Dictionary": f"{assignment.listed.name} ({counted(len(assignment.words), 'word')})",
        "Rules": "" if assignment.is_the_courses else f"{limit} a round",
        "Also allowed": counted(others, "other word") if others else "",
    }
    return labelled(about) + "\n"


def _check(args: argparse.Namespace) -> None:
    if args.json and args.csv:
        raise MelbotError("give either --json or --csv, not both")
    check_count("--jobs", args.jobs)
    if sys.platform != "linux" and args.jobs > (cores := os.cpu_count() or 1):
        tell(
            f"warning: {args.jobs:,} jobs share {counted(cores, 'core')}. This system does not "
            "tell how long a process waits for one, so training times will be too long and not "
            "comparable"
        )
    # With a public list, the queries are read for that too.
    lists = args.dictionary, args.queries, args.public, args.public and args.queries
    check_one_stdin(*lists, args.passwords, args.roster)
    given = args.dictionary or ""
    is_folder = not is_built_in(given) and os.path.isdir(given)  # noqa: PTH112, as Path may raise
    if not args.submit and (is_folder or given.lower().endswith((".py", ".zip"))):
        raise MelbotError(
            f"{given} is no dictionary: to grade it, put --submit before it; for a list in a "
            "Python file, write FILE.py#NAME"
        )


def _check_output(args: argparse.Namespace, works: list[Work]) -> None:
    if args.output == "-" or Path(args.output).suffix.lower() not in ("", ".json"):
        raise MelbotError(
            f"cannot write {args.output}: -o saves a model, so name it like model.json; "
            "the report goes to standard output"
        )
    if len(works) > 1:
        raise MelbotError(f"-o saves one submission's model, but there are {len(works):,}")
    inputs = args.dictionary, args.queries, args.passwords, args.reference, works[0].path
    Output(args.output, MODEL, args.force).check(*inputs)


def _save_model(submission: Submission, first: Figures, output: str) -> None:
    from melbot.evaluation.models import score_of

    with located(f"cannot save {output}"):
        model = submission.model()
    # The model holds the tree in Melbot's own form, whose size is not the one that was graded.
    model.settings["pickle_bytes"] = first.pickle_bytes
    model.save(output)
    if (total := score_of(model).total) != first.total:
        tell(f"in {output} only the secret itself wins, so its total is {total:,}")
