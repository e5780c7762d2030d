"""All that this kernel reads and writes. This module needs no numba."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from melbot.search.kernel.state import record

NONE = 0  # In place of a trap. None is stored there.
MAX_SAMPLE = 128  # The most candidates by which a node's queries are put in order.


class Shortcut(IntEnum):
    """The speed-ups. None changes an answer, and tests switch each off to show it."""

    TRAPS = 1
    FAMILIES = 2
    LAST_TWO = 4
    CANDIDATES = 8
    WINS = 16
    ALL = 31


CONTROL = record(
    "shortcuts",
    "largest",  # A group of more candidates than this passes for won.
    "free",  # Where the next trap goes.
)

# A node on the path from the top to where the search now is.
NODE = record(
    "start",  # Its candidates are candidates[depth, start : start + size].
    "size",
    "left",  # Queries left, this node's included.
    "hints",  # Those in force are in_force[:hints].
    "key",  # A hash of its candidates, queries left and hints.
    "queued",
    "trying",  # The query being tried.
    "groups",  # How many of that query's groups are still to be won.
)

# The one with the highest `urgency` is tried first.
GROUP = record("start", "size", "urgency")


class State(NamedTuple):
    """The arrays of one thread's search. Their axes:

    responses   [secret, query]    as in the other kernel: column i asks secret i
    sketches    [secret, column]   a few columns of that, from all over the table
    families    [secret, position] a number for the words that differ from it only there
    hashes      [secret, 2]
    everything  [block]            a bit for each query
    offered     [query, slot]      see `Hints`; no slots unless the rules restrict queries
    revealed    [hint, secret]
    kept        [hint, block]      a bit for each query that keeps the hint
    offering    [hint, block]      a bit for each query that offers it
    control     [1]                CONTROL
    stop        [1]                set by another thread to end the search

    What has been learnt:

    traps       [anything]         see `traps.py`
    latest      [left, secret]     the latest trap for so many queries that starts with the secret
    wins        [anything]         the keys of some nodes that were won

    The stack, where each depth has one node:

    nodes       [depth]            NODE
    in_force    [anything]         the hints revealed so far, in the order that they were
    candidates  [depth, place]     the groups of the query above, and then their families
    groups      [depth, group]     GROUP, for the query being tried
    alive       [depth, block]     a bit for each legal query that is not struck out
    queue       [depth, place]     those queries, each packed below its place in the order
    blamed      [depth, secret]    whether it is in a trap that has struck out a query here

    Scratch space, which means nothing between calls:

    marked      [secret]           all false when not in use
    counts      [anything]         all zero when not in use
    pairs       [1, lane]
    chosen      [anything]
    spare       [anything]
    """

    responses: np.ndarray
    sketches: np.ndarray
    families: np.ndarray
    hashes: np.ndarray
    everything: np.ndarray
    offered: np.ndarray
    revealed: np.ndarray
    kept: np.ndarray
    offering: np.ndarray
    control: np.ndarray
    stop: np.ndarray
    traps: np.ndarray
    latest: np.ndarray
    wins: np.ndarray
    nodes: np.ndarray
    in_force: np.ndarray
    candidates: np.ndarray
    groups: np.ndarray
    alive: np.ndarray
    queue: np.ndarray
    blamed: np.ndarray
    marked: np.ndarray
    counts: np.ndarray
    pairs: np.ndarray
    chosen: np.ndarray
    spare: np.ndarray
