"""The learner's options."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from melbot.core.checks import bad_option, check_count, is_number, is_whole
from melbot.core.criteria import CRITERIA, own_criterion
from melbot.core.greedy import Greedy

if TYPE_CHECKING:
    from collections.abc import Callable

    from melbot.core.criteria import Criterion

DEFAULT_CRITERION = "queries"
DEFAULT_LOOKAHEAD = 2
DEFAULT_WIDTH = None
DEFAULT_BALANCE = 0.0
DEFAULT_MAX_QUERIES = 15

USUAL_LOOKAHEAD = 2
USUAL_WIDTH, DEEP_WIDTH, MAX_WIDTH = 4, 32, 100  # Wider races cost time and gain little.


class Settings:
    """Options that have been checked. `my_fit` says what they mean."""

    greedy = Greedy  # What scores the queries of a node.

    def __init__(
        self,
        criterion: str | Callable[[np.ndarray], float] = DEFAULT_CRITERION,
        lookahead: int | str = DEFAULT_LOOKAHEAD,
        width: int | None = DEFAULT_WIDTH,
        balance: float = DEFAULT_BALANCE,
        max_queries: int = DEFAULT_MAX_QUERIES,
    ) -> None:
        if not (callable(criterion) or (isinstance(criterion, str) and criterion in CRITERIA)):
            raise bad_option("criterion", criterion, ", ".join(CRITERIA) + " or a function")
        if lookahead not in ("full", "deep") and not is_whole(lookahead, 0):
            raise bad_option("lookahead", lookahead, '"full", "deep" or a whole number from 0')
        if width is None:
            width = DEEP_WIDTH if lookahead == "deep" else USUAL_WIDTH
        check_count("width", width, MAX_WIDTH)
        if not is_number(balance) or balance < 0:
            raise bad_option("balance", balance, "a finite number from 0")
        check_count("max_queries", max_queries)
        self.criterion = criterion
        self.depth = None if isinstance(lookahead, str) else int(lookahead)
        self.lookahead = lookahead if self.depth is None else self.depth
        self.width = int(width)
        self.balance = float(balance)
        self.max_queries = int(max_queries)

    @property
    def is_thorough(self) -> bool:
        """Whether these take more trouble than the usual ones, for no aim but a low total."""
        depth = np.inf if self.depth is None else self.depth
        more = depth - USUAL_LOOKAHEAD, self.width - USUAL_WIDTH
        return max(more) > 0 and min(more) >= 0 and not self.balance

    def usual(self) -> Settings:
        return type(self)(self.criterion, USUAL_LOOKAHEAD, USUAL_WIDTH, 0, self.max_queries)

    def as_dict(self) -> dict[str, object]:
        """The options as plain values. The user's own criterion is known only by its name."""
        own_name = getattr(self.criterion, "__name__", "own")
        return {
            "criterion": own_name if callable(self.criterion) else str(self.criterion),
            "lookahead": self.lookahead,
            "width": self.width,
            "balance": self.balance,
            "max_queries": self.max_queries,
        }

    def make_criterion(self) -> Criterion:
        if callable(self.criterion):
            return own_criterion(self.criterion)
        return CRITERIA[self.criterion]
