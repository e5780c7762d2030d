"""Charts of splits, rounds and comparisons. Each draws on `ax`, or a new figure, and returns it."""

from collections import Counter, defaultdict
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from melbot.core.checks import bad_option, is_whole
from melbot.core.errors import MelbotError
from melbot.evaluation import Figures, Score, evaluate
from melbot.explore import canvas
from melbot.explore.canvas import BLUE, GREY, ORANGE, PALETTE, VERMILION
from melbot.explore.splits import Splits, as_splits
from melbot.model import Model
from melbot.model.model import as_model
from melbot.model.outline import outline
from melbot.problem import Position
from melbot.text import counted, one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from melbot.explore.comparison import Comparison

MAX_GROUPS = 200
BAR_FONT_SIZE = 9
# One more than there are colours, so that a pair of the two takes long to come round again.
MARKERS = "osD^vPX"


def plot_split(
    splits: Splits | Model, query: str | None = None, *, top: int = 15, ax: "Axes | None" = None
) -> "Axes":
    """The sizes of the `top` largest groups that `query`, by default the tree's choice, makes."""
    if not is_whole(top, 1, MAX_GROUPS):
        raise bad_option("top", top, f"a whole number from 1 to {MAX_GROUPS}")
    groups = as_splits(splits).groups(query)
    shown, rest = groups[:top], groups[top:]
    ax = canvas.row_axes(ax, [one_line(response) for response in shown["response"]])
    bars = ax.barh(range(len(shown)), shown["size"], color=np.where(shown["wins"], ORANGE, BLUE))
    sizes = zip(shown["size"], shown["wins"], strict=True)
    ax.bar_label(bars, ["1, the win" if wins else f"{size:,}" for size, wins in sizes], padding=3)
    ax.margins(x=0.2)
    canvas.whole_ticks(ax, "x")
    made = f"{counted(groups['size'].sum(), 'candidate')} in {counted(len(groups), 'group')}"
    unseen = f" (not shown: {rest['size'].sum():,} in {counted(len(rest), 'group')})"
    title = one_line(f"{groups.attrs['query']}: {made}")
    return canvas.caption(ax, title, "Candidates" + unseen * bool(len(rest)), "Response")


def plot_spread(played: Model | Score, *, ax: "Axes | None" = None) -> "Axes":
    """How many rounds take each number of queries, for a model or for the figures of any player."""
    score, ax = _score(played), canvas.axes(ax)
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
    canvas.whole_ticks(ax, "y")
    title = f"{counted(len(score.rounds), 'round')}, {score.average:.3f} queries on average"
    return canvas.caption(ax, title, "Queries in the round", "Rounds")


def plot_lengths(played: Model | Score, *, ax: "Axes | None" = None) -> "Axes":
    """The average queries for the secrets of each length."""
    score, ax = _score(played), canvas.axes(ax)
    secrets = Counter(len(each.secret) for each in score.rounds)
    averages = {length: total / secrets[length] for length, total in score.by_length.items()}
    lengths = list(averages)
    bars = ax.bar(lengths, list(averages.values()), color=BLUE)
    ax.margins(y=0.18)
    _tick_each(ax, lengths)
    _label_bars(ax, bars, [f"{average:.2f}" for average in averages.values()])
    return canvas.caption(ax, "Queries by word length", "Letters in the secret", "Average queries")


def plot_candidates(model: Model, *, ax: "Axes | None" = None) -> "Axes":
    """How many candidates are left by depth, in the rounds that go on: at most, and on average."""
    node_sizes = defaultdict(list)
    for opening in outline(as_model(model).problem, model.tree):
        for branch in opening.walk():
            node_sizes[branch.depth - 1].append(len(branch.candidates))
    asked = sorted(node_sizes)
    levels = [node_sizes[count] for count in asked]
    ax = canvas.axes(ax)
    ax.plot(asked, list(map(max, levels)), "s--", color=VERMILION, label="At most")
    # A node is met in as many rounds as it has candidates.
    averages = [np.average(sizes, weights=sizes) for sizes in levels]
    ax.plot(asked, averages, "o-", color=BLUE, label="On average")
    ax.set(yscale="log", ylim=(0.8, 1.5 * max(levels[0])))
    canvas.log_ticks(ax.yaxis)
    _tick_each(ax, asked)
    ax.legend(frameon=False)
    return canvas.caption(ax, "Candidates in the rounds that go on", "Queries asked", "Candidates")


def plot_path(model: Model, secret: str, *, ax: "Axes | None" = None) -> "Axes":
    """One round: each query, its response, and how many candidates there were before it."""
    path = as_model(model).path(secret)
    position, sizes = Position(model.problem, len(secret)), []
    for query in path:
        sizes.append(len(position.candidates))
        position = position.after(query, model.rules.respond(query, secret))
    ax = canvas.row_axes(ax, [one_line(" → ".join(turn)) for turn in position.history])
    colours = [ORANGE if query == secret else BLUE for query in path]
    bars = ax.barh(range(len(path)), sizes, color=colours)
    ax.bar_label(bars, [f"{size:,}" for size in sizes], padding=3)
    ax.set(xscale="log", xlim=(0.7, 3 * sizes[0]))
    canvas.log_ticks(ax.xaxis)
    end = "won in" if path[-1] == secret else "lost after"
    title = one_line(f"{secret}: {end} {counted(len(path), 'query', 'queries')}")
    return canvas.caption(ax, title, "Candidates before the query", "Turn")


def plot_tradeoff(comparison: "Comparison", *, ax: "Axes | None" = None) -> "Axes":
    """Training time against average queries, for the rows of a `compare`."""
    rows = comparison.rows
    times = [row.figures.fit_seconds for row in rows if row.figures and row.figures.fit_seconds]
    if not times:
        raise MelbotError("no row of the comparison has a training time")
    labels = [one_line(row.name + _remark(row.figures)) for row in rows]
    ax = canvas.axes(ax, (5.6 + 0.08 * max(map(len, labels)), max(3.8, 0.8 + 0.22 * len(rows))))
    points = []
    for row, marker, colour in zip(rows, cycle(MARKERS), cycle(PALETTE)):
        if (figures := row.figures) and figures.fit_seconds:
            points += ax.plot(figures.fit_seconds, figures.average, marker, color=colour, ms=8)
        else:
            points += ax.plot([], [], linestyle="none")
    ax.set(xscale="log", xlim=(min(times) / 2.5, max(times) * 2.5))
    canvas.log_ticks(ax.xaxis)
    ax.ticklabel_format(axis="y", useOffset=False)
    ax.grid(color=GREY, alpha=0.15)
    # The names go in afterwards, because some versions drop a label that starts with an underscore.
    legend = ax.legend(points, ["?"] * len(rows), loc="upper left", bbox_to_anchor=(1, 1))
    legend.set_frame_on(False)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=label, **canvas.LITERAL)
    return canvas.caption(ax, "Time against queries", "Training time (seconds)", "Average queries")


def _score(played: Model | Score) -> Score:
    return played if isinstance(played, Score) else evaluate(as_model(played))


def _remark(figures: Figures | None) -> str:
    if figures is None:
        return " (failed)"
    if not figures.fit_seconds:
        return " (not timed)"
    return f" ({len(figures.lost):,} lost)" if figures.lost else ""


def _label_bars(ax: "Axes", bars: Any, labels: list[str]) -> None:
    """Figures above upright bars, turned on their side where they would run into each other."""
    left, right = ax.get_xlim()
    needed = max(map(len, labels)) * canvas.LETTER_WIDTH * BAR_FONT_SIZE
    crowded = needed > canvas.room(ax)[0] / (right - left)
    ax.bar_label(bars, labels, padding=3, fontsize=BAR_FONT_SIZE, rotation=90 if crowded else 0)


def _tick_each(ax: "Axes", places: list[int]) -> None:
    ax.set_xticks(range(places[0], places[-1] + 1, 1 + (places[-1] - places[0]) // 20))
    ax.set_xlim(places[0] - 0.8, places[-1] + 0.8)
