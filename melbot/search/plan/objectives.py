"""What a search aims for, and the order of the passes that get it there."""

from collections.abc import Callable
from typing import Any

from melbot.search.plan.draft import Draft
from melbot.search.plan.parts import impossible
from melbot.search.plan.passes import Passes


class LeastTotal:
    """`draft` is always the best tree so far. Each draft goes through `resumed` before any work."""

    def __init__(
        self, draft: Draft, passes: Passes, exact: bool, resumed: Callable[[Draft], Draft]
    ) -> None:
        self.draft = resumed(draft)
        self._passes, self._exact, self._resumed = passes, exact, resumed

    def pursue(self) -> None:
        # Winning comes first, so that a stop finds the time spent on what matters most.
        winning = [part for part in self.draft.parts if not part.lost]
        self._passes.improve([part for part in self.draft.parts if part.lost])
        for parts in self.draft.lengths.values():
            self._passes.win(parts, exact=True)
        self._passes.improve(winning)
        if self._exact:
            hopeful = (parts for parts in self.draft.lengths.values() if not impossible(parts))
            self._passes.prove([part for parts in hopeful for part in parts])

    def figures(self, draft: Draft) -> dict[str, Any]:
        """What it adds to a result made from `draft`. By now a late job may have a newer one."""
        return {}


class LeastWorst(LeastTotal):
    """The least worst case is the least limit under which some tree wins every round."""

    _trial: Draft | None = None  # The last trial of a lower limit.

    def pursue(self) -> None:
        # Showing that a limit is impossible can take long, so a good total comes before that.
        self._lower(exact=False)
        if self._exact:
            self._passes.improve(self.draft.parts)
            self._lower(exact=True)
        super().pursue()

    def figures(self, draft: Draft) -> dict[str, Any]:
        if draft.lost:
            return {}
        worst, trial = draft.worst, self._trial
        below = trial is not None and trial.limit == worst - 1 and impossible(trial.parts)
        return {"worst": worst, "worst_proven": worst == 1 or below}

    def _lower(self, exact: bool) -> None:
        trial = self.draft
        while self._wins(trial, exact):
            worst = trial.worst
            self.draft = trial if trial.limit == worst else self._resumed(trial.within(worst))
            if worst == 1:
                return
            if self._trial is None or self._trial.limit != worst - 1:
                self._trial = self._resumed(trial.within(worst - 1))
            trial = self._trial

    def _wins(self, trial: Draft, exact: bool) -> bool:
        losing = [part for part in trial.parts if part.lost]
        self._passes.improve(losing)
        self._passes.win(losing, exact)
        return not trial.lost


OBJECTIVES = {"total": LeastTotal, "worst": LeastWorst}
