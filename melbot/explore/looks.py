"""What is shown of weights. Figures are worked out alike with and without, and a `Look` picks."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from melbot.evaluation import Figures
from melbot.evaluation.figures import format_chance
from melbot.explore.tallies import average_by_length, weighted_average_by_length
from melbot.problem import Problem


class Series(NamedTuple):
    """One way of counting rounds, which a chart draws as a set of bars or as a line."""

    bar_label: str
    line_label: str
    marker: str
    by_length: Callable[[Figures], dict[int, float]]
    weigh: Callable[[Problem, list[str]], float]


ALIKE = Series("Plain", "On average", "o", average_by_length, lambda _, words: len(words))
BY_WEIGHT = Series(
    "Weighted", "Weighted average", "D", weighted_average_by_length, Problem.weight_of
)


class Look(NamedTuple):
    """The labels and formats of plots and tables. The defaults are for a model without weights."""

    series: tuple[Series, ...] = (ALIKE,)
    bar_width: float = 0.8
    # How far an axis reaches, in its longest bars, so that the labels fit.
    spread_reach: float = 1.22
    path_reach: float = 3
    path_axis: str = "Candidates before the query"
    average_axis: str = "Average queries"
    box_key: str = "candidates"
    first_groups: str = "largest"
    # How a chance is added to a text.
    after_comma: str = "{text}"
    in_brackets: str = "{text}"
    # Columns that only repeat others, and those that push the deciding ones out of the widget.
    redundant: tuple[str, ...] = (
        "probability",
        "likeliest_group",
        "weighted_total",
        "weighted_extra",
    )
    crowding: tuple[str, ...] = ()

    def beside(self, text: str, chance: float) -> str:
        return self.after_comma.format(text=text, chance=format_chance(chance))

    def aside(self, text: str, chance: float) -> str:
        return self.in_brackets.format(text=text, chance=format_chance(chance))

    def listed(self, chances: dict[str, float]) -> list[str]:
        return [self.aside(word, chance) for word, chance in chances.items()]


WEIGHTED = Look(
    series=(ALIKE, BY_WEIGHT),
    bar_width=0.42,
    spread_reach=1.3,
    path_reach=10,
    path_axis="Candidates before the query (the secret's chance)",
    average_axis="Weighted average queries",
    box_key="candidates, probability",
    first_groups="likeliest",
    after_comma="{text}, {chance}",
    in_brackets="{text} ({chance})",
    redundant=(),
    crowding=("candidate", "largest", "expected_size", "total"),
)


def look_for(*weights: Sequence[float] | None) -> Look:
    """The look for the weights of a model, or of several that share a chart.

    >>> look_for(None).beside("3", 0.25), look_for([6, 1, 1]).beside("3", 0.25)
    ('3', '3, 25.0%')
    """
    return WEIGHTED if any(weights) else Look()
