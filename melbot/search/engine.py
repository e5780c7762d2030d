"""One thread's hold on the kernel: its memory, and the three jobs as plain methods."""

from typing import NamedTuple

import numpy as np

from melbot.search.kernel.state import (
    CONTROL,
    GROUP,
    LANES,
    LOST,
    MANY_UNKNOWNS,
    MAX_LANE_SIZE,
    NODE,
    Device,
    Job,
    Reach,
    State,
)
from melbot.search.memory import ENDLESS, Cache, aligned_zeros
from melbot.search.table import Table

Paths = dict[int, list[int]]


class Stopped(Exception):
    """The search was told to stop."""


class Spot(NamedTuple):
    """A node, in a table's rows and columns: its candidates, and the queries that led to it."""

    candidates: np.ndarray
    history: tuple[int, ...] = ()


class Ranking(NamedTuple):
    """Queries of a node, best first, each with a bound on its total."""

    queries: np.ndarray
    totals: np.ndarray
    reach: Reach


class Engine:
    """Not for use by two threads at once. Setting `stop[0]` makes any job raise `Stopped`."""

    def __init__(self, cache: Cache, stop: np.ndarray, devices: int = Device.ALL) -> None:
        self._cache = cache
        self._stop = stop
        self._control = np.zeros(1, CONTROL)
        self._control["devices"] = devices
        self._state: State | None = None

    def rank(self, table: Table, spot: Spot, width: int, budget: int = LOST) -> Ranking:
        """The `width` best queries; or for an exact search, all that might get under `budget`."""
        queries, floors = np.zeros((2, len(table.words)), np.int64)
        top = self._prepare(table, spot, width, budget)
        count = self._run(Job.RANK, queries, floors)
        reach = Reach(*(int(top[name]) for name in Reach._fields))
        return Ranking(queries[:count], floors[:count], reach)

    def attempt(self, table: Table, spot: Spot, width: int, tries: Ranking) -> np.ndarray:
        """For the first few queries: the total if it is below that in `tries`, else a bound.

        Only the last of those that it gets through can have come in below.
        """
        done = 0
        while not done:
            top = self._prepare(table, spot, width, LOST)
            for name, most in tries.reach._asdict().items():
                top[name] = most
            self._control["room"] = self._cache.room
            most = top["size"] * top["left"]
            totals = np.minimum(tries.totals, most + 1)
            done = self._run(Job.ATTEMPT, tries.queries.astype(np.int64), totals)
        return np.where(totals > most, LOST, totals)[:done]

    def paths(self, table: Table, spot: Spot, width: int, query: int) -> Paths:
        """The queries for each candidate in the best tree that asks `query` here."""
        paths: Paths = {secret: [] for secret in spot.candidates.tolist()}
        pending = [(spot, query)]
        while pending:
            spot, query = pending.pop()
            for secret in spot.candidates.tolist():
                paths[secret].append(query)
            for group in groups(table, spot, query):
                pending.append((group, self._best_query(table, group, width)))
        return paths

    def _best_query(self, table: Table, spot: Spot, width: int) -> int:
        if len(spot.candidates) <= 2:
            return int(spot.candidates[0])
        top = self._prepare(table, spot, width, LOST)
        self._run(Job.SOLVE, *np.zeros((2, 0), np.int64))
        return int(top["query"])

    def _prepare(self, table: Table, spot: Spot, width: int, budget: int) -> np.void:
        """Put `spot` on top of the stack, and return that node."""
        buckets = self._cache.buckets(table.responses.size, int(self._control["stores"][0]))
        self._control["stores"], self._control["room"] = 0, ENDLESS
        if self._state is None or self._state.responses is not table.responses:
            self._state = self._new_state(table, buckets)
        self._state = self._state._replace(cache=buckets)
        state, size = self._state, len(spot.candidates)
        # One more than the candidates leaves room for a named opener that splits nothing.
        left = min(table.problem.max_queries - len(spot.history), size + 1)
        state.control["width"] = width
        state.nodes[0] = 0
        top = state.nodes[0]
        top["size"], top["left"], top["query"] = size, left, -1
        top["branching"] = top["ruled_out"] = top["within_three"] = size
        top["unknowns"] = MANY_UNKNOWNS
        top["budget"] = min(budget, size * left + 1)
        state.candidates[0, :size] = spot.candidates
        if table.offered.size:
            state.legal[0] = legal_after(table, spot)
        return top

    def _run(self, job: Job, queries: np.ndarray, totals: np.ndarray) -> int:
        from melbot.search.kernel.entry import run

        count = run(self._state, int(job), queries, totals)
        if self._stop[0] and not (job == Job.ATTEMPT and count):
            raise Stopped
        return count

    def _new_state(self, table: Table, buckets: np.ndarray) -> State:
        secrets = len(table.secrets)
        depths = min(table.problem.max_queries, secrets) + 3
        return State(
            responses=table.responses,
            query_count=len(table.words),
            code_count=table.code_count,
            hashes=table.hashes,
            letters=table.letters,
            families=table.families,
            offered=table.offered,
            revealed=table.revealed,
            kept=table.kept,
            cache=buckets,
            control=self._control,
            stop=self._stop,
            nodes=np.zeros(depths, NODE),
            candidates=np.zeros((depths, secrets), np.int32),
            legal=np.zeros((depths, table.width // 64), np.int64),
            groups=np.zeros((depths, secrets // 3 + 1), GROUP),
            queue=np.zeros((depths, table.width), np.int64),
            floors=np.zeros((depths, table.width), np.int32),
            by_size=np.zeros((depths, secrets + 1), np.int32),
            survey=aligned_zeros(4, table.width, np.int32),
            columns=np.zeros(table.width, np.int32),
            tile=aligned_zeros(MAX_LANE_SIZE, LANES, table.responses.dtype),
            sizes=np.zeros(LANES, np.int32),
            counts=np.zeros(max(256, secrets, table.families.max(initial=0) + 1), np.int32),
            spare=np.zeros(secrets + depths, np.int32),
        )


def groups(table: Table, spot: Spot, query: int) -> list[Spot]:
    """The nodes that asking `query` leads to."""
    by_response: dict[int, list[int]] = {}
    responses = table.responses[spot.candidates, query].tolist()
    for secret, response in zip(spot.candidates.tolist(), responses, strict=True):
        if secret != query:
            by_response.setdefault(response, []).append(secret)
    return [Spot(np.array(group), (*spot.history, query)) for group in by_response.values()]


def legal_after(table: Table, spot: Spot) -> np.ndarray:
    hints = table.offered[list(spot.history)].ravel()
    kept = table.kept[hints[table.revealed[hints, spot.candidates[0]]]]
    everything = table.bit_sets(np.ones((1, len(table.words)), bool))
    return np.bitwise_and.reduce(np.concatenate([everything, kept]))
