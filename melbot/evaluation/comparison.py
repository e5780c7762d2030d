"""Settings of the learner, submitted files and the classic solvers, side by side."""

import itertools
import statistics
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any, overload

import numpy as np

from melbot.core.checks import check_count, checked_words
from melbot.core.errors import MelbotError
from melbot.evaluation.combinations import (
    Combination,
    combinations,
    one_or_several,
    openings,
    told_apart,
)
from melbot.evaluation.comparison_tables import Comparison, Comparisons
from melbot.evaluation.figures import weighed
from melbot.evaluation.grades import Grade
from melbot.evaluation.grading.assignment import Assignment
from melbot.evaluation.grading.grader import TRIALS, Submission, must_confine
from melbot.evaluation.grading.passwords import Passwords, as_passwords
from melbot.evaluation.grading.processes import Limits
from melbot.evaluation.grading.submissions import Work, find_work
from melbot.evaluation.models import evaluate
from melbot.evaluation.refereeing import referee
from melbot.evaluation.solvers import SOLVERS
from melbot.files import PathLike
from melbot.model import Model, fit
from melbot.model.position_view import Choose
from melbot.problem import GameOptions, Problem, Weights
from melbot.problem.exhaustive import check_affordable
from melbot.problem.opening import Opening, checked_opening
from melbot.progress import step, working
from melbot.rules import Rules
from melbot.text import counted
from melbot.words import WordList
from melbot.words.word_list import in_alphabet

CriterionOption = str | Callable[[np.ndarray], float]
Progress = Callable[[str], object]


# These only tell a type checker what comes back. The options are spelt out once, below them.
@overload
def compare(words: Iterable[str], **options: Any) -> Comparison: ...
@overload
def compare(words: Iterable[Iterable[str]], **options: Any) -> Comparisons: ...
def compare(  # type: ignore[misc]
    words: Iterable[str] | Iterable[Iterable[str]],
    *,
    rules: str | Rules = "melbot",
    queries: Iterable[str] | None = None,
    length: int | None = None,
    weights: Weights | Iterable[Weights] | None = None,
    max_queries: int | None = None,
    language: str | None = None,
    symbols: bool = False,
    opening: Opening | Iterable[Opening | None] | None = None,
    criterion: CriterionOption | Iterable[CriterionOption] | None = None,
    lookahead: int | str | Iterable[int | str] | None = None,
    width: int | Iterable[int] | None = None,
    balance: float | Iterable[float] | None = None,
    shortlist: bool | Iterable[bool] | None = None,
    choose: Choose | Iterable[Choose | None] | None = None,
    submit: PathLike | Iterable[PathLike] = (),
    passwords: PathLike | Mapping[str, str] | None = None,
    trust: bool = False,
    solvers: bool = True,
    trials: int = TRIALS,
    time_limit: float = Limits.time_limit,
    progress: Progress = lambda _: None,
) -> Comparison | Comparisons:
    """Play several strategies on the same secrets, and give the four figures of each.

    `criterion`, `lookahead`, `width`, `balance`, `shortlist` and `choose` each take a value or a
    list, and every combination is a row. With none of them, the rows are a standard set.

    words       A dictionary; or a list of several, which gives `Comparisons`. Their `weights` are
                one mapping for all, or a list with the weights of each.
    opening     Words that the learner must ask first; or a list of such lists, for a row each.
    choose      Your own rules. The learner always plays without them too. One that fails has a row
                with its error.
    submit      Files that define `my_fit`, zips, or folders of them, which play as under `grade`.
                One that fails has a row with its error.
    passwords   The zips' passwords by file name, as a CSV file or a mapping.
    trust       Whether to run the submissions unconfined.
    solvers     Whether the classic solvers play too.
    trials      How often each is trained. They take turns, and the median time counts.
    time_limit  The seconds that a submission has for each trial, and for playing.
    progress    Is told what is about to be done, in a few words.

    The other options are those of `fit`. Every row is scored by the `weights`, though a
    submission is not told them.

    One untimed fit comes first, so that the first row pays for no warm-up. Every trial starts from
    the words. The learner runs in this process, and each trial of a submission in a fresh one,
    where only `my_fit` is timed.

    >>> comparison = compare(["bat", "cat", "hat", "cot"], lookahead=[0, "full"])
    >>> [(row.name, row.figures.total) for row in comparison.rows][:3]
    [('lookahead=0', 8), ('lookahead=full', 8), ('frequency solver', 8)]
    """
    check_count("trials", trials)
    grid = combinations(
        choose,
        criterion=criterion,
        lookahead=lookahead,
        width=width,
        balance=balance,
        shortlist=shortlist,
        opening=openings(opening),
    )
    game = GameOptions.among(locals())
    works = find_work(paths := one_or_several(submit))
    limits = Limits(time_limit, is_confined=must_confine(paths, works, trust=trust))
    files = Files(works, as_passwords(passwords), limits)
    given: Any = list(words) if _is_collection(words) and not isinstance(words, WordList) else words
    if not (isinstance(given, list) and given and all(map(_is_collection, given))):
        return Contest(given, game, grid, files).run(trials, solvers, progress)

    # Every dictionary is checked before the work on the first begins.
    contests = {}
    for name, listed, own_game in zip(_names(given), given, _games(game, len(given)), strict=True):
        try:
            contests[name] = Contest(listed, own_game, grid, files)
        except MelbotError as error:
            raise MelbotError(f"{name}: {error}") from error
    compared = {}
    for name in list(contests):
        with working(), _step(name, progress):
            compared[name] = contests.pop(name).run(trials, solvers, progress)  # frees its tables
    return Comparisons(dictionaries=compared)


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _names(dictionaries: list[Iterable[str]]) -> list[str]:
    return told_apart(
        words.name if isinstance(words, WordList) else f"list {number}"
        for number, words in enumerate(dictionaries, 1)
    )


def _games(game: GameOptions, count: int) -> list[GameOptions]:
    """The options for each of `count` dictionaries, which differ only in their weights."""
    if isinstance(game.queries, Iterator):
        game = game._replace(queries=list(game.queries))
    if game.weights is None or isinstance(game.weights, Mapping):
        return [game] * count
    each = one_or_several(game.weights)
    if len(each) != count or not all(map(_is_collection, each)):
        raise MelbotError(
            f"for {counted(count, 'dictionary', 'dictionaries')}, weights must be "
            "one mapping for all, or a list with the weights of each"
        )
    return [game._replace(weights=weights) for weights in each]


@dataclass(frozen=True)
class Files:
    """The submitted files, and what it takes to open and run them."""

    works: list[Work]
    passwords: Passwords
    limits: Limits

    def submissions(self, problem: Problem, words: WordList) -> list[Submission]:
        """One for each file. It gets the secrets in the order of their list, as from the grader."""
        if not self.works:
            return []
        assignment = Assignment(problem, dict.fromkeys(words))
        return [
            Submission(work, assignment, self.limits, passwords=self.passwords)
            for work in self.works
        ]


class Contest:
    """The strategies on one dictionary, checked and ready to run."""

    def __init__(
        self,
        words: Iterable[str],
        game: GameOptions,
        grid: list[Combination],
        files: Files,
    ) -> None:
        if not isinstance(words, WordList):
            words = WordList(tuple(checked_words(words)))
        self._problem, self._words = game.problem(words), in_alphabet(words, game.alphabet(words))
        self._learners = [Learner(self._problem, combination) for combination in grid]
        self._submissions = files.submissions(self._problem, self._words)

    def run(self, trials: int, solvers: bool, progress: Progress) -> Comparison:
        problem = self._problem
        with working():
            with _step("Warming up", progress):
                # No trial should pay what only a process's first fit costs.
                self._learners[0].fit()
            rows = race([*self._learners, *self._submissions], trials, progress)
            for solver in SOLVERS if solvers else ():
                with _step(f"Playing every round: {solver} solver", progress):
                    rows.append(_solver_row(solver, problem, self._words))
        return Comparison(
            rules=problem.rules.name,
            secrets=len(problem.secrets),
            max_queries=problem.max_queries,
            rows=tuple(_weighed(row, problem) for row in rows),
        )


class Learner:
    """Our own learner with some options, trained and graded in this process."""

    def __init__(self, problem: Problem, combination: Combination) -> None:
        check_affordable(problem, combination.settings())
        checked_opening(problem, combination.options.get("opening"))
        self.name = combination.name
        self._problem = problem
        self._combination = combination
        self._settings = combination.as_dict()
        self._seconds: list[float] = []
        self._error: str | None = None

    def fit(self) -> Model:
        # From the words each time: a shared problem would hand one trial's tables to the next.
        problem = self._problem
        return fit(
            problem.secrets,
            rules=problem.rules,
            queries=problem.queries[len(problem.secrets) :] or None,
            weights=problem.weights,
            max_queries=problem.max_queries,
            choose=self._combination.choose,
            **self._combination.options,
        )

    def run_trial(self) -> None:
        if self._error:
            return
        try:
            model = self.fit()
        except MelbotError as error:
            if self._combination.choose is None:
                raise
            self._error = str(error)
            return
        # The model is not kept: under a user's own rules, its tables can be large.
        if not self._seconds:
            self._figures, self._settings = evaluate(model), model.settings | self._settings
        self._seconds.append(model.fit_seconds or 0)

    def grade(self) -> Grade:
        row = Grade(name=self.name, kind="learner", error=self._error, settings=self._settings)
        if self._error:
            return row
        median = statistics.median(self._seconds)
        return replace(row, figures=replace(self._figures, fit_seconds=median))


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
) -> list[Grade]:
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


def _solver_row(solver: str, problem: Problem, words: WordList) -> Grade:
    """A heuristic decides as it plays, so it has no training time and no pickle."""
    score = referee(
        SOLVERS[solver](problem, words.by_frequency()),
        problem.secrets,
        queries=problem.queries,
        rules=problem.rules,
        max_queries=problem.max_queries,
    )
    return Grade(name=f"{solver} solver", kind="solver", figures=score)


def _weighed(row: Grade, problem: Problem) -> Grade:
    if row.figures is None or problem.weights is None:
        return row
    weights = dict(zip(problem.secrets, problem.weights, strict=True))
    return replace(row, figures=weighed(row.figures, weights))
