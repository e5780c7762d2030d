"""A picture of a subtree, cut to a readable size.

It is laid out like text, from left to right: x counts monospaced letters, and y counts rows.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from rich.cells import cell_len

from melbot.core.checks import bad_option, is_whole
from melbot.core.errors import MelbotError
from melbot.explore.canvas import (
    BLUE,
    GREY,
    INK,
    LETTER_POINTS,
    ORANGE,
    POINTS_PER_INCH,
    SKY,
    WORDS,
    chart,
)
from melbot.explore.splits import Splits, as_splits
from melbot.explore.tallies import beside
from melbot.model.model import ModelLike
from melbot.model.outline import Branch
from melbot.text import counted, one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_ROWS = 200
FONT_SIZE, ROW_POINTS = 10, 21.5
BEND = 4  # the letters over which an edge changes rows
FRAME_INCHES = 0.3, 0.9  # the room around the axes
LEAST_INCHES = 5.5, 0  # The key needs this width.


class Kind(NamedTuple):
    """What a piece of text stands for, its colour, and those of the frame around it."""

    meaning: str
    ink: str
    face: str
    edge: str


WINS = Kind("can win at once", "white", BLUE, BLUE)
SPLITS = Kind("asked only to split", INK, "#FFF1D0", ORANGE)
LOST = Kind("the tree stops", GREY, "white", GREY)
RESPONSE = Kind("", INK, "#E4F1FA", "none")
REMARK = Kind("", GREY, "none", "none")


class Box(NamedTuple):
    """A node that is shown; or, without a label, a note on the groups that are not.

    `chance` is that of coming here from the top box.
    """

    response: str
    label: str
    chance: float
    kind: Kind
    children: Sequence["Box"]
    row: float


def plot_tree(
    splits: Splits | ModelLike, *, branches: Sequence[int] = (4, 3), ax: "Axes | None" = None
) -> "Axes":
    """The tree from a position on, showing the `branches[i]` largest groups at its i-th level.

    Each box holds a query and the number of candidates, and each edge a response. On your own
    `ax`, the text shrinks to fit. With weights it shows the likeliest groups, and their chances.

    A model stands for the start of its commonest length. The picture has at most 200 rows.
    """
    if not isinstance(branches, Sequence) or not all(is_whole(each, 1) for each in branches):
        raise bad_option("branches", branches, "a list of whole numbers from 1, such as [4, 3]")
    splits = as_splits(splits)
    layout = Layout(splits._own or splits._branch, branches)
    drawn = chart(ax, f"{splits.model.rules.name}: {splits._subject}")
    _draw_columns(drawn, layout.top, len(splits.history) + 1)
    _draw_key(drawn, layout.kinds, splits.model.weights)
    width = max(text.get_position()[0] + cell_len(text.get_text()) for text in drawn.texts) + 2
    drawn.axis((-1, width, layout.rows - 0.3, -1.5))
    drawn.set_axis_off()
    inches = np.array([width * LETTER_POINTS, (layout.rows + 1.2) * ROW_POINTS]) / POINTS_PER_INCH
    if ax is None:
        figure: Any = drawn.figure
        figure.set_size_inches(np.maximum(inches + FRAME_INCHES, LEAST_INCHES))
    else:
        scale = min(1, *ax.bbox.size / (inches * ax.figure.dpi))
        for text in ax.texts:
            text.set_fontsize(FONT_SIZE * scale)
    return drawn


class Layout:
    """The boxes from the `top` down. Each end takes the next row, and a parent the middle one."""

    def __init__(self, top: Branch, branches: Sequence[int]) -> None:
        self._problem, self._chances = top.problem, top.problem.chances(top.candidates)
        self.rows, self.kinds = 0, {WINS, SPLITS}
        self.top = self._node(top, branches)

    def _node(self, branch: Branch, branches: Sequence[int]) -> Box:
        if not branch.query:
            return self._box(branch.response, "lost", branch.candidates, LOST)
        below = list(self._groups(branch, *branches)) if branches else []
        if branch.lost:
            below = [self._box("a miss", "lost", branch.lost, LOST)]
        kind = WINS if branch.wins else SPLITS
        return self._box(branch.response, branch.query, branch.candidates, kind, below)

    def _groups(self, branch: Branch, shown: int, *deeper: int) -> Iterator[Box]:
        groups = sorted(branch.children.values(), key=self._rank)
        for group in groups[:shown]:
            yield self._node(group, deeper)
        if rest := [word for group in groups[shown:] for word in group.candidates]:
            note = f"{len(rest):,} in {counted(len(groups) - shown, 'more group')}"
            yield self._box(beside(self._problem, note, self._chance(rest)), "", rest, SPLITS)

    def _box(
        self, response: str, text: str, words: list[str], kind: Kind, below: Sequence[Box] = ()
    ) -> Box:
        row = (below[0].row + below[-1].row) / 2 if below else self.rows
        self.rows += not below
        if self.rows > MAX_ROWS:
            raise MelbotError(f"branches makes a picture of more than the limit of {MAX_ROWS} rows")
        self.kinds.add(kind)
        chance = self._chance(words)
        label = text and f"{text} ({beside(self._problem, f'{len(words):,}', chance)})"
        return Box(one_line(response), one_line(label), chance, kind, below, row)

    def _chance(self, words: list[str]) -> float:
        return math.fsum(self._chances[word] for word in words)

    def _rank(self, group: Branch) -> tuple[float, int, str]:
        return -self._chance(group.candidates), -len(group.candidates), group.response


def _draw_columns(ax: "Axes", top: Box, turn: int) -> None:
    """A column of boxes for each turn, and after it the edges to the next."""
    column, left = [top], 0
    while column:
        following = [child for box in column for child in box.children if child.label]
        right = left + _widest(box.label for box in column) + 1
        next_left = right + BEND + 4 + _widest(box.response for box in following)
        if any(box.kind is not LOST for box in column):
            _write(ax, left, -1, f"query {turn}", REMARK)
        for box in column:
            _write(ax, left, box.row, box.label, box.kind, weight="bold")
            for child in box.children:
                _draw_edge(ax, box, child, (left, right, next_left))
        column, left, turn = following, next_left, turn + 1


def _draw_edge(ax: "Axes", box: Box, child: Box, stops: tuple[int, int, int]) -> None:
    """A curve that is thicker the more rounds follow it, with the response written on it."""
    start, bend, end = stops
    x = np.linspace(start + 1, end if child.label else bend + BEND, 200)
    turned = np.sin(np.interp(x, [bend, bend + BEND], [0, np.pi / 2])) ** 2
    y = box.row + turned * (child.row - box.row)
    if child.label:
        ax.plot(x, y, color=SKY, linewidth=1 + 6 * child.chance**0.5)
    else:
        ax.plot(x, y, ":", color=GREY, linewidth=0.8, zorder=1)
    _write(ax, bend + BEND + 0.5, child.row, child.response, RESPONSE if child.label else REMARK)


def _write(ax: "Axes", x: float, y: float, text: str, kind: Kind, **font: Any) -> None:
    frame = {"boxstyle": "round,pad=0.35", "facecolor": kind.face, "edgecolor": kind.edge}
    ax.text(x, y, text, va="center", size=FONT_SIZE, color=kind.ink, bbox=frame, **font, **WORDS)


def _draw_key(ax: "Axes", kinds: set[Kind], weighted: object) -> None:
    from matplotlib.patches import Patch

    ax.legend(
        handles=[Patch(label=name, fc=face, ec=edge) for name, _, face, edge in sorted(kinds)],
        title=f"Boxes: query (candidates{', probability' if weighted else ''}). Edges: responses.",
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=0,
        ncols=len(kinds),
        frameon=False,
    )


def _widest(texts: Iterable[str]) -> int:
    return max(map(cell_len, texts), default=0)
