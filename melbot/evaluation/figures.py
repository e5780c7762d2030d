"""What a set of rounds adds up to, and the figures that players are compared by."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from melbot.tables import csv_text, labelled
from melbot.text import counted

LOST_SHOWN = 20
BAR_WIDTH = 30
CSV_FIGURES = ["fit_seconds", "pickle_bytes", "total", "average", "win_rate", "worst", "lost_count"]
WEIGHTED_FIGURES = ["weighted_total", "weighted_average"]
# The figures that chance can move, with their labels and formats.
RANGED = {
    "average": ("average queries", ".4f"),
    "win_rate": ("win rate", ".2%"),
    "pickle_bytes": ("pickle bytes", ",.0f"),
}
SUMMARIES: dict[str, Callable[[list[float]], float]] = {
    "mean": statistics.mean,
    "min": min,
    "max": max,
}
RANGE_KEYS = [f"{figure}_{summary}" for figure in RANGED for summary in SUMMARIES]


class Round(NamedTuple):
    """One secret's round, with the number of queries charged for it."""

    secret: str
    queries: int
    won: bool


@dataclass(frozen=True, repr=False)
class Score:
    """Every round of a player, in the order of the secrets, and their `weights` if they have any.

    >>> score = Score((Round("bear", 1, True), Round("pear", 2, True), Round("tiger", 2, False)))
    >>> score.total, score.spread, score.by_length, score.lost
    (5, {1: 1, 2: 2}, {4: 3, 5: 2}, ['tiger'])
    >>> score = Score(score.rounds, weights=(8, 1, 1))
    >>> score.total, score.weighted_total, score.weighted_average
    (5, 12, 1.2)
    """

    rounds: tuple[Round, ...]
    weights: tuple[float, ...] | None = field(default=None, kw_only=True)

    @property
    def total(self) -> int:
        """The queries charged, summed over all rounds, won or lost."""
        return sum(played.queries for played in self.rounds)

    @property
    def average(self) -> float:
        """The queries charged for the mean round."""
        return self.total / len(self.rounds)

    @property
    def weighted_total(self) -> float | None:
        """The sum of weight times queries, whole if the weights are. None without weights."""
        return None if self.weights is None else self._weighted_total()

    def _weighted_total(self) -> float:
        pairs = zip(self.weights or (), self.rounds, strict=True)
        return _sum([weight * played.queries for weight, played in pairs])

    @property
    def weighted_average(self) -> float | None:
        """The queries to expect when the secret is drawn by the weights. None without weights."""
        total = self.weighted_total
        return None if total is None else total / _sum(self.weights or ())

    @property
    def win_rate(self) -> float:
        """The share of rounds won, from 0 to 1."""
        return sum(played.won for played in self.rounds) / len(self.rounds)

    @property
    def worst(self) -> int:
        """The most queries charged for one round."""
        return max(played.queries for played in self.rounds)

    @property
    def spread(self) -> dict[int, int]:
        """How many rounds were charged each number of queries."""
        return dict(sorted(Counter(played.queries for played in self.rounds).items()))

    @property
    def lost(self) -> list[str]:
        """The secrets of the rounds that were lost."""
        return [played.secret for played in self.rounds if not played.won]

    @property
    def by_length(self) -> dict[int, int]:
        """The total for the secrets of each length."""
        totals: Counter[int] = Counter()
        for played in self.rounds:
            totals[len(played.secret)] += played.queries
        return dict(sorted(totals.items()))

    def __repr__(self) -> str:
        weighted = f" weighted {self.weighted_average:.4f}," if self.weights else ""
        return (
            f"<{type(self).__name__} of {counted(len(self.rounds), 'round')}: total {self.total:,},"
            f" average {self.average:.4f},{weighted} worst {self.worst}, {len(self.lost):,} lost>"
        )


def _sum(numbers: Sequence[float]) -> float:
    """Exact for whole numbers, and for others the same in any order."""
    return sum(numbers) if all(isinstance(n, int) for n in numbers) else math.fsum(numbers)


@dataclass(frozen=True, repr=False, kw_only=True)
class Figures(Score):
    """A score with what the player cost to train and to store, where that is known.

    `to_dict` gives the JSON form, and `str` the plain text:

    >>> rounds = (Round("bear", 1, True), Round("pear", 2, True), Round("wear", 2, False))
    >>> print(Figures(rounds, fit_seconds=0.0614, pickle_bytes=1200))
    Training time    0.0614 s
    Pickle size      1,200 bytes
    Average queries  1.6667 (5 in 3 rounds)
    Win rate         66.66% (1 lost)
    Worst case       2 queries
    Spread           1 query    1  ###############
                     2 queries  2  ##############################
    Lost words       wear
    """

    fit_seconds: float | None = None
    pickle_bytes: int | None = None

    def to_dict(self) -> dict[str, Any]:
        """The figures as JSON holds them, so with strings for keys.

        fit_seconds       the training time
        pickle_bytes      the pickle's size
        secrets           the number of rounds
        total, average    the queries charged over all rounds, and for the mean round
        weighted_total    only with weights, as is `weighted_average`
        win_rate          the share of rounds won, from 0 to 1; text rounds its percentage down
        worst             the most queries charged for one round
        spread            how many rounds were charged each number of queries
        by_length         the total for each length of secret
        lost              the secrets that were lost; text shows the first 20

        A CSV leaves out `secrets`, `spread` and `by_length`, and has `lost_count` for `lost`.
        """
        return {
            "fit_seconds": self.fit_seconds,
            "pickle_bytes": self.pickle_bytes,
            "secrets": len(self.rounds),
            "total": self.total,
            "average": self.average,
            **{figure: getattr(self, figure) for figure in WEIGHTED_FIGURES if self.weights},
            "win_rate": self.win_rate,
            "worst": self.worst,
            "spread": {str(queries): count for queries, count in self.spread.items()},
            "by_length": {str(length): total for length, total in self.by_length.items()},
            "lost": self.lost,
        }

    def __str__(self) -> str:
        return labelled(self._rows())

    def _rows(self) -> dict[str, str]:
        lost, played = self.lost, counted(len(self.rounds), "round")
        return {
            "Training time": "" if self.fit_seconds is None else f"{seconds(self.fit_seconds)} s",
            "Pickle size": "" if self.pickle_bytes is None else counted(self.pickle_bytes, "byte"),
            "Average queries": f"{self.average:.4f} ({self.total:,} in {played})",
            **self._weighted_row(),
            "Win rate": format_win_rate(len(lost), len(self.rounds)),
            "Worst case": counted(self.worst, "query", "queries"),
            "Spread": _bars(self.spread),
            "Lost words": _first_of(lost),
        }

    def _weighted_row(self) -> dict[str, str]:
        if self.weights is None:
            return {}
        total, mass = format_weight(self.weighted_total or 0), format_weight(_sum(self.weights))
        return {"Weighted average": f"{self.weighted_average:.4f} ({total} for a weight of {mass})"}


@dataclass(frozen=True, repr=False, kw_only=True)
class MeanFigures(Figures):
    """The means of several trials' figures, as the course reports them.

    `worst` and `lost` cover every trial. `rounds`, `spread` and `by_length` are the first's.

    >>> won, lost = (Round("bear", 1, True),), (Round("bear", 2, False),)
    >>> mean = MeanFigures.of([Figures(r, fit_seconds=1, pickle_bytes=9) for r in (won, lost)])
    >>> mean.total, mean.win_rate, mean.worst, mean.lost
    (1.5, 0.5, 2, ['bear'])
    """

    trials: tuple[Figures, ...]

    @classmethod
    def of(cls, trials: Sequence[Figures]) -> "MeanFigures":
        costs = {cost: _mean(trials, cost) for cost in ("fit_seconds", "pickle_bytes")}
        return cls(trials[0].rounds, trials=tuple(trials), **costs)

    @property
    def total(self) -> Any:
        return _mean(self.trials, "total")

    @property
    def average(self) -> float:
        return _mean(self.trials, "average")

    def _weighted_total(self) -> float:
        return _mean(self.trials, "weighted_total")

    @property
    def win_rate(self) -> float:
        return _mean(self.trials, "win_rate")

    @property
    def worst(self) -> int:
        return max(trial.worst for trial in self.trials)

    @property
    def lost(self) -> list[str]:
        return list(dict.fromkeys(secret for trial in self.trials for secret in trial.lost))

    def _rows(self) -> dict[str, str]:
        rows = super()._rows()
        played = counted(len(self.rounds), "round")
        rows["Pickle size"] = counted(round(self.pickle_bytes or 0, 1), "byte")
        rows["Average queries"] = f"{self.average:.4f} ({round(self.total, 1):,} in {played})"
        if all(sorted(trial.rounds) == sorted(self.rounds) for trial in self.trials):
            return rows
        lost = sum(len(trial.lost) for trial in self.trials)
        rows["Win rate"] = format_win_rate(lost, sum(len(trial.rounds) for trial in self.trials))
        rows["Win rate"] = rows["Win rate"].replace(" lost", " lost in all trials")
        return {label.replace("Spread", "Spread, trial 1"): text for label, text in rows.items()}


def _mean(trials: Sequence[Figures], figure: str) -> Any:
    """Exact, so that equal trials give their own figure, and whole where it can be."""
    return statistics.mean(getattr(trial, figure) for trial in trials)


def weighed(figures: Figures, weights: Mapping[str, float]) -> Figures:
    """The same rounds, in every trial, with these weights for their secrets."""
    if isinstance(figures, MeanFigures):
        figures = replace(figures, trials=tuple(weighed(each, weights) for each in figures.trials))
    return replace(figures, weights=tuple(weights[played.secret] for played in figures.rounds))


def ranges(trials: Sequence[Figures]) -> dict[str, float]:
    """The mean, least and most of the trials' figures, under the `RANGE_KEYS`."""
    return {
        f"{figure}_{name}": summary([getattr(trial, figure) for trial in trials])
        for figure in (RANGED if trials else ())
        for name, summary in SUMMARIES.items()
    }


def format_ranges(trials: Sequence[Figures]) -> str:
    """A line for each figure in which the trials differ."""
    found, lines = ranges(trials), []
    for figure, (label, form) in RANGED.items():
        mean, least, most = (found.get(f"{figure}_{name}") for name in SUMMARIES)
        if least != most:
            lines.append(f"{label}: mean {mean:{form}}, from {least:{form}} to {most:{form}}")
    return "\n".join(lines)


@dataclass(frozen=True, kw_only=True)
class Result:
    """A strategy's figures, or else the error that stopped it: one row of a report.

    kind      "learner", "submission" or "solver"
    settings  a learner's, in full
    """

    name: str
    kind: str
    figures: Figures | None = None
    error: str | None = None
    warnings: tuple[str, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict, hash=False)

    def to_dict(self) -> dict[str, Any]:
        """The row as JSON holds it, with the keys of the figures if there are any."""
        return {
            "name": self.name,
            "kind": self.kind,
            "status": "graded" if self.figures else "failed",
            "settings": self.settings,
            **(self.figures.to_dict() if self.figures else {}),
            "error": self.error,
            "warnings": list(self.warnings),
        }


def csv_line(result: Result, columns: Iterable[str]) -> str:
    return csv_text([csv_cells(result, columns)])


def csv_cells(result: Result, columns: Iterable[str]) -> list[object]:
    """Figures at full precision. A column is a key of the JSON form, a setting, or `lost_count`."""
    cells = result.to_dict() | result.settings | {"warnings": ". ".join(result.warnings)}
    cells["lost_count"] = len(result.figures.lost) if result.figures else None
    return list(map(cells.get, columns))


def seconds(duration: float) -> str:
    """A duration to as many places as are worth reading.

    >>> seconds(0.06142), seconds(1234.567)
    ('0.0614', '1,234.57')
    """
    return f"{duration:,.{4 if duration < 1 else 2}f}"


def format_weight(weight: float) -> str:
    """A weight or a weighted total: in full if it is whole, or else without the rounding's noise.

    >>> format_weight(10**13), format_weight(0.1 + 0.2)
    ('10,000,000,000,000', '0.3')
    """
    return f"{weight:,}" if isinstance(weight, int) else f"{weight:,.12g}"


def format_chance(chance: float) -> str:
    """A probability, which reads as 0% or 100% only if it is.

    >>> [format_chance(chance) for chance in (0, 1e-6, 0.25, 0.99999, 1)]
    ['0%', '<0.1%', '25.0%', '>99.9%', '100%']
    """
    if chance == 0 or math.isclose(chance, 1, rel_tol=1e-14):
        return f"{chance:.0%}"
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def format_win_rate(lost: int, rounds: int) -> str:
    if not lost:
        return "100%"
    # Rounded down, so that one loss in a big dictionary does not read as 100%.
    return f"{(rounds - lost) * 10_000 // rounds / 100:.2f}% ({lost:,} lost)"


def _bars(spread: dict[int, int]) -> str:
    most = max(spread.values())
    queries_width, count_width = len(str(max(spread))), len(f"{most:,}")
    return "\n".join(
        f"{queries:{queries_width}} {'query  ' if queries == 1 else 'queries'}"
        f"  {count:{count_width},}  {'#' * max(1, count * BAR_WIDTH // most)}"
        for queries, count in spread.items()
    )


def _first_of(words: list[str]) -> str:
    more = f" and {len(words) - LOST_SHOWN:,} more" if len(words) > LOST_SHOWN else ""
    return ", ".join(words[:LOST_SHOWN]) + more
