"""Looking into trees: split tables, pictures, a widget, comparisons and the report page."""

from typing import TYPE_CHECKING

from melbot.lazy import lazy_names

if TYPE_CHECKING:
    from melbot.explore.comparison import Comparison, compare
    from melbot.explore.page import report_page
    from melbot.explore.plots import (
        plot_candidates,
        plot_lengths,
        plot_path,
        plot_split,
        plot_spread,
        plot_tradeoff,
    )
    from melbot.explore.splits import Cost, Splits
    from melbot.explore.tree_plot import plot_tree
    from melbot.explore.widget import explorer

__all__ = [
    "Comparison",
    "Cost",
    "Splits",
    "compare",
    "explorer",
    "plot_candidates",
    "plot_lengths",
    "plot_path",
    "plot_split",
    "plot_spread",
    "plot_tradeoff",
    "plot_tree",
    "report_page",
]

_HOMES = {
    "Comparison": "comparison",
    "Cost": "splits",
    "Splits": "splits",
    "compare": "comparison",
    "explorer": "widget",
    "plot_candidates": "plots",
    "plot_lengths": "plots",
    "plot_path": "plots",
    "plot_split": "plots",
    "plot_spread": "plots",
    "plot_tradeoff": "plots",
    "plot_tree": "tree_plot",
    "report_page": "page",
}
__getattr__ = lazy_names(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
