"""The tree that a class is measured against."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.core.settings import DEFAULT_LOOKAHEAD, Settings
from melbot.evaluation.figures import Figures
from melbot.evaluation.models import evaluate, score_of
from melbot.model import Model, load
from melbot.model.fitting import fit_problem
from melbot.problem import Problem
from melbot.text import counted

# Up to so many secrets, deep lookahead takes seconds. A clock would make marks differ by machine.
DEEP_UP_TO = 10_000


class Reference(NamedTuple):
    """`origin` says which tree it is, for the reader."""

    model: Model
    figures: Figures
    origin: str

    @property
    def caveat(self) -> str:
        if not self.figures.lost:
            return ""
        return (
            f"The reference loses {counted(len(self.figures.lost), 'round')}, so a tree that wins "
            "more is better even if it asks more queries."
        )


def reference_for(
    problem: Problem, path: str | None = None, prefix_wins: bool = False
) -> Reference:
    """The model at `path`, or else our learner's, played on the same terms as the class."""
    is_deep = path is None and problem.game.vectorised and len(problem.secrets) <= DEEP_UP_TO
    lookahead = "deep" if is_deep else DEFAULT_LOOKAHEAD
    model = learnt = fit_problem(
        problem, Settings(lookahead=lookahead, max_queries=problem.max_queries)
    )
    effort = "deep lookahead" if is_deep else "its default settings"
    origin = f"the tree that Melbot learns with {effort}"
    if path is not None:
        model = _load(path, problem)
        # The file's own time is from another day, and may be that of a search of hours.
        model.fit_seconds = learnt.fit_seconds
        origin = f"the tree in {Path(path).name}, with Melbot’s training time"
    score = score_of(model, max_queries=problem.max_queries, prefix_wins=prefix_wins)
    return Reference(model, replace(evaluate(model), rounds=score.rounds, weights=None), origin)


def _load(path: str, problem: Problem) -> Model:
    """It must play the game that the class plays."""
    model = load(path, rules=problem.rules)
    asked = {query for secret in model.secrets for query in model.path(secret)}
    faults = {
        "it lacks the secret": set(problem.secrets).difference(model.secrets),
        "the dictionary lacks its secret": set(model.secrets).difference(problem.secrets),
        "the class may not ask its query": asked.difference(problem.queries),
    }
    for fault, words in faults.items():
        if words:
            raise MelbotError(f"{path} cannot be the reference: {fault} {min(words)!r}")
    return model
