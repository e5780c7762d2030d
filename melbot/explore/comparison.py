"""Settings of the learner, submitted files and the classic solvers, side by side."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from melbot.core.checks import check_count, checked_words
from melbot.core.errors import MelbotError
from melbot.evaluation.grader import TRIALS
from melbot.evaluation.processes import Limits
from melbot.explore import comparison_formats as formats
from melbot.explore.comparison_rows import (
    ClassicSolver,
    Learner,
    Row,
    Submission,
    classic_solvers,
    submissions,
)
from melbot.explore.comparison_settings import combinations
from melbot.files import PathLike
from melbot.problem import make_problem
from melbot.rules import Rules
from melbot.words import WordList

CriterionOption = str | Callable[[np.ndarray], float]
Progress = Callable[[str], object]


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison:
    """A row for each strategy. `str` gives the table, and a notebook shows it by itself."""

    rules: str
    secrets: int
    max_queries: int
    rows: tuple[Row, ...]

    def render(self, format: str = "table") -> str:
        """The rows as a plain "table", or as "csv", "markdown", "latex" or "json"."""
        if not isinstance(format, str) or format not in formats.WRITERS:
            raise MelbotError(f"format must be one of {', '.join(formats.WRITERS)}, not {format!r}")
        return formats.WRITERS[format](self)

    def to_dict(self) -> dict[str, Any]:
        """The comparison as JSON holds it."""
        return {**vars(self), "rows": [row.to_dict() for row in self.rows]}

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return formats.as_html(self)


def compare(
    words: Iterable[str],
    *,
    rules: str | Rules = "melbot",
    queries: Iterable[str] | None = None,
    length: int | None = None,
    max_queries: int | None = None,
    criterion: CriterionOption | Iterable[CriterionOption] | None = None,
    lookahead: int | str | Iterable[int | str] | None = None,
    width: int | Iterable[int] | None = None,
    balance: float | Iterable[float] | None = None,
    submit: PathLike | Iterable[PathLike] = (),
    solvers: bool = True,
    trials: int = TRIALS,
    time_limit: float = Limits.time_limit,
    progress: Progress = lambda _: None,
) -> Comparison:
    """Play several strategies on the same secrets, and give the four figures of each.

    `criterion`, `lookahead`, `width` and `balance` each take a value or a list, and every
    combination is a row. With none of them, the rows are a standard set.

    submit      Files that define `my_fit`, or folders of them; Melbot only. One that fails has
                a row with its error.
    solvers     Whether the classic solvers play too.
    trials      How often each is trained. They take turns, and the median time counts.
    time_limit  The seconds that a submission has for each trial, and for playing.
    progress    Is told what is about to be done, in a few words.

    The other options are those of `fit`.

    >>> comparison = compare(["bat", "cat", "hat", "cot"], lookahead=[0, "full"])
    >>> [(row.name, row.figures.total) for row in comparison.rows][:3]
    [('lookahead=0', 8), ('lookahead=full', 8), ('frequency solver', 8)]
    """
    check_count("trials", trials)
    limits = Limits(time_limit)
    grid = combinations(criterion=criterion, lookahead=lookahead, width=width, balance=balance)
    if not isinstance(words, WordList):
        words = WordList(tuple(checked_words(words)))
    problem = make_problem(
        words, rules=rules, queries=queries, length=length, max_queries=max_queries
    )
    learners = [Learner(problem, options) for options in grid]
    trained: list[Learner | Submission] = [*learners, *submissions(submit, problem, words, limits)]
    progress("Warming up")
    learners[0].warm_up()
    _take_turns(trained, trials, progress)
    rows = _rows([*trained, *(classic_solvers(problem, words) if solvers else [])], progress)
    return Comparison(
        rules=problem.rules.name,
        secrets=len(problem.secrets),
        max_queries=problem.max_queries,
        rows=tuple(rows),
    )


def _take_turns(strategies: list[Learner | Submission], trials: int, progress: Progress) -> None:
    """Interleave the trials, so that a busy spell on the machine slows every row alike."""
    for trial in range(1, trials + 1):
        for strategy in strategies:
            progress(f"Trial {trial} of {trials}: {strategy.name}")
            strategy.run_trial()


def _rows(
    strategies: list[Learner | Submission | ClassicSolver], progress: Progress
) -> Iterator[Row]:
    for strategy in strategies:
        progress(f"Playing every round: {strategy.name}")
        yield strategy.row()
