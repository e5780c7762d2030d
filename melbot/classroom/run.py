"""Following a run of the grader, to make more of its grades than rows."""

import argparse
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from melbot.classroom.reference import reference_for
from melbot.classroom.reports import Reports
from melbot.classroom.results import Result, digest, shape_of
from melbot.classroom.standings import as_ranked
from melbot.core.errors import MelbotError
from melbot.evaluation.grades import Grade
from melbot.evaluation.grading.assignment import Assignment
from melbot.evaluation.grading.grader import Submission
from melbot.evaluation.grading.submissions import Work
from melbot.programs import tell
from melbot.text import counted


class ClassRun:
    """The grader's `Reporter`."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._finished: list[Result] = []

    def begin(
        self, assignment: Assignment, works: Sequence[Work], source_of: Callable[[Work], bytes]
    ) -> None:
        args = self._args
        self._coming = {work: _awaited(work, source_of(work)) for work in works}
        self._reports = Reports(args, assignment, list(self._coming.values()))
        prefix_wins = args.prefix_wins or (args.course and assignment.is_the_courses)
        self._reference = reference_for(assignment.problem, args.reference, prefix_wins=prefix_wins)
        if self._reference.caveat:
            tell(f"warning: {self._reference.caveat}")

    def add(self, work: Work, grade: Grade, submission: Submission) -> None:
        result = self._coming[work]
        name, number, section, _ = result.student
        result.grade = replace(as_ranked(grade), student=name, id=number, section=section)
        with suppress(MelbotError):  # It failed.
            result.model = submission.model()
            result.shape = shape_of(result.model)
        self._reports.add(result)
        self._finished.append(result)

    def end(self) -> None:
        done, count = len(self._finished), len(self._coming)
        if done < count:
            tell(f"The run was interrupted after {done:,} of {counted(count, 'submission')}.")
        if not done:
            return
        results = self._reports.settle()
        try:
            if done == count:
                self._reports.advise(results, self._reference)
        finally:
            self._reports.write(results, self._reference)


def _awaited(work: Work, source: bytes) -> Result:
    """What is known of a result before it is graded."""
    known = digest(source) if source else ""
    return Result(work.student, work.path, known, {}, Grade(name=work.path))
