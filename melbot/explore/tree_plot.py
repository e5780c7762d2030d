"""A picture of a subtree, cut to a readable size.

It is laid out like text, from left to right: x counts monospaced letters, and y counts rows.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, count
from typing import TYPE_CHECKING, Any, NamedTuple

from rich.cells import cell_len

from melbot.core.checks import bad_option, is_whole
from melbot.core.errors import MelbotError
from melbot.explore import plots
from melbot.explore.plots import BLUE, GREY, INK, ORANGE, PALE, SKY, WORDS
from melbot.explore.splits import Splits
from melbot.explore.tallies import beside
from melbot.model.model import ModelLike, has_ended
from melbot.model.outline import Branch
from melbot.text import counted, one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_ROWS = 200
FONT_SIZE = 10
ROW_HEIGHT = 2.15  # in font sizes
BEND = 4  # the letters over which an edge changes rows
FRAME_INCHES = 0.3, 1.1  # the room around the axes


class Kind(NamedTuple):
    """What a box stands for, and its colours."""

    meaning: str
    face: str
    edge: str
    text: str


WINS = Kind("can win at once", BLUE, BLUE, "white")
SPLITS = Kind("asked only to split", "#FFF1D0", ORANGE, INK)
LOST = Kind("the tree stops", "white", GREY, GREY)


class Box(NamedTuple):
    """A node that is shown; or, without a label, a note on the groups that are not.

    `chance` is that of coming here from the top box.
    """

    level: int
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
    splits = plots.as_splits(splits)
    top = splits._branch
    if has_ended(splits.model, splits.candidates[0], splits.history):
        top = Branch(0, top.problem, top.history, top.candidates, "")
    boxes = Layout(top, branches).boxes
    columns, width = _columns(boxes)
    rows = max(box.row for box in boxes) + 1.4
    needed = width * plots.LETTER_WIDTH, rows * ROW_HEIGHT
    ax, font_size = _fitted_axes(ax, needed)
    for box in boxes:
        _draw_box(ax, box, columns[box.level], font_size)
        for child in box.children:
            _draw_edge(ax, box, child, columns, font_size)
    asking = {box.level for box in boxes if box.label and box.kind is not LOST}
    _frame(ax, splits, columns[: len(asking)])
    kinds = [WINS, SPLITS] + [LOST] * any(box.kind is LOST for box in boxes)
    _key(ax, kinds, "candidates, probability" if splits.model.weights else "candidates")
    ax.set(xlim=(-1, width - 1), ylim=(rows - 0.7, -0.7))
    return ax


class Layout:
    """The `boxes` from `top` down. Each end takes the next row, and a parent the middle one."""

    def __init__(self, top: Branch, branches: Sequence[int]) -> None:
        self._problem, self._branches, self._rows = top.problem, branches, count()
        self._chances = self._problem.chances(top.candidates)
        self.boxes: list[Box] = []
        self._place(top, 0, "")

    def _place(self, branch: Branch, level: int, response: str) -> Box:
        if not branch.query:
            return self._box(level, response, "lost", branch.candidates, LOST)
        below = []
        if branch.lost:
            below.append(self._box(level + 1, "a miss", "lost", branch.lost, LOST))
        elif level < len(self._branches):
            groups, shown = sorted(branch.children.values(), key=self._rank), self._branches[level]
            # A note on a single group would take as much room as the group.
            shown += len(groups) == shown + 1 and level + 1 == len(self._branches)
            below = [self._place(group, level + 1, group.response) for group in groups[:shown]]
            if rest := [word for group in groups[shown:] for word in group.candidates]:
                note = f"{len(rest):,} in {counted(len(groups) - shown, 'more group')}"
                note = beside(self._problem, note, self._chance(rest))
                below.append(self._box(level + 1, note, "", rest, SPLITS))
        kind = WINS if branch.wins else SPLITS
        return self._box(level, response, branch.query, branch.candidates, kind, below)

    def _box(
        self,
        level: int,
        response: str,
        text: str,
        words: list[str],
        kind: Kind,
        below: Sequence[Box] = (),
    ) -> Box:
        row = (below[0].row + below[-1].row) / 2 if below else next(self._rows)
        if row >= MAX_ROWS:
            raise MelbotError(f"branches makes a picture of more than the limit of {MAX_ROWS} rows")
        chance = self._chance(words)
        label = text and f"{one_line(text)} ({beside(self._problem, f'{len(words):,}', chance)})"
        self.boxes.append(box := Box(level, one_line(response), label, chance, kind, below, row))
        return box

    def _chance(self, words: list[str]) -> float:
        return math.fsum(self._chances[word] for word in words)

    def _rank(self, group: Branch) -> tuple[float, int, str]:
        return -self._chance(group.candidates), -len(group.candidates), group.response


def _columns(boxes: list[Box]) -> tuple[list[tuple[int, int]], int]:
    """Where the boxes of each level begin and end, and the width of the whole picture."""
    widths = []
    for level in range(max(box.level for box in boxes) + 1):
        nodes = [box for box in boxes if box.level == level and box.label]
        widths.append(max(cell_len(box.response) for box in nodes) + (BEND + 4) * bool(level))
        widths.append(max(cell_len(box.label) for box in nodes) + 1)
    edges = list(accumulate(widths))
    columns = list(zip(edges[::2], edges[1::2], strict=True))
    notes = [box for box in boxes if not box.label]
    ends = [columns[note.level - 1][1] + BEND + 1 + len(note.response) for note in notes]
    return columns, max([edges[-1], *ends]) + 2


def _fitted_axes(ax: "Axes | None", needed: tuple[float, float]) -> tuple["Axes", float]:
    """The axes, and the font size at which a drawing of `needed` font sizes fits them."""
    if ax is None:
        width, height = (side * FONT_SIZE / plots.POINTS_PER_INCH for side in needed)
        size = max(width + FRAME_INCHES[0], 5.5), height + FRAME_INCHES[1]
        return plots.axes(None, size), FONT_SIZE
    room = plots.room(ax)
    return ax, min(FONT_SIZE, room[0] / needed[0], room[1] / needed[1])


def _draw_box(ax: "Axes", box: Box, column: tuple[int, int], font_size: float) -> None:
    if box.label:
        frame = {"boxstyle": "round,pad=0.35", **_colours(box.kind)}
        label = ax.text(column[0] + 0.5, box.row, box.label, va="center", bbox=frame, **WORDS)
        label.set(color=box.kind.text, fontweight="bold", fontsize=font_size)


def _colours(kind: Kind) -> dict[str, Any]:
    return {"facecolor": kind.face, "edgecolor": kind.edge}


def _draw_edge(
    ax: "Axes", box: Box, child: Box, columns: list[tuple[int, int]], font_size: float
) -> None:
    """A curve that is thicker the more rounds follow it, with the response written on it."""
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    (left, start), row = columns[box.level], child.row
    middle, end = start + BEND / 2, start + BEND
    points = [(left + 1, box.row), (start, box.row), (middle, box.row), (middle, row), (end, row)]
    points.append((columns[child.level][0] + 1 if child.label else end + 0.5, row))
    steps = [Path.MOVETO, Path.LINETO, *[Path.CURVE4] * 3, Path.LINETO]
    width = (0.1 + 0.6 * child.chance**0.5) * font_size
    line: dict[str, Any] = {"edgecolor": SKY, "linewidth": width}
    if not child.label:
        line = {"edgecolor": GREY, "linewidth": 0.08 * font_size, "linestyle": ":", "zorder": 0.5}
    ax.add_patch(PathPatch(Path(points, steps), fill=False, **line))
    backing = {"boxstyle": "round,pad=0.35", "facecolor": PALE, "linewidth": 0}
    style = {"color": INK, "bbox": backing} if child.label else {"color": GREY, "style": "italic"}
    ax.text(end + 1, row, child.response, va="center", size=font_size, **style, **WORDS)


def _frame(ax: "Axes", splits: Splits, columns: list[tuple[int, int]]) -> None:
    first = len(splits.history) + 1
    turns = [f"query {first + level}" for level in range(len(columns))]
    ax.set_xticks([(left + right) / 2 for left, right in columns], turns, color=GREY)
    ax.set_yticks([])
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    candidates = counted(len(splits.candidates), "candidate")
    title = f"{splits.model.rules.name}: {candidates} of {counted(splits.length, 'letter')}"
    ax.set_title(one_line(title), loc="left", pad=10, **plots.LITERAL)


def _key(ax: "Axes", kinds: list[Kind], figures: str) -> None:
    from matplotlib.patches import Patch

    ax.legend(
        handles=[Patch(label=kind.meaning, **_colours(kind)) for kind in kinds],
        title=f"Boxes: query ({figures}). Edges: responses.",
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=0,
        ncols=len(kinds),
        frameon=False,
    )
