"""Timing another process from outside, without the time that it waits for a core."""

import operator
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# Gives the seconds since it was started.
Stopwatch = Callable[[], float]


def start_stopwatch(pid: int) -> Stopwatch:
    """Only Linux tells of waiting, so elsewhere it is the plain clock."""
    # The thread that times it must get a core too, to hear that it is done.
    queues = f"/proc/{pid}", f"/proc/self/task/{threading.get_native_id()}"

    def read() -> tuple[float, float, float]:
        """Seconds: on the clock, on a core in any of its threads, and in the queue for a core."""
        clock = time.perf_counter()
        if sys.platform == "linux":
            with suppress(OSError):  # The process has gone, or the kernel keeps no such account.
                # The number that clock_getcpuclockid(3) gives, which Python does not offer.
                working = time.clock_gettime(~pid << 3 | 2)
                queued = (int(Path(each, "schedstat").read_text().split()[1]) for each in queues)
                return clock, working, sum(queued) / 1e9
        return clock, clock, 0

    def seconds() -> float:
        clock, working, waiting = map(operator.sub, read(), start)
        # A process could keep its own main thread waiting, so all that its threads did counts.
        return min(clock, max(clock - waiting, working))

    start = read()
    return seconds
