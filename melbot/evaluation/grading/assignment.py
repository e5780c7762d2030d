"""The game that submissions are set, with its lists as `my_fit` receives them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from melbot.evaluation.grading.sent_rules import sent
from melbot.problem import Problem, make_problem
from melbot.rules import Melbot
from melbot.rules.own_game import checked_response

if TYPE_CHECKING:
    from melbot.model import Model


class Assignment:
    """A `problem`, whose secrets are handed out in the order that they have in `listed`.

    `others` are the words that may be asked and are never the secret. `rules_name` is what
    `--rules` called the rules, if they came from there.
    """

    def __init__(self, problem: Problem, listed: Iterable[str], rules_name: str = "") -> None:
        secrets = set(problem.secrets)
        self.problem = problem
        self.words = [word for word in listed if word in secrets]
        self.others = list(problem.queries[len(secrets) :])
        # Rules that cannot answer at all are one mistake of the teacher's, not one of each student.
        checked_response(problem.rules.respond(self.words[0], self.words[-1]))
        self._rules = sent(problem.rules, rules_name)

    @property
    def is_the_courses(self) -> bool:
        """Whether this is the game that the course's script and our own submit.py play."""
        return type(self.problem.rules) is Melbot

    def job(self) -> dict[str, Any]:
        """What a worker must know of the game."""
        return {
            "words": self.words,
            "others": self.others,
            "rules": self._rules,
            "max_queries": self.problem.max_queries,
        }

    def model(self, asked: Mapping[str, Sequence[str | None]]) -> "Model":
        """The model that plays these rounds. The course lets `my_fit` add and drop words."""
        from melbot.model.played import model_from_asked

        problem = self.problem
        queries = {word for words in asked.values() for word in words if word}.union(self.others)
        if set(asked) != set(problem.secrets) or not queries.issubset(problem.queries):
            changed = make_problem(asked, rules=problem.rules, queries=queries or None)
            problem = replace(problem, secrets=changed.secrets, queries=changed.queries)
        return model_from_asked(problem, asked)
