"""The scales of the overview's charts, and how many students fall on each step of them."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

MOST_STEPS = 6
ROUND_STEPS = np.outer(np.logspace(-2, 9, 12), [1, 2, 5]).ravel()  # 0.01, 0.02, 0.05, 0.1, ...
WIN_RATES = {"100%": 1, "99% and up": 0.99, "90% and up": 0.9, "50% and up": 0.5, "below 50%": 0}


class Scale(NamedTuple):
    """Round numbers, ascending, which are drawn at equal distances.

    A value between two of them is placed by its `warp`, and one beyond them at the edge.
    """

    ticks: list[float]
    warp: Callable[..., Any] = np.asarray

    def share(self, value: float) -> float:
        """How far along the scale a value lies, from 0 to 1.

        >>> Scale([4, 5, 6]).share(4.5), Scale([1, 4], np.log2).share(2)
        (0.25, 0.5)
        """
        places = np.linspace(0, 1, len(self.ticks))
        return float(np.interp(self.warp(value), self.warp(self.ticks), places))

    def holds(self, value: float) -> bool:
        return self.ticks[0] <= value <= self.ticks[-1]

    def spread(self, values: Sequence[float]) -> dict[str, int]:
        """How many values lie on each step, and beyond the ends.

        >>> Scale([4, 5, 6]).spread([4, 4.5, 5, 15])
        {'4 to 5': 2, '5 to 6': 1, '6 and up': 1}
        """
        labels = list(map(short, self.ticks))
        steps = list(map("{} to {}".format, labels, labels[1:]))
        names = f"below {labels[0]}", *steps, f"{labels[-1]} and up"
        counts = Counter(names[at] for at in np.digitize(values, self.ticks))
        return {name: counts[name] for name in names if name in steps or counts[name]}


def even_scale(values: Sequence[float]) -> Scale:
    """The finest round steps that cover these values.

    >>> even_scale([3.9435, 4.28]).ticks
    [3.9, 4.0, 4.1, 4.2, 4.3]
    """
    low, high = min(values), max(values)
    step = next(step for step in ROUND_STEPS if high // step - low // step < MOST_STEPS)
    multiples = np.arange(low // step, high // step + 2)
    return Scale((step * multiples).round(2).tolist())


def ratio_scale(values: Sequence[float]) -> Scale:
    """Powers of ten, and where that leaves room, three times each too.

    >>> ratio_scale([2, 70]).ticks
    [1.0, 3.0, 10.0, 30.0, 100.0]
    """
    powers = range(math.floor(math.log10(min(values))), math.floor(math.log10(max(values))) + 1)
    digits = (1, 3) if 2 * len(powers) <= MOST_STEPS else (1,)
    ticks = [digit * 10.0**power for power in powers for digit in digits]
    return Scale([*ticks, 10.0**powers.stop], np.log)


def win_rate_spread(rates: Sequence[float]) -> dict[str, int]:
    counts = Counter(next(name for name, low in WIN_RATES.items() if r >= low) for r in rates)
    return {name: counts[name] for name in WIN_RATES}


def short(number: float) -> str:
    """A tick's label.

    >>> short(0.003), short(4.0), short(30_000), short(1e6)
    ('0.003', '4', '30k', '1M')
    """
    for size, sign in (1e6, "M"), (1e3, "k"):
        if number >= size:
            return f"{number / size:g}{sign}"
    return f"{number:g}"
