"""Grading submissions: timing `my_fit`, weighing its pickle, and playing the reloaded model."""

import json
import os
import statistics
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from melbot.core.checks import check_count, checked_words
from melbot.core.errors import MelbotError
from melbot.evaluation.figures import Figures, Result, Round
from melbot.evaluation.grading.processes import Limits, Outcome, SubmissionError, run_step
from melbot.evaluation.grading.submissions import foreign_imports, read_submission
from melbot.files import PathLike
from melbot.rules import Melbot
from melbot.tables import labelled
from melbot.text import counted

TRIALS = 3
OUTPUT_LINES_SHOWN = 5


@dataclass(frozen=True, kw_only=True)
class Grade(Result):
    """A submission's figures, or else the error that stopped it. `str` gives the report.

    With an error come the submission's `line`, where one is known, and its last `output`.
    """

    kind: str = "submission"
    line: int | None = None
    output: str = ""

    @property
    def submission(self) -> str:
        """The path of the file."""
        return self.name

    def to_dict(self) -> dict[str, Any]:
        """The grade as JSON holds it, with the keys of the figures if there are any."""
        row = super().to_dict()
        del row["kind"], row["settings"]
        return {"submission": row.pop("name"), **row, "line": self.line}

    def __str__(self) -> str:
        notes = {
            "Failed": self.error or "",
            "Last output": "\n".join(self.output.strip().splitlines()[-OUTPUT_LINES_SHOWN:]),
            "Warning": "\n".join(self.warnings),
        }
        parts = [labelled({"Submission": self.submission}), self.figures, labelled(notes)]
        return "\n".join(str(part) for part in parts if part)


def grade(
    submit: PathLike,
    words: Iterable[str],
    *,
    options: Mapping[str, Any] | None = None,
    trials: int = TRIALS,
    max_queries: int = Melbot.max_queries,
    prefix_wins: bool = False,
    time_limit: float = Limits.time_limit,
    memory: float = Limits.memory,
) -> Grade:
    """Grade the file at `submit` on `words`. Whatever it does wrong is in the `Grade`.

    Each trial calls `my_fit(words, **options)` in a fresh process, and the median time counts.
    The first trial's pickle is played in another. Each process has `time_limit` seconds and
    `memory` MiB. These limits catch accidents: they are no security sandbox.
    """
    check_count("max_queries", max_queries)
    check_count("trials", trials)
    submission = Submission(
        submit,
        checked_words(words),
        Limits(time_limit, memory),
        options=options or {},
        max_queries=int(max_queries),
        prefix_wins=bool(prefix_wins),
    )
    for _ in range(trials):
        submission.run_trial()
    return submission.grade()


@dataclass
class Submission:
    """A file on its way to a grade, a trial at a time, so that several can take turns."""

    path: PathLike
    words: list[str]
    limits: Limits
    _: KW_ONLY
    options: Mapping[str, Any] = field(default_factory=dict)
    max_queries: int = Melbot.max_queries
    prefix_wins: bool = False

    def __post_init__(self) -> None:
        self.name = os.fspath(self.path)
        self.failure: SubmissionError | None = None
        self._source = b""
        self._fits: list[Outcome] = []
        try:
            self.options = json.loads(json.dumps(dict(self.options)))
        except (TypeError, ValueError) as error:
            raise MelbotError(f"options must be keywords with JSON values: {error}") from error
        try:
            self._source = read_submission(self.path)
        except MelbotError as error:
            self.failure = SubmissionError(str(error))

    def run_trial(self) -> None:
        if fit := self._run({"step": "fit", "options": self.options}):
            self._fits.append(fit)

    def median(self, measure: str) -> float:
        """The median over the trials of `seconds`, or of `memory_bytes` added to the peak."""
        return statistics.median(fit.result[measure] for fit in self._fits)

    def grade(self) -> Grade:
        job = {"step": "play", "max_queries": self.max_queries, "prefix_wins": self.prefix_wins}
        played = self._run(job)
        warnings = self._warnings(played)
        if played:
            figures = Figures(
                tuple(Round(*row) for row in played.result["rounds"]),
                fit_seconds=self.median("seconds"),
                pickle_bytes=len(self._fits[0].model),
            )
            return Grade(name=self.name, figures=figures, warnings=warnings)
        assert self.failure
        return Grade(
            name=self.name,
            error=str(self.failure),
            line=self.failure.line,
            output=self.failure.output,
            warnings=warnings,
        )

    def _run(self, job: dict[str, Any]) -> Outcome | None:
        """The step done, or None if it or an earlier one failed."""
        if self.failure:
            return None
        model = self._fits[0].model if job["step"] == "play" else b""
        try:
            return run_step(self._source, job | {"words": self.words}, self.limits, model)
        except SubmissionError as failure:
            self.failure = failure
            return None

    def _warnings(self, played: Outcome | None) -> tuple[str, ...]:
        warnings = []
        if names := foreign_imports(self._source):
            warnings.append(f"it imports {', '.join(names)}; only numpy is allowed")
        if played and (printed := self._fits[0].output_bytes + played.output_bytes):
            warnings.append(f"it printed {counted(printed, 'byte')}, not shown here")
        if len({fit.model for fit in self._fits}) > 1:
            warnings.append("the trials gave different pickles; the first one counts")
        return tuple(warnings)
