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
# What a group totals above its floor where its hidden positions are known: see `Queries`. These
# were fitted to the totals of groups in ten languages.
BITS_POWER, HIDDEN_POWER, CROWDED_SHARE, CROWDED_WEIGHTED = 1.62, 1.15, 0.6, 0.3
STEP = 1 << 10  # Coarser than UNIT, since a weight and two such factors must fit in 63 bits.


def tightness(power: float) -> np.ndarray:
    """[mask of 16 bits] One over the number of its bits to that power, in whole `STEP`s."""
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).sum(axis=1, dtype=np.intp)
    of_count = np.rint(STEP / np.maximum(np.arange(17), 1) ** power).astype(np.int64)
    return of_count[(bits[:, None] + bits).ravel()]


TIGHTNESS = tightness(HIDDEN_POWER)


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
    that, and what they cost depends on the game. If a trial spent 100 queries and gained 250 bits,
    the bits that are left are taken to come at that pace of 2.5 a query.

    Masks tell more. Five words that differ in one position total 15, but in four positions about
    10. So there a group costs a power of its bits, over a power of its hidden positions.

    With weights, the bits fall on the secrets other than the likeliest.
    """

    def __init__(self, max_size: int) -> None:
        super().__init__(max_size)
        beyond = np.log2(np.maximum(self._sizes, 2)) - 1
        others = np.maximum(self._sizes - 1, 1)
        self._bits = self._sizes * np.rint(beyond * UNIT).astype(np.int64)
        self._bits_each = self._bits // others
        self._crowding = np.rint(self._sizes * beyond**BITS_POWER * STEP).astype(np.int64)
        self._crowding_each = self._crowding // others

    def __call__(self, outcomes: Outcomes, node_masses: np.ndarray) -> np.ndarray:
        if outcomes.hidden is None:
            beyond = self._at_pace(outcomes, node_masses)
        else:
            beyond = self._crowded(outcomes, outcomes.hidden)
        return (outcomes.floor(node_masses) + beyond) / node_masses

    def _crowded(self, outcomes: Outcomes, hidden: np.ndarray) -> np.ndarray:
        if outcomes.heaviest is None:
            crowding, share = self._crowding.take(outcomes.sizes), CROWDED_SHARE
        else:
            others = outcomes.masses - outcomes.heaviest
            crowding, share = others * self._crowding_each.take(outcomes.sizes), CROWDED_WEIGHTED
        return outcomes.sum(crowding * TIGHTNESS.take(hidden)) * (share / STEP**2)

    def _at_pace(self, outcomes: Outcomes, node_masses: np.ndarray) -> np.ndarray:
        before, after = self._bits_left(outcomes, node_masses)
        after = after / UNIT
        pace = (before / UNIT - after) / outcomes.spent
        share = QUERY_SHARE if outcomes.heaviest is None else WEIGHTED_SHARE
        return share * after / (pace + FREE_BITS)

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
