"""Which first queries of which part to try next."""

from collections.abc import Iterator

import numpy as np

from melbot.search.kernel.state import EXACT, LOST
from melbot.search.plan.parts import Part
from melbot.search.running.tasks import Attempt
from melbot.search.running.workers import Workers

MAX_BUNDLE = 1024
SMALL_PART = 64
QUICK_SECONDS = 0.05


class ActivePart:
    """One part during one pass: the queries that workers hold, and the time that it has had.

    With no end in sight, trying each query against the best total would prove nothing by the time
    limit. So a part that *climbs* first asks them all to reach a lower cap, which raises the
    part's bound, and then raises the cap in steps that each cost a few times the last.
    """

    def __init__(self, part: Part, width: int, climbs: bool) -> None:
        self.part, self._width = part, width
        self.held = np.zeros(len(part.rankings[width].queries), bool)
        self.seconds = 0.0
        self._mass = max(part.table.weigh(part.at.rows, 1), 1)
        self._climbs = climbs and part.total < LOST and len(part) >= SMALL_PART
        self._step = max(self._gap() // 16, 1)
        self._step_began = self._last_step_took = 0.0
        self._cap = part.lower_bound + self._step if self._climbs else LOST

    def urgency(self) -> tuple[float, float]:
        """Lowest goes first. Time is shared out in favour of the parts nearest to a proof."""
        distance = self._gap() / self._mass
        return self.seconds * distance if self._climbs else 0, distance

    def take(self) -> tuple[np.ndarray, Attempt] | None:
        """A task, if any ranks are free. Later ones fail sooner, so they go in bulk."""
        part, width = self.part, self._width
        while not len(ranks := np.flatnonzero(part.open_ranks(width, self._cap) & ~self.held)):
            if self._cap == LOST or self.held.any():
                return None
            self._climb()
        ranks = ranks[
            : MAX_BUNDLE if len(part) < SMALL_PART else min(1 + ranks[0] // 4, MAX_BUNDLE)
        ]
        self.held[ranks] = True
        ranking, budgets = part.rankings[width], np.minimum(part.budgets(width), self._cap)
        tries = ranking._replace(queries=ranking.queries[ranks], totals=budgets[ranks])
        return ranks, Attempt(part.at, width, tries)

    def _gap(self) -> int:
        return self.part.total - self.part.lower_bound

    def _climb(self) -> None:
        took = self.seconds - self._step_began
        if took < max(2 * self._last_step_took, QUICK_SECONDS):
            self._step *= 2
        elif took > 5 * self._last_step_took:
            self._step = max(self._step * 2 // 3, 1)
        self._step_began, self._last_step_took = self.seconds, took
        self._cap = self.part.lower_bound + self._step if 2 * self._step < self._gap() else LOST


def run_pass(workers: Workers, parts: list[Part], width: int) -> None:
    """Try every open first query at one width."""
    climbs = width == EXACT and workers.resources.time_limit is not None
    # Those that may have a query to hand out; a dict, as a set that keeps its order.
    waiting = dict.fromkeys(ActivePart(part, width, climbs) for part in parts)

    def tasks() -> Iterator[tuple[tuple[ActivePart, np.ndarray], Attempt] | None]:
        while True:
            if not (active := min(waiting, key=ActivePart.urgency, default=None)):
                yield None
            elif taken := active.take():
                ranks, task = taken
                yield (active, ranks), task
            else:
                del waiting[active]

    for (active, ranks), report in workers.reports(tasks()):
        active.part.record(width, ranks, report)
        active.held[ranks] = False
        active.seconds += report.seconds
        waiting[active] = None
