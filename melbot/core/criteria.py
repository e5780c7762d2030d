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

    Criterion = Callable[[Outcomes], np.ndarray]  # It gives [trial] the scores.
    Formula = Callable[[np.ndarray], np.ndarray]

UNIT = 1 << 16
# A group's bits cost less than the pace suggests, as its secrets are also won on the way. These two
# were fitted on three games and three languages, which hardly disagree on them.
QUERY_SHARE = 0.5
FREE_BITS = 0.3
# With weights they cost less still, as the heavy secrets of a group are won first.
WEIGHTED_SHARE = 0.4
# What a group totals above its floor where its hidden positions are known: see `crowded`. These
# were fitted to the totals of groups in ten languages.
BITS_POWER, HIDDEN_POWER, CROWDED_SHARE, CROWDED_WEIGHTED = 1.62, 1.15, 0.6, 0.3
STEP = 1 << 10  # Coarser than UNIT, since a weight and two such factors must fit in 63 bits.


def tabulated(formula: Formula) -> Formula:
    """`formula` of a group's size, rounded, and looked up in a table that grows as needed."""
    table = np.zeros(1, np.int64)

    def look_up(sizes: np.ndarray) -> np.ndarray:
        nonlocal table
        try:
            return table.take(sizes)
        except IndexError:
            table = np.rint(formula(np.arange(2 * sizes.max()).clip(1))).astype(np.int64)
            return look_up(sizes)

    return look_up


def tightness() -> np.ndarray:
    """[mask of 16 bits] One over a power of the number of its bits, in whole `STEP`s."""
    bits = np.array([bin(byte).count("1") for byte in range(256)])
    of_count = np.rint(STEP / np.arange(17).clip(1) ** HIDDEN_POWER).astype(np.int64)
    return of_count[np.add.outer(bits, bits).ravel()]


def excess(sizes: np.ndarray) -> np.ndarray:
    """The bits of each secret in such a group that its floor does not pay for."""
    return np.log2(sizes.clip(2)) - 1


def times_log(counts: np.ndarray) -> np.ndarray:
    """Each count times its base-2 logarithm, in whole `UNIT`s."""
    return counts * np.rint(np.log2(counts) * UNIT).astype(np.int64)


TIGHTNESS = tightness()
all_bits = tabulated(times_log)
excess_bits = tabulated(lambda sizes: sizes * np.rint(excess(sizes) * UNIT))
crowding = tabulated(lambda sizes: sizes * excess(sizes) ** BITS_POWER * STEP)
# With weights, these two fall on the secrets other than the likeliest, so much on each.
excess_bits_each = tabulated(lambda sizes: excess_bits(sizes) // (sizes - 1).clip(1))
crowding_each = tabulated(lambda sizes: crowding(sizes) // (sizes - 1).clip(1))


def estimated_queries(outcomes: Outcomes) -> np.ndarray:
    """The estimated average number of queries, from this one to the win.

    A group of k totals at least its floor, 2k - 1. Each of its secrets has log2(k / 2) bits beyond
    that, and what they cost depends on the game.
    """
    hidden = outcomes.hidden
    beyond = at_pace(outcomes) if hidden is None else crowded(outcomes, hidden)
    return (outcomes.floor + beyond) / outcomes.mass


def at_pace(outcomes: Outcomes) -> np.ndarray:
    """If a trial spent 100 queries and gained 250 bits, the rest should come at 2.5 a query."""
    sizes, heaviest = outcomes.sizes, outcomes.heaviest
    if heaviest is None:
        share, before, in_groups = QUERY_SHARE, excess_bits(outcomes.mass), excess_bits(sizes)
    else:
        others = outcomes.mass - np.maximum.reduceat(heaviest, outcomes.starts)
        share, before = WEIGHTED_SHARE, others * excess_bits_each(outcomes.sum(sizes))
        in_groups = (outcomes.masses - heaviest) * excess_bits_each(sizes)
    after = outcomes.sum(in_groups) / UNIT
    pace = (before / UNIT - after) / outcomes.spent
    return share * after / (pace + FREE_BITS)


def crowded(outcomes: Outcomes, hidden: np.ndarray) -> np.ndarray:
    """Five words that differ in one position total 15, but in four positions about 10.

    So a group costs a power of its bits, over a power of its hidden positions.
    """
    if outcomes.heaviest is None:
        share, costs = CROWDED_SHARE, crowding(outcomes.sizes)
    else:
        others = outcomes.masses - outcomes.heaviest
        share, costs = CROWDED_WEIGHTED, others * crowding_each(outcomes.sizes)
    return outcomes.sum(costs * TIGHTNESS.take(hidden)) * (share / STEP**2)


def entropy(outcomes: Outcomes) -> np.ndarray:
    """The bits still unknown, on average. With weights, minus the bits that have been told."""
    if outcomes.heaviest is None:
        return outcomes.sum(all_bits(outcomes.sizes)) / UNIT / outcomes.mass
    untold = outcomes.sum(times_log(outcomes.masses)) - times_log(outcomes.mass)
    return untold / UNIT / outcomes.mass


def expected_size(outcomes: Outcomes) -> np.ndarray:
    """The size of the secret's group, on average."""
    return outcomes.sum(outcomes.sizes.astype(np.int64) * outcomes.masses) / outcomes.mass


def own_criterion(function: Callable[[np.ndarray], float]) -> Criterion:
    """The user's function, called once for each different list of sizes, largest first."""
    scores: dict[tuple[int, ...], float] = {}

    def score(split: list[int]) -> float:
        sizes = tuple(sorted(split, reverse=True))
        if sizes not in scores:
            if not is_number(given := function(np.array(sizes))):
                raise MelbotError(f"criterion must return a finite number, but gave {given!r}")
            scores[sizes] = float(given)
        return scores[sizes]

    def criterion(outcomes: Outcomes) -> np.ndarray:
        sizes, starts = outcomes.sizes.tolist(), outcomes.starts.tolist()
        return np.array([score(sizes[a:b]) for a, b in zip(starts, [*starts[1:], None])])

    return criterion


CRITERIA: dict[str, Criterion] = {
    "queries": estimated_queries,
    "entropy": entropy,
    "expected_size": expected_size,
    "largest": Outcomes.largest,
    "groups": lambda outcomes: -outcomes.groups,
}
FINE_CRITERIA = estimated_queries, entropy, expected_size  # Different splits seldom tie by these.
