"""Following a run of the grader, to make more of its grades than rows."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace

from melbot.classroom.feedback import feedback_on
from melbot.classroom.gradebook import Gradebook, gradescope_json
from melbot.classroom.lists import lists_for
from melbot.classroom.marks import Marker
from melbot.classroom.reference import reference_for
from melbot.classroom.reports import Reports
from melbot.classroom.results import Result, digest, shape_of
from melbot.classroom.standings import as_ranked
from melbot.core.errors import MelbotError
from melbot.evaluation.grades import Grade
from melbot.grading.assignment import Assignment
from melbot.grading.downloads.submissions import Work
from melbot.grading.grader import Submission
from melbot.grading.trials import ONLY_SECRETS
from melbot.model import Model
from melbot.outputs import Output
from melbot.programs import tell
from melbot.text import counted


class ClassRun:
    """The grader's `Reporter`."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._marker = None if args.marks is None else Marker(args.marks)
        self._gradescope = Output(args.gradescope, "result for Gradescope", args.force)
        self._reports: Reports | None = None
        self._gradebook: Gradebook | None = None
        self._finished: list[Result] = []
        self._public_runs: dict[Work, Submission] = {}

    def begin(
        self, assignment: Assignment, works: Sequence[Work], source_of: Callable[[Work], bytes]
    ) -> None:
        args = self._args
        if args.gradescope is not None and len(works) != 1:
            raise MelbotError(f"--gradescope is for one submission, but there are {len(works):,}")
        self._gradescope.check(args.dictionary, args.public, works[0].path)
        self._coming = {work: _awaited(work, source_of(work)) for work in works}
        self._lists = lists_for(args, assignment)
        if args.reports is not None:
            self._reports = Reports(args, self._lists, list(self._coming.values()))
        if args.roster is not None:
            folder, kept = (
                (self._reports.folder, self._reports.kept) if self._reports else (None, [])
            )
            self._gradebook = Gradebook(args, [*self._coming.values(), *kept], folder)
        prefix_wins = args.prefix_wins or (args.course and assignment.is_the_courses)
        self._reference = reference_for(assignment.problem, args.reference, prefix_wins=prefix_wins)
        if self._reports and not self._lists.public:
            tell("the feedback shows no word, tree or advice: for those, give --public LIST")
        if self._reference.caveat:
            tell(f"warning: {self._reference.caveat}")

    def follow_up(self, submission: Submission) -> None:
        if self._lists.public and not self._lists.is_public:
            args, work = self._args, submission.work
            again = self._public_runs[work] = replace(submission, assignment=self._lists.public)
            grade = again.grade_trials(args.trials, course=args.course)
            self._coming[work].public = as_ranked(grade)

    def add(self, work: Work, grade: Grade, submission: Submission) -> float | None:
        result = self._coming[work]
        name, number, section, _ = result.student
        result.grade = replace(as_ranked(grade), student=name, id=number, section=section)
        result.reference_seconds = self._reference.figures.fit_seconds
        self._complete(result)
        if self._reports:
            model, public = _model_of(submission), self._public_runs.pop(work, None)
            result.shape = shape_of(model) if model else ""
            result.model = model if self._lists.is_public else _model_of(public)
            shown = result.public or grade
            result.narrow = any(each.startswith(ONLY_SECRETS) for each in shown.warnings)
            self._reports.add(result)
        self._finished.append(result)
        return result.grade.mark

    def end(self) -> None:
        done, count = len(self._finished), len(self._coming)
        if done < count:
            tell(f"The run was interrupted after {done:,} of {counted(count, 'submission')}.")
        if not done:
            return
        reports = self._reports
        results = reports.settle() if reports else self._finished
        for result in results:
            if result not in self._finished:
                self._complete(result)
        fault = self._marker and self._marker.fault
        if fault or not self._marker:  # All have a mark from this run's function, or nobody has.
            for result in results:
                result.grade = replace(result.grade, mark=None)
        if reports:
            reports.publish(results, self._reference, is_whole=done == count)
        if fault:
            raise MelbotError(f"{fault}. The grades stand, without marks")
        if done == count:
            self._hand_over(results)

    def _complete(self, result: Result) -> None:
        """Give it its name from the roster, and its mark."""
        if self._gradebook and (name := self._gradebook.names.get(result)):
            result.grade = replace(result.grade, student=name)
        if self._marker:
            self._marker.mark(result, self._reference.figures)

    def _hand_over(self, results: Sequence[Result]) -> None:
        if self._gradebook:
            self._gradebook.write(results)
        if self._args.gradescope is not None:
            is_public = self._lists.is_public
            own = feedback_on(self._finished[0], is_public=is_public)
            self._gradescope.write(gradescope_json(own, is_public=is_public))


def _model_of(submission: Submission | None) -> Model | None:
    try:
        return submission.model() if submission else None
    except MelbotError:  # It failed.
        return None


def _awaited(work: Work, source: bytes) -> Result:
    """What is known of a result before it is graded."""
    known = digest(source) if source else ""
    return Result(work.student, work.path, known, {}, Grade(name=work.path))
