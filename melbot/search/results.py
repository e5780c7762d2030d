"""What a search reports, as figures and in words. Pickles name this module."""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass, field
from itertools import chain, repeat
from typing import Any, NamedTuple

from melbot.evaluation.figures import Figures, format_weight
from melbot.model import Model
from melbot.search.kernel.scale import weighted_sum
from melbot.search.running.stopping import CAUSES
from melbot.tables import TextTable, html_text, labelled, notebook_html
from melbot.text import counted, one_line


class Progress(NamedTuple):
    """How a search stands. `compiling` is true while the first run ever prepares its kernel.

    With weights, `lower_bound` is on the `weighted_total`, which is None without them.
    """

    total: int
    lower_bound: float
    compiling: bool
    weighted_total: float | None = None

    def __str__(self) -> str:
        best = f"total {self.total:,}"
        if self.weighted_total is not None:
            best = f"weighted total {format_weight(self.weighted_total)}"
        return f"best {best}, lower bound {format_weight(self.lower_bound)}"


@dataclass(frozen=True)
class Bounds:
    """A tree's total on some secrets, and how far from the best it can be.

    lower_bound     no tree that wins every round totals less; with weights, in `weighted_total`
    lost            the secrets of the rounds that it loses, each charged the limit
    impossible      whether it is proven that no tree wins every round
    weighted_total  the sum of weight times queries, or None without weights
    rounded         whether the search had to round the weights. `proven` is then for the rounded
                    ones, while `lower_bound` still holds for those given.
    """

    total: int
    lower_bound: float
    lost: list[str]
    impossible: bool
    # Older pickles lack these, and get the defaults from the class.
    _: KW_ONLY
    weighted_total: float | None = None
    rounded: bool = False
    _closed: bool = field(default=False, repr=False)  # Under the whole weights, no gap is left.

    @property
    def proven(self) -> bool:
        """Whether the tree wins every round, and no tree that does so totals less."""
        return self._is_least

    @property
    def _is_weighted(self) -> bool:
        return self.weighted_total is not None

    @property
    def _is_least(self) -> bool:
        # A released pickle of a plain result has no `_closed`.
        closed = self._closed if self._is_weighted else self.total == self.lower_bound
        return closed and not self.lost

    def __str__(self) -> str:
        if self.impossible:
            return "no tree can win every round (proven)"
        if self.lost:
            return "no tree found that wins every round (not proven impossible)"
        if self._is_least and not self.rounded:
            return "proven optimal for these weights" if self._is_weighted else "proven optimal"
        if self.weighted_total is None:
            gap = counted(self.total - self.lower_bound, "query")
            return f"at most {gap} from optimal"
        near = (
            f"at most {_gap(self.weighted_total - self.lower_bound)} above the least weighted total"
        )
        proof = "proven optimal for the rounded weights; for those given, "
        return proof + near if self._is_least else near

    def to_dict(self) -> dict[str, Any]:
        keys = "total", "lower_bound", "proven", "impossible"
        figures = {key: getattr(self, key) for key in keys}
        if self._is_weighted:
            figures.update(
                weighted_total=self.weighted_total, rounded=self.rounded, bound_of="weighted_total"
            )
        return figures


def _gap(gap: float) -> str:
    """A difference of fractions has few true digits."""
    return format_weight(gap if isinstance(gap, int) else float(f"{gap:.4g}"))


def sum_of(lengths: Collection[Bounds]) -> Bounds:
    totals, bounds, lost, hopeless, weighted, rounded, closed = zip(
        *(vars(length).values() for length in lengths), strict=True
    )
    return Bounds(
        sum(totals),
        weighted_sum(bounds, repeat(1)),
        sorted(chain(*lost)),
        any(hopeless),
        weighted_total=None if None in weighted else weighted_sum(weighted, repeat(1)),
        rounded=any(rounded),
        _closed=all(closed),
    )


@dataclass(frozen=True)
class SearchResult(Bounds):
    """The best tree found, with bounds for the whole and for each length.

    first    the given opener. The bounds then hold only for trees that open with it.
    opening  the same, with any further words that were fixed
    stopped  what cut the search short, if anything did: "time_limit", "interrupt", "terminated",
             "hangup", "scheduler_lost", "workers_lost", "out_of_memory" or "no_compiler"
    history  the turns that were given. The model and all figures start after them.
    worst    where the aim was the least worst case, the tree's. `worst_proven` says whether no
             tree has a lower one, and the bounds hold for trees with no higher.
    figures  what `evaluate` gives for the model, as the search has had every round played
    """

    model: Model
    lengths: dict[int, Bounds]
    first: str | None
    stopped: str | None
    _: KW_ONLY
    history: tuple[tuple[str, str], ...] = ()
    opening: tuple[str, ...] = ()
    worst: int | None = None
    worst_proven: bool = False
    figures: Figures | None = field(default=None, repr=False, compare=False)

    @property
    def proven(self) -> bool:
        """Whether the tree wins every round, and no tree that does so is better."""
        return self._is_least and (self.worst is None or self.worst_proven)

    @property
    def query(self) -> str | None:
        """What the tree asks first; None if there are several lengths, each with its own."""
        return self.model.path(self.model.secrets[0])[0] if len(self.lengths) == 1 else None

    def __str__(self) -> str:
        bound_of = " for the weighted total" if self._is_weighted else ""
        bound = f"{format_weight(self.lower_bound)}{bound_of}{self._among}"
        lines = {
            "After": self._after,
            "Next query": str(self.query) if self.history else "",
            # The bound is on trees that win every round. With none, it would only mislead.
            "Lower bound": "" if self.impossible else bound,
            "Result": super().__str__() + self._among + self._least_worst,
            "Limit": self._too_few if self.impossible else "",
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
        figures: dict[str, Any] = {"lengths": lengths, "first": self.first, "stopped": self.stopped}
        if self.history:
            figures |= {"history": list(map(list, self.history)), "query": self.query}
        if len(self.opening) > 1:
            figures["opening"] = list(self.opening)
        if self.worst is not None:
            figures["worst_proven"] = self.worst_proven
        return super().to_dict() | figures

    @property
    def _among(self) -> str:
        words = " then ".join(self.opening) or self.first  # An older pickle has no opening.
        return f", among trees that open with {words}" if words else ""

    @property
    def _after(self) -> str:
        return ", ".join(f"{query}={one_line(response)}" for query, response in self.history)

    @property
    def _too_few(self) -> str:
        limit = self.model.problem.max_queries + len(self.history)
        return f"{counted(limit, 'query')}; a higher one may win every round"

    @property
    def _least_worst(self) -> str:
        if self.worst is None:
            return ""
        least = "proven least" if self.worst_proven else "not proven least"
        return f", for a worst case of {self.worst}, which is {least}"

    def _verdict(self) -> str:
        """Whether the search ran to its end, what it found, and what that is worth."""
        stop = f"Stopped {CAUSES[self.stopped].words}. " if self.stopped else ""
        if self.stopped == "interrupt":  # In a notebook that is a button, not Ctrl-C.
            stop = "Interrupted. "
        worth = super().__str__()
        if self.lost:
            worth = f"{counted(len(self.lost), 'round')} lost: {worth}"
        elif not self._is_least:
            worth = f"not proven: {worth} (lower bound {format_weight(self.lower_bound)})"
        total = f"Total {self.total:,}"
        if self.weighted_total is not None:
            total = f"Weighted total {format_weight(self.weighted_total)} (plain {self.total:,})"
        after = f" After {self._after}, ask {self.query}." if self.history else ""
        return f"{stop}{total}, {worth}{self._among}{self._least_worst}.{after}"

    def _by_length(self) -> TextTable:
        columns = {"total": "total", "bound": "lower_bound"}
        if self._is_weighted:
            columns = {"total": "total", "weighted": "weighted_total", "its bound": "lower_bound"}
        rows = [
            (
                str(length),
                *(format_weight(getattr(bounds, name)) for name in columns.values()),
                str(bounds),
            )
            for length, bounds in self.lengths.items()
        ]
        return TextTable(("length", *columns, ""), rows, left=(1 + len(columns),))
