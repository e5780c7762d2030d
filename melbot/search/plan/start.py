"""The tree that a search starts from: the learner's, with a shorter rescue."""

import math
import time
from collections.abc import Sequence

from melbot.core.meter import Meter
from melbot.core.settings import Settings
from melbot.model.choosing import learn_levels
from melbot.model.replay import paths_of
from melbot.problem import Problem

# The search wins a lost round back, or shows that none can, sooner than a long rescue does. So the
# rescue ends once the work is so many times the tree's, unless it is still only a moment's.
RESCUE_SHARE, MOMENT_WORK = 2.25, 4_000_000


class HurriedMeter(Meter):
    """Ends the learner's optional work early, and in any case at the time limit."""

    def __init__(self, time_limit: float | None) -> None:
        super().__init__(self._must_end)
        self._deadline = time.monotonic() + (time_limit or math.inf)
        self._tree_work = 0

    def _must_end(self, _doing: str) -> bool:
        if self.allowed is None:  # The tree itself is still growing.
            self._tree_work = self.work
        is_spent = self.work > max(RESCUE_SHARE * self._tree_work, MOMENT_WORK)
        return is_spent or time.monotonic() > self._deadline


def learnt_paths(
    problem: Problem, opening: Sequence[str], time_limit: float | None
) -> list[list[int]]:
    """[secret] The queries that the tree asks."""
    settings = Settings(max_queries=problem.max_queries)
    paths = paths_of(learn_levels(problem, settings, opening, HurriedMeter(time_limit))[0])
    return [paths[secret] for secret in range(len(problem.secrets))]
