"""Grading several submissions at once. Each has a thread, which times and referees it."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from melbot.evaluation.grades import Grade
from melbot.grading.grader import Submission

# On Windows a wait without an end is deaf to Ctrl-C.
WAIT_SECONDS = 0.1
# A thread that must stop its clock would wait 5 ms for the one that holds the interpreter.
SWITCH_SECONDS = 0.0002


def grade_in_order(
    submissions: Iterable[Submission],
    grade: Callable[[Submission], Grade],
    deliver: Callable[[Submission, Grade], object],
    jobs: int,
) -> None:
    """`grade` each, and `deliver` its grade in this thread once those before it are delivered.

    This thread reads and delivers only while a job is free, so its work takes no core from a
    submission that is being timed. If the run is cut short, the processes are stopped, and the
    grades that were waiting for an earlier one are still delivered.
    """
    started: deque[tuple[Submission, Future[Grade]]] = deque()

    def work_until(most_running: int) -> None:
        while True:
            running = [future for _, future in started if not future.done()]
            if started and started[0][1] not in running:
                submission, future = started.popleft()
                deliver(submission, future.result())
            elif len(running) > most_running:
                wait(running, WAIT_SECONDS, FIRST_COMPLETED)
            else:
                return

    pool, stop = ThreadPoolExecutor(jobs), threading.Event()
    usual = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS if jobs > 1 else usual)
    try:
        for submission in submissions:
            submission.stop = stop
            started.append((submission, pool.submit(grade, submission)))
            work_until(most_running=jobs - 1)
        work_until(most_running=0)
    finally:
        stop.set()
        pool.shutdown()
        sys.setswitchinterval(usual)
        for submission, future in started:
            if not future.exception():
                deliver(submission, future.result())
