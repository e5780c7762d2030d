"""The game that submissions are set, and how they are graded at it."""

import sys
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from melbot.core.checks import check_count
from melbot.evaluation.figures import Round
from melbot.grading.arguments import COURSE_TRIALS, TRIALS
from melbot.grading.imports import foreign_imports
from melbot.problem import Problem
from melbot.rules import Melbot
from melbot.rules.own_file import file_of
from melbot.rules.own_game import checked_response


@dataclass
class Assignment:
    """A `problem`, whose secrets are handed out as `words`, in the order that they were `listed`.

    `others` may be asked, and are never the secret. The other fields are as for `grade`.
    """

    problem: Problem
    listed: Iterable[str]
    trials: Any = None
    course: bool = False
    prefix_wins: bool = False

    def __post_init__(self) -> None:
        problem, secrets = self.problem, set(self.problem.secrets)
        self.words = [word for word in self.listed if word in secrets]
        self.others = list(problem.queries[len(secrets) :])
        # This is the game that the course's script and our own submit.py play.
        self.is_the_courses = type(problem.rules) is Melbot
        # Only in a mask can all of the secret show in a longer query.
        self.prefix_wins = self.prefix_wins or (self.course and self.is_the_courses)
        if self.trials is None:
            self.trials = COURSE_TRIALS if self.course else TRIALS
        check_count("trials", self.trials)
        self._rounds: dict[Round, Round] = {}
        # Rules that cannot answer at all should stop the run before anybody is trained.
        checked_response(problem.rules.respond(self.words[0], self.words[-1]))

    @cached_property
    def rules_import(self) -> list[str]:
        """What the teacher's own rules import, and so a student's copy of them may too."""
        path = file_of(self.problem.rules)
        imported = foreign_imports(path.read_bytes()) if path else []
        return [name for name in imported if name in sys.stdlib_module_names]

    def arguments(
        self, parameters: Container[str], options: Mapping[str, Any]
    ) -> tuple[dict[str, list[str]], dict[str, Any]]:
        """The lists and the other keywords for a `my_fit` that has these `parameters`.

        They go only by name: a `**options` may be on its way to a learner that knows no such word.
        """
        lists, limit = {"words": self.words}, self.problem.max_queries
        if "queries" in parameters and "queries" not in options:
            lists["queries"] = self.words + self.others
        if "max_queries" in parameters and limit != self.problem.rules.max_queries:
            return lists, {"max_queries": limit, **options}
        return lists, dict(options)

    def shared(self, rounds: Iterable[Round]) -> tuple[Round, ...]:
        """One object for all equal rounds, or those of a large class would fill the memory."""
        return tuple(self._rounds.setdefault(played, played) for played in rounds)
