"""Charts of splits, rounds and comparisons. Each draws on `ax`, or a new figure, and returns it."""

from collections import Counter
from collections.abc import Iterable
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.cells import cell_len

from melbot.comparing.comparison_tables import Comparison, Comparisons, by_dictionary
from melbot.core.checks import bad_option, is_whole
from melbot.evaluation import Figures, Grade, evaluate
from melbot.evaluation.figures import format_chance
from melbot.explore.extra import from_extra
from melbot.explore.splits import Splits
from melbot.explore.tallies import average_by_length, average_sizes, beside, chances_by
from melbot.model.model import ModelLike, as_model, forfeits, openings_of
from melbot.model.outline import all_branches
from melbot.problem import Position
from melbot.text import counted, one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_GROUPS = 200
ROW_INCHES = 0.26
BAR_FONT_SIZE = 9
# One more than there are colours, so that a pair of the two takes long to come round again.
MARKERS = "osD^vPX"
# What the panels of a trade-off set against the queries: the figure, its name and its axis.
COSTS = [
    ("fit_seconds", "Time", "Training time (seconds)"),
    ("pickle_bytes", "Size", "Pickle size (bytes)"),
]
LOG_RANGE = 5  # Over a narrower range, a logarithmic axis would have too few ticks.

# Okabe and Ito's palette, whose colours stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE = PALETTE = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#56B4E9",
    "#CC79A7",
)
INK, GREY, PALE = "#222222", "#666666", "#E4F1FA"

# For users' words, in which a dollar sign or a backslash is no mathematics.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
WORDS: dict[str, Any] = {**LITERAL, "family": "monospace"}

# The width of a monospaced letter, as a share of the font's size.
LETTER_WIDTH = 0.61
POINTS_PER_INCH = 72


def plot_split(
    splits: Splits | ModelLike, query: str | None = None, *, top: int = 15, ax: "Axes | None" = None
) -> "Axes":
    """The sizes of the `top` largest groups that `query`, by default the tree's choice, makes.

    With weights it shows the likeliest groups: a bar is a probability, and is labelled with the
    size too.

    A model stands for the start of its commonest length. `top` is at most 200.
    """
    if not is_whole(top, 1, MAX_GROUPS):
        raise bad_option("top", top, f"a whole number from 1 to {MAX_GROUPS}")
    splits = as_splits(splits)
    groups = splits.groups(query)
    shown, rest = groups[:top], groups[top:]
    weighted, problem = bool(splits.model.weights), splits.model.problem
    lengths = shown["probability" if weighted else "size"]
    labels = [
        beside(problem, "1, the win" if wins else f"{size:,}", length)
        for size, wins, length in zip(shown["size"], shown["wins"], lengths, strict=True)
    ]
    colours = np.where(shown["wins"], ORANGE, BLUE)
    ax = _bars_in_rows(ax, shown["response"], lengths, colours, labels)
    measure = _measure(ax.xaxis, weighted, "Candidates")
    ax.margins(x=0.35 if weighted else 0.2)
    made = f"{counted(groups['size'].sum(), 'candidate')} in {counted(len(groups), 'group')}"
    unseen = f" (not shown: {rest['size'].sum():,} in {counted(len(rest), 'group')})"
    title = one_line(f"{groups.attrs['query']}: {made}")
    return _caption(ax, title, measure + unseen * bool(len(rest)), "Response")


def plot_spread(played: ModelLike | Figures, *, ax: "Axes | None" = None) -> "Axes":
    """How many rounds take each number of queries, for a model or for the figures of any player.

    Won and lost rounds stand apart. With weights, a bar is a probability.
    """
    score, ax = _score(played), axes(ax)
    kinds = [(each.queries, each.won) for each in score.rounds]
    tally = chances_by(score, kinds) if score.weights else Counter(kinds)
    queries = list(score.spread)
    won, lost = (np.array([tally[count, wins] for count in queries]) for wins in (True, False))
    bars = ax.bar(queries, won, color=BLUE, label="Won")
    if score.lost:
        bars = ax.bar(queries, lost, bottom=won, color=ORANGE, hatch="//", label="Lost")
        _legend_beside(ax)
    labels = map(format_chance if score.weights else "{:,}".format, won + lost)
    _label_bars(ax, queries, bars, list(labels))
    ax.set_ylim(0, 1.22 * max(won + lost))
    title = f"{counted(len(score.rounds), 'round')}, {score.average:.3f} queries on average"
    if score.weights:
        title += f", {score.weighted_average:.3f} weighted"
    measure = _measure(ax.yaxis, bool(score.weights), "Rounds")
    return _caption(ax, title, "Queries in the round", measure)


def plot_lengths(played: ModelLike | Figures, *, ax: "Axes | None" = None) -> "Axes":
    """The average queries for the secrets of each length, for a model or any player's figures.

    With weights, the average goes by them.
    """
    score, ax = _score(played), axes(ax)
    averages = average_by_length(score)
    bars = ax.bar(list(averages), list(averages.values()), color=BLUE)
    ax.margins(y=0.18)
    _label_bars(ax, list(averages), bars, [f"{average:.2f}" for average in averages.values()])
    average = f"{_average(score.weights)} queries"
    return _caption(ax, "Queries by word length", "Letters in the secret", average)


def plot_candidates(model: ModelLike, *, ax: "Axes | None" = None) -> "Axes":
    """How many candidates are left by depth, in the rounds that go on: at most, and on average.

    With weights, the average goes by them.
    """
    model = as_model(model)
    openings, ax = openings_of(model), axes(ax)
    # Of the nodes at one depth, the largest comes last, and stays.
    sizes = sorted((branch.depth, len(branch.candidates)) for branch in all_branches(openings))
    most = list(dict(sizes).values())
    ax.plot(most, "s--", color=VERMILION, label="At most")
    ax.plot(list(average_sizes(openings).values()), "o-", color=BLUE, label=_average(model.weights))
    ax.set(yscale="log", ylim=(0.8, 1.5 * most[0]))
    _log_ticks(ax.yaxis)
    _tick_each(ax, list(range(len(most))))
    ax.legend(frameon=False)
    return _caption(ax, "Candidates in the rounds that go on", "Queries asked", "Candidates")


def plot_path(model: ModelLike, secret: str, *, ax: "Axes | None" = None) -> "Axes":
    """One round: each query, its response, and how many candidates there were before it.

    With weights, it also gives the chance that the secret had among them.
    """
    model = as_model(model)
    secret = model.problem.spelt(secret)
    path = model.path(secret)
    position, left = Position(model.problem, len(secret)), []
    for query in path:
        left.append(position.candidates)
        position = position.after(query, model.rules.respond(query, secret))
    turns = [" → ".join(turn) for turn in position.history]
    colours = [ORANGE if query == secret else BLUE for query in path]
    end = "won in" if secret in path else "lost after"
    if forfeits(model, secret):
        turns.append("(an index outside the list)")
        left.append(position.candidates)
        colours.append(GREY)
        end = "forfeited after"
    problem, sizes = model.problem, list(map(len, left))
    labels = [beside(problem, f"{len(words):,}", problem.chances(words)[secret]) for words in left]
    ax = _bars_in_rows(ax, turns, sizes, colours, labels)
    ax.set(xscale="log", xlim=(0.7, (10 if model.weights else 3) * sizes[0]))
    _log_ticks(ax.xaxis)
    title = one_line(f"{secret}: {end} {counted(len(path), 'query', 'queries')}")
    measure = "Candidates before the query" + ", and the secret's chance" * bool(model.weights)
    return _caption(ax, title, measure, "Turn")


def plot_tradeoff(
    comparison: Comparison | Comparisons, *, ax: "Axes | Iterable[Any] | None" = None
) -> "Axes":
    """Average queries, weighted if they were, against training time and against pickle size.

    Each dictionary of a `compare` gets those two panels, and the first is returned. `ax` may be
    a pair of axes, or a pair for each dictionary. A saved model also has a line at its level.
    """
    tables = by_dictionary(comparison)
    rows = next(iter(tables.values())).rows
    if ax is None:
        # In inches: two panels, and a legend with room for each name's letters and line.
        width = 9.5 + 0.08 * max(len(row.name) for row in rows)
        height = max(3.8, 0.8 + 0.22 * len(rows)) * len(tables)
        ax = _new_axes((width, height), len(tables), len(COSTS))
    panels = np.atleast_2d(np.array(ax))
    for (place, table), pair in zip(tables.items(), panels, strict=False):
        average = f"{_average(table.is_weighted)} queries"
        for panel, (cost, name, axis) in zip(pair, COSTS, strict=False):
            points = _plot_cost(axes(panel), table.rows, cost)
            _caption(panel, one_line(f"{place}{name} against queries"), axis, average)
        # The names go in afterwards, as some versions drop a label that starts with an underscore.
        _legend_beside(panel, handles=points, labels=["?"] * len(points))
        for text, row in zip(panel.get_legend().get_texts(), table.rows, strict=True):
            text.set(text=one_line(row.name + _remark(row.figures)), **LITERAL)
    return panels[0, 0]


def _plot_cost(ax: "Axes", rows: Iterable[Grade], cost: str) -> list[Any]:
    """A point for each row, which is empty if the row lacks that figure."""
    points = []
    for row, marker, colour in zip(rows, cycle(MARKERS), cycle(PALETTE)):
        if row.figures and row.figures.pickle_bytes:
            spent, queries = getattr(row.figures, cost) or np.nan, row.figures.expected
            points += ax.plot(spent, queries, marker, color=colour, ms=8)
            if row.kind == "model":
                ax.axhline(queries, color=colour, linestyle=":")
        else:
            points += ax.plot([], [], linestyle="none")
    ax.ticklabel_format(useOffset=False, style="plain")
    ax.locator_params(axis="x", nbins=5)
    if ax.dataLim.x1 > LOG_RANGE * ax.dataLim.x0 > 0:
        ax.set_xscale("log")
        _log_ticks(ax.xaxis)
    ax.grid(color=GREY, alpha=0.15)
    return points


def as_splits(place: Splits | ModelLike) -> Splits:
    """A model stands for its largest node."""
    return place if isinstance(place, Splits) else Splits(place)


def axes(ax: "Axes | None", size: tuple[float, float] = (6.4, 3.8)) -> "Axes":
    """The user's axes, or those of a new figure of this size in inches."""
    ax = ax or _new_axes(size)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _new_axes(size: tuple[float, float], *grid: int) -> Any:
    with from_extra("matplotlib"):
        from matplotlib import pyplot
    return pyplot.subplots(*grid, figsize=size, layout="constrained")[1]


def room(ax: "Axes") -> tuple[float, float]:
    """The width and height of the axes, in points."""
    box, points_per_pixel = ax.get_window_extent(), POINTS_PER_INCH / ax.figure.dpi
    return box.width * points_per_pixel, box.height * points_per_pixel


def _bars_in_rows(ax: "Axes | None", rows: Any, lengths: Any, colours: Any, labels: Any) -> "Axes":
    """A bar for each of the `rows`, from the top down, with its label at its end."""
    rows = list(map(one_line, rows))
    name_inches = max(map(cell_len, rows)) * 10 * LETTER_WIDTH / POINTS_PER_INCH
    ax = axes(ax, (5.5 + name_inches, 1.4 + ROW_INCHES * len(rows)))
    ax.set_yticks(range(len(rows)), rows, **WORDS)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.bar_label(ax.barh(range(len(rows)), lengths, color=colours), labels, padding=3)
    return ax


def _measure(axis: Any, weighted: bool, counts: str) -> str:
    """Mark an axis in per cent, or else in whole `counts`, and return its name."""
    from matplotlib.ticker import PercentFormatter

    if weighted:
        axis.set_major_formatter(PercentFormatter(1))
        return "Probability"
    axis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    return counts


def _average(weighted: object) -> str:
    return "Weighted average" if weighted else "Average"


def _caption(ax: "Axes", title: str, x: str, y: str) -> "Axes":
    ax.set_title(title, loc="left", **LITERAL)
    ax.set(xlabel=x, ylabel=y)
    return ax


def _legend_beside(ax: "Axes", **options: Any) -> None:
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1), **options)


def _log_ticks(axis: Any) -> None:
    """Plain numbers on a logarithmic axis, where matplotlib would write powers of ten."""
    from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,)))
    axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axis.set_minor_formatter(NullFormatter())


def _score(played: ModelLike | Figures) -> Figures:
    return played if isinstance(played, Figures) else evaluate(played)


def _remark(figures: Figures | None) -> str:
    if figures is None:
        return " (failed)"
    if not figures.fit_seconds:
        return " (not timed)"
    return f" ({len(figures.lost):,} lost)" if figures.lost else ""


def _label_bars(ax: "Axes", places: list[int], bars: Any, labels: list[str]) -> None:
    """Ticks below upright bars and figures above. All turn on their side if two would touch."""
    _tick_each(ax, places)
    left, right = ax.get_xlim()
    needed = max(map(len, labels)) * LETTER_WIDTH * BAR_FONT_SIZE
    rotation = 90 if needed > room(ax)[0] / (right - left) else 0
    ax.bar_label(bars, labels, padding=3, fontsize=BAR_FONT_SIZE, rotation=rotation)


def _tick_each(ax: "Axes", places: list[int]) -> None:
    ax.set_xticks(range(places[0], places[-1] + 1, 1 + (places[-1] - places[0]) // 20))
    ax.set_xlim(places[0] - 0.8, places[-1] + 0.8)
