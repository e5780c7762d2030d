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
LONER = -1  # In place of a family.
NEVER = 1 << 62
TOP = 0  # The depth of the node that a job is about.
LANES = 128  # Queries compared at once. The table's width is a multiple of it.
MAX_LANE_SIZE = 255  # The most candidates for which a rank fits in a byte. See `lanes.py`.
MAX_SORTED = 2048  # Beyond so many candidates, a strip leaves the processor's nearer caches.
MAX_EXCHANGES = 1 << 16  # More than it takes to sort that many.
MAX_SHOWN = 3  # A response that shows more unknowns than this is bounded as if it showed so many.
BLOCK = 64  # Queries in each word of a set of bits. It divides `LANES`.
MAX_CODES = 64  # The most that can be counted with a bit for each. See `planes.py`.
CAPPED_TURNS = 2  # Caps for two and for three queries. Few groups exceed a cap for four.
MANY_UNKNOWNS = 16  # So many that two queries could win `MAX_SECRETS` rounds: no bound follows.
CACHE_LINE = 64
WAYS = 4  # Entries in a bucket of the cache.
QUERY_BITS = 22
QUERY_MASK = (1 << QUERY_BITS) - 1

# An entry of the cache has two words. The facts are packed as size | key | left | solved | total.
CHECK, FACTS = range(2)
SOLVED_AT = LOST.bit_length()
LEFT_AT, LEFT_MASK = SOLVED_AT + 1, 255
# The bits of the key that say where the entry belongs in a larger cache. The lowest are its place
# in any cache that can grow, so they are skipped.
KEY_AT, KEY_MASK, KEY_SKIPS = LEFT_AT + 8, (1 << 17) - 1, 12
SIZE_AT = KEY_AT + KEY_MASK.bit_length()
LARGE = (1 << 63 - SIZE_AT) - 1  # Larger nodes than this are all as well worth keeping.

# The rows of a survey and of its costs, which `tally.py` explains.
REPEATS, TOP_RANK, CAPPED = range(3)
EXCESS, ESTIMATE = range(2)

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
    LIMITS = 256
    ALL = 511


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
    "estimates",  # Whether the survey under way needs them.
    "method",  # How it measures; see `tally.py`.
    "exchanges",  # If that is by sorting, how many of `pairs` sort its candidates.
    "turns",  # If it is by code, how many rows of `caps` apply.
    "work",  # Roughly the cycles spent so far.
    "stores",  # Entries added to the cache during this call.
    "room",  # Beyond this many, the call gives up so that a larger cache can take over.
    "written",  # How much of the journal is in use.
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
    "open_bits",  # Where responses are plain masks, a bit for each of its unknowns; else 0.
    "queued",  # Queries still to try: at first in `hopeful`, and then in `queue`.
    "trying",  # The query being tried, or -1.
    "sum",  # Its total so far: the mass, plus the bounds of its groups.
    "groups",  # How many of those are not solved at sight.
    "group",  # The next to look at.
    "doubt",  # While the shortfall is being shared out: the doubt in the groups still to come.
)

GROUP = record("start", "size", "total", "solved", "doubt")

# In the journal. `parent` is the `check` of the node above, which is 0 at the top.
ENTRY = record("check", "parent", "query", "witness", "size", "left", "bound")


class State(NamedTuple):
    """The arrays of one search. Their axes:

    responses   [secret, query]  codes, comparable only within a column
    code_counts [strip]          its codes are below this; the last entry is for the whole table
    mask_bits                    all the bits of a code, if each stands for a position shown; else 0
    weights     [secret]         descending, or None; see `weights.py`
    hashes      [secret, 2]      random numbers, whose sums identify a set of secrets
    letters     [secret, place]  none unless the responses are masks
    families    [secret, layer]  the families that the secret belongs to, some of them its alone;
                                 or all LONER, if it has none but those
    offered     [query, slot]    see `Hints`; no slots unless the rules restrict queries
    revealed    [hint, secret]
    kept        [hint, word]     a bit for each query
    images      [query, swap]    the query that a symmetry of the game turns it into
    cache       [bucket, way, 2]
    control     [1]              CONTROL
    stop        [1]              set by another thread to end the search
    journal     [place]          ENTRY; empty unless a certificate is being written

    The stack, where each depth has one node:

    nodes       [depth]          NODE
    candidates  [depth, place]   those of the node and of its siblings
    legal       [depth, word]    a bit for each query that the node may ask
    groups      [depth, group]   GROUP, for the query being tried; smallest first
    queue       [depth, place]   a heap of the queries to try, each packed with its estimate
    floors      [depth, query]   for those, a lower bound on the total if the node asks the query
    by_size     [depth, shown, size]  a lower bound on the unweighted total of any group of that
                                 size, whose response shows so many of the node's unknowns

    Scratch space, which means nothing between calls:

    survey      [figure, column] see `tally.py`
    costs       [figure, column] likewise
    caps        [turn, digit]    see `caps.py`
    by_top_rank [top rank]       a query's floor, less its excess
    hopeful     [place]          the columns whose floors are below the budget
    loads       [place, 2]       the weight and the share of each candidate surveyed, or None
    by_response [response]       with weights, a lower bound on the total of each group of a split
    columns     [column]         the queries being surveyed, where not all are legal
    in_order    [place]          0, 1, 2 and so on, the candidates' rows in the tile
    pairs       [pair, 2]        rows to put in order
    swaps       [place]          the swaps that map the node being queued onto itself
    tile        [place, lane]    a strip of the table, cut down to a node's candidates
    kin         [place]          the candidates of a node that have a family
    sizes       [code, lane]     the size of each group, for each query of a strip
    counts      [anything]       counters, all zero when not in use
    spare       [anything]
    """

    responses: np.ndarray
    query_count: int
    code_counts: np.ndarray
    mask_bits: int
    weights: np.ndarray | None
    hashes: np.ndarray
    letters: np.ndarray
    families: np.ndarray
    offered: np.ndarray
    revealed: np.ndarray
    kept: np.ndarray
    images: np.ndarray
    cache: np.ndarray
    control: np.ndarray
    stop: np.ndarray
    journal: np.ndarray
    nodes: np.ndarray
    candidates: np.ndarray
    legal: np.ndarray
    groups: np.ndarray
    queue: np.ndarray
    floors: np.ndarray
    by_size: np.ndarray
    survey: np.ndarray
    costs: np.ndarray
    caps: np.ndarray
    by_top_rank: np.ndarray
    hopeful: np.ndarray
    loads: np.ndarray | None
    by_response: np.ndarray
    columns: np.ndarray
    in_order: np.ndarray
    pairs: np.ndarray
    kin: np.ndarray
    swaps: np.ndarray
    tile: np.ndarray
    sizes: np.ndarray
    counts: np.ndarray
    spare: np.ndarray
