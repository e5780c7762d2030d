"""Grading submissions: timing `my_fit`, weighing its pickle, and playing its model."""

import json
import os
import statistics
import threading
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from melbot.core.checks import bad_option, check_count, checked_words, is_whole
from melbot.core.errors import MelbotError
from melbot.evaluation.figures import Figures, Round, mean_of
from melbot.evaluation.grades import Grade
from melbot.evaluation.grading.arguments import COURSE_TRIALS
from melbot.evaluation.grading.arguments import TRIALS as TRIALS
from melbot.evaluation.grading.assignment import Assignment
from melbot.evaluation.grading.passwords import Passwords, as_passwords
from melbot.evaluation.grading.processes import FinishedStep, Limits, SubmissionError, run_step
from melbot.evaluation.grading.submissions import foreign_imports, read_submission, student_of
from melbot.evaluation.grading.worker import COURSE_ALLOWS
from melbot.evaluation.grading.zips import MissingLibraryError
from melbot.files import PathLike
from melbot.problem import make_problem
from melbot.rules import Rules
from melbot.text import counted

GLOBALS_SHOWN = 5
FIRST_COUNTS = "the trials gave different pickles; the first one counts"
SEEDS = 2**32  # As many as numpy's global generator takes.


def grade(
    submit: PathLike,
    words: Iterable[str],
    *,
    rules: str | Rules = "melbot",
    queries: Iterable[str] | None = None,
    options: Mapping[str, Any] | None = None,
    trials: int | None = None,
    max_queries: int | None = None,
    prefix_wins: bool = False,
    time_limit: float = Limits.time_limit,
    memory: float = Limits.memory,
    course: bool = False,
    seed: int | None = None,
    passwords: PathLike | Mapping[str, str] | None = None,
) -> Grade:
    """Grade the Python file or zip at `submit` on `words`. What it does wrong is in the `Grade`.

    Each of the trials, by default 3, calls `my_fit(words, **options)` in a fresh process, and its
    pickle is played in another. The `options` travel there as JSON. The figures are the first
    trial's, with the median time. The rounds come in a fixed shuffle, so that a model cannot count
    its way down the list. A submission fails if it changes the list, or asks a non-integer.

    `rules`, `queries` and `max_queries` are as for `fit`. An instance of your own `Rules` will do,
    even from a notebook, if it can be pickled. It runs in the process that plays, within its
    limits. A `my_fit` that has a parameter named `queries` gets the words followed by the other
    allowed ones, sorted, and its indices refer to that list.

    With `course`, the figures are those of the course's own script:

    - The trials, by default 5, share one process, so later ones may find a warm cache.
    - They share one list too, and the indices refer to it as `my_fit` leaves it.
    - The live model plays, in the list's order. Its pickle is weighed, and never loaded.
    - In Melbot, a mask without an underscore wins, as with `prefix_wins`.
    - A float outside the list, such as `inf`, gives up the round, as an integer there does.
    - The files `dict_secret` and `dict` stand beside `submit.py`, with a word on each line.
    - Each figure is the mean, so `total` and `pickle_bytes` may have fractions. But `worst` and
      `lost` cover every trial, and `spread` and `by_length` are the first trial's.

    Where a changed list, a global, a float or one of those files harms a strict grade, the report
    says so. To be sure of a global, the grader trains and plays once more, live.

    `seed`, a whole number below 2**32, seeds `random` and numpy's global generator before the
    submission is imported. Each later trial gets the next number, but `course` seeds only once.
    Seeding loads numpy, so importing it inside `my_fit` then takes no time.

    `passwords` gives zips' passwords by file name, as a CSV file or a mapping.

    Either way, each process has an empty folder with the source in it as `submit.py`, and a fixed
    hash seed. Each training and each playing has `time_limit` seconds, and each process `memory`
    MiB. On Linux a submission's own processes are stopped with it, unless they leave its process
    group; Windows leaves them running. These limits catch accidents: they are no security sandbox.
    """
    words = checked_words(words)
    problem = make_problem(words, rules=rules, queries=queries, max_queries=max_queries)
    submission = Submission(
        submit,
        Assignment(problem, words),
        Limits(time_limit, memory),
        student=student_of(submit),
        passwords=as_passwords(passwords),
        options=options or {},
        prefix_wins=prefix_wins,
        seed=seed,
    )
    return submission.grade_trials(trials, course=course)


@dataclass
class Submission:
    """A file on its way to a grade, a trial at a time, so that several can take turns.

    It is read from `path`, unless its `source` is given. With `record`, the first trial's playing
    leaves in `asked` the words that each secret's round asked. Setting `stop` ends its process.
    """

    path: PathLike
    assignment: Assignment
    limits: Limits
    _: KW_ONLY
    student: str = ""
    source: bytes | None = field(default=None, repr=False)
    passwords: Passwords = field(default_factory=Passwords)
    options: Mapping[str, Any] = field(default_factory=dict)
    prefix_wins: bool = False
    seed: int | None = None
    record: bool = False

    def __post_init__(self) -> None:
        self.name = os.fspath(self.path)
        self.failure: SubmissionError | None = None
        self.asked: dict[str, list[str | None]] = {}
        self.stop = threading.Event()
        self._fits: list[FinishedStep] = []
        self._warnings: list[str] = []
        self._printed = 0
        if self.seed is not None and not is_whole(self.seed, 0, SEEDS - 1):
            raise bad_option("seed", self.seed, f"a whole number from 0 to {SEEDS - 1:,}")
        try:
            self.options = json.loads(json.dumps(dict(self.options)))
        except (TypeError, ValueError) as error:
            raise MelbotError(f"options must be keywords with JSON values: {error}") from error
        self._source = self.source or self._read()
        if names := foreign_imports(self._source):
            self._warnings.append(f"it imports {', '.join(names)}; only numpy is allowed")

    def grade_trials(self, trials: int | None, *, course: bool) -> Grade:
        """Run and play all the trials, strictly or as the course does."""
        if trials is None:
            trials = COURSE_TRIALS if course else TRIALS
        check_count("trials", trials)
        if course:
            # Only in a mask can all of the secret show in a longer query.
            prefix_wins = bool(self.prefix_wins) or self.assignment.is_the_courses
            live = self._run(
                "live", trials=int(trials), course=True, prefix_wins=prefix_wins, shuffle=False
            )
            if not live:
                return self._grade(None, [])
            self._note_first_playing(live.result["trials"][0])
            played = _live_figures(live)
            return self._grade(mean_of(played), played)
        for _ in range(trials):
            self.run_trial()
        return self.grade(played_trials=trials)

    def run_trial(self) -> None:
        if fit := self._run("fit", trial=len(self._fits) + 1):
            self._fits.append(fit)

    def median(self, measure: str) -> float:
        """The median over the trials of `seconds`, or of `memory_bytes` added to the peak."""
        return statistics.median(fit.result[measure] for fit in self._fits)

    def grade(self, played_trials: int = 1) -> Grade:
        """The strict grade of the trials so far, of which the first few are played."""
        trained, trials = not self.failure, []
        for trial, fit in enumerate(self._fits[:played_trials], 1):
            if played := self._run("play", trial=trial, model=fit.model):
                trials.append(_figures(fit.result | played.result, len(fit.model)))
                if trial == 1:
                    self._note_first_playing(played.result)
        if trained and self._fits[0].result["globals"]:
            self._blame_globals(self._fits[0].result["globals"], trials)
        if self.failure:
            return self._grade(None, [])
        return self._grade(replace(trials[0], fit_seconds=self.median("seconds")), trials)

    def _note_first_playing(self, played: dict[str, Any]) -> None:
        self.asked = played["asked"]
        if self.assignment.others and not played["knows_others"]:
            unused = counted(len(self.assignment.others), "other allowed word")
            self._warnings.append(
                f"it could ask only the secrets, not the {unused}, "
                "since my_fit has no parameter named queries"
            )

    def _read(self) -> bytes:
        try:
            passwords = self.passwords.to_try(self.name, self.student)
            return read_submission(self.path, passwords, self._warnings.append)
        except MissingLibraryError:
            raise
        except MelbotError as error:
            self.failure = SubmissionError(str(error))
            return b""

    def _run(self, step: str, trial: int = 1, **terms: Any) -> FinishedStep | None:
        """The step done, or None if it or an earlier one failed."""
        if self.failure:
            return None
        try:
            done = self._step(step, trial, **terms)
        except SubmissionError as failure:
            self.failure = failure
            return None
        if trial == 1:
            self._printed += done.output_bytes
        return done

    def _step(self, step: str, trial: int = 1, model: bytes = b"", **terms: Any) -> FinishedStep:
        job = {
            "step": step,
            "trial": trial,
            **self.assignment.job(),
            "options": self.options,
            "course": False,
            "prefix_wins": bool(self.prefix_wins),
            "shuffle": True,
            "record": self.record,
            # With one seed for all, the trials would be one trial.
            "seed": None if self.seed is None else (int(self.seed) + trial - 1) % SEEDS,
        }
        return run_step(self._source, job | terms, self.limits, self.stop, model)

    def _blame_globals(self, names: list[str], strict: list[Figures]) -> None:
        """Name the globals that `my_fit` set, if the model does better where they still stand."""
        try:
            [live] = _live_figures(self._step("live", trials=1, record=False))
        except SubmissionError:
            return
        kind = "global" if len(names) == 1 else "globals"
        cause = (
            f"my_fit sets the {kind} {', '.join(names[:GLOBALS_SHOWN])}, which the pickle does not "
            f"hold, and the model needs that; {COURSE_ALLOWS}"
        )
        if self.failure and not strict:
            self.failure.args = (f"{self.failure}. {cause}",)
        # Trials that differ among themselves may differ from one more by chance.
        elif len({trial.rounds for trial in strict}) == 1 and (
            live.win_rate > strict[0].win_rate
            or (live.pickle_bytes == strict[0].pickle_bytes and live.total < strict[0].total)
        ):
            self._warnings.append(cause)

    def _grade(self, figures: Figures | None, trials: list[Figures]) -> Grade:
        if figures and self._printed:
            self._warnings.append(f"it printed {counted(self._printed, 'byte')}, not shown here")
        if len({fit.model for fit in self._fits}) > 1:
            self._warnings.append(FIRST_COUNTS)
        result = Grade(name=self.name, student=self.student, warnings=tuple(self._warnings))
        if failure := self.failure:
            return replace(result, error=str(failure), line=failure.line, output=failure.output)
        return replace(result, figures=figures, trials=tuple(trials))


def _figures(trial: dict[str, Any], pickle_bytes: int) -> Figures:
    rounds = tuple(Round(*row) for row in trial["rounds"])
    return Figures(rounds, fit_seconds=trial["seconds"], pickle_bytes=pickle_bytes)


def _live_figures(live: FinishedStep) -> list[Figures]:
    return [_figures(trial, trial["pickle_bytes"]) for trial in live.result["trials"]]
