"""The game that submissions are set, with its lists as `my_fit` receives them."""

import sys
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import Any

from melbot.evaluation.figures import Round
from melbot.grading.downloads.submissions import foreign_imports
from melbot.problem import Problem
from melbot.rules import Melbot
from melbot.rules.own_file import file_of
from melbot.rules.own_game import checked_response


class Assignment:
    """A `problem`, whose secrets are handed out in the order that they have in `listed`.

    `others` are the words that may be asked and are never the secret.
    """

    def __init__(self, problem: Problem, listed: Iterable[str]) -> None:
        secrets = set(problem.secrets)
        self.problem = problem
        self.words = [word for word in listed if word in secrets]
        self.others = list(problem.queries[len(secrets) :])
        self._rounds: dict[Round, Round] = {}
        # Rules that cannot answer at all should stop the run before anybody is trained.
        checked_response(problem.rules.respond(self.words[0], self.words[-1]))

    @property
    def is_the_courses(self) -> bool:
        """Whether this is the game that the course's script and our own submit.py play."""
        return type(self.problem.rules) is Melbot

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
        lists, keywords, limit = {"words": self.words}, dict(options), self.problem.max_queries
        if "queries" in parameters and "queries" not in options:
            lists["queries"] = self.words + self.others
        if "max_queries" in parameters and limit != self.problem.rules.max_queries:
            keywords.setdefault("max_queries", limit)
        return lists, keywords

    def shared(self, rounds: Iterable[Round]) -> tuple[Round, ...]:
        """One object for all equal rounds, or those of a large class would fill the memory."""
        return tuple(self._rounds.setdefault(played, played) for played in rounds)
