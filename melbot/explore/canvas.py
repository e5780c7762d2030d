"""What all pictures share: their axes, their colours, and users' words as plain text."""

from typing import TYPE_CHECKING, Any

from melbot.explore.extra import from_extra
from melbot.text import one_line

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
INK, GREY = "#222222", "#666666"

# For users' words, in which a dollar sign or a backslash is no mathematics.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
WORDS: dict[str, Any] = {**LITERAL, "family": "monospace"}

LETTER_POINTS = 6.1  # The width of a monospaced letter at 10 points.
POINTS_PER_INCH = 72


def chart(
    ax: "Axes | None", title: str, x: str = "", y: str = "", size: tuple[float, float] = (6.4, 3.8)
) -> "Axes":
    """The user's axes, or those of a new figure of this size in inches, with these captions."""
    ax = ax or new_axes(size)
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_title(one_line(title), loc="left", **LITERAL)
    ax.set(xlabel=x, ylabel=y)
    return ax


def new_axes(size: tuple[float, float], *grid: int) -> Any:
    with from_extra("matplotlib"):
        from matplotlib import pyplot
    return pyplot.subplots(*grid, figsize=size, layout="constrained")[1]
