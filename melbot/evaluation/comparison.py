"""Settings of the learner, submitted files and the classic solvers, side by side."""

import itertools
import json
import math
import statistics
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from melbot.core.checks import check_count, checked_words
from melbot.core.criteria import CRITERIA
from melbot.core.errors import MelbotError
from melbot.core.settings import Settings
from melbot.evaluation.figures import (
    CSV_FIGURES,
    WEIGHTED_FIGURES,
    Figures,
    Result,
    csv_line,
    format_weight,
    format_win_rate,
    seconds,
    weighed,
)
from melbot.evaluation.grading.grader import TRIALS, Grade, Submission
from melbot.evaluation.grading.processes import Limits
from melbot.evaluation.grading.submissions import find_submissions
from melbot.evaluation.models import evaluate
from melbot.evaluation.refereeing import referee
from melbot.evaluation.solvers import SOLVERS
from melbot.files import PathLike
from melbot.model import Model, fit
from melbot.problem import GameOptions, Problem, Weights
from melbot.progress import step, working
from melbot.rules import Rules
from melbot.tables import TextTable, csv_text, html_text, latex_text, markdown_text, notebook_html
from melbot.text import counted, one_line
from melbot.words import WordList
from melbot.words.word_list import in_alphabet

CriterionOption = str | Callable[[np.ndarray], float]
Options = dict[str, Any]
Progress = Callable[[str], object]

MAX_COMBINATIONS = 200
# Criteria differ most when nothing is grown to correct them, so they are compared greedy.
STANDARD: list[Options] = [
    {},
    {"lookahead": "full", "width": 8},
    *({"criterion": name, "lookahead": 0} for name in CRITERIA),
]
FORMATS = ("table", "csv", "markdown", "latex", "json")
HEADINGS = ["Strategy", "Time (s)", "Size (B)", "Average", "Total", "Worst", "Win rate"]
WEIGHTED_HEADINGS = ["Weighted average", "Weighted total"]
CSV_SETTINGS = ["criterion", "lookahead", "width", "balance"]
CSV_COLUMNS = ["name", "kind", "status", *CSV_SETTINGS, *CSV_FIGURES, "error", "warnings"]


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison:
    """A row for each strategy. `str` gives the table, and a notebook shows it by itself."""

    rules: str
    secrets: int
    max_queries: int
    rows: tuple[Result, ...]

    def render(self, format: str = "table") -> str:
        """The rows as a plain "table", or as "csv", "markdown", "latex" or "json"."""
        if format not in FORMATS:
            raise MelbotError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
        if format == "json":
            return json.dumps(self.to_dict()) + "\n"
        if format == "csv":
            columns = CSV_COLUMNS + WEIGHTED_FIGURES * self._is_weighted
            return csv_text([columns]) + "".join(csv_line(row, columns) for row in self.rows)
        table, notes = self._table(), self._notes()
        if format == "markdown":
            paragraphs = [table.markdown(), *map(markdown_text, notes)]
        elif format == "latex":
            paragraphs = [table.latex(), *map(latex_text, notes)]
        else:
            paragraphs = [self._caption(), table.plain(), "\n".join(notes)]
        return "\n\n".join(filter(None, paragraphs)) + "\n"

    def to_dict(self) -> dict[str, Any]:
        """The comparison as JSON holds it."""
        return {**vars(self), "rows": [row.to_dict() for row in self.rows]}

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        caption, *notes = (f"<p>{html_text(t)}</p>" for t in (self._caption(), *self._notes()))
        return notebook_html(caption, self._table().html(), *notes)

    @property
    def _is_weighted(self) -> bool:
        return any(row.figures and row.figures.weights for row in self.rows)

    def _caption(self) -> str:
        secrets = counted(self.secrets, "secret")
        limit = counted(self.max_queries, "query", "queries")
        return one_line(f"{secrets}, {self.rules} rules, at most {limit} a round")

    def _table(self) -> TextTable:
        headings = HEADINGS + WEIGHTED_HEADINGS * self._is_weighted
        failed = ["failed", *["-"] * (len(headings) - 2)]
        rows = [[row.name, *(_cells(row.figures) if row.figures else failed)] for row in self.rows]
        return TextTable(headings, rows)

    def _notes(self) -> list[str]:
        """What does not fit in a cell. A label comes first, so that no name can start a line."""
        return [
            one_line(f"{label}: {row.name}: {message}")
            for row in self.rows
            for label, message in [("Failed", row.error), *(("Warning", w) for w in row.warnings)]
            if message
        ]


def _cells(figures: Figures) -> list[str]:
    cells = [
        "-" if figures.fit_seconds is None else seconds(figures.fit_seconds),
        "-" if figures.pickle_bytes is None else f"{figures.pickle_bytes:,}",
        f"{figures.average:.4f}",
        f"{figures.total:,}",
        str(figures.worst),
        format_win_rate(len(figures.lost), len(figures.rounds)).partition(" ")[0],
    ]
    if (total := figures.weighted_total) is not None:
        cells += [f"{figures.weighted_average:.4f}", format_weight(total)]
    return cells


def compare(
    words: Iterable[str],
    *,
    rules: str | Rules = "melbot",
    queries: Iterable[str] | None = None,
    length: int | None = None,
    weights: Weights | None = None,
    max_queries: int | None = None,
    language: str | None = None,
    symbols: bool = False,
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

    The other options are those of `fit`. Every row is scored by the `weights`, though a
    submission is not told them.

    >>> comparison = compare(["bat", "cat", "hat", "cot"], lookahead=[0, "full"])
    >>> [(row.name, row.figures.total) for row in comparison.rows][:3]
    [('lookahead=0', 8), ('lookahead=full', 8), ('frequency solver', 8)]
    """
    check_count("trials", trials)
    limits = Limits(time_limit)
    grid = _combinations(criterion=criterion, lookahead=lookahead, width=width, balance=balance)
    if not isinstance(words, WordList):
        words = WordList(tuple(checked_words(words)))
    game = GameOptions.among(locals())
    problem, words = game.problem(words), in_alphabet(words, game.alphabet(words))
    learners = [Learner(problem, options) for options in grid]
    files = _submissions(submit, problem, words, limits)
    with working():
        with _step("Warming up", progress):
            learners[0].fit()  # No trial should pay what only a process's first fit costs.
        rows = [_row(grade, problem) for grade in race([*learners, *files], trials, progress)]
        for solver in SOLVERS if solvers else ():
            with _step(f"Playing every round: {solver} solver", progress):
                rows.append(_solver_row(solver, problem, words))
    return Comparison(
        rules=problem.rules.name,
        secrets=len(problem.secrets),
        max_queries=problem.max_queries,
        rows=tuple(_weighed(row, problem) for row in rows),
    )


class Learner:
    """Our own learner with some options, trained and graded in this process."""

    def __init__(self, problem: Problem, options: Options) -> None:
        plain = Settings(**options).as_dict()
        parts = (f"{name}={plain[name]}".removesuffix(".0") for name in options)
        self.name = " ".join(parts).removeprefix("criterion=") or "default"
        self._problem = problem
        self._options = options
        self._seconds: list[float] = []

    def fit(self) -> Model:
        # From the words each time: a shared problem would hand one trial's tables to the next.
        problem = self._problem
        return fit(
            problem.secrets,
            rules=problem.rules,
            queries=problem.queries[len(problem.secrets) :] or None,
            weights=problem.weights,
            max_queries=problem.max_queries,
            **self._options,
        )

    def run_trial(self) -> None:
        model = self.fit()
        # The model is not kept: under a user's own rules, its tables can be large.
        if not self._seconds:
            self._figures, self._settings = evaluate(model), model.settings
        self._seconds.append(model.fit_seconds or 0)

    def grade(self) -> Result:
        figures = replace(self._figures, fit_seconds=statistics.median(self._seconds))
        return Result(name=self.name, kind="learner", figures=figures, settings=self._settings)


def take_turns(
    strategies: Sequence[Learner | Submission], trials: int, progress: Progress = lambda _: None
) -> None:
    """Interleave the trials, so that a busy spell on the machine slows every row alike."""
    check_count("trials", trials)
    for trial, strategy in itertools.product(range(1, trials + 1), strategies):
        with _step(f"Trial {trial} of {trials}: {strategy.name}", progress):
            strategy.run_trial()


def race(
    strategies: Sequence[Learner | Submission], trials: int, progress: Progress = lambda _: None
) -> list[Result]:
    """Train the strategies in turns, and then play each."""
    take_turns(strategies, trials, progress)
    rows = []
    for strategy in strategies:
        with _step(f"Playing every round: {strategy.name}", progress):
            rows.append(strategy.grade())
    return rows


def _step(label: str, progress: Progress) -> AbstractContextManager[None]:
    progress(label)
    return step(label)


def _solver_row(solver: str, problem: Problem, words: WordList) -> Result:
    """A heuristic decides as it plays, so it has no training time and no pickle."""
    score = referee(
        SOLVERS[solver](problem, words.by_frequency()),
        problem.secrets,
        queries=problem.queries,
        rules=problem.rules,
        max_queries=problem.max_queries,
    )
    return Result(name=f"{solver} solver", kind="solver", figures=Figures(score.rounds))


def _submissions(
    submit: PathLike | Iterable[PathLike], problem: Problem, words: WordList, limits: Limits
) -> list[Submission]:
    """One for each file. It gets the secrets in the order of their list, as from the grader."""
    given = _one_or_several(submit)
    if given and not problem.game.takes_submissions:
        raise MelbotError(f"submitted files play melbot only, not {problem.rules.name}")
    wanted = set(problem.secrets)
    secrets = [word for word in dict.fromkeys(words) if word in wanted]
    paths = find_submissions(given)
    return [Submission(path, secrets, limits, max_queries=problem.max_queries) for path in paths]


def _row(grade: Result, problem: Problem) -> Result:
    """A file's grade as a row like the others, with a warning if they had more words to ask."""
    if not isinstance(grade, Grade):
        return grade
    warnings = grade.warnings
    if grade.figures and (others := len(problem.queries) - len(problem.secrets)):
        unused = counted(others, "other allowed word")
        warnings += (f"it could ask only the secrets, not the {unused}",)
    return Result(
        name=grade.name,
        kind=grade.kind,
        figures=grade.figures,
        error=grade.error,
        warnings=warnings,
    )


def _weighed(row: Result, problem: Problem) -> Result:
    if row.figures is None or problem.weights is None:
        return row
    weights = dict(zip(problem.secrets, problem.weights, strict=True))
    return replace(row, figures=weighed(row.figures, weights))


def _combinations(**options: object) -> list[Options]:
    """Every choice of one value for each option that is not None, checked and without repeats.

    >>> _combinations(lookahead=[0, 1, 0], width=8, balance=None)
    [{'lookahead': 0, 'width': 8}, {'lookahead': 1, 'width': 8}]
    """
    axes = {name: _values(name, given) for name, given in options.items() if given is not None}
    if not axes:
        return STANDARD
    if (count := math.prod(map(len, axes.values()))) > MAX_COMBINATIONS:
        raise MelbotError(
            f"these settings make {count:,} combinations; the limit is {MAX_COMBINATIONS}"
        )
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def _values(name: str, given: object) -> list[Any]:
    values = _one_or_several(given)
    if not values:
        raise MelbotError(f"{name} is an empty list: give it a value, or leave it out")
    for value in values:
        Settings(**{name: value})
    return list(dict.fromkeys(values))


def _one_or_several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
