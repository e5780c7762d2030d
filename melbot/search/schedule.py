"""Which first queries of which part to try next."""

import itertools
import threading
from collections.abc import Iterator

import numpy as np

from melbot.search.crew import Crew
from melbot.search.kernel.state import LOST
from melbot.search.parts import Part
from melbot.search.worker import Report, Task

MAX_BUNDLE = 1024
SMALL_PART = 64
QUICK_SECONDS = 0.05


class Front:
    """One part during one pass: the queries that workers hold, and the time that it has had.

    With no end in sight, trying each query against the best total would prove nothing by the time
    limit. So a front that *climbs* first asks them all to reach a lower `cap`, which raises the
    part's bound, and then raises the cap in steps that each cost a few times the last.
    """

    def __init__(self, part: Part, width: int, climbs: bool) -> None:
        self.part = part
        self.width = width
        self.held = np.zeros(len(part.rankings[width].queries), bool)
        self.seconds = 0.0
        self._climbs = climbs and part.total < LOST and len(part) >= SMALL_PART
        self._step = max(self._gap() // 16, 1)
        self._step_began = self._last_step_took = 0.0
        self.cap = part.lower_bound + self._step if self._climbs else LOST

    def urgency(self) -> tuple[float, float]:
        """Lowest goes first. Time is shared out in favour of the parts nearest to a proof."""
        distance = self._gap() / len(self.part)
        return self.seconds * distance if self._climbs else 0, distance

    def take(self) -> np.ndarray:
        """The ranks for one task, if any are free. Later ranks fail sooner, so they go in bulk."""
        ranks = self._free_ranks()
        if not len(ranks) and self.cap < LOST and not self.held.any():
            self._climb()
            return self.take()
        if len(ranks):
            ranks = ranks[: MAX_BUNDLE if len(self.part) < SMALL_PART else 1 + ranks[0] // 4]
        self.held[ranks[:MAX_BUNDLE]] = True
        return ranks[:MAX_BUNDLE]

    def _free_ranks(self) -> np.ndarray:
        return np.flatnonzero(self.part.open_ranks(self.width, self.cap) & ~self.held)

    def _gap(self) -> int:
        return self.part.total - self.part.lower_bound

    def _climb(self) -> None:
        took = self.seconds - self._step_began
        if took < max(2 * self._last_step_took, QUICK_SECONDS):
            self._step *= 2
        elif took > 5 * self._last_step_took:
            self._step = max(self._step * 2 // 3, 1)
        self._step_began, self._last_step_took = self.seconds, took
        self.cap = self.part.lower_bound + self._step if 2 * self._step < self._gap() else LOST


class Pass:
    """Tries every open first query of these parts at one width. `lock` guards the parts."""

    def __init__(
        self, crew: Crew, parts: list[Part], width: int, climbs: bool, lock: threading.Lock
    ) -> None:
        self._crew = crew
        self._lock = lock
        # Those that may have a query to hand out; a dict, as a set that keeps its order.
        self._active = dict.fromkeys(Front(part, width, climbs) for part in parts)
        self._tickets = itertools.count()
        self._held: dict[int, tuple[Front, np.ndarray]] = {}

    def run(self) -> Iterator[None]:
        """Yields after each report."""
        # Tasks run out while the last reports are still to come, and those can hand work back.
        while self._active:
            for report in self._crew.reports(iter(self._next_task, None)):
                self._take_in(report)
                yield

    def _next_task(self) -> Task | None:
        with self._lock:
            while self._active:
                front = min(self._active, key=Front.urgency)
                if len(ranks := front.take()):
                    return self._task(front, ranks)
                del self._active[front]
        return None

    def _task(self, front: Front, ranks: np.ndarray) -> Task:
        part, width, ticket = front.part, front.width, next(self._tickets)
        self._held[ticket] = front, ranks
        budgets = np.minimum(part.budgets(width)[ranks], front.cap)
        ranking = part.rankings[width]
        tries = ranking._replace(queries=ranking.queries[ranks], totals=budgets)
        return self._crew.task(ticket, part.table.length, part.spot, width, tries, wants_paths=True)

    def _take_in(self, report: Report) -> None:
        with self._lock:
            front, ranks = self._held.pop(report.ticket)
            front.part.record(front.width, ranks, report.totals, report.paths)
            front.held[ranks] = False
            front.seconds += report.seconds
            self._active[front] = None
