"""What a search aims for, and the order of the passes that get it there."""

from typing import Any

from melbot.search.plan.draft import Draft
from melbot.search.plan.parts import Part, impossible
from melbot.search.plan.passes import Passes


class LeastTotal:
    """`draft` is always the best tree so far."""

    def __init__(self, draft: Draft, passes: Passes, exact: bool) -> None:
        self.draft, self._passes, self._exact = draft, passes, exact
        self.too_few: list[Part] = []  # The parts of any trial of a lower limit.

    def pursue(self) -> None:
        # Winning comes first, so that a stop finds the time spent on what matters most.
        winning = [part for part in self.draft.parts if not part.lost]
        self._passes.improve(self.draft.losing)
        for parts in self.draft.lengths.values():
            self._passes.win(parts, exact=True)
        self._passes.improve(winning)
        if self._exact:
            hopeful = (parts for parts in self.draft.lengths.values() if not impossible(parts))
            self._passes.prove([part for parts in hopeful for part in parts])

    def figures(self) -> dict[str, Any]:
        """What it adds to a result."""
        return {}


class LeastWorst(LeastTotal):
    """The least worst case is the least limit under which some tree wins every round."""

    def pursue(self) -> None:
        # Showing that a limit is impossible can take long, so a good total comes before that.
        self._lower(exact=False)
        if self._exact:
            self._passes.improve(self.draft.parts)
            self._lower(exact=True)
        super().pursue()

    def figures(self) -> dict[str, Any]:
        worst = self.draft.worst
        figures = {"worst": worst, "worst_proven": worst == 1 or impossible(self.too_few)}
        return {} if self.draft.losing else figures

    def _lower(self, exact: bool) -> None:
        trial = self.draft
        while self._wins(trial, exact):
            self.draft = trial.within(worst := trial.worst)
            if worst == 1:
                return
            trial = self.draft.within(worst - 1)
            self.too_few = trial.parts

    def _wins(self, trial: Draft, exact: bool) -> bool:
        self._passes.improve(trial.losing)
        self._passes.win(trial.losing, exact)
        return not trial.losing


OBJECTIVES = {"total": LeastTotal, "worst": LeastWorst}
