"""The numbers behind the charts, which the plots and the pages share.

Each round counts for its secret's weight, which is one unless the model has weights.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import repeat
from typing import Any

import numpy as np

from melbot.evaluation import Figures
from melbot.evaluation.figures import format_chance
from melbot.model.outline import Branch, all_branches
from melbot.problem import Problem

# Without weights, these columns of a table would only repeat the others.
WEIGHTED_COLUMNS = ["probability", "likeliest_group", "weighted_total"]


def rounds_by_queries(score: Figures) -> dict[int | str, Any]:
    """The rounds won with each number of queries, then the "lost"; with weights, their chances."""
    most = max((each.queries for each in score.rounds if each.won), default=0)
    spread: dict[int | str, float] = dict.fromkeys(range(1, most + 1), 0)
    shares = repeat(1) if score.weights is None else np.divide(score.weights, sum(score.weights))
    for (_, queries, won), share in zip(score.rounds, shares, strict=False):
        key = queries if won else "lost"
        spread[key] = spread.get(key, 0) + share
    return spread


def average_by_length(score: Figures) -> dict[int, float]:
    rounds = zip(score.rounds, score.weights or repeat(1), strict=False)
    return _averages((len(secret), queries, mass) for (secret, queries, _), mass in rounds)


def average_sizes(openings: list[Branch]) -> dict[int, float]:
    """The candidates to expect before each query, in the rounds that get there."""
    return _averages(
        (branch.depth, len(branch.candidates), branch.problem.weight_of(branch.candidates))
        for branch in all_branches(openings)
    )


def _averages(rows: Iterable[tuple[int, int, float]]) -> dict[int, float]:
    """From rows of a key, a figure and its weight. A key that weighs nothing has no average."""
    sums: Any = Counter()
    masses: Any = Counter()
    for key, figure, weight in rows:
        sums[key] += figure * weight
        masses[key] += weight
    return {key: sums[key] / masses[key] for key in sorted(masses) if masses[key]}


def beside(problem: Problem, text: str, chance: float) -> str:
    """`text`, and with weights the chance after it."""
    return f"{text}, {format_chance(chance)}" if problem.weights else text


def group_labels(problem: Problem, groups: Any) -> list[str]:
    """The size of each group in a table of them, and with weights its chance."""
    return [
        beside(problem, "wins" if row["wins"] else f"{row['size']:,}", row.get("probability"))
        for row in groups.to_dict("records")
    ]


def shown_columns(problem: Problem, table: Any) -> Any:
    return table if problem.weights else table.drop(columns=WEIGHTED_COLUMNS, errors="ignore")
