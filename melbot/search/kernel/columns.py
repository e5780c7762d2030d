"""The columns of a node's survey: all queries, the legal ones, or those of a short table."""

import numpy as np

from melbot.search.kernel.jit import compiled, inlined
from melbot.search.kernel.legal import list_legal, restricts
from melbot.search.kernel.stack import candidates_of
from melbot.search.kernel.state import WHOLE, State


@compiled
def list_columns(s: State, depth: int) -> int:
    """Set out the node's rows and columns. Returns how many columns there are."""
    source = s.nodes[depth].source
    for place, secret in enumerate(candidates_of(s, depth)):
        s.rows[place] = secret if source == WHOLE else s.short_rows[source, secret]
    if restricts(s):
        return list_legal(s, depth)
    return s.query_count if source == WHOLE else s.short_counts[source]


@inlined
def table_of(s: State, depth: int) -> np.ndarray:
    source = s.nodes[depth].source
    return s.responses if source == WHOLE else s.short_tables[source]


@compiled
def query_in(s: State, depth: int, column: int) -> int:
    """The query that a column stands for."""
    source = s.nodes[depth].source
    if source != WHOLE:
        return s.short_queries[source, column]
    return s.columns[column] if restricts(s) else column
