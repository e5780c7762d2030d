"""Which queries stay legal, as arrays that compiled code can read."""

from typing import NamedTuple

import numpy as np


class Hints(NamedTuple):
    """A hint is a fact that a response can reveal, and that every later query must then keep.

    offered   [query, slot]   the hints that asking the query can reveal
    revealed  [hint, secret]  whether it does, for this secret
    kept      [hint, query]   whether the query keeps the hint
    """

    offered: np.ndarray
    revealed: np.ndarray
    kept: np.ndarray
