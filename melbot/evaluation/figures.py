"""The figures of a strategy: what its rounds add up to, and what it cost to train and to store."""

import json
import math
import operator
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, NamedTuple

from melbot.tables import labelled
from melbot.text import counted, first_of

WORDS_SHOWN = 20
FAMILIES_SHOWN = 3
BAR_WIDTH = 30
JSON_FIGURES = [
    *("fit_seconds", "pickle_bytes", "total", "average", "win_rate", "worst"),
    *("spread", "by_length", "lost"),
]
WEIGHTED_FIGURES = ["weighted_total", "weighted_average"]


class Round(NamedTuple):
    """One secret's round, with the number of queries charged for it."""

    secret: str
    queries: int
    won: bool


class Family(NamedTuple):
    """Secrets that differ in one position only, shown as `?` in the pattern."""

    pattern: str
    words: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Figures:
    """Every round of a player, in the order of the secrets, and what they add up to.

    weights       beside the rounds, if the secrets have any
    fit_seconds   the training time, where it is known
    pickle_bytes  the pickle's size, where it is known
    families      from `evaluate`: those of which no strategy can win every round
    trials        if there are any, the figures are their means. `worst` and `lost` then cover
                  every trial, while `rounds`, `spread` and `by_length` are the first one's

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
    >>> Figures(rounds, weights=(8, 1, 1)).weighted_average
    1.2
    """

    rounds: tuple[Round, ...]
    _: KW_ONLY
    weights: tuple[float, ...] | None = None
    fit_seconds: float | None = None
    pickle_bytes: float | None = None
    families: tuple[Family, ...] | None = None
    trials: tuple["Figures", ...] = ()

    @cached_property
    def total(self) -> Any:
        """The queries charged, summed over all rounds, won or lost."""
        if self.trials:
            return _mean(self.trials, "total")
        return sum(played.queries for played in self.rounds)

    @property
    def average(self) -> float:
        """The queries charged for the mean round."""
        return self.total / len(self.rounds)

    @cached_property
    def weighted_total(self) -> Any:
        """The sum of weight times queries, whole if the weights are. None without weights."""
        charged = (played.queries for played in self.rounds)
        return self.weights and _sum(list(map(operator.mul, self.weights, charged)))

    @property
    def weighted_average(self) -> Any:
        """The queries to expect when the secret is drawn by the weights. None without weights."""
        return self.weights and self.weighted_total / _sum(self.weights)

    @property
    def expected(self) -> float:
        """The weighted average if there are weights, or else the plain one."""
        return self.weighted_average or self.average

    @cached_property
    def win_rate(self) -> float:
        """The share of rounds won, from 0 to 1."""
        return statistics.fmean(played.won for played in self._every_round)

    @cached_property
    def worst(self) -> int:
        """The most queries charged for one round."""
        return max(played.queries for played in self._every_round)

    @property
    def spread(self) -> dict[int, int]:
        """How many rounds were charged each number of queries."""
        return dict(sorted(Counter(played.queries for played in self.rounds).items()))

    @property
    def lost(self) -> list[str]:
        """The secrets of the rounds that were lost."""
        lost = [played.secret for played in self._every_round if not played.won]
        return list(dict.fromkeys(lost)) if self.trials else lost

    @property
    def by_length(self) -> dict[int, int]:
        """The total for the secrets of each length."""
        totals: Counter[int] = Counter()
        for played in self.rounds:
            totals[len(played.secret)] += played.queries
        return dict(sorted(totals.items()))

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
        families          only from `evaluate`, each with its `pattern` and its `words`

        A CSV leaves out `secrets`, `spread` and `by_length`, and has `lost_count` for `lost`.
        """
        names = JSON_FIGURES + WEIGHTED_FIGURES * bool(self.weights)
        figures = {"secrets": len(self.rounds)} | {name: getattr(self, name) for name in names}
        if self.families is not None:
            figures["families"] = [family._asdict() for family in self.families]
        return json.loads(json.dumps(figures))

    def __repr__(self) -> str:
        weighted = f" weighted {self.weighted_average:.4f}," if self.weights else ""
        return (
            f"<Figures of {counted(len(self.rounds), 'round')}: total {self.total:,},"
            f" average {self.average:.4f},{weighted} worst {self.worst}, {len(self.lost):,} lost>"
        )

    def __str__(self) -> str:
        time, size, played = self.fit_seconds, self.pickle_bytes, counted(len(self.rounds), "round")
        varies = any(trial.rounds != self.rounds for trial in self.trials)
        losses = f" ({len(self.lost):,} lost{' in one trial or more' * varies})"
        return labelled(
            {
                "Training time": "" if time is None else f"{seconds(time)} s",
                "Pickle size": "" if size is None else counted(round(size, 1), "byte"),
                "Average queries": f"{self.average:.4f} ({round(self.total, 1):,} in {played})",
                "Weighted average": self._weighted_text(),
                "Win rate": format_win_rate(self.win_rate) + (losses if self.lost else ""),
                "Worst case": counted(self.worst, "query"),
                "Spread, trial 1" if varies else "Spread": _bars(self.spread),
                "Lost words": first_of(self.lost, WORDS_SHOWN),
                "Unavoidable": _describe(self.families or ()),
            }
        )

    @property
    def _every_round(self) -> Sequence[Round]:
        return [played for trial in self.trials for played in trial.rounds] or self.rounds

    def _weighted_text(self) -> str:
        if self.weights is None:
            return ""
        total, mass = format_weight(self.weighted_total), format_weight(_sum(self.weights))
        return f"{self.weighted_average:.4f} ({total} for a weight of {mass})"


def mean_of(trials: Sequence[Figures]) -> Figures:
    """The figures of several trials on the same secrets, as the course reports them.

    >>> won, lost = (Round("bear", 1, True),), (Round("bear", 2, False),)
    >>> mean = mean_of([Figures(each, fit_seconds=1, pickle_bytes=9) for each in (won, lost)])
    >>> mean.total, mean.win_rate, mean.worst, mean.lost
    (1.5, 0.5, 2, ['bear'])
    """
    costs = {cost: _mean(trials, cost) for cost in ("fit_seconds", "pickle_bytes")}
    return Figures(trials[0].rounds, trials=tuple(trials), **costs)


def _mean(trials: Sequence[Figures], figure: str) -> Any:
    """Exact, so that equal trials give their own figure, and whole where it can be."""
    return statistics.mean(getattr(trial, figure) for trial in trials)


def _sum(numbers: Sequence[float]) -> float:
    """Exact for whole numbers, and for others the same in any order."""
    return sum(numbers) if all(isinstance(n, int) for n in numbers) else math.fsum(numbers)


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


def format_win_rate(share: float) -> str:
    """Rounded down, so that one loss in a big dictionary does not read as 100%.

    >>> [format_win_rate(share) for share in (0.29, 0.99999, 1)]
    ['29.00%', '99.99%', '100%']
    """
    return "100%" if share == 1 else f"{round(share * 10_000, 6) // 1 / 10_000:.2%}"


def _bars(spread: dict[int, int]) -> str:
    most = max(spread.values())
    queries_width, count_width = len(str(max(spread))), len(f"{most:,}")
    return "\n".join(
        f"{queries:{queries_width}} {'query  ' if queries == 1 else 'queries'}"
        f"  {count:{count_width},}  {'#' * max(1, count * BAR_WIDTH // most)}"
        for queries, count in spread.items()
    )


def _describe(families: Sequence[Family]) -> str:
    lines = [
        f"{pattern} has {counted(len(words), 'word')}, too many for any strategy within the limit: "
        + first_of(words, WORDS_SHOWN)
        for pattern, words in families[:FAMILIES_SHOWN]
    ]
    if more := len(families[FAMILIES_SHOWN:]):
        lines.append(f"and at least {more} more like these")
    return "\n".join(lines)
