"""Where tests reach into a search: its tasks, its waits, its compiler and its first tree."""

import itertools
import sys
import time
from contextlib import contextmanager
from unittest.mock import patch

from melbot.search.kernel.table import Table
from melbot.search.running import tasks
from melbot.search.running.workers import Workers


@contextmanager
def handing_out(before=lambda handed, workers: None):
    """Yields the list of tasks. `before` is called with it, each time that one has been added."""
    handed, submit = [], Workers._submit

    def noted(workers, task):
        handed.append(task)
        before(handed, workers)
        return submit(workers, task)

    with patch.object(Workers, "_submit", noted):
        yield handed


def failing_after(count, failure=MemoryError):
    """With one job, the search has then taken in just so many reports."""

    def fail(handed, _):
        if len(handed) > count:
            raise failure

    return handing_out(fail)


def failing_at_wait(count):
    """Memory runs out after so many waits for the workers, be it for a table, a rank or a task."""
    waits, wait = itertools.count(), Workers._finished

    def counted(workers, futures):
        if next(waits) >= count:
            raise MemoryError
        return wait(workers, futures)

    return patch.object(Workers, "_finished", counted)


def stalling_after(count, action=lambda: None):
    """However quick the machine, only a limit or a signal ends the search after so many tasks."""

    def stall(handed, workers):
        if len(handed) > count:
            action()
            stall_until_stopped(workers)

    return handing_out(stall)


def stall_until_stopped(workers):
    while True:
        workers.call(time.sleep, 0.02)


def first_queries(handed, problem):
    """The (width, index in the problem) of all that these tasks try."""
    return [
        (task.width, query)
        for task in handed
        for query in Table(problem, *task.at.scope).words[task.tries.queries].tolist()
    ]


def compiling(action):
    """This takes the compiler's place, since the kernel is there already."""
    return patch.object(tasks, "prepare_kernel", lambda _: action())


def starting_from(paths_for):
    """`paths_for(problem)` takes the place of the learner, whose trees leave little to win."""
    module = sys.modules["melbot.search.search"]
    return patch.object(module, "learnt_paths", lambda problem, _: paths_for(problem))
