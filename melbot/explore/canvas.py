"""What the pictures share: axes, colours, and text that stays text."""

from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from melbot.explore.extra import from_extra

if TYPE_CHECKING:
    from matplotlib.axes import Axes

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


def row_axes(ax: "Axes | None", labels: list[str]) -> "Axes":
    """Axes with a labelled row for each bar, from the top down."""
    label_inches = max(map(cell_len, labels)) * 10 * LETTER_WIDTH / POINTS_PER_INCH
    ax = axes(ax, (5.5 + label_inches, 1.4 + 0.26 * len(labels)))
    ax.set_yticks(range(len(labels)), labels, **WORDS)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    return ax


def caption(ax: "Axes", title: str, x: str, y: str) -> "Axes":
    ax.set_title(title, loc="left", **LITERAL)
    ax.set(xlabel=x, ylabel=y)
    return ax


def whole_ticks(ax: "Axes", axis: Any) -> None:
    ax.locator_params(axis=axis, integer=True, min_n_ticks=1)


def log_ticks(axis: Any) -> None:
    """Plain numbers on a logarithmic axis, where matplotlib would write powers of ten."""
    from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,)))
    axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    axis.set_minor_formatter(NullFormatter())
