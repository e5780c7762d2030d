"""What a search reports, as figures and in words. Pickles name this module."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from melbot.model import Model
from melbot.search.stopping import CAUSES
from melbot.tables import TextTable, html_text, labelled, notebook_html
from melbot.text import counted, one_line


class Progress(NamedTuple):
    """How a search stands. `compiling` is true while the first run ever prepares its kernel."""

    total: int
    lower_bound: int
    compiling: bool

    def __str__(self) -> str:
        return f"best total {self.total:,}, lower bound {self.lower_bound:,}"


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

    def __str__(self) -> str:
        if self.impossible:
            return "no tree can win every round (proven)"
        if self.lost:
            return "no tree found that wins every round (not proven impossible)"
        if self.proven:
            return "proven optimal"
        return f"at most {counted(self.total - self.lower_bound, 'query', 'queries')} from optimal"

    def to_dict(self) -> dict[str, Any]:
        return {
            name: getattr(self, name) for name in ("total", "lower_bound", "proven", "impossible")
        }


@dataclass(frozen=True)
class SearchResult(Bounds):
    """The best tree found, with bounds for the whole and for each length.

    first    the given opener. The bounds then hold only for trees that open with it.
    stopped  what cut the search short, if anything did: "time_limit", "interrupt", "terminated",
             "hangup", "scheduler_lost", "workers_lost" or "out_of_memory"
    """

    model: Model
    lengths: dict[int, Bounds]
    first: str | None
    stopped: str | None

    def __str__(self) -> str:
        lines = {
            "Lower bound": f"{self.lower_bound:,}{self._among}",
            "Result": super().__str__() + self._among,
            "By length": self._by_length().plain() if len(self.lengths) > 1 else "",
            "Stopped": CAUSES[self.stopped].words,
        }
        return labelled(lines)

    def __repr__(self) -> str:
        return f"<SearchResult: {one_line(self._verdict())}>"

    def _repr_html_(self) -> str:
        table = self._by_length().html() if len(self.lengths) > 1 else ""
        return notebook_html(f"<p>{html_text(self._verdict())}</p>", table)

    def to_dict(self) -> dict[str, Any]:
        lengths = {str(length): bounds.to_dict() for length, bounds in self.lengths.items()}
        return super().to_dict() | {
            "lengths": lengths,
            "first": self.first,
            "stopped": self.stopped,
        }

    @property
    def _among(self) -> str:
        return "" if self.first is None else f", among trees that open with {self.first}"

    def _verdict(self) -> str:
        """Whether the search ran to its end, what it found, and what that is worth."""
        ending = "Interrupted" if self.stopped == "interrupt" else "Stopped"
        stop = f"{ending} {CAUSES[self.stopped].words}. " if self.stopped else ""
        worth = super().__str__()
        if self.lost:
            worth = f"{counted(len(self.lost), 'round')} lost: {worth}"
        elif not self.proven:
            worth = f"not proven: {worth} (lower bound {self.lower_bound:,})"
        return f"{stop}Total {self.total:,}, {worth}{self._among}."

    def _by_length(self) -> TextTable:
        rows = [
            (str(length), f"{bounds.total:,}", f"{bounds.lower_bound:,}", str(bounds))
            for length, bounds in self.lengths.items()
        ]
        return TextTable(("length", "total", "bound", ""), rows, left=(3,))
