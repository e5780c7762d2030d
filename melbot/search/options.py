"""The search's options, checked."""

from dataclasses import dataclass

from melbot.core.checks import bad_option, check_count, is_number, is_whole
from melbot.core.errors import MelbotError
from melbot.problem import Problem
from melbot.search.kernel.state import MAX_DEPTH

DEFAULT_WIDTH = 12
DEFAULT_MEMORY = 2048
MAX_WIDTH = 100_000
MAX_JOBS = 1024


@dataclass(frozen=True)
class Options:
    """`search` says what they mean."""

    width: int | None = None
    exact: bool = False
    time_limit: float | None = None
    jobs: int | None = None
    scheduler: str | None = None
    memory: int = DEFAULT_MEMORY

    def __post_init__(self) -> None:
        if self.width is not None:
            check_count("width", self.width, MAX_WIDTH)
        if self.time_limit is not None and not (is_number(self.time_limit) and self.time_limit > 0):
            raise bad_option("time_limit", self.time_limit, "a number of seconds above 0")
        if self.jobs is not None and not (is_whole(self.jobs, -1, MAX_JOBS) and self.jobs):
            raise bad_option("jobs", self.jobs, f"a whole number from 1 to {MAX_JOBS}, or -1")
        if not is_whole(self.memory, 1):
            raise bad_option("memory", self.memory, "a whole number of MiB from 1")


def check_depth(problem: Problem) -> None:
    if min(problem.max_queries, len(problem.secrets)) > MAX_DEPTH:
        raise MelbotError(
            f"the search takes max_queries up to {MAX_DEPTH}, not {problem.max_queries}"
        )
