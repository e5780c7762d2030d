"""Charts of splits, rounds and comparisons. Each draws on `ax`, or a new figure, and returns it."""

from collections.abc import Callable, Iterable
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.cells import cell_len

from melbot.comparing.comparison_tables import Comparison, Comparisons, by_dictionary
from melbot.core.checks import check_count
from melbot.evaluation import Figures, Grade, evaluate
from melbot.evaluation.figures import format_chance
from melbot.explore.canvas import (
    BLUE,
    GREY,
    LETTER_POINTS,
    LITERAL,
    ORANGE,
    PALETTE,
    POINTS_PER_INCH,
    VERMILION,
    WORDS,
    chart,
    new_axes,
)
from melbot.explore.splits import Splits, as_splits
from melbot.explore.tallies import (
    average_by_length,
    average_sizes,
    beside,
    group_labels,
    rounds_by_queries,
)
from melbot.model.model import ModelLike, as_model, openings_of, round_of
from melbot.model.outline import all_branches
from melbot.problem import Position
from melbot.text import counted, one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

MAX_GROUPS = 200
ROW_INCHES = 0.26
MOST_TICKS = 20
LABEL_LETTER_POINTS = 5  # The width of a digit in the small font.
# One more than there are colours, so that a pair of the two takes long to come round again.
MARKERS = "osD^vPX"
# What the panels of a trade-off set against the queries: the figure, its name and its axis.
COSTS = [
    ("fit_seconds", "Time", "Training time (seconds)"),
    ("pickle_bytes", "Size", "Pickle size (bytes)"),
]
LOG_RANGE = 5  # Over a narrower range, a logarithmic axis would have too few ticks.

# A bar's name, its length, the label at its end, and whether it stands out.
Bar = tuple[str, float, str, bool]


def plot_split(
    splits: Splits | ModelLike, query: str | None = None, *, top: int = 15, ax: "Axes | None" = None
) -> "Axes":
    """The sizes of the `top` largest groups that `query`, by default the tree's choice, makes.

    With weights it shows the likeliest groups: a bar is a probability, and is labelled with the
    size too.

    A model stands for the start of its commonest length. `top` is at most 200.
    """
    check_count("top", top, MAX_GROUPS)
    splits = as_splits(splits)
    groups, problem = splits.groups(query), splits.model.problem
    shown, rest = groups[:top], groups[top:]
    unseen = f" (not shown: {_in_groups(rest)})" if len(rest) else ""
    measure = ("Probability" if problem.weights else "Candidates") + unseen
    lengths = shown.get("probability", shown["size"])
    bars = zip(shown["response"], lengths, group_labels(problem, shown), shown["wins"], strict=True)
    title = f"{groups.attrs['query']}: {_in_groups(groups)}"
    ax = _bars_in_rows(ax, bars, title, measure, "Response")
    _tally(ax.xaxis, problem.weights)
    return ax


def plot_spread(played: ModelLike | Figures, *, ax: "Axes | None" = None) -> "Axes":
    """How many rounds take each number of queries, for a model or for the figures of any player.

    The lost rounds have a bar of their own. With weights, a bar is a probability.
    """
    score = _score(played)
    title = f"{counted(len(score.rounds), 'round')}, {score.average:.3f} queries on average"
    if score.weights:
        title += f", {score.weighted_average:.3f} weighted"
    measure, label = (
        ("Probability", format_chance) if score.weights else ("Rounds", "{:,.0f}".format)
    )
    ax = chart(ax, title, "Queries in the round", measure)
    _tally(ax.yaxis, score.weights)
    return _upright_bars(ax, rounds_by_queries(score), label)


def plot_lengths(played: ModelLike | Figures, *, ax: "Axes | None" = None) -> "Axes":
    """The average queries for the secrets of each length, for a model or any player's figures.

    With weights, the average goes by them.
    """
    score = _score(played)
    measure = f"{_average(score.weights)} queries"
    ax = chart(ax, "Queries by word length", "Letters in the secret", measure)
    return _upright_bars(ax, average_by_length(score), "{:.2f}".format)


def plot_candidates(model: ModelLike, *, ax: "Axes | None" = None) -> "Axes":
    """How many candidates are left by depth, in the rounds that go on: at most, and on average.

    With weights, the average goes by them.
    """
    model = as_model(model)
    openings = openings_of(model)
    # Of the nodes at one depth, the largest comes last, and stays.
    most = dict(sorted((branch.depth, len(branch.candidates)) for branch in all_branches(openings)))
    ax = chart(ax, "Candidates in the rounds that go on", "Queries asked", "Candidates")
    ax.plot(list(most.values()), "s--", color=VERMILION, label="At most")
    ax.plot(list(average_sizes(openings).values()), "o-", color=BLUE, label=_average(model.weights))
    ax.set(yscale="log", ylim=(0.8, 1.5 * most[1]))
    _log_ticks(ax.yaxis)
    _tally(ax.xaxis)
    ax.legend(frameon=False)
    return ax


def plot_path(model: ModelLike, secret: str, *, ax: "Axes | None" = None) -> "Axes":
    """One round: each query, its response, and how many candidates there were before it.

    With weights, it also gives the chance that the secret had among them.
    """
    model = as_model(model)
    problem, bars = model.problem, []
    secret = problem.spelt(secret)
    path, at = model.path(secret), Position(problem, len(secret))
    for query in round_of(model, secret):
        words, turn = at.candidates, "(an index outside the list)"
        if query:
            at = at.after(query, problem.rules.respond(query, secret))
            turn = " → ".join(at.history[-1])
        label = beside(problem, f"{len(words):,}", problem.chances(words)[secret])
        bars.append((turn, len(words), label, query == secret))
    end = "won in" if secret in path else "lost after"
    title = f"{secret}: {end} {counted(len(path), 'query')}"
    measure = "Candidates before the query" + ", and the secret's chance" * bool(model.weights)
    ax = _bars_in_rows(ax, bars, title, measure, "Turn")
    ax.set_xscale("log")
    ax.set_xlim(left=0.7)
    _log_ticks(ax.xaxis)
    return ax


def plot_tradeoff(
    comparison: Comparison | Comparisons, *, ax: "Axes | Iterable[Any] | None" = None
) -> "Axes":
    """Average queries, weighted if they were, against training time and against pickle size.

    Each dictionary of a `compare` gets those two panels, and the first is returned. `ax` may be
    a pair of axes, or a pair for each dictionary. A saved model also has a line at its level.
    """
    tables = by_dictionary(comparison)
    if ax is None:
        # In inches: two panels, and a legend with room for each name's letters and line.
        rows = next(iter(tables.values())).rows
        width = 9.5 + 0.08 * max(len(row.name) for row in rows)
        height = max(3.8, 0.8 + 0.22 * len(rows))
        ax = new_axes((width, height * len(tables)), len(tables), len(COSTS))
    panels = np.array(ax, ndmin=2)
    for (place, table), pair in zip(tables.items(), panels, strict=False):
        average = f"{_average(table.is_weighted)} queries"
        for panel, (cost, name, axis) in zip(pair, COSTS, strict=False):
            chart(panel, f"{place}{name} against queries", axis, average)
            _plot_cost(panel, table.rows, cost)
        # The names go in afterwards, as matplotlib drops a label that starts with an underscore.
        legend = panel.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
        for text, row in zip(legend.get_texts(), table.rows, strict=True):
            text.set(text=one_line(row.name + _remark(row.figures)), **LITERAL)
    return panels[0, 0]


def _plot_cost(ax: "Axes", rows: Iterable[Grade], cost: str) -> None:
    """A point for each row, which is empty if the row lacks that figure."""
    for row, marker, colour in zip(rows, cycle(MARKERS), cycle(PALETTE)):
        if row.figures and row.figures.pickle_bytes:
            spent, queries = getattr(row.figures, cost) or np.nan, row.figures.expected
            ax.plot(spent, queries, marker, color=colour, markersize=8, label="?")
            if row.kind == "model":
                ax.axhline(queries, color=colour, linestyle=":")
        else:
            ax.plot([], linestyle="none", label="?")
    ax.ticklabel_format(useOffset=False, style="plain")
    ax.locator_params("x", nbins=5)
    if ax.dataLim.x1 > LOG_RANGE * ax.dataLim.x0 > 0:
        ax.set_xscale("log")
        _log_ticks(ax.xaxis)
    ax.grid(color=GREY, alpha=0.15)


def _remark(figures: Figures | None) -> str:
    if figures is None:
        return " (failed)"
    if not figures.fit_seconds:
        return " (not timed)"
    return f" ({len(figures.lost):,} lost)" if figures.lost else ""


def _bars_in_rows(ax: "Axes | None", bars: Iterable[Bar], title: str, x: str, y: str) -> "Axes":
    """A row for each bar, from the top down."""
    keys, lengths, labels, stand_out = zip(*bars, strict=True)
    names, rows = list(map(one_line, keys)), range(len(keys))
    name_inches = max(map(cell_len, names)) * LETTER_POINTS / POINTS_PER_INCH
    ax = chart(ax, title, x, y, size=(6 + name_inches, max(1.4 + ROW_INCHES * len(rows), 2.4)))
    ax.bar_label(ax.barh(rows, lengths, color=np.where(stand_out, ORANGE, BLUE)), labels, padding=3)
    ax.set_yticks(rows, names, **WORDS)
    ax.set(ylim=(len(rows) - 0.4, -0.6), xmargin=0.3)
    return ax


def _upright_bars(ax: "Axes", heights: dict[Any, float], label: Callable[[float], str]) -> "Axes":
    """A bar at each number, with its height above it. One for the "lost" stands after them."""
    names = np.array(list(heights), str)
    places = [len(heights) if key == "lost" else key for key in heights]
    bars = ax.bar(places, list(heights.values()), color=np.where(names == "lost", ORANGE, BLUE))
    ticked = slice(None, None, -1 - len(places) // MOST_TICKS)  # From the end, for the "lost".
    ax.set_xticks(places[ticked], names[ticked])
    ax.set(xlim=(places[0] - 0.8, places[-1] + 0.8), ymargin=0.25)
    labels = list(map(label, heights.values()))
    # All labels turn on their side if two would touch.
    room = ax.bbox.width / ax.figure.dpi * POINTS_PER_INCH / np.ptp(ax.get_xlim())
    is_crowded = max(map(len, labels)) * LABEL_LETTER_POINTS > room
    ax.bar_label(bars, labels, padding=3, size="small", rotation=90 * is_crowded)
    return ax


def _tally(axis: Any, in_per_cent: object = False) -> None:
    """Mark an axis in whole numbers, or in per cent."""
    from matplotlib.ticker import PercentFormatter

    if in_per_cent:
        axis.set_major_formatter(PercentFormatter(1))
    else:
        axis.get_major_locator().set_params(integer=True, min_n_ticks=1)


def _log_ticks(axis: Any) -> None:
    """Plain numbers on a logarithmic axis, where matplotlib would write powers of ten."""
    low, high = axis.get_view_interval()
    if high < 300 * low:
        axis.get_major_locator().set_params(subs=(1, 2, 5))
    axis.set_major_formatter("{x:,.10g}")
    axis.set_minor_formatter("")


def _in_groups(groups: "DataFrame") -> str:
    return f"{counted(groups['size'].sum(), 'candidate')} in {counted(len(groups), 'group')}"


def _average(weighted: object) -> str:
    return "Weighted average" if weighted else "Average"


def _score(played: ModelLike | Figures) -> Figures:
    return played if isinstance(played, Figures) else evaluate(played)
