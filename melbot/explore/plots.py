"""Charts of splits, rounds and comparisons. Each draws on `ax`, or a new figure, and returns it."""

from collections import Counter
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.cells import cell_len

from melbot.core.checks import bad_option, is_whole
from melbot.core.errors import MelbotError
from melbot.evaluation import Figures, Score, evaluate
from melbot.explore.extra import from_extra
from melbot.explore.splits import Splits
from melbot.model.model import ModelLike, as_model, forfeits
from melbot.model.outline import Branch, outline
from melbot.problem import Position
from melbot.text import counted, one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from melbot.evaluation.comparison import Comparison

MAX_GROUPS = 200
BAR_FONT_SIZE = 9
# One more than there are colours, so that a pair of the two takes long to come round again.
MARKERS = "osD^vPX"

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
    """The sizes of the `top` largest groups that `query`, by default the tree's choice, makes."""
    if not is_whole(top, 1, MAX_GROUPS):
        raise bad_option("top", top, f"a whole number from 1 to {MAX_GROUPS}")
    groups = as_splits(splits).groups(query)
    shown, rest = groups[:top], groups[top:]
    ax = _row_axes(ax, [one_line(response) for response in shown["response"]])
    bars = ax.barh(range(len(shown)), shown["size"], color=np.where(shown["wins"], ORANGE, BLUE))
    sizes = zip(shown["size"], shown["wins"], strict=True)
    ax.bar_label(bars, ["1, the win" if wins else f"{size:,}" for size, wins in sizes], padding=3)
    ax.margins(x=0.2)
    _whole_ticks(ax, "x")
    made = f"{counted(groups['size'].sum(), 'candidate')} in {counted(len(groups), 'group')}"
    unseen = f" (not shown: {rest['size'].sum():,} in {counted(len(rest), 'group')})"
    title = one_line(f"{groups.attrs['query']}: {made}")
    return _caption(ax, title, "Candidates" + unseen * bool(len(rest)), "Response")


def plot_spread(played: ModelLike | Score, *, ax: "Axes | None" = None) -> "Axes":
    """How many rounds take each number of queries, for a model or for the figures of any player."""
    score, ax = _score(played), axes(ax)
    queries, rounds = list(score.spread), np.array(list(score.spread.values()))
    losses = Counter(each.queries for each in score.rounds if not each.won)
    lost = np.array([losses[count] for count in queries])
    bars = ax.bar(queries, rounds - lost, color=BLUE, label="Won")
    if losses:
        bars = ax.bar(queries, lost, bottom=rounds - lost, color=ORANGE, hatch="//", label="Lost")
        ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    ax.set_ylim(0, rounds.max() * 1.22)
    _tick_each(ax, queries)
    _label_bars(ax, bars, [f"{count:,}" for count in rounds])
    _whole_ticks(ax, "y")
    title = f"{counted(len(score.rounds), 'round')}, {score.average:.3f} queries on average"
    return _caption(ax, title, "Queries in the round", "Rounds")


def plot_lengths(played: ModelLike | Score, *, ax: "Axes | None" = None) -> "Axes":
    """The average queries for the secrets of each length."""
    score, ax = _score(played), axes(ax)
    averages = average_by_length(score)
    lengths = list(averages)
    bars = ax.bar(lengths, list(averages.values()), color=BLUE)
    ax.margins(y=0.18)
    _tick_each(ax, lengths)
    _label_bars(ax, bars, [f"{average:.2f}" for average in averages.values()])
    return _caption(ax, "Queries by word length", "Letters in the secret", "Average queries")


def plot_candidates(model: ModelLike, *, ax: "Axes | None" = None) -> "Axes":
    """How many candidates are left by depth, in the rounds that go on: at most, and on average."""
    model = as_model(model)
    levels = sizes_by_depth(outline(model.problem, model.tree))
    asked = list(range(len(levels)))
    ax = axes(ax)
    ax.plot(asked, list(map(max, levels)), "s--", color=VERMILION, label="At most")
    ax.plot(asked, list(map(average_size, levels)), "o-", color=BLUE, label="On average")
    ax.set(yscale="log", ylim=(0.8, 1.5 * max(levels[0])))
    _log_ticks(ax.yaxis)
    _tick_each(ax, asked)
    ax.legend(frameon=False)
    return _caption(ax, "Candidates in the rounds that go on", "Queries asked", "Candidates")


def plot_path(model: ModelLike, secret: str, *, ax: "Axes | None" = None) -> "Axes":
    """One round: each query, its response, and how many candidates there were before it."""
    model = as_model(model)
    path = model.path(secret)
    position, sizes = Position(model.problem, len(secret)), []
    for query in path:
        sizes.append(len(position.candidates))
        position = position.after(query, model.rules.respond(query, secret))
    turns = [one_line(" → ".join(turn)) for turn in position.history]
    colours = [ORANGE if query == secret else BLUE for query in path]
    end = "won in" if secret in path else "lost after"
    if forfeits(model, secret):
        turns.append("(an index outside the list)")
        sizes.append(len(position.candidates))
        colours.append(GREY)
        end = "forfeited after"
    ax = _row_axes(ax, turns)
    bars = ax.barh(range(len(turns)), sizes, color=colours)
    ax.bar_label(bars, [f"{size:,}" for size in sizes], padding=3)
    ax.set(xscale="log", xlim=(0.7, 3 * sizes[0]))
    _log_ticks(ax.xaxis)
    title = one_line(f"{secret}: {end} {counted(len(path), 'query', 'queries')}")
    return _caption(ax, title, "Candidates before the query", "Turn")


def plot_tradeoff(comparison: "Comparison", *, ax: "Axes | None" = None) -> "Axes":
    """Training time against average queries, for the rows of a `compare`."""
    rows = comparison.rows
    times = [row.figures.fit_seconds for row in rows if row.figures and row.figures.fit_seconds]
    if not times:
        raise MelbotError("no row of the comparison has a training time")
    labels = [one_line(row.name + _remark(row.figures)) for row in rows]
    ax = axes(ax, (5.6 + 0.08 * max(map(len, labels)), max(3.8, 0.8 + 0.22 * len(rows))))
    points = []
    for row, marker, colour in zip(rows, cycle(MARKERS), cycle(PALETTE)):
        if (figures := row.figures) and figures.fit_seconds:
            points += ax.plot(figures.fit_seconds, figures.average, marker, color=colour, ms=8)
        else:
            points += ax.plot([], [], linestyle="none")
    ax.set(xscale="log", xlim=(min(times) / 2.5, max(times) * 2.5))
    _log_ticks(ax.xaxis)
    ax.ticklabel_format(axis="y", useOffset=False)
    ax.grid(color=GREY, alpha=0.15)
    # The names go in afterwards, because some versions drop a label that starts with an underscore.
    legend = ax.legend(points, ["?"] * len(rows), loc="upper left", bbox_to_anchor=(1, 1))
    legend.set_frame_on(False)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=label, **LITERAL)
    return _caption(ax, "Time against queries", "Training time (seconds)", "Average queries")


def as_splits(place: Splits | ModelLike) -> Splits:
    """A model stands for its largest node."""
    return place if isinstance(place, Splits) else Splits(place)


def average_by_length(score: Score) -> dict[int, float]:
    secrets = Counter(len(played.secret) for played in score.rounds)
    return {length: total / secrets[length] for length, total in score.by_length.items()}


def sizes_by_depth(openings: list[Branch]) -> list[list[int]]:
    """The number of candidates at each node, level by level."""
    sizes, level = [], openings
    while level:
        sizes.append([len(branch.candidates) for branch in level])
        level = [child for branch in level for child in branch.children.values()]
    return sizes


def average_size(sizes: list[int]) -> float:
    """On average over rounds: a node is met in as many as it has candidates."""
    return sum(size * size for size in sizes) / sum(sizes)


def axes(ax: "Axes | None", size: tuple[float, float] = (6.4, 3.8)) -> "Axes":
    """The user's axes, or those of a new figure of this size in inches."""
    if ax is None:
        with from_extra("matplotlib"):
            from matplotlib import pyplot
        ax = pyplot.subplots(figsize=size, layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def room(ax: "Axes") -> tuple[float, float]:
    """The width and height of the axes, in points."""
    box, points_per_pixel = ax.get_window_extent(), POINTS_PER_INCH / ax.figure.dpi
    return box.width * points_per_pixel, box.height * points_per_pixel


def _row_axes(ax: "Axes | None", labels: list[str]) -> "Axes":
    """Axes with a labelled row for each bar, from the top down."""
    label_inches = max(map(cell_len, labels)) * 10 * LETTER_WIDTH / POINTS_PER_INCH
    ax = axes(ax, (5.5 + label_inches, 1.4 + 0.26 * len(labels)))
    ax.set_yticks(range(len(labels)), labels, **WORDS)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    return ax


def _caption(ax: "Axes", title: str, x: str, y: str) -> "Axes":
    ax.set_title(title, loc="left", **LITERAL)
    ax.set(xlabel=x, ylabel=y)
    return ax


def _whole_ticks(ax: "Axes", axis: Any) -> None:
    ax.locator_params(axis=axis, integer=True, min_n_ticks=1)


def _log_ticks(axis: Any) -> None:
    """Plain numbers on a logarithmic axis, where matplotlib would write powers of ten."""
    from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,)))
    axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    axis.set_minor_formatter(NullFormatter())


def _score(played: ModelLike | Score) -> Score:
    return played if isinstance(played, Score) else evaluate(played)


def _remark(figures: Figures | None) -> str:
    if figures is None:
        return " (failed)"
    if not figures.fit_seconds:
        return " (not timed)"
    return f" ({len(figures.lost):,} lost)" if figures.lost else ""


def _label_bars(ax: "Axes", bars: Any, labels: list[str]) -> None:
    """Figures above upright bars, turned on their side where they would run into each other."""
    left, right = ax.get_xlim()
    needed = max(map(len, labels)) * LETTER_WIDTH * BAR_FONT_SIZE
    crowded = needed > room(ax)[0] / (right - left)
    ax.bar_label(bars, labels, padding=3, fontsize=BAR_FONT_SIZE, rotation=90 if crowded else 0)


def _tick_each(ax: "Axes", places: list[int]) -> None:
    ax.set_xticks(range(places[0], places[-1] + 1, 1 + (places[-1] - places[0]) // 20))
    ax.set_xlim(places[0] - 0.8, places[-1] + 0.8)
