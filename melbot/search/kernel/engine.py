"""The kernel's three jobs as plain methods, and the memory that they work in."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from melbot.search.kernel.state import (
    CAPPED_TURNS,
    CONTROL,
    ENTRY,
    GROUP,
    LANES,
    LOST,
    MANY_UNKNOWNS,
    MAX_CODES,
    MAX_EXCHANGES,
    MAX_SHOWN,
    MAX_SORTED,
    NEVER,
    NODE,
    Device,
    Job,
    Reach,
    State,
)
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import FilledTable, TablePosition, aligned_zeros
from melbot.search.kernel.toolchain import check_compiler

Paths = dict[int, list[int]]  # For each secret, the queries of its round.


class Stopped(Exception):
    """The search was told to stop."""


class Ranking(NamedTuple):
    """Queries of a position, best first, each with a bound on its total."""

    queries: np.ndarray
    totals: np.ndarray
    reach: Reach


class Engine:
    """Not for use by two threads at once. Setting `stop[0]` makes any job raise `Stopped`."""

    def __init__(self, cache: Cache, stop: np.ndarray, devices: int = Device.ALL) -> None:
        self._cache = cache
        self._stop = stop.view(np.int8)
        self._control = np.zeros(1, CONTROL)
        self._control["devices"] = devices
        self._state: State | None = None

    def rank(
        self, table: FilledTable, at: TablePosition, width: int, budget: int = LOST
    ) -> Ranking:
        """The `width` best queries; or for an exact search, all that might get under `budget`."""
        queries, floors = np.zeros((2, len(table.words)), np.int64)
        top = self._prepare(table, at, width, budget)
        count = self._run(Job.RANK, queries, floors)
        reach = Reach(*(int(top[name]) for name in Reach._fields))
        return Ranking(queries[:count].copy(), floors[:count].copy(), reach)

    def attempt(
        self, table: FilledTable, at: TablePosition, width: int, tries: Ranking
    ) -> np.ndarray:
        """For the first few queries: the total if it is below that in `tries`, else a bound.

        Only the last of those that it gets through can have come in below.
        """
        done = 0
        while not done:
            top = self._prepare(table, at, width, LOST)
            for name, most in tries.reach._asdict().items():
                top[name] = most
            self._control["room"] = self._cache.room
            most = top["mass"] * top["left"]
            totals = np.minimum(np.array(tries.totals, np.int64), most + 1)
            done = self._run(Job.ATTEMPT, np.array(tries.queries, np.int64), totals)
        return np.where(totals > most, LOST, totals)[:done]

    def paths(self, table: FilledTable, at: TablePosition, width: int, query: int) -> Paths:
        """The best tree that asks the column `query` here, in the problem's indices."""
        paths: Paths = {secret: [] for secret in table.secrets[at.rows].tolist()}
        pending = [(at, query)]
        while pending:
            at, query = pending.pop()
            for secret in table.secrets[at.rows].tolist():
                paths[secret].append(int(table.words[query]))
            for group in table.split(at, query):
                pending.append((group, self._best_query(table, group, width)))
        return paths

    def _best_query(self, table: FilledTable, at: TablePosition, width: int) -> int:
        if len(at.rows) <= 2:
            return int(at.rows[0])
        top = self._prepare(table, at, width, LOST)
        self._run(Job.SOLVE, *np.zeros((2, 0), np.int64))
        return int(top["query"])

    def _prepare(self, table: FilledTable, at: TablePosition, width: int, budget: int) -> np.void:
        """Put the position on top of the stack, and return that node."""
        buckets = self._cache.buckets(table.responses.size, int(self._control["stores"][0]))
        self._control["stores"], self._control["room"] = 0, NEVER
        if self._state is None or self._state.responses is not table.responses:
            self._state = self._new_state(table, buckets)
        self._state = self._state._replace(cache=buckets)
        state, size = self._state, len(at.rows)
        # One more than the candidates leaves room for a named opener that splits nothing.
        left = min(at.left, size + 1)
        state.control["width"] = width
        state.nodes[0] = 0
        top = state.nodes[0]
        mass = size if table.weights is None else int(table.weights[at.rows].sum())
        top["size"], top["mass"], top["left"], top["query"] = size, mass, left, -1
        top["ruled_out"] = top["within_three"] = size
        # No query makes more groups than there are codes. `weigh_lanes` relies on this limit.
        top["branching"] = min(size, table.code_count)
        top["unknowns"] = MANY_UNKNOWNS
        top["budget"] = min(budget, mass * left + 1)
        state.candidates[0, :size] = at.rows
        if table.offered.size:
            state.legal[0] = table.legal(at)
        return top

    def _run(self, job: Job, queries: np.ndarray, totals: np.ndarray) -> int:
        check_compiler()
        from melbot.search.kernel.entry import run

        count = run(self._state, int(job), queries, totals)
        if self._stop[0] and not (job == Job.ATTEMPT and count):
            raise Stopped
        return count

    def _new_state(self, table: FilledTable, buckets: np.ndarray) -> State:
        secrets = len(table.secrets)
        depths = min(table.problem.max_queries, secrets) + 3
        codes = max(256, secrets + 1)
        return State(
            responses=table.responses,
            query_count=len(table.words),
            code_counts=table.code_counts,
            mask_bits=table.mask_bits,
            weights=table.weights,
            hashes=table.hashes,
            letters=table.letters,
            families=table.families,
            offered=table.offered,
            revealed=table.revealed,
            kept=table.kept,
            images=table.images,
            cache=buckets,
            control=self._control,
            stop=self._stop,
            journal=np.zeros(0, ENTRY),
            nodes=np.zeros(depths, NODE),
            candidates=np.zeros((depths, secrets), np.int32),
            legal=np.zeros((depths, table.width // 64), np.int64),
            groups=np.zeros((depths, secrets // 3 + 1), GROUP),
            queue=np.zeros((depths, table.width), np.int64),
            floors=np.zeros((depths, table.width), np.int32),
            by_size=np.zeros((depths, MAX_SHOWN + 1, secrets + 1), np.int32),
            survey=aligned_zeros(3, table.width, np.uint16),
            costs=aligned_zeros(2, table.width, np.int32),
            caps=np.zeros((CAPPED_TURNS, MAX_SORTED.bit_length()), np.int64),
            by_top_rank=np.zeros(secrets, np.int32),
            hopeful=np.zeros(table.width, np.int32),
            loads=None if table.weights is None else np.zeros((secrets, 2), np.int32),
            by_response=np.zeros(codes, np.int64),
            columns=np.zeros(table.width, np.int32),
            in_order=np.arange(secrets, dtype=np.int32),
            kin=np.zeros(secrets, np.int32),
            swaps=np.zeros(table.images.shape[1], np.int32),
            pairs=np.zeros((MAX_EXCHANGES, 2), np.int32),
            tile=aligned_zeros(min(secrets, MAX_SORTED), LANES, table.responses.dtype),
            sizes=aligned_zeros(MAX_CODES, LANES, np.uint16),
            counts=np.zeros(max(codes, table.families.max(initial=0) + 1), np.int32),
            spare=np.zeros(secrets + depths, np.int32),
        )


def prepare_kernel(table: FilledTable) -> None:
    """Load or compile the kernel that the table needs, or raise `NoCompiler`.

    `COMPILING` is set while it compiles.
    """
    stopped = Engine(Cache(0), np.ones(1, np.int8))
    with suppress(Stopped):
        stopped.rank(table, TablePosition(table.scope, np.arange(1), 1), width=1)
