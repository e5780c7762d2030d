"""The scales of the overview's charts, and how many students fall on each step of them."""

import bisect
import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

MOST_STEPS = 6
WIN_RATES = {"100%": 1, "99% and up": 0.99, "90% and up": 0.9, "50% and up": 0.5, "below 50%": 0}


class Scale(NamedTuple):
    """Round numbers, ascending. Values beyond them are drawn at the edge."""

    ticks: list[float]
    logarithmic: bool = False

    def share(self, value: float) -> float:
        """How far along the scale a value lies, from 0 to 1.

        >>> Scale([4, 5, 6]).share(4.5), Scale([1, 100], logarithmic=True).share(10)
        (0.25, 0.5)
        """
        low, high = self.ticks[0], self.ticks[-1]
        value = min(max(value, low), high)
        if self.logarithmic:
            return math.log(value / low) / math.log(high / low)
        return (value - low) / (high - low)

    def holds(self, value: float) -> bool:
        return self.ticks[0] <= value <= self.ticks[-1]

    def spread(self, values: Sequence[float]) -> dict[str, int]:
        """How many values lie on each step, and beyond the ends.

        >>> Scale([4, 5, 6]).spread([4, 4.5, 6, 15])
        {'4 to 5': 2, '5 to 6': 1, 'above 6': 1}
        """
        labels = list(map(short, self.ticks))
        steps = [f"{low} to {high}" for low, high in itertools.pairwise(labels)]
        counts = Counter(bisect.bisect(self.ticks[1:-1], v) for v in values if self.holds(v))
        below = sum(value < self.ticks[0] for value in values)
        above = sum(value > self.ticks[-1] for value in values)
        return {
            **({f"below {labels[0]}": below} if below else {}),
            **{step: counts[at] for at, step in enumerate(steps)},
            **({f"above {labels[-1]}": above} if above else {}),
        }


def even_scale(values: Sequence[float]) -> Scale:
    """The finest round steps that cover these values.

    >>> even_scale([3.9435, 4.3]).ticks
    [3.9, 4.0, 4.1, 4.2, 4.3]
    """
    hundredths = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    low, high = 100 * min(values), 100 * max(values)
    step = next(s for s in hundredths if math.ceil(high / s) - low // s <= MOST_STEPS)
    first = int(low // step)
    last = max(math.ceil(high / step), first + 1)
    return Scale([count * step / 100 for count in range(first, last + 1)])


def ratio_scale(values: Sequence[float]) -> Scale:
    """Powers of ten, and where that leaves room, three times each too.

    >>> ratio_scale([0.2, 7]).ticks
    [0.1, 0.3, 1.0, 3.0, 10.0]
    """
    first = math.floor(math.log10(min(values)))
    last = max(math.ceil(math.log10(max(values))), first + 1)
    digits = (1, 3) if 2 * (last - first) <= MOST_STEPS else (1,)
    ticks = [float(f"{digit}e{power}") for power in range(first, last) for digit in digits]
    return Scale([*ticks, float(f"1e{last}")], logarithmic=True)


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
