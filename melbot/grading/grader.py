"""Grading submissions: timing `my_fit`, weighing its pickle, and playing its model."""

import hashlib
import json
import os
import re
import statistics
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from melbot.core.checks import bad_option, check_count, checked_words, is_whole
from melbot.core.errors import MelbotError
from melbot.evaluation.figures import Figures, mean_of, seconds
from melbot.evaluation.grades import Grade, Remark
from melbot.files import PathLike
from melbot.grading.arguments import COURSE_TRIALS
from melbot.grading.arguments import TRIALS as TRIALS
from melbot.grading.assignment import Assignment
from melbot.grading.downloads.passwords import Passwords, as_passwords
from melbot.grading.downloads.submissions import Work, foreign_imports, work_at
from melbot.grading.downloads.zips import MissingLibraryError
from melbot.grading.remote import UnsteadyError
from melbot.grading.sandbox import confinement
from melbot.grading.sandbox.processes import Limits, Process, SubmissionError, running
from melbot.grading.sandbox.worker import COURSE_ALLOWS, COURSE_FILES
from melbot.grading.trials import Trial
from melbot.problem import make_problem
from melbot.problem.options import as_given, in_characters
from melbot.rules import Rules
from melbot.text import counted

if TYPE_CHECKING:
    from melbot.model import Model

GLOBALS_SHOWN = 5
SEEDS = 2**32  # As many as numpy's global generator takes.
FIRST_COUNTS = Remark("the trials gave different pickles; the figures shown are the first one's")
UNSTEADY = Remark(
    "it answers the same responses in different ways, so its first answer stands for all rounds"
)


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
    trust: bool = False,
) -> Grade:
    """Grade the Python file or zip at `submit` on `words`. What it does wrong is in the `Grade`.

    Each of the trials, by default 3, calls `my_fit(words, **options)` in a fresh process, and its
    pickle is played in another. The `options` must be JSON's values. The figures are the first
    trial's, with the median time. A submission fails if it changes the list, or asks a non-integer.

    `rules`, `queries` and `max_queries` are as for `fit`. The rules run in your own process. A
    `my_fit` that has a parameter named `queries` gets the words followed by the other allowed ones,
    sorted, and its indices refer to that list. One that has a parameter named `max_queries` is
    told a limit that is not the rules' own.

    With `course`, the figures are those of the course's own script:

    - The trials, by default 5, share one process, so later ones may find a warm cache.
    - They share one list too. `my_fit` may reorder it, and the indices refer to it as it is left.
    - The live model plays. Its pickle is weighed, and never loaded.
    - In Melbot, a mask without an underscore wins, as with `prefix_wins`.
    - A float outside the list, such as `inf`, gives up the round, as an integer there does.
    - The files `dict_secret` and `dict` stand beside `submit.py`, with a word on each line.
    - Each figure is the mean, so `total` and `pickle_bytes` may have fractions.

    Where a changed list, a global, a float or one of those files harms a strict grade, the report
    says so. To be sure of a global, the grader trains and plays once more, live.

    `seed`, a whole number below 2**32, seeds `random` and numpy's global generator before the
    submission is imported, and fixes the order of the rounds. Each later trial gets the next
    number, but `course` seeds only once. Seeding loads numpy, so importing it inside `my_fit` then
    takes no time.

    `passwords` gives zips' passwords by file name, as a CSV file or a mapping.

    Each process has an empty folder with the source in it as `submit.py`, and a fixed hash seed.
    Each training and each playing has `time_limit` seconds, and each process `memory` MiB. It is
    confined to that folder, unless you `trust` it. Where the system cannot confine, a Python file
    runs with your own rights, and a zip is refused unless you `trust` it.
    """
    words, work = list(in_characters(checked_words(words))), work_at(submit)
    problem = make_problem(as_given(words), rules=rules, queries=queries, max_queries=max_queries)
    submission = Submission(
        work,
        Assignment(problem, words),
        Limits(time_limit, memory, must_confine([submit], [work], trust=trust)),
        passwords=as_passwords(passwords),
        options=options or {},
        prefix_wins=prefix_wins,
        seed=seed,
    )
    return submission.grade_trials(trials, course=course)


def must_confine(given: Sequence[PathLike], found: Sequence[Work], *, trust: bool) -> bool:
    """Whether to confine the work that was `found` at the `given` paths, or else a refusal."""
    if trust or not found:
        return False
    obstacle, named = confinement.obstacle(), [os.fspath(path) for path in given]
    is_one_named = len(found) == 1 and found[0].path.endswith(".py") and found[0].path in named
    if obstacle and not is_one_named:
        raise MelbotError(
            f"submissions cannot be confined on this system, as {obstacle}. They could read or "
            "change any file of yours. To run them anyway, add --trust (in Python, trust=True)"
        )
    return not obstacle


@dataclass
class Submission:
    """A student's work on its way to a grade, a trial at a time, so that several can take turns.

    It is read from the `work`, unless its `source` is given. With `record`, the first trial leaves
    what `model` needs. Setting `stop` ends its process.
    """

    work: Work
    assignment: Assignment
    limits: Limits
    _: KW_ONLY
    source: bytes | None = field(default=None, repr=False)
    passwords: Passwords = field(default_factory=Passwords)
    options: Mapping[str, Any] = field(default_factory=dict)
    prefix_wins: bool = False
    seed: int | None = None
    record: bool = False
    stop: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self.name = self.work.path
        self.failure: SubmissionError | None = None
        self.trials: list[Trial] = []
        self._remarks: list[Remark] = []
        self._asked: dict[str, list[str | None]] = {}
        self._pickles: set[bytes] = set()
        self._globals: list[str] = []
        self._printed = 0
        self._is_steady = True
        if self.seed is not None and not is_whole(self.seed, 0, SEEDS - 1):
            raise bad_option("seed", self.seed, f"a whole number from 0 to {SEEDS - 1:,}")
        try:
            self.options = json.loads(json.dumps(dict(self.options)))
        except (TypeError, ValueError) as error:
            raise MelbotError(f"options must be keywords with JSON values: {error}") from error
        self.source = self.source or self._read()
        imported = foreign_imports(self.source)
        if names := [name for name in imported if name not in self.assignment.rules_import]:
            listed = ", ".join(names)
            self._remarks.append(Remark("it imports more than numpy", f": {listed}"))

    def grade_trials(self, trials: int | None, *, course: bool) -> Grade:
        """Run and play all the trials, strictly or as the course does."""
        if trials is None:
            trials = COURSE_TRIALS if course else TRIALS
        check_count("trials", trials)
        if course:
            self._attempt(partial(self._live_trials, int(trials), course=True))
            return self._grade(mean_of)
        for _ in range(trials):
            self.run_trial()
        return self.grade()

    def run_trial(self) -> None:
        if not self.failure:
            self._attempt(self._strict_trial)

    def grade(self) -> Grade:
        """The strict grade of the trials so far."""
        if self._globals:
            self._blame_globals()
        if len(self._pickles) > 1:
            self._remarks.append(FIRST_COUNTS)
        if put_off := statistics.median([trial.seconds_put_off for trial in self.trials] or [0]):
            self._remarks.append(
                Remark(
                    f"its training time includes {seconds(put_off)} s of work that it puts off "
                    "until its model is pickled, loaded or first played"
                )
            )
        return self._grade(_first_with_median_time)

    def model(self) -> "Model":
        """The first trial's tree."""
        from melbot.model.played import model_from_asked

        if self.failure:
            raise MelbotError("the submission failed")
        return model_from_asked(self.assignment.problem, self._asked)

    def _read(self) -> bytes:
        try:
            return self.work.read(self.passwords, lambda text: self._remarks.append(Remark(text)))
        except MissingLibraryError:
            raise
        except MelbotError as error:
            message = str(error).replace(self.name, "the file")
            cause = re.split("[:,]| '", message)[0]  # What follows may name the student's files.
            self.failure = SubmissionError(cause, message.removeprefix(cause))
            return b""

    def _attempt(self, run: Callable[[], list[Trial]]) -> None:
        """Add these trials, or else keep the failure. An unsteady model starts afresh, once."""
        try:
            self.trials += [] if self.failure else run()
        except UnsteadyError:
            self._is_steady = False
            self._remarks.append(UNSTEADY)
            self._attempt(run)
        except SubmissionError as failure:
            self.failure = failure

    def _strict_trial(self) -> list[Trial]:
        """Only the pickle passes from the process that trains to the one that plays."""
        trial = self._trial(len(self.trials) + 1, course=False)
        with self._process(trial) as process:
            parameters = process.ask(list, "start", trial.seed, False)
            dump = trial.train(process, parameters, self.options)
        self._pickles.add(hashlib.sha256(dump).digest())
        self._globals = self._globals or trial.globals
        with self._process(trial) as process:
            # Loading numpy must not pass for work that was put off.
            process.ask(list, "start", trial.seed, b"numpy" in (self.source or b""))
            self._play(trial, process, dump)
        return [trial]

    def _live_trials(self, count: int, *, course: bool) -> list[Trial]:
        """Every trial in one process, with the model played as `my_fit` left it."""
        trials = [self._trial(at + 1, course=course) for at in range(count)]
        with self._process(trials[0]) as process:
            for name in COURSE_FILES if course else ():
                listed = "\n".join(self.assignment.words) + "\n"
                (process.scratch / name).write_text(listed, encoding="utf-8")
            parameters = process.ask(list, "start", trials[0].seed, False)
            for trial in trials:
                trial.train(process, parameters, self.options)
                process.restart_limit()
                self._play(trial, process, None)
                process.restart_limit()
        return trials

    def _play(self, trial: Trial, process: Process, dump: bytes | None) -> None:
        playing = trial.play(process, dump, is_steady=self._is_steady)
        if self.record and trial.number == 1:
            self._asked = playing.asked()

    def _trial(self, number: int, *, course: bool) -> Trial:
        # With one seed for all, the trials would be one trial.
        seed = None if self.seed is None else (int(self.seed) + number - 1) % SEEDS
        # Only in a mask can all of the secret show in a longer query.
        prefix_wins = bool(self.prefix_wins) or (course and self.assignment.is_the_courses)
        return Trial(self.assignment, self._remarks, course, prefix_wins, seed, number)

    @contextmanager
    def _process(self, trial: Trial) -> Iterator[Process]:
        with running(self.source or b"", self.limits, self.stop) as process:
            yield process
            self._printed += process.printed() * (trial.number == 1)

    def _blame_globals(self) -> None:
        """Name the globals that `my_fit` set, if the model does better where they still stand."""
        again = replace(self, record=False)
        again._attempt(partial(again._live_trials, 1, course=False))
        if not again.trials:
            return
        live, strict = again.trials[0].figures(), [trial.figures() for trial in self.trials]
        # Trials that differ among themselves may differ from one more by chance.
        is_better = len({trial.rounds for trial in strict}) == 1 and (
            live.win_rate > strict[0].win_rate
            or (live.pickle_bytes == strict[0].pickle_bytes and live.total < strict[0].total)
        )
        if is_better or not strict:
            remark = f"the model needs a global, which its pickle does not hold; {COURSE_ALLOWS}"
            names = ", ".join(self._globals[:GLOBALS_SHOWN])
            self._remarks.append(Remark(remark, f". my_fit sets {names}"))

    def _grade(self, summary: Callable[[list[Figures]], Figures]) -> Grade:
        student, failure = self.work.student, self.failure
        if self._printed and not failure:
            printed = counted(self._printed, "byte")
            self._remarks.append(Remark(f"it printed {printed}, not shown here"))
        row = partial(
            Grade,
            name=self.name,
            student=student.name,
            id=student.id,
            section=student.section,
            warnings=tuple(dict.fromkeys(self._remarks)),
        )
        if failure:
            return row(
                error=str(failure), cause=failure.cause, line=failure.line, output=failure.output
            )
        trials = [trial.figures() for trial in self.trials]
        return row(figures=summary(trials), trials=tuple(trials))


def _first_with_median_time(trials: list[Figures]) -> Figures:
    median = statistics.median(trial.fit_seconds or 0 for trial in trials)
    return replace(trials[0], fit_seconds=median)
