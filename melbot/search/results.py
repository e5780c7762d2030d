"""What a search reports."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from melbot.model import Model
from melbot.search.kernel.state import LOST
from melbot.search.parts import Part


class Progress(NamedTuple):
    """How a search stands. `compiling` is true while the first run ever prepares its kernel."""

    total: int
    lower_bound: int
    compiling: bool


@dataclass(frozen=True)
class Bounds:
    """A tree's total on some secrets, and how far from the best it can be.

    lower_bound  no tree that wins every round totals less
    lost         the secrets of the rounds that it loses, each charged the limit in `total`
    impossible   whether it is proven that no tree wins every round
    """

    total: int
    lower_bound: int
    lost: list[str]
    impossible: bool

    @property
    def proven(self) -> bool:
        """Whether the tree wins every round, and no tree that does so totals less."""
        return self.total == self.lower_bound and not self.lost

    def to_dict(self) -> dict[str, Any]:
        return {
            name: getattr(self, name) for name in ("total", "lower_bound", "proven", "impossible")
        }


@dataclass(frozen=True)
class SearchResult(Bounds):
    """The best tree found, with bounds for the whole and for each length.

    first    the given opener. The bounds then hold only for trees that open with it.
    stopped  "time_limit" or "interrupt", if the search was cut short
    """

    model: Model
    lengths: dict[int, Bounds]
    first: str | None
    stopped: str | None

    def to_dict(self) -> dict[str, Any]:
        lengths = {str(length): bounds.to_dict() for length, bounds in self.lengths.items()}
        return super().to_dict() | {
            "lengths": lengths,
            "first": self.first,
            "stopped": self.stopped,
        }


def bounds_of(parts: list[Part], openings: int) -> Bounds:
    """The sum over `parts`, and over `openings` rounds in which the given opener is asked."""
    return Bounds(
        total=openings + sum(len(path) for part in parts for path in part.paths),
        lower_bound=openings + sum(map(_lower_bound, parts)),
        lost=sorted(word for part in parts for word in part.lost),
        impossible=any(part.lower_bound >= LOST for part in parts),
    )


def _lower_bound(part: Part) -> int:
    # A lost round is charged only the limit, so a losing tree may total less than any that wins.
    return min(part.lower_bound, sum(map(len, part.paths)))
