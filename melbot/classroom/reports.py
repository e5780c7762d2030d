"""`--reports`: following a run of the grader, and keeping the folder up to date with it."""

import argparse
import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from melbot.classroom.folder import GRADES, INDEX, Folder, page_names
from melbot.classroom.marks import Mark, grades_csv, standings
from melbot.classroom.reference import reference_for
from melbot.core.errors import MelbotError
from melbot.core.tree import Tree
from melbot.evaluation.grades import Grade
from melbot.evaluation.grading.assignment import Assignment
from melbot.evaluation.grading.grader import Submission
from melbot.evaluation.grading.submissions import Work
from melbot.model import Model
from melbot.programs import tell
from melbot.text import counted

if TYPE_CHECKING:
    from melbot.classroom.pages import Pages


class ClassReports:
    """Each grade is written as it comes, so that a run may end anywhere.

    The search waits until all are graded, as it would slow their training. Every page is then
    written again, with the search's advice and the whole class's figures. Only then are an
    earlier run's reports replaced.
    """

    def __init__(self, args: argparse.Namespace) -> None:
        _check_place(args.reports, args.submit or [])
        self._args = args
        self._marks: dict[str, Mark] = {}
        self._trees: dict[bytes, Tree] = {}

    def begin(self, assignment: Assignment, works: Sequence[Work]) -> None:
        problem, students = assignment.problem, {work.path: work.student.name for work in works}
        args, self._problem = self._args, problem
        self._names = _told_apart(students)
        self._files = dict(zip(students, page_names(students.values()), strict=True))
        self._folder = Folder(args.reports, [GRADES, INDEX, *self._files.values()])
        prefix_wins = args.course or args.prefix_wins
        self._reference = reference_for(problem, args.reference, prefix_wins=prefix_wins)
        if self._reference.caveat:
            tell(f"warning: {self._reference.caveat}")
        self._pages = self._open_pages()
        self._draft = self._folder.draft()

    def add(self, work: Work, grade: Grade, submission: Submission) -> None:
        path = grade.submission
        mark = Mark(grade, self._names[path], self._files[path])
        if grade.figures:
            try:
                mark.tree = self._keep(submission.model())
            except MelbotError as error:
                mark.no_tree = str(error)
        self._marks[path] = mark
        self._write(self._draft, [mark])

    def end(self) -> None:
        is_finished = False
        try:
            if len(self._marks) == len(self._files):
                self._advise()
                is_finished = True
        finally:
            if is_finished:
                self._publish()
            else:
                self._break_off()

    def _publish(self) -> None:
        self._write(self._folder, list(self._marks.values()))
        if self._draft is not self._folder:
            self._draft.discard()
        tell(
            f"Wrote the reports on {counted(len(self._marks), 'submission')} to {self._folder.path}"
        )
        if leftovers := self._folder.leftovers():
            tell(f"left there from an earlier run: {', '.join(leftovers)}")

    def _break_off(self) -> None:
        is_apart = self._draft is not self._folder
        graded = f"{len(self._marks):,} of {counted(len(self._files), 'submission')}"
        message = f"The run was interrupted after {graded}."
        if self._marks:
            self._write(self._draft, list(self._marks.values()))
            message += f" The reports so far are in {self._draft.path}."
        elif is_apart:
            self._draft.discard()
        if is_apart:
            message += f" The earlier reports in {self._folder.path} are unchanged."
        tell(message)

    def _open_pages(self) -> "Pages | None":
        try:
            from melbot.classroom.pages import Pages
        except ModuleNotFoundError as error:
            tell(f"the pages need {error.name}, so --reports writes only {GRADES}")
            return None
        return Pages(self._problem, self._reference, len(self._files), course=self._args.course)

    def _keep(self, model: Model) -> bytes:
        """What tells this tree from others. Equal ones are drawn and searched once."""
        tree = model.tree
        shape = model.max_queries, tree.queries.tolist(), tree.child_counts.tolist()
        key = hashlib.sha256(repr(shape).encode()).digest()
        if self._pages and key not in self._trees:
            self._pages.draw(key, model)
            self._trees[key] = tree
        return key

    def _advise(self) -> None:
        if not (self._pages and self._trees):
            return
        try:
            from melbot.classroom.waste import find_waste

            find_waste(self._problem, self._trees, self._reference.model, self._pages.waste)
        except (ModuleNotFoundError, MelbotError) as error:
            cause = str(error)
        else:
            cause = "the search ran out of time"
        if missing := len(self._trees) - len(self._pages.waste):
            tell(f"the pages do not say where {counted(missing, 'tree')} can improve: {cause}")

    def _write(self, folder: Folder, changed: list[Mark]) -> None:
        """The table, the overview, and the pages of these marks."""
        marks = [self._marks[path] for path in self._files if path in self._marks]
        ranked = standings(marks, self._reference.figures)
        folder.write(GRADES, grades_csv(ranked))
        if self._pages:
            for standing in ranked:
                if standing.mark in changed:
                    folder.write(standing.mark.page, self._pages.student(standing, ranked))
            folder.write(INDEX, self._pages.overview(ranked))


def _told_apart(students: Mapping[str, str]) -> dict[str, str]:
    count = Counter(students.values())
    return {
        path: name if count[name] == 1 else f"{name} ({path})" for path, name in students.items()
    }


def _check_place(reports: str, submitted: list[str]) -> None:
    if reports in ("", "-"):
        raise MelbotError("--reports needs the name of a folder")
    for given in submitted:
        if Path(reports).resolve().is_relative_to(Path(given).resolve()):
            raise MelbotError(
                f"the next run would look for submissions in {reports}: "
                f"put --reports outside {given}"
            )
