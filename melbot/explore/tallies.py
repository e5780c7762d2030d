"""The numbers behind the charts, which the plots and the report page share.

Each round counts for its secret's weight, which is one unless the model has weights.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from melbot.evaluation import Figures
from melbot.evaluation.figures import format_chance
from melbot.model.outline import Branch, all_branches
from melbot.problem import Problem

# Without weights, these columns of a table would only repeat the others.
WEIGHTED_COLUMNS = ["probability", "likeliest_group", "weighted_total"]


def masses_of(score: Figures) -> tuple[float, ...]:
    return score.weights or (1,) * len(score.rounds)


def chances_by(score: Figures, kinds: Iterable[Any]) -> dict[Any, float]:
    """The probability of each kind of round, given the kind of each."""
    chances: dict[Any, float] = defaultdict(int)
    masses = masses_of(score)
    whole = sum(masses)
    for kind, mass in zip(kinds, masses, strict=True):
        chances[kind] += mass / whole
    return chances


def average_by_length(score: Figures) -> dict[int, float]:
    rounds = zip(score.rounds, masses_of(score), strict=True)
    return _averages((len(secret), queries, mass) for (secret, queries, _), mass in rounds)


def average_sizes(openings: list[Branch]) -> dict[int, float]:
    """The candidates to expect before each query, in the rounds that get there."""
    weigh = openings[0].problem.weight_of
    return _averages(
        (branch.depth, len(branch.candidates), weigh(branch.candidates))
        for branch in all_branches(openings)
    )


def _averages(rows: Iterable[tuple[int, int, float]]) -> dict[int, float]:
    """From rows of a key, a figure and its weight. A key that weighs nothing has no average."""
    sums: dict[int, float] = defaultdict(int)
    masses: dict[int, float] = defaultdict(int)
    for key, figure, weight in rows:
        sums[key] += figure * weight
        masses[key] += weight
    return {key: sums[key] / masses[key] for key in sorted(masses) if masses[key]}


def rounds_by_queries(score: Figures) -> dict[int | str, int]:
    """The rounds won with each number of queries, and then the lost ones."""
    won = Counter(played.queries for played in score.rounds if played.won)
    spread: dict[int | str, int] = {n: won[n] for n in range(1, max(won, default=0) + 1)}
    if score.lost:
        spread["lost"] = len(score.lost)
    return spread


def beside(problem: Problem, text: str, chance: float) -> str:
    """`text`, and with weights the chance after it."""
    return f"{text}, {format_chance(chance)}" if problem.weights else text


def shown_columns(problem: Problem, table: Any) -> Any:
    return table.drop(columns=[] if problem.weights else WEIGHTED_COLUMNS, errors="ignore")
