"""Which first queries of which part to try next."""

import numpy as np

from melbot.search.kernel.state import LOST
from melbot.search.plan.parts import Part
from melbot.search.running.tasks import Task
from melbot.search.running.workers import Workers

MAX_BUNDLE = 1024
SMALL_PART = 64
QUICK_SECONDS = 0.05


class ActivePart:
    """One part during one pass: the queries that workers hold, and the time that it has had.

    With no end in sight, trying each query against the best total would prove nothing by the time
    limit. So a part that *climbs* first asks them all to reach a lower `cap`, which raises the
    part's bound, and then raises the cap in steps that each cost a few times the last.
    """

    def __init__(self, part: Part, width: int, climbs: bool) -> None:
        self.part = part
        self.width = width
        self.held = np.zeros(len(part.rankings[width].queries), bool)
        self.seconds = 0.0
        self._mass = max(part.table.weigh(part.at.rows, 1), 1)
        self._climbs = climbs and part.total < LOST and len(part) >= SMALL_PART
        self._step = max(self._gap() // 16, 1)
        self._step_began = self._last_step_took = 0.0
        self.cap = part.lower_bound + self._step if self._climbs else LOST

    def urgency(self) -> tuple[float, float]:
        """Lowest goes first. Time is shared out in favour of the parts nearest to a proof."""
        distance = self._gap() / self._mass
        return self.seconds * distance if self._climbs else 0, distance

    def take(self) -> np.ndarray:
        """The ranks for one task, if any are free. Later ranks fail sooner, so they go in bulk."""
        ranks = np.flatnonzero(self.part.open_ranks(self.width, self.cap) & ~self.held)
        if not len(ranks) and self.cap < LOST and not self.held.any():
            self._climb()
            return self.take()
        if len(ranks):
            ranks = ranks[: MAX_BUNDLE if len(self.part) < SMALL_PART else 1 + ranks[0] // 4]
        self.held[ranks[:MAX_BUNDLE]] = True
        return ranks[:MAX_BUNDLE]

    def task(self, ranks: np.ndarray) -> Task:
        budgets = np.minimum(self.part.budgets(self.width)[ranks], self.cap)
        ranking = self.part.rankings[self.width]
        tries = ranking._replace(queries=ranking.queries[ranks], totals=budgets)
        return Task(self.part.at, self.width, tries, wants_paths=True)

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


def run_pass(workers: Workers, parts: list[Part], width: int, climbs: bool) -> None:
    """Try every open first query at one width."""
    # Those that may have a query to hand out; a dict, as a set that keeps its order.
    waiting = dict.fromkeys(ActivePart(part, width, climbs) for part in parts)

    def next_task() -> tuple[tuple[ActivePart, np.ndarray], Task] | None:
        with workers.lock:
            while waiting:
                active = min(waiting, key=ActivePart.urgency)
                if len(ranks := active.take()):
                    return (active, ranks), active.task(ranks)
                del waiting[active]
        return None

    # Tasks run out while the last reports are still to come, and those can hand work back.
    while waiting:
        for (active, ranks), report in workers.reports(iter(next_task, None)):
            with workers.recording():
                active.part.record(width, ranks, report.totals, report.paths)
                active.held[ranks] = False
                active.seconds += report.seconds
                waiting[active] = None
