"""How well each of many queries splits one node, by the learner's own criteria."""

from typing import TYPE_CHECKING

import numpy as np

from melbot.core.criteria import entropy, expected_size
from melbot.core.errors import MelbotError
from melbot.core.greedy import Greedy
from melbot.core.meter import Meter
from melbot.core.settings import Settings
from melbot.core.splits import try_queries
from melbot.explore.extra import from_extra
from melbot.problem import Position

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_PAIRS = 500_000_000
PAIRS_AT_ONCE = 1 << 17


def measure(position: Position, queries: list[str], settings: Settings) -> "DataFrame":
    """A row for each query, with those of the split table's columns that need no lookahead."""
    with from_extra("pandas"):
        import pandas as pd
    size = len(position.candidates)
    if size * len(queries) > MAX_PAIRS:
        raise MelbotError(
            f"this table needs {size * len(queries):,} pairs of query and candidate; the limit is "
            f"{MAX_PAIRS:,}: name the queries that you want, as in table(['some', 'words'])"
        )
    game, node = position.problem.game, position.node
    greedy = Greedy(game, settings.make_criterion(), settings.balance, 1, Meter())
    mass = game.masses(node)

    def columns(indices: np.ndarray) -> dict[str, np.ndarray]:
        outcomes = try_queries(game, node, indices[:, None])
        groups, score = outcomes.groups, greedy.criterion(outcomes)
        told = -entropy(outcomes) + (np.log2(size) if game.weights is None else 0)
        return {
            "candidate": outcomes.won.astype(bool),
            # The criterion rounds its terms, which must not make a useless query tell something.
            "entropy": np.where(groups > 1, told, 0),
            "groups": groups,
            "largest": outcomes.largest(),
            "expected_size": expected_size(outcomes),
            "probability": outcomes.won / mass,
            "likeliest_group": np.maximum.reduceat(outcomes.masses, outcomes.starts) / mass,
            "score": score + greedy.penalty(outcomes),
        }

    indices = np.array([position.problem.indices[query] for query in queries])
    step = max(PAIRS_AT_ONCE // size, 1)
    parts = np.split(indices, range(step, len(indices), step))
    return pd.concat(pd.DataFrame(columns(part)) for part in parts).set_axis(queries)
