"""Criteria: how bad a split is, judged by its groups. Lower is better.

Floating-point logarithms and sums differ between machines, so each term is rounded to an integer
before it is summed. That keeps the tree the same everywhere.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from melbot.core.checks import is_number
from melbot.core.errors import MelbotError
from melbot.core.splits import Outcomes

if TYPE_CHECKING:
    from collections.abc import Callable

UNIT = 1 << 16
# A group's bits cost less than the pace suggests, as its secrets are also won on the way. These two
# were fitted on three games and three languages, which hardly disagree on them.
QUERY_SHARE = 0.5
FREE_BITS = 0.3
# With weights they cost less still, as the heavy secrets of a group are won first.
WEIGHTED_SHARE = 0.4


class Criterion:
    """Scores `Outcomes` of nodes that hold up to `max_size` candidates."""

    def __init__(self, max_size: int) -> None:
        self._sizes = np.arange(max_size + 1, dtype=np.int64)

    def __call__(self, outcomes: Outcomes, node_masses: np.ndarray) -> np.ndarray:
        """[trial] The scores, given the weight of each trial's node, by default its size."""
        raise NotImplementedError


class Queries(Criterion):
    """The estimated average number of queries, from this one to the win.

    A group of k totals at least its floor, 2k - 1. Each of its secrets has log2(k / 2) bits beyond
    that, which are taken to come at the pace that the trial has shown so far. So the estimate suits
    any game. With weights, the bits fall on the secrets other than the likeliest.
    """

    def __init__(self, max_size: int) -> None:
        super().__init__(max_size)
        beyond = np.log2(np.maximum(self._sizes, 2)) - 1
        self._bits = self._sizes * np.rint(beyond * UNIT).astype(np.int64)
        self._bits_each = self._bits // np.maximum(self._sizes - 1, 1)

    def __call__(self, outcomes: Outcomes, node_masses: np.ndarray) -> np.ndarray:
        before, after = self._bits_left(outcomes, node_masses)
        after = after / UNIT
        pace = (before / UNIT - after) / outcomes.spent
        share = QUERY_SHARE if outcomes.heaviest is None else WEIGHTED_SHARE
        beyond = share * after / (pace + FREE_BITS)
        return (outcomes.floor(node_masses) + beyond) / node_masses

    def _bits_left(
        self, outcomes: Outcomes, node_masses: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """[trial] In its node, and in its groups."""
        if outcomes.heaviest is None:
            return self._bits.take(node_masses), outcomes.sum(self._bits.take(outcomes.sizes))
        others = node_masses - np.maximum.reduceat(outcomes.heaviest, outcomes.starts)
        in_groups = (outcomes.masses - outcomes.heaviest) * self._bits_each.take(outcomes.sizes)
        return others * self._bits_each.take(outcomes.sum(outcomes.sizes)), outcomes.sum(in_groups)


class Entropy(Criterion):
    """The bits still unknown, on average. With weights, minus the bits that have been told."""

    def __init__(self, max_size: int) -> None:
        super().__init__(max_size)
        self._bits = times_log(np.maximum(self._sizes, 1))

    def __call__(self, outcomes: Outcomes, node_masses: np.ndarray) -> np.ndarray:
        if outcomes.heaviest is None:
            return outcomes.sum(self._bits.take(outcomes.sizes)) / UNIT / node_masses
        told = times_log(node_masses) - outcomes.sum(times_log(outcomes.masses))
        return -told / UNIT / node_masses


class ExpectedSize(Criterion):
    """The size of the secret's group, on average."""

    def __call__(self, outcomes: Outcomes, node_masses: np.ndarray) -> np.ndarray:
        return outcomes.sum(outcomes.sizes.astype(np.int64) * outcomes.masses) / node_masses


class Largest(Criterion):
    """The size of the largest group."""

    def __call__(self, outcomes: Outcomes, node_masses: np.ndarray) -> np.ndarray:
        return outcomes.largest().astype(float)


class Groups(Criterion):
    """Minus the number of groups."""

    def __call__(self, outcomes: Outcomes, node_masses: np.ndarray) -> np.ndarray:
        return -outcomes.groups().astype(float)


class OwnCriterion(Criterion):
    """The user's function, called once for each different list of sizes, largest first."""

    def __init__(self, function: Callable[[np.ndarray], float]) -> None:
        self._function = function
        self._scores: dict[tuple[int, ...], float] = {}

    def __call__(self, outcomes: Outcomes, node_masses: np.ndarray) -> np.ndarray:
        sizes, starts = outcomes.sizes.tolist(), outcomes.starts.tolist()
        splits = (sizes[a:b] for a, b in zip(starts, [*starts[1:], len(sizes)]))
        return np.array([self._score(tuple(sorted(split, reverse=True))) for split in splits])

    def _score(self, sizes: tuple[int, ...]) -> float:
        if sizes not in self._scores:
            score = self._function(np.array(sizes))
            if not is_number(score):
                raise MelbotError(f"criterion must return a finite number, but gave {score!r}")
            self._scores[sizes] = float(score)
        return self._scores[sizes]


def times_log(counts: np.ndarray) -> np.ndarray:
    """Each count times its base-2 logarithm, in whole `UNIT`s."""
    return counts * np.rint(np.log2(counts) * UNIT).astype(np.int64)


CRITERIA: dict[str, type[Criterion]] = {
    "queries": Queries,
    "entropy": Entropy,
    "expected_size": ExpectedSize,
    "largest": Largest,
    "groups": Groups,
}
