"""The three kinds of strategy in a comparison, and the row that each ends in."""

import os
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from melbot.core.errors import MelbotError
from melbot.evaluation import Figures, evaluate, referee
from melbot.evaluation.grader import Entry
from melbot.evaluation.processes import Limits
from melbot.evaluation.solvers import SOLVERS
from melbot.evaluation.submissions import find_submissions
from melbot.explore.comparison_settings import Options, name_of
from melbot.files import PathLike
from melbot.model import Model, fit
from melbot.problem import Problem
from melbot.rules import Melbot
from melbot.rules.games import plays_like
from melbot.text import counted
from melbot.words import WordList


@dataclass(frozen=True, kw_only=True)
class Row:
    """A strategy's figures, or else the error that stopped it.

    kind      "learner", "submission" or "solver"
    settings  a learner's, in full
    """

    name: str
    kind: str
    figures: Figures | None = None
    error: str | None = None
    warnings: tuple[str, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """The row as JSON holds it, with the keys of the figures if there are any."""
        return {
            "name": self.name,
            "kind": self.kind,
            "status": "graded" if self.figures else "failed",
            "settings": self.settings,
            **(self.figures.to_dict() if self.figures else {}),
            "error": self.error,
            "warnings": list(self.warnings),
        }


class Learner:
    """Our own learner, with some options."""

    def __init__(self, problem: Problem, options: Options) -> None:
        self.name = name_of(options)
        self._problem = problem
        self._options = options
        self._seconds: list[float] = []

    def warm_up(self) -> None:
        """Pay what only a process's first fit costs, so that no trial does."""
        self._fit()

    def run_trial(self) -> None:
        model = self._fit()
        # The model is not kept: under a user's own rules, its tables can be large.
        if not self._seconds:
            self._figures, self._settings = evaluate(model), model.settings
        self._seconds.append(model.fit_seconds or 0)

    def row(self) -> Row:
        figures = replace(self._figures, fit_seconds=statistics.median(self._seconds))
        return Row(name=self.name, kind="learner", figures=figures, settings=self._settings)

    def _fit(self) -> Model:
        # From the words each time: a shared problem would hand one trial's tables to the next.
        problem = self._problem
        return fit(
            problem.secrets,
            rules=problem.rules,
            queries=problem.queries[len(problem.secrets) :] or None,
            max_queries=problem.max_queries,
            **self._options,
        )


class Submission:
    """A file that defines `my_fit`, graded in processes of its own."""

    def __init__(self, entry: Entry, problem: Problem) -> None:
        self.name = os.fspath(entry.path)
        self._entry = entry
        self._problem = problem

    def run_trial(self) -> None:
        self._entry.run_trial()

    def row(self) -> Row:
        grade = self._entry.grade(self._problem.max_queries, prefix_wins=False)
        warnings = grade.warnings
        if grade.figures and (others := len(self._problem.queries) - len(self._problem.secrets)):
            unused = counted(others, "other allowed word")
            warnings += (f"it could ask only the secrets, not the {unused}",)
        return Row(
            name=self.name,
            kind="submission",
            figures=grade.figures,
            error=grade.error,
            warnings=warnings,
        )


class ClassicSolver:
    """A heuristic that decides as it plays, so it has no training time and no pickle."""

    def __init__(self, solver: str, problem: Problem, ranking: list[str]) -> None:
        self.name = f"{solver} solver"
        self._solver = solver
        self._problem = problem
        self._ranking = ranking

    def row(self) -> Row:
        problem = self._problem
        score = referee(
            SOLVERS[self._solver](problem, self._ranking),
            problem.secrets,
            queries=problem.queries,
            rules=problem.rules,
            max_queries=problem.max_queries,
        )
        return Row(name=self.name, kind="solver", figures=Figures(score.rounds))


def classic_solvers(problem: Problem, words: WordList) -> list[ClassicSolver]:
    ranking = words.by_frequency()
    return [ClassicSolver(solver, problem, ranking) for solver in SOLVERS]


def submissions(
    submit: PathLike | Iterable[PathLike], problem: Problem, words: WordList, limits: Limits
) -> list[Submission]:
    """One for each file. It gets the secrets in the order of their list, as from the grader."""
    given = list(submit) if isinstance(submit, Iterable) and not _is_path(submit) else [submit]
    if given and not plays_like(problem.rules, Melbot):
        raise MelbotError(f"submitted files play melbot only, not {problem.rules.name}")
    paths = dict.fromkeys(file for path in given for file in _files(path))
    wanted = set(problem.secrets)
    secrets = [word for word in dict.fromkeys(words) if word in wanted]
    return [Submission(Entry(path, secrets, {}, limits), problem) for path in paths]


def _files(path: Any) -> list[str]:
    if not _is_path(path):
        raise MelbotError(f"submit takes the paths of files or folders, not {path!r}")
    if not path:
        raise MelbotError("the path of a submitted file is empty")
    if not os.path.isdir(path):  # noqa: PTH112, since Path raises on a name that is too long
        return [os.fspath(path)]
    found, _ = find_submissions(Path(path))
    if not found:
        raise MelbotError(f"the folder {os.fspath(path)} holds no submission")
    return list(map(os.fspath, found))


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)
