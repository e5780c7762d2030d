"""All that the kernel reads and writes. This module needs no numba.

Secrets and queries are the rows and columns of one table, and column i asks secret i.
"""

import threading
from enum import IntEnum
from typing import NamedTuple

import numpy as np

LOST = (1 << 30) - 1  # The total of a node that cannot win every round. Two fit in an int32.
MAX_SECRETS = 65_535  # Of one length, since a response must fit in 16 bits.
MAX_DEPTH = 250  # With the most secrets, an unweighted total fits the 24 bits of a checkpoint.
EXACT = 0  # The width that tries every query.
TOP = 0  # The depth of the node that a job is about.
LANES = 128  # Queries compared at once. The table's width is a multiple of it.
MAX_LANE_SIZE = 255  # The most candidates for which a rank fits in a byte. See `lanes.py`.
MANY_UNKNOWNS = 16  # So many that two queries could win `MAX_SECRETS` rounds: no bound follows.
WAYS = 4  # Entries in a bucket of the cache.
QUERY_BITS = 22
QUERY_MASK = (1 << QUERY_BITS) - 1

COMPILING = threading.Event()  # Set while this process compiles the kernel.


class Device(IntEnum):
    """The speed-ups. None changes an exact result, and tests switch each off to show it."""

    CACHE = 1
    SMALL_CASES = 2
    SIZE_BOUNDS = 4
    FAMILIES = 8
    VECTORS = 16
    SHARES = 32
    UNKNOWNS = 64
    SYMMETRY = 128
    ALL = 255


class Job(IntEnum):
    """What the kernel is asked to do with the top node. See `entry.py`."""

    RANK = 0
    ATTEMPT = 1
    SOLVE = 2


class Reach(NamedTuple):
    """The most that any query does for a node. It does no more for any part of that node.

    branching     the groups that it makes
    ruled_out     the candidates that it parts from its largest group
    within_three  the rounds that it and two more queries win
    unknowns      under masks, the positions that it can reveal: where the candidates differ
    """

    branching: int
    ruled_out: int
    within_three: int
    unknowns: int


def record(*fields: str) -> np.dtype:
    return np.dtype([(name, np.int64) for name in fields], align=True)


CONTROL = record(
    "width",
    "devices",
    "work",  # Roughly the cycles spent so far.
    "stores",  # Entries added to the cache during this call.
    "room",  # Beyond this many, the call gives up so that a larger cache can take over.
)

# A node on the path from the top to where the search now is.
NODE = record(
    "start",  # Its candidates are candidates[depth, start : start + size].
    "size",
    "mass",  # What they weigh together.
    "place",  # Which of its parent's groups it is.
    "left",  # Queries left, this node's included.
    "budget",  # Only a total below this is of interest. It falls as better queries are found.
    "total",  # The best total if `solved`, else a lower bound.
    "solved",
    "query",  # The query that reaches the best total found so far, or -1.
    "key",  # Two hashes of all that its total depends on: where the cache keeps it, and a check.
    "check",
    "branching",  # These four are its `Reach`. Until it is surveyed, they are its parent's.
    "ruled_out",
    "within_three",
    "unknowns",
    "queued",  # Queries still to try.
    "trying",  # The query being tried, or -1.
    "sum",  # Its total so far: the mass, plus the bounds of its groups.
    "groups",  # How many of those are not solved at sight.
    "group",  # The next to look at.
    "doubt",  # While the shortfall is being shared out: the doubt in the groups still to come.
)

GROUP = record("start", "size", "total", "solved")


class State(NamedTuple):
    """The arrays of one search. Their axes:

    responses   [secret, query]  codes below `code_count`, comparable only within a column
    weights     [secret]         descending, or None; see `weights.py`
    hashes      [secret, 2]      random numbers, whose sums identify a set of secrets
    letters     [secret, place]  none unless the responses are masks
    families    [secret, layer]  the families that the secret belongs to, or 0
    offered     [query, slot]    see `Hints`; no slots unless the rules restrict queries
    revealed    [hint, secret]
    kept        [hint, word]     a bit for each query
    swaps       [swap, query]    the query that a symmetry of the game turns it into
    cache       [bucket, way, 2]
    control     [1]              CONTROL
    stop        [1]              set by another thread to end the search

    The stack, where each depth has one node:

    nodes       [depth]          NODE
    candidates  [depth, place]   those of the node and of its siblings
    legal       [depth, word]    a bit for each query that the node may ask
    groups      [depth, group]   GROUP, for the query being tried; smallest first
    queue       [depth, place]   a heap of the queries to try, each packed with its estimate
    floors      [depth, query]   for those, a lower bound on the total if the node asks the query
    by_size     [depth, size]    a lower bound on the unweighted total of any group of that size

    Scratch space, which means nothing between calls:

    survey      [figure, column] see `tally.py`
    surveyed    [column]         the floor of each query in the survey
    loads       [place, 2]       the weight and the share of each candidate surveyed, or None
    by_response [response]       with weights, a lower bound on the total of each group of a split
    columns     [column]         the queries being surveyed, where not all are legal
    tile        [place, lane]    a strip of the table, cut down to those
    sizes       [lane]           the size of one group for each query of a strip
    counts      [anything]       counters, all zero when not in use
    spare       [anything]
    """

    responses: np.ndarray
    query_count: int
    code_count: int
    weights: np.ndarray | None
    hashes: np.ndarray
    letters: np.ndarray
    families: np.ndarray
    offered: np.ndarray
    revealed: np.ndarray
    kept: np.ndarray
    swaps: np.ndarray
    cache: np.ndarray
    control: np.ndarray
    stop: np.ndarray
    nodes: np.ndarray
    candidates: np.ndarray
    legal: np.ndarray
    groups: np.ndarray
    queue: np.ndarray
    floors: np.ndarray
    by_size: np.ndarray
    survey: np.ndarray
    surveyed: np.ndarray
    loads: np.ndarray | None
    by_response: np.ndarray
    columns: np.ndarray
    tile: np.ndarray
    sizes: np.ndarray
    counts: np.ndarray
    spare: np.ndarray
