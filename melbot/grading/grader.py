"""Grading submissions: timing `my_fit`, weighing its pickle, and playing its model."""

import json
import re
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median
from typing import TYPE_CHECKING, Any

from melbot.core.checks import bad_option, checked_words, is_whole
from melbot.core.errors import MelbotError
from melbot.evaluation.figures import mean_of, seconds
from melbot.evaluation.grades import Grade, Remark
from melbot.files import PathLike
from melbot.grading.arguments import MEMORY, TIME_LIMIT
from melbot.grading.arguments import TRIALS as TRIALS
from melbot.grading.assignment import Assignment
from melbot.grading.downloads.passwords import Passwords, as_passwords
from melbot.grading.downloads.submissions import work_at
from melbot.grading.downloads.work import Work
from melbot.grading.downloads.zips import MissingLibraryError
from melbot.grading.imports import foreign_imports
from melbot.grading.remote import UnsteadyError
from melbot.grading.sandbox import confinement
from melbot.grading.sandbox.processes import Limits, SubmissionError
from melbot.grading.sandbox.worker import COURSE_ALLOWS
from melbot.grading.trials import SEEDS, Trial, live_trials, strict_trial
from melbot.problem import make_problem
from melbot.problem.options import in_characters
from melbot.rules import Rules
from melbot.text import counted, first_of

if TYPE_CHECKING:
    from melbot.model import Model

FIRST_COUNTS = "the trials gave different pickles; the figures shown are the first one's"
UNSTEADY = (
    "it answers the same responses in different ways, so its first answer stands for all rounds"
)
NEEDS_GLOBAL = f"the model needs a global, which its pickle does not hold; {COURSE_ALLOWS}"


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
    time_limit: float = TIME_LIMIT,
    memory: float = MEMORY,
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
    words, work = in_characters(checked_words(words)), work_at(submit)
    problem = make_problem(words, rules=rules, queries=queries, max_queries=max_queries)
    return Submission(
        work,
        Assignment(problem, words, trials, course, prefix_wins),
        Limits(time_limit, memory, must_confine([submit], [work], trust=trust)),
        as_passwords(passwords),
        options or {},
        seed,
    ).graded()


def must_confine(given: Sequence[PathLike], found: Sequence[Work], *, trust: bool) -> bool:
    """Whether to confine the work that was `found` at the `given` paths, or else a refusal."""
    if trust or not found:
        return False
    obstacle, path = confinement.obstacle(), found[0].path
    if obstacle and not (len(found) == 1 and path.endswith(".py") and path in map(str, given)):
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
    passwords: Passwords
    options: Mapping[str, Any]
    seed: int | None = None
    source: bytes = b""
    record: bool = False
    stop: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self.name = self.work.path
        self.failure: SubmissionError | None = None
        self.trials: list[Trial] = []
        self.remarks: list[Remark] = []
        self.is_steady = True
        self.globals: list[str] = []
        if self.seed is not None and not is_whole(self.seed, 0, SEEDS - 1):
            raise bad_option("seed", self.seed, f"a whole number from 0 to {SEEDS - 1:,}")
        try:
            self.options = json.loads(json.dumps(dict(self.options)))
        except (TypeError, ValueError) as error:
            raise MelbotError(f"options must be keywords with JSON values: {error}") from error
        try:
            self.source = self.source or self.work.read(self.passwords, self.remark)
        except MissingLibraryError:
            raise
        except MelbotError as error:
            message = str(error).replace(self.name, "the file")
            # What follows the cause may name the student's files.
            cause = re.split("[:,]| '", message)[0]
            self.failure = SubmissionError(cause, message.removeprefix(cause))
        if names := set(foreign_imports(self.source)).difference(self.assignment.rules_import):
            self.remark("it imports more than numpy", f": {', '.join(sorted(names))}")

    def remark(self, safe: str, detail: str = "") -> None:
        self.remarks.append(Remark(safe, detail))

    def graded(self) -> Grade:
        """Run and play all the trials, strictly or as the course does."""
        if self.assignment.course:
            self._attempt(live_trials, self.assignment.trials)
        else:
            for _ in range(self.assignment.trials):
                self.run_trial()
        return self.grade()

    def run_trial(self) -> None:
        self._attempt(strict_trial, len(self.trials))

    def grade(self) -> Grade:
        """The grade of the trials so far."""
        if not self.assignment.course:
            self._review_strictly()
        name, number, section, _ = self.work.student
        if failure := self.failure:
            outcome: dict[str, Any] = {
                "error": str(failure),
                "cause": failure.cause,
                "line": failure.line,
                "output": failure.output,
            }
        else:
            if printed := self.trials[0].printed:
                self.remark(f"it printed {counted(printed, 'byte')}, not shown here")
            trials = tuple(trial.figures for trial in self.trials)
            first = replace(
                trials[0], fit_seconds=median(trial.fit_seconds or 0 for trial in trials)
            )
            outcome = {
                "trials": trials,
                "figures": mean_of(trials) if self.assignment.course else first,
            }
        warnings = tuple(dict.fromkeys(self.remarks))
        return Grade(
            name=self.name, student=name, id=number, section=section, warnings=warnings, **outcome
        )

    def model(self) -> "Model":
        """The first trial's tree."""
        from melbot.model.played import model_from_asked

        if self.failure:
            raise MelbotError("the submission failed")
        return model_from_asked(self.assignment.problem, self.trials[0].asked)

    def _attempt(self, run: Callable[["Submission", int], list[Trial]], number: int) -> None:
        """Add these trials, or else keep the failure. An unsteady model starts afresh, once."""
        try:
            self.trials += [] if self.failure else run(self, number)
        except UnsteadyError:
            self.is_steady = False
            self.remark(UNSTEADY)
            self._attempt(run, number)
        except SubmissionError as failure:
            self.failure = failure

    def _review_strictly(self) -> None:
        if self.globals and self._is_better_live():
            self.remark(NEEDS_GLOBAL, f". my_fit sets {first_of(self.globals)}")
        if len({trial.digest for trial in self.trials}) > 1:
            self.remark(FIRST_COUNTS)
        if self.trials and (put_off := median(trial.seconds_put_off for trial in self.trials)):
            self.remark(
                f"its training time includes {seconds(put_off)} s of work that it puts off "
                "until its model is pickled, loaded or first played"
            )

    def _is_better_live(self) -> bool:
        """Whether the model does better where the globals that `my_fit` set still stand."""
        again = replace(self, record=False)
        again._attempt(live_trials, 1)
        if not (again.trials and self.trials):
            return bool(again.trials)
        live, strict = again.trials[0].figures, self.trials[0].figures
        # Trials that differ among themselves may differ from one more by chance.
        return all(trial.figures.rounds == strict.rounds for trial in self.trials) and (
            live.win_rate > strict.win_rate
            or (live.pickle_bytes == strict.pickle_bytes and live.total < strict.total)
        )
