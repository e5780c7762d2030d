"""The numbers behind the charts, which the plots and the report page share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from melbot.evaluation import Figures
from melbot.model.outline import Branch


def chances_by(score: Figures, kinds: Iterable[Any]) -> dict[Any, float]:
    """The probability of each kind of round, given the kind of each round of a weighted score."""
    masses: dict[Any, float] = defaultdict(int)
    for kind, weight in zip(kinds, score.weights or (), strict=True):
        masses[kind] += weight
    whole = sum(masses.values())
    return {kind: mass / whole for kind, mass in masses.items()}


def weighted_average_by_length(score: Figures) -> dict[int, float]:
    """A length whose secrets all weigh nothing has none."""
    chances = chances_by(score, [(len(played.secret), played.queries) for played in score.rounds])
    averages = {}
    for length in score.by_length:
        spread = {
            queries: chance for (at, queries), chance in chances.items() if at == length and chance
        }
        if spread:
            averages[length] = float(np.average(list(spread), weights=list(spread.values())))
    return averages


def average_by_length(score: Figures) -> dict[int, float]:
    secrets = Counter(len(played.secret) for played in score.rounds)
    return {length: total / secrets[length] for length, total in score.by_length.items()}


def average_sizes(openings: list[Branch], weigh: Callable[[list[str]], float]) -> list[float]:
    """The candidates to expect at each level, as deep as rounds of any weight go.

    A node counts for what its candidates `weigh`. By `len`, all rounds count alike.
    """
    sizes = []
    for level in levels(openings):
        masses = [float(weigh(branch.candidates)) for branch in level]
        if any(masses):
            counts = [len(branch.candidates) for branch in level]
            sizes.append(float(np.average(counts, weights=masses)))
    return sizes


def levels(level: list[Branch]) -> Iterator[list[Branch]]:
    while level:
        yield level
        level = [child for branch in level for child in branch.children.values()]


def rounds_by_queries(score: Figures) -> dict[int | str, int]:
    """The rounds won with each number of queries, and then the lost ones."""
    won = Counter(played.queries for played in score.rounds if played.won)
    spread: dict[int | str, int] = {n: won[n] for n in range(1, max(won, default=0) + 1)}
    if score.lost:
        spread["lost"] = len(score.lost)
    return spread
