"""Looking into trees: split tables, pictures, a widget, comparisons and the report page.

Most of this needs the `explore` extra. Each `plot_` function draws on `ax`, or on a new figure, and
returns the axes. The colours stay apart under the common kinds of colour blindness. For a script
that matplotlib's fonts lack, name a font that has it in `rcParams["font.monospace"]` and
`rcParams["font.sans-serif"]`.
"""

from typing import TYPE_CHECKING

from melbot.lazy import lazy_names

if TYPE_CHECKING:
    from melbot.comparing.comparison import compare
    from melbot.comparing.comparison_tables import Comparison, Comparisons
    from melbot.explore.nodes import node_table
    from melbot.explore.page import report_page
    from melbot.explore.plots import (
        plot_candidates,
        plot_lengths,
        plot_path,
        plot_split,
        plot_spread,
        plot_tradeoff,
    )
    from melbot.explore.regrets import regret
    from melbot.explore.splits import Cost, Optimal, Splits
    from melbot.explore.tree_plot import plot_tree
    from melbot.explore.widget import explorer

__all__ = [
    "Comparison",
    "Comparisons",
    "Cost",
    "Optimal",
    "Splits",
    "compare",
    "explorer",
    "node_table",
    "plot_candidates",
    "plot_lengths",
    "plot_path",
    "plot_split",
    "plot_spread",
    "plot_tradeoff",
    "plot_tree",
    "regret",
    "report_page",
]

__getattr__ = lazy_names(
    __name__,
    {
        "comparing.comparison": "compare",
        "comparing.comparison_tables": "Comparison Comparisons",
        "explore.nodes": "node_table",
        "explore.page": "report_page",
        "explore.plots": "plot_candidates plot_lengths plot_path "
        "plot_split plot_spread plot_tradeoff",
        "explore.regrets": "regret",
        "explore.splits": "Cost Optimal Splits",
        "explore.tree_plot": "plot_tree",
        "explore.widget": "explorer",
    },
)


def __dir__() -> list[str]:
    return __all__
