"""Telling whoever waits how a search stands: on the status line, and in the log."""

import logging
import time
from datetime import timedelta
from enum import Enum

from melbot.progress import Show

# It gets the reason for a wait as information, and the figures at the level of debugging.
LOG = logging.getLogger("melbot.search")
LOG_SECONDS = 5


class Activity(Enum):
    SEARCHING = "Searching"
    COMPILING = "Compiling"
    PREPARING = "Preparing the workers"
    WAITING = "Waiting for workers"


EXPLANATIONS = {
    Activity.COMPILING: (
        "compiling the search, which takes 10 to 20 seconds; later runs use the cache. "
        "Any time limit starts once that is done"
    ),
    Activity.PREPARING: (
        "the workers are loading or compiling the search. Any time limit starts once one is ready"
    ),
    Activity.WAITING: "waiting for workers: the cluster has none",
}


class StatusLine:
    """Keeps the line current. The log gets the figures now and then, if there is news."""

    def __init__(self, show: Show) -> None:
        self._show = show
        self._activity = Activity.SEARCHING
        self._start = time.monotonic()
        self._logged, self._logged_at = "", self._start

    def update(self, activity: Activity, figures: str) -> None:
        if activity != self._activity and activity in EXPLANATIONS:
            LOG.info(EXPLANATIONS[activity])
        self._activity, now = activity, time.monotonic()
        # The figures can stand still for minutes, so a clock shows that the work goes on.
        self._show(f"{activity.value} {timedelta(seconds=int(now - self._start))}: {figures}")
        if figures != self._logged and now > self._logged_at + LOG_SECONDS:
            self._logged, self._logged_at = figures, now
            LOG.debug(figures)
