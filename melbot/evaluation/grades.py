"""A row about a submission, or about any other strategy that is compared with it."""

import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from melbot.evaluation.figures import Figures
from melbot.tables import csv_text, labelled

OUTPUT_LINES_SHOWN = 5
# The figures that chance can move, with the wording of their mean and range.
RANGED = {
    "average": "average queries: mean {:.4f}, from {:.4f} to {:.4f}",
    "win_rate": "win rate: mean {:.2%}, from {:.2%} to {:.2%}",
    "pickle_bytes": "pickle bytes: mean {:,.0f}, from {:,.0f} to {:,.0f}",
}
SUMMARIES: dict[str, Callable[[list[float]], float]] = {
    "mean": statistics.mean,
    "min": min,
    "max": max,
}
CSV_FIGURES = ["fit_seconds", "pickle_bytes", "total", "average", "win_rate", "worst", "lost_count"]
CSV_COLUMNS = [
    *("submission", "status", *CSV_FIGURES, "error", "line", "warnings", "student"),
    *(f"{figure}_{summary}" for figure in RANGED for summary in SUMMARIES),
    *("id", "section", "cause"),
]


class Remark(str):
    """A warning. Its start is `safe`: it has no word of the list, nor any that a submission chose.

    >>> remark = Remark("it lost a round", ", that of 'pear'")
    >>> remark, remark.safe
    ("it lost a round, that of 'pear'", 'it lost a round')
    """

    safe: str

    def __new__(cls, safe: str, detail: str = "") -> "Remark":
        remark = super().__new__(cls, safe + detail)
        remark.safe = safe
        return remark


@dataclass(frozen=True, kw_only=True)
class Grade:
    """A strategy's `figures`, or else the `error` that stopped it. `str` gives the report.

    name      the submission's path, or what a comparison calls the strategy
    kind      "submission", or in a comparison also "learner", "model" or "solver"
    settings  a learner's in full, or the options that a submission was given
    trials    the figures of each trial that was played
    cause     the kind of the error, such as `KeyError`, in the grader's own words alone
    line      the submission's line that failed, where one is known
    output    the last that a failed submission printed
    student   whose it is, with the course site's `id` and the `section` where those are known
    mark      what the function of `--marks` gave it

    In a comparison, `memory_bytes` is how far a submission's `my_fit` raised its process's peak.
    """

    name: str
    kind: str = "submission"
    figures: Figures | None = None
    trials: tuple[Figures, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict, hash=False)
    warnings: tuple[Remark, ...] = ()
    error: str | None = None
    cause: str | None = None
    line: int | None = None
    output: str = ""
    student: str = ""
    id: str = ""
    section: str = ""
    memory_bytes: int | None = None
    mark: float | None = None

    @property
    def submission(self) -> str:
        """The path of the file."""
        return self.name

    def to_dict(self) -> dict[str, Any]:
        """The grade as JSON holds it. Unless it failed, it has the keys of `Figures.to_dict` too.

        submission            the file
        student, id, section  whose it is
        mark                  only with `--marks`
        status                "graded" or "failed"
        error, cause, line    why it failed, and where
        warnings              likely mistakes, such as imports beyond numpy, or why rounds were lost
        average_mean          the mean over the trials, beside `average_min` and `average_max`;
                              `win_rate` and `pickle_bytes` have the same three
        """
        own = {key: getattr(self, key) for key in ("cause", "line", "student", "id", "section")}
        own |= {} if self.mark is None else {"mark": self.mark}
        return {"submission": self.name, **outcome(self), **own, **ranges(self.trials)}

    def __str__(self) -> str:
        notes = {
            f"Over {len(self.trials)} trials": format_ranges(self.trials),
            "Failed": self.error or "",
            "Last output": "\n".join(self.output.strip().splitlines()[-OUTPUT_LINES_SHOWN:]),
            "Warning": "\n".join(self.warnings),
            "Mark": "" if self.mark is None else str(self.mark),
        }
        heading = {"Submission": self.name, "Student": self.id and f"{self.student} ({self.id})"}
        parts = [labelled(heading), self.figures, labelled(notes)]
        return "\n".join(str(part) for part in parts if part)


def outcome(grade: Grade) -> dict[str, Any]:
    """The keys that a grader's JSON and a comparison's have in common."""
    return {
        "status": "graded" if grade.figures else "failed",
        **(grade.figures.to_dict() if grade.figures else {}),
        "error": grade.error,
        "warnings": list(grade.warnings),
    }


def csv_record(grade: Grade, columns: Iterable[str]) -> dict[str, Any]:
    """Figures at full precision. A column is a field, a JSON key, a setting, or `lost_count`."""
    cells = grade.settings | vars(grade) | grade.to_dict()
    cells["warnings"] = ". ".join(grade.warnings)
    cells["lost_count"] = grade.figures and len(grade.figures.lost)
    return {column: cells.get(column) for column in columns}


def csv_table(records: Sequence[dict[str, Any]]) -> str:
    """A column for each key that any of the records has."""
    columns = dict.fromkeys(chain(*records))
    return csv_text([columns, *(map(record.get, columns) for record in records)])


def ranges(trials: Sequence[Figures]) -> dict[str, float]:
    """The mean, least and most of the trials' figures."""
    return {
        f"{figure}_{name}": summary([getattr(trial, figure) for trial in trials])
        for figure in (RANGED if trials else ())
        for name, summary in SUMMARIES.items()
    }


def format_ranges(trials: Sequence[Figures]) -> str:
    """A line for each figure in which the trials differ."""
    lines = []
    for figure, wording in RANGED.items():
        if len(set(values := [getattr(trial, figure) for trial in trials])) > 1:
            lines.append(wording.format(statistics.mean(values), min(values), max(values)))
    return "\n".join(lines)
