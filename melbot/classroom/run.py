"""A run of the grader that makes more of its grades than rows."""

import argparse
from contextlib import suppress
from dataclasses import replace
from functools import cache

from melbot.classroom.course import Course, digest
from melbot.classroom.gradebook import Gradebook, gradescope_json
from melbot.classroom.marks import mark_of
from melbot.classroom.reports import Reports
from melbot.classroom.results import Result, shape_of
from melbot.classroom.standings import as_ranked
from melbot.core.errors import MelbotError
from melbot.evaluation.grades import Grade
from melbot.grading.downloads.work import Work
from melbot.grading.grader import Submission
from melbot.grading.script import Run
from melbot.grading.trials import ONLY_SECRETS
from melbot.model import Model
from melbot.outputs import Output
from melbot.programs import tell
from melbot.rules.own_file import read_function
from melbot.text import counted


class ClassRun(Run):
    def __init__(self, args: argparse.Namespace, own: str, source: bytes) -> None:
        super().__init__(args, own, source)
        works = self.works
        if args.gradescope is not None and len(works) > 1:
            raise MelbotError(f"--gradescope is for one submission, but there are {len(works):,}")
        self._gradescope = Output(args.gradescope, "result for Gradescope", args.force)
        self._gradescope.check(args.dictionary, args.public, works[0].path)
        self._function = None
        if args.marks is not None:
            self._function = read_function(args.marks, "--marks", "the grade", "the reference")
        # The row that is printed and the gradebook must agree, whatever the function does.
        self._mark = cache(self._mark)  # type: ignore[method-assign]
        self._course = course = Course(args, self.assignment)
        self._coming = {work: self._awaited(work) for work in works}
        self._finished: list[Result] = []
        self._shown: dict[Work, Submission] = {}
        coming = list(self._coming.values())
        self._reports = reports = None if args.reports is None else Reports(course, coming)
        self._gradebook = None if args.roster is None else Gradebook(args, coming, reports)
        if reports and not course.public:
            tell("the feedback shows no word, tree or advice: for those, give --public LIST")
        if caveat := course.reference.caveat:
            tell(f"warning: {caveat}")

    def grade_all(self) -> int:
        try:
            return super().grade_all()
        finally:
            self._end()

    def grade(self, submission: Submission) -> Grade:
        grade, course, work = submission.graded(), self._course, submission.work
        if course.public and not course.is_public:
            self._shown[work] = again = replace(submission, assignment=course.public)
            self._coming[work].public = as_ranked(again.graded())
        return grade

    def deliver(self, submission: Submission, grade: Grade) -> None:
        result, course = self._coming[submission.work], self._course
        name, number, section, _ = result.student
        name = result.grade.student or name  # The roster's comes first.
        result.grade = replace(as_ranked(grade), student=name, id=number, section=section)
        result.reference_seconds = course.reference.figures.fit_seconds
        with suppress(MelbotError):  # A fault waits for the end, so that it costs no grade.
            result.grade = replace(result.grade, mark=self._mark(result))
        try:
            if self._reports:
                model, again = _model_of(submission), self._shown.pop(submission.work, None)
                result.shape = shape_of(model) if model else ""
                result.model = model if course.is_public else _model_of(again)
                warnings = (result.public or grade).warnings
                result.narrow = any(each.startswith(ONLY_SECRETS) for each in warnings)
                self._reports.add(result)
            self._finished.append(result)
        finally:
            super().deliver(submission, replace(grade, mark=result.grade.mark))

    def _mark(self, result: Result) -> float | None:
        reference = self._course.reference.figures
        return self._function and mark_of(self._function, self.args.marks, reference, result)

    def _awaited(self, work: Work) -> Result:
        """What is known of a result before it is graded."""
        source = self.submission_of(work).source
        known = digest(source) if source else ""
        return Result(work.student, work.path, known, self._course.terms, Grade(name=work.path))

    def _end(self) -> None:
        """No more grades will come, even if some are missing, as after Ctrl-C."""
        finished, reports = self._finished, self._reports
        is_whole = len(finished) == len(self.works)
        if not is_whole:
            count = counted(len(self.works), "submission")
            tell(f"The run was interrupted after {len(finished):,} of {count}.")
        if not finished:
            return
        results = reports.settle() if reports else finished
        marks = {}  # All have a mark from this run's function, or nobody has.
        try:
            marks = {result: self._mark(result) for result in results}
        finally:
            for result in results:
                result.grade = replace(result.grade, mark=marks.get(result))
            if reports:
                reports.publish(results, with_advice=is_whole)
        if is_whole and self._gradebook:
            self._gradebook.write()
        if self._gradescope.path:
            self._gradescope.write(gradescope_json(finished[0], self._course.is_public))


def _model_of(submission: Submission | None) -> Model | None:
    try:
        return submission.model() if submission else None
    except MelbotError:  # It failed.
        return None
