"""Timing another process from outside, without the time that it waits for a core."""

import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple


class Reading(NamedTuple):
    """Seconds: on the clock, on a core in any of its threads, and in the queue for a core."""

    clock: float
    working: float = 0
    waiting: float = 0


class Stopwatch:
    """Runs from its making. Only Linux tells of waiting, so elsewhere it is the plain clock."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        # The thread that times it must get a core too, to hear that it is done.
        self._queues = [f"/proc/{pid}", f"/proc/self/task/{threading.get_native_id()}"]
        self._start = self._read()

    def seconds(self) -> float:
        clock, working, waiting = (
            now - start for now, start in zip(self._read(), self._start, strict=True)
        )
        # A process could keep its own main thread waiting, so all that its threads did counts.
        return min(clock, max(clock - waiting, working))

    def _read(self) -> Reading:
        clock = time.perf_counter()
        if sys.platform != "linux":
            return Reading(clock)
        try:
            # The number that clock_getcpuclockid(3) gives, which Python does not offer.
            working = time.clock_gettime(~self._pid << 3 | 2)
            queued = [Path(each, "schedstat").read_text().split()[1] for each in self._queues]
        except OSError:  # The process has gone, or the kernel keeps no such account.
            return Reading(clock, working=clock)
        return Reading(clock, working, sum(map(int, queued)) / 1e9)
