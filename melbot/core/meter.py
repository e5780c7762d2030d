"""Counting the learner's work. A clock would not give the same tree on every machine."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable


class OutOfWork(Exception):
    """The work that was allowed has been done."""


class Meter:
    """Work is counted in pairs of query and candidate scored.

    `watch` is often told what the learner is `doing`. If it returns true, optional work ends.
    """

    def __init__(self, watch: Callable[[str], object] | None = None) -> None:
        self.work = 0
        self.allowed: float | None = None
        self.doing = ""
        self.watch = watch

    def spend(self, work: int) -> None:
        self.work += work
        hurried = self.watch is not None and self.watch(self.doing)
        if self.allowed is not None and (hurried or self.work > self.allowed):
            raise OutOfWork
