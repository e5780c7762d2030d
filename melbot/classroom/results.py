"""What the folder of reports keeps of each student, so that a later run can add to the class."""

import csv
import io
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from melbot.classroom.course import Course, digest
from melbot.classroom.folder import GRADES, MAX_FILE, Folder, page_of
from melbot.core.errors import MelbotError
from melbot.core.learner import to_tree
from melbot.evaluation.figures import Figures, Round, mean_of
from melbot.evaluation.grades import Grade, Remark
from melbot.files import read_bytes, write_text
from melbot.grading.assignment import Assignment
from melbot.grading.downloads.listing import Student
from melbot.model import Model
from melbot.model.replay import stored_levels
from melbot.problem import Problem

FORMAT, VERSION = "melbot-result", 1
RESULTS = ".melbot-results"
SET_ASIDE = "earlier"


@dataclass(eq=False)
class Result:
    """A student's grade, with what is needed to write their page again.

    place    the path of the work, from the folder of reports
    source   a digest of the work
    terms    what the figures depend on. If those are not this run's, the figures are not read
    shape    equal for two results whose trees ask the same query in every position
    public   the grade on the public list, where that is another
    model    the tree on the public list
    narrow   whether its `my_fit` was given only the secrets, and no other queries
    advice   that tree's worst nodes, once they have been searched for
    file     where it is stored

    `reference_seconds` is the reference's training time in the run that gave the grade.
    """

    student: Student
    place: str
    source: str
    terms: dict[str, Any]
    grade: Grade
    reference_seconds: float | None = None
    shape: str = ""
    public: Grade | None = None
    model: Model | None = None
    narrow: bool = False
    advice: list[dict[str, Any]] | None = None
    file: str = ""

    @property
    def page(self) -> str:
        return page_of(self.student)

    @property
    def label(self) -> str:
        """The student, told apart from any namesake."""
        name, number, section, _ = self.student
        name = self.grade.student or name
        return f"{name} ({number or section})" if number or section else name


class Store:
    """A file for each result. One that no longer counts is moved aside, and never deleted."""

    def __init__(self, folder: Folder, course: Course) -> None:
        self._folder, self._course = folder, course
        self.path = folder.path / RESULTS

    def load(self) -> list[Result]:
        results = list(map(self._read, sorted(self.path.glob("*.json"))))
        places = {result.place for result in results}
        # Of the students in a folder from before results were stored, only its table tells.
        if (table := self._folder.read(GRADES)).startswith("submission,"):
            for row in csv.DictReader(io.StringIO(table)):
                if (place := self._folder.way_to(row["submission"])) not in places:
                    grade = Grade(name=row["submission"])
                    results.append(Result(Student(row["student"]), place, "", {}, grade))
        return results

    def save(self, result: Result) -> None:
        # Another source gets another file, so that it cannot take the place of the first.
        version = digest(result.place, result.source, result.terms)[:8]
        result.file = f"{Path(result.page).stem}.{version}.json"
        fields = {
            "format": FORMAT,
            "version": VERSION,
            **vars(result),
            "grade": _stored_grade(result.grade),
            "public": result.public and _stored_grade(result.public),
            "model": result.model and _stored_tree(result.model),
        }
        self.path.mkdir(exist_ok=True)
        write_text(self.path / result.file, json.dumps(fields, separators=(",", ":")))

    def set_aside(self, result: Result) -> None:
        aside = self.path / SET_ASIDE
        aside.mkdir(parents=True, exist_ok=True)
        if result.file:
            (self.path / result.file).replace(aside / result.file)
        else:
            write_text(aside / GRADES, self._folder.read(GRADES))

    def _read(self, file: Path) -> Result:
        content = read_bytes(file, MAX_FILE)
        try:
            fields = json.loads(content) | {"file": file.name}
            if (fields.pop("format"), fields.pop("version")) == (FORMAT, VERSION):
                return self._result(**fields)
            fault = "needs a newer Melbot"
        except (ValueError, TypeError, LookupError, AttributeError, MelbotError):
            fault = "is damaged: move it away, and grade that student again"
        raise MelbotError(f"{file} {fault}")

    def _result(self, student: Any, grade: Any, public: Any, model: Any, **plain: Any) -> Result:
        result = Result(Student(*student), grade=Grade(name=grade["name"]), **plain)
        course = self._course
        if result.terms == course.terms:
            shown = course.public or course.graded
            result.grade = _grade(grade, course.graded)
            result.public = public and _grade(public, shown)
            result.model = model and _model(shown.problem, *model)
        return result


def _stored_grade(grade: Grade) -> dict[str, Any]:
    """A trial has the queries of each word's round, negative if it was lost."""

    def stored(trial: Figures) -> list[Any]:
        charged = [queries if won else -queries for _, queries, won in trial.rounds]
        return [trial.fit_seconds, trial.pickle_bytes, charged]

    figures = grade.figures
    return vars(grade) | {
        "figures": figures and {"are_means": bool(figures.trials), "seconds": figures.fit_seconds},
        "trials": list(map(stored, grade.trials)),
        "warnings": [(each.safe, each[len(each.safe) :]) for each in grade.warnings],
    }


def _grade(fields: dict[str, Any], assignment: Assignment) -> Grade:
    def trial(seconds: float, size: float, charged: list[int]) -> Figures:
        pairs = zip(assignment.words, charged, strict=True)
        rounds = assignment.shared(Round(secret, abs(n), n > 0) for secret, n in pairs)
        return Figures(rounds, fit_seconds=seconds, pickle_bytes=size)

    trials = fields["trials"] = tuple(trial(*each) for each in fields["trials"])
    fields["warnings"] = tuple(Remark(*each) for each in fields["warnings"])
    if about := fields["figures"]:
        figures = mean_of(trials) if about["are_means"] else trials[0]
        fields["figures"] = replace(figures, fit_seconds=about["seconds"])
    return Grade(**fields)


def _stored_tree(model: Model) -> list[Any]:
    return [model.max_queries, model.tree.queries.tolist(), model.tree.child_counts.tolist()]


def shape_of(model: Model) -> str:
    return digest(_stored_tree(model))


def _model(problem: Problem, limit: int, *arrays: list[int]) -> Model:
    if limit != problem.max_queries:
        problem = replace(problem, max_queries=limit)
    return Model(problem, to_tree(problem.game, stored_levels(problem, *map(np.array, arrays))), {})
