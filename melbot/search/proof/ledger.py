"""The proof for one length: what it is to show, and the claims that have been made on the way."""

import numpy as np

from melbot import verifier
from melbot.search.kernel.state import ENTRY
from melbot.search.plan.parts import Part


class Goal:
    """To show that a part totals `target` or more.

    `totals` has what each of its first queries has reached. Until those are ranked, it has one
    figure for them all, which the checker sees for itself.
    """

    def __init__(self, part: Part, target: int) -> None:
        self.part, self.at = part, part.at
        mass = part.table.weigh(self.at.rows, 1)
        self._most = mass * self.at.left  # A bound above this says that a round is lost.
        self.target = min(target, self._most + 1)
        is_plain = len(part) <= 2 or self.at.left <= 1
        self.totals = np.array([self.target if is_plain else mass])

    @property
    def bound(self) -> int | None:
        """What has been shown; None if it is that no tree wins every round."""
        shown = int(self.totals.min(initial=self.target))
        return None if shown > self._most else shown

    @property
    def open_queries(self) -> int:
        return int((self.totals < self.target).sum())


class Ledger:
    """It has the kernel's entries in `pages`, where a goal's place in `goals` is its `check`.

    `symmetries` has the image of each query under each one that the kernel has used.
    """

    def __init__(self, goals: list[Goal]) -> None:
        self.goals = goals
        self.symmetries: list[list[int]] = []
        self.pages: list[np.ndarray] = []
        self._room = np.array([verifier.MAX_CLAIMS, verifier.MAX_MEMBERS])

    def enter(self, page: np.ndarray) -> None:
        """Any thread may call this, since numpy keeps the GIL for so small a subtraction."""
        self.pages.append(page)
        self._room -= len(page), page["size"].sum()

    @property
    def is_overfull(self) -> bool:
        """Whether there have been more claims than the checker takes."""
        return self._room.min() < 0

    def strongest(self) -> np.ndarray:
        """All but the entries which another implies, with as many queries left or more."""
        entries = np.concatenate([np.zeros(0, ENTRY), *self.pages])
        entries = entries[np.lexsort((-entries["bound"], -entries["left"], entries["check"]))]
        # Lifted above those of all earlier positions, a bound is needed where it sets a record.
        positions = np.unique(entries["check"], return_inverse=True)[1].astype(np.int64)
        records = np.maximum.accumulate(positions << 32 | entries["bound"])
        return entries[np.diff(records, prepend=-1) > 0]
