"""How likely each secret is."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from melbot.core.checks import bad_option, is_number, plain_number
from melbot.core.errors import MelbotError

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping


def weights_of(
    secrets: Iterable[str], words: list[str], weights: Iterable[float] | Mapping[str, float]
) -> list[float]:
    """[secret] Its weight, given a mapping, or a sequence beside `words` whose duplicates add up.

    >>> weights_of(["cat", "dog"], ["dog", "cat", "dog"], [1, 0.5, 2])
    [0.5, 3]
    """
    summed: dict[str, float] = dict.fromkeys(secrets, 0)
    # A pandas Series has `keys` too, and is a mapping only if those are words.
    if hasattr(weights, "keys") and all(isinstance(key, str) for key in weights.keys()):  # noqa: SIM118
        pairs = weights.items()  # type: ignore[union-attr]
        for secret in summed:
            if secret not in weights:
                raise MelbotError(f"{secret!r} has no weight")
    elif isinstance(weights, (str, bytes, set)) or not hasattr(weights, "__iter__"):
        raise MelbotError(f"weights must be a sequence or a mapping, not {type(weights).__name__}")
    else:
        values = list(weights)
        if len(values) != len(words):
            cause = f"{words[len(values)]!r} has no weight: " if len(values) < len(words) else ""
            raise MelbotError(f"{cause}there are {len(values):,} weights for {len(words):,} words")
        pairs = zip(words, values)
    for word, weight in pairs:
        if word in summed:
            summed[word] += checked_weight(word, weight)
    if not any(summed.values()):
        raise MelbotError(f"the weight of {next(iter(summed))!r} is 0, as are all the others")
    return list(summed.values())


def checked_weight(word: str, weight: object) -> float:
    number = plain_number(weight)
    if number is None or not is_number(number) or number < 0:
        raise bad_option(f"the weight of {word!r}", weight, "a finite number from 0")
    return number


def whole_weights(weights: Iterable[float], most: int) -> tuple[np.ndarray, bool]:
    """Integers in the same proportions that sum to about `most` at most; and whether exactly so.

    Sums of integers are the same on every machine. A weight above 0 stays above 0.

    >>> whole_weights([0.25, 0.5, 0], 100)[0].tolist(), whole_weights([1e-9, 1], 100)[0].tolist()
    ([1, 2, 0], [1, 100])
    """
    given = np.array(list(weights), float)
    largest = given.max()
    for scale in [1 / given[given > 0].min(), *(10**places for places in range(10))]:
        if largest < 2**53 / float(scale):
            whole = np.rint(given * scale).astype(np.int64)
            if np.allclose(given * scale, whole, rtol=2**-50, atol=0):
                whole //= np.gcd.reduce(whole)
                if sum(whole.tolist()) <= most:
                    return whole, True
    shares = np.rint(given / largest * 2**40).astype(np.int64)
    return np.maximum(
        np.rint(shares * (most / int(shares.sum()))).astype(np.int64), given > 0
    ), False
