"""Settings of the learner, submitted files, saved models and the classic solvers, side by side."""

import os
import statistics
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, overload

import numpy as np

from melbot.comparing.combinations import (
    STANDARD,
    Options,
    combinations,
    is_several,
    label,
    learner_grid,
    learner_label,
    one_or_several,
    plain,
    told_apart,
)
from melbot.comparing.comparison_tables import Comparison, Comparisons
from melbot.core.checks import check_count
from melbot.core.errors import MelbotError
from melbot.evaluation.figures import Figures
from melbot.evaluation.grades import Grade
from melbot.evaluation.models import evaluate, score_of
from melbot.evaluation.solvers import SOLVERS
from melbot.files import PathLike
from melbot.grading.assignment import Assignment
from melbot.grading.downloads.passwords import Passwords, as_passwords
from melbot.grading.downloads.submissions import find_work
from melbot.grading.grader import TRIALS, Submission, must_confine
from melbot.grading.sandbox.processes import Limits
from melbot.model import Model, load
from melbot.model.fitting import fit_problem, recipe
from melbot.model.model import ModelLike, as_model
from melbot.model.position_view import Choose
from melbot.problem import Problem, make_problem, with_game_options
from melbot.problem.opening import Opening
from melbot.problem.options import in_characters
from melbot.progress import step, working
from melbot.text import counted, located
from melbot.words import WordList
from melbot.words.word_list import as_word_list, in_alphabet

CriterionOption = str | Callable[[np.ndarray], float]
Progress = Callable[[str], object]
File = Callable[[Assignment], Submission]  # A file with its options, waiting for a dictionary.
OTHER_LETTERS = (
    "other letters. To a submission each character is a letter, and to Melbot a letter may have "
    "several, so compare their trees in separate runs"
)


# These only tell a type checker what comes back. The options are spelt out once, below them.
@overload
def compare(words: Iterable[str], **options: Any) -> Comparison: ...
@overload
def compare(words: Iterable[Iterable[str]], **options: Any) -> Comparisons: ...
@with_game_options
def compare(
    words: Iterable[str] | Iterable[Iterable[str]],
    *,
    opening: Opening | Iterable[Opening | None] | None = None,
    criterion: CriterionOption | Iterable[CriterionOption] | None = None,
    lookahead: int | str | Iterable[int | str] | None = None,
    width: int | Iterable[int] | None = None,
    balance: float | Iterable[float] | None = None,
    shortlist: bool | Iterable[bool] | None = None,
    choose: Choose | Iterable[Choose | None] | None = None,
    submit: PathLike | Iterable[PathLike] = (),
    options: Mapping[str, Any] | Iterable[Mapping[str, Any]] = (),
    peers: PathLike | Iterable[PathLike] = (),
    models: PathLike | ModelLike | Iterable[PathLike | ModelLike] = (),
    passwords: PathLike | Mapping[str, str] | None = None,
    trust: bool = False,
    solvers: bool = True,
    trials: int = TRIALS,
    time_limit: float = Limits.time_limit,
    memory: float = Limits.memory,
    progress: Progress = lambda _: None,
    **game: Any,
) -> Comparison | Comparisons:
    """Play several strategies on the same secrets, and give the four figures of each.

    `criterion`, `lookahead`, `width`, `balance`, `shortlist` and `choose` each take a value or a
    list, and every combination is a row. With none of them and no `options`, a standard set plays.

    words       A dictionary; or a list of several, which gives `Comparisons`. Their `weights` are
                one mapping for all, or a list with the weights of each.
    opening     Words that the learner must ask first; or a list of such lists, for a row each.
    choose      Your own rules. The learner always plays without them too. One that fails has a row
                with its error.
    submit      Files that define `my_fit`, zips, or folders of them, which play as under `grade`.
                One that fails has a row with its error.
    options     Keywords for their `my_fit`, each with a value or a list, as in `{"width": [2, 4]}`.
                Every combination is a row. A list of such mappings gives the rows of each.
    peers       More submissions, which get no `options`.
    models      Models of this very game, or their files. The time is the one that each has stored.
    passwords   The zips' passwords by file name, as a CSV file or a mapping.
    trust       Whether to run the submissions unconfined.
    solvers     Whether the classic solvers play too.
    trials      How often each is trained. They take turns, and the median time counts.
    time_limit  The seconds that a submission has for each trial, and for playing.
    memory      The MiB that each of its processes may take.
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
    grid = learner_grid(
        criterion=criterion,
        lookahead=lookahead,
        width=width,
        balance=balance,
        shortlist=shortlist,
        opening=opening,
        choose=choose,
    )
    sweep = [each for axes in one_or_several(options) for each in combinations(axes)]
    limits, keys = Limits(time_limit, memory), as_passwords(passwords)
    if sweep and not submit:
        raise MelbotError("options go to a submission: name it with --submit (in Python, submit=)")
    contest = partial(
        Contest,
        grid=grid if grid or sweep else STANDARD,
        files=_files(submit, sweep, limits, keys, trust) + _files(peers, [], limits, keys, trust),
        models=one_or_several(models),
        solvers=SOLVERS if solvers else (),
    )
    given: Any = list(words) if isinstance(words, Iterator) else words
    if not (is_several(given) and any(map(is_several, given))):
        return _race({"": contest(given, game)}, trials, progress)[""]
    contests = {}
    for name, listed, own in zip(_names(given), given, _games(game, len(given)), strict=True):
        with located(name):
            contests[name] = contest(listed, own)
    return Comparisons(dictionaries=_race(contests, trials, progress))


def _files(
    given: object, sweep: list[Options], limits: Limits, passwords: Passwords, trust: bool
) -> list[File]:
    works = find_work(paths := one_or_several(given))
    limits = replace(limits, is_confined=must_confine(paths, works, trust=trust))
    return [
        partial(Entry, work, limits=limits, passwords=passwords, options=options)
        for work, options in product(works, sweep or [{}])
    ]


def _names(dictionaries: list[Iterable[str]]) -> list[str]:
    return told_apart(
        words.name if isinstance(words, WordList) else f"list {number}"
        for number, words in enumerate(dictionaries, 1)
    )


def _games(game: Options, count: int) -> list[Options]:
    """The options for each of `count` dictionaries, which differ only in their weights."""
    if isinstance(queries := game.get("queries"), Iterator):
        game["queries"] = list(queries)
    if isinstance(weights := game.get("weights"), Mapping | None):
        return [game] * count
    each = one_or_several(weights)
    if len(each) != count or not all(map(is_several, each)):
        raise MelbotError(
            f"for {counted(count, 'dictionary')}, weights must be "
            "one mapping for all, or a list with the weights of each"
        )
    return [game | {"weights": own} for own in each]


class Contest:
    """The strategies on one dictionary, checked and ready to run."""

    def __init__(
        self,
        words: Iterable[str],
        game: Options,
        grid: list[Options],
        files: list[File],
        models: list[PathLike | ModelLike],
        solvers: Iterable[str],
    ) -> None:
        words = as_word_list(words)
        if files:  # All must play one game, and a submission's has characters for letters.
            words = in_characters(words)
        self._problem = problem = make_problem(words, **game)
        self._words = words = in_alphabet(words, problem.alphabet)
        self.trained: list[Learner | Submission] = [Learner(problem, options) for options in grid]
        # A file gets the secrets in the order of their list, as from the grader.
        self.trained += [file(Assignment(problem, dict.fromkeys(words))) for file in files]
        self._saved = [_model_row(model, problem) for model in models]
        self._solvers = solvers

    def result(self, progress: Progress) -> Comparison:
        problem = self._problem
        rows = [strategy.grade() for strategy in self.trained] + self._saved
        for solver in self._solvers:
            with _step(f"Playing every round: {solver} solver", progress):
                # A heuristic needs no training, so it has no time and no pickle.
                score = score_of(SOLVERS[solver](problem, self._words.by_frequency()).model())
            rows.append(Grade(name=f"{solver} solver", kind="solver", figures=score))
        return Comparison(
            rules=problem.rules.name,
            secrets=len(problem.secrets),
            max_queries=problem.max_queries,
            rows=tuple(
                replace(row, name=name, figures=row.figures and _weighed(row.figures, problem))
                for row, name in zip(rows, told_apart(row.name for row in rows), strict=True)
            ),
        )


class Learner:
    """Our own learner with some options, trained and graded in this process.

    Where the user's rule or criterion fails, only its row does.
    """

    def __init__(self, problem: Problem, options: Options) -> None:
        self.name = learner_label(**plain(options))
        self._problem, self._recipe = problem, recipe(problem, **options)
        self._row = Grade(name=self.name, kind="learner", settings=plain(options))
        self._seconds: list[float] = []

    def fit(self) -> Model:
        # A copy each time, or the problem would hand one trial's tables to the next.
        return fit_problem(replace(self._problem), *self._recipe)

    def run_trial(self) -> None:
        if self._row.error:
            return
        try:
            model = self.fit()
        except MelbotError as error:
            self._row = replace(self._row, error=str(error), figures=None)
            return
        # The model is not kept: under a user's own rules, its tables can be large.
        self._seconds.append(model.fit_seconds or 0)
        figures = self._row.figures or evaluate(model)
        self._row = replace(
            self._row,
            figures=replace(figures, fit_seconds=statistics.median(self._seconds)),
            settings=model.settings | self._row.settings,
        )

    def grade(self) -> Grade:
        return self._row


class Entry(Submission):
    """A submission whose row tells its options, and the memory that it took."""

    def grade(self) -> Grade:
        return replace(
            super().grade(),
            name=label(self.name, self.options),
            settings=dict(self.options),
            memory_bytes=max((trial.memory_bytes for trial in self.trials), default=None),
        )


def _race(contests: dict[str, Contest], trials: int, progress: Progress) -> dict[str, Comparison]:
    """Interleave the trials, so that a busy spell on the machine slows every row alike."""
    with working():
        # No trial should pay what only a process's first fit costs.
        if isinstance(first := next(iter(contests.values())).trained[0], Learner):
            with _step("Warming up", progress):
                first.fit()
        for trial, (name, contest) in product(range(1, trials + 1), contests.items()):
            for strategy in contest.trained:
                with _step(f"Trial {trial} of {trials}: {strategy.name} {name}".strip(), progress):
                    strategy.run_trial()
        return {name: contest.result(progress) for name, contest in contests.items()}


def _step(doing: str, progress: Progress) -> AbstractContextManager[None]:
    progress(doing)
    return step(doing)


def _model_row(given: Any, problem: Problem) -> Grade:
    is_file = isinstance(given, str | os.PathLike)
    name = os.fspath(given) if is_file else "model"
    model = load(given, rules=problem.rules) if is_file else as_model(given)
    differences = {
        "other rules": model.rules.name != problem.rules.name,
        "other secrets": set(model.secrets) != set(problem.secrets),
        "queries that are not allowed here": set(model.queries) - set(problem.queries),
        OTHER_LETTERS: any(len(word) != len(problem.listed(word)) for word in model.secrets),
        "another limit on queries": model.max_queries != problem.max_queries,
    }
    for difference in filter(differences.get, differences):
        raise MelbotError(f"{name} is for another game: it has {difference}")
    return Grade(name=name, kind="model", figures=evaluate(model))


def _weighed(figures: Figures, problem: Problem) -> Figures:
    """The same rounds under the problem's weights, whatever their player was trained for."""
    weights = tuple(problem.weight_of([played.secret]) for played in figures.rounds)
    return replace(figures, weights=problem.weights and weights)
