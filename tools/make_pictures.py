"""Draw the pictures of the README and the docs from real trees. Needs the `explore` extra.

python tools/make_pictures.py [FOLDER]
"""

import sys
from collections import Counter
from pathlib import Path

from matplotlib import pyplot
from matplotlib.figure import Figure

from melbot import Model, evaluate, explore, fit, read_words
from melbot.core.masks import mask
from melbot.explore.canvas import BLUE, ORANGE, SKY
from melbot.search import search

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
# The worked example of docs/explanations.
EXAMPLE = ["bank", "bulb", "burn", "bust", "muck", "neck", "rack", "rock"]


def tree(model: Model) -> Figure:
    explore.plot_tree(explore.Splits(model, length=5), branches=[2, 2, 2])
    return pyplot.gcf()


def charts(model: Model) -> Figure:
    figure, ax = pyplot.subplot_mosaic(
        [["split", "spread"], ["lengths", "candidates"], ["path", "path"]],
        figsize=(12, 9),
        height_ratios=[3, 3, 1.6],
        layout="constrained",
    )
    explore.plot_split(explore.Splits(model, length=5), top=10, ax=ax["split"])
    explore.plot_spread(model, ax=ax["spread"])
    explore.plot_lengths(model, ax=ax["lengths"])
    explore.plot_candidates(model, ax=ax["candidates"])
    explore.plot_path(model, "house", ax=ax["path"])
    return figure


def lookahead() -> Figure:
    figure, axes = pyplot.subplots(2, figsize=(7.5, 7), layout="constrained")
    for ax, opener in zip(axes, ["rack", "bulb"], strict=True):
        model = fit(EXAMPLE, first=opener)
        explore.plot_tree(model, branches=[4, 4, 4], ax=ax)
        ax.set_title(f"Opening with {opener}: total {evaluate(model).total}", loc="left")
    return figure


def floor_under(opener: str) -> int:
    groups = Counter(mask(opener, secret) for secret in EXAMPLE if secret != opener)
    return len(EXAMPLE) + sum(2 * size - 1 for size in groups.values())


def bounds() -> Figure:
    floors = [floor_under(opener) for opener in EXAMPLE]
    totals = [search(EXAMPLE, first=opener, exact=True).total for opener in EXAMPLE]
    budget = evaluate(fit(EXAMPLE, lookahead=0)).total
    figure, ax = pyplot.subplots(figsize=(7.5, 3), layout="constrained")
    ax.axhline(budget, color=ORANGE, linestyle="--", label="the first budget")
    ax.vlines(EXAMPLE, floors, totals, color=SKY)
    ax.plot(EXAMPLE, floors, "o", markersize=13, color=SKY, label="floor")
    ax.plot(EXAMPLE, totals, "o", color=BLUE, label="best total")
    ax.set(xlabel="First query", ylabel="Total", yticks=range(min(floors), max(totals) + 1))
    ax.margins(0.08, 0.15)
    ax.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    return figure


def main(folder: Path) -> None:
    pyplot.switch_backend("agg")
    folder.mkdir(parents=True, exist_ok=True)
    model = fit(read_words("english"))
    tree(model).savefig(folder / "tree.png", dpi=160, bbox_inches="tight", pad_inches=0.2)
    charts(model).savefig(folder / "charts.png", dpi=100, bbox_inches="tight")
    lookahead().savefig(folder / "lookahead.png", dpi=110, bbox_inches="tight", pad_inches=0.2)
    bounds().savefig(folder / "bounds.png", dpi=110, bbox_inches="tight", pad_inches=0.2)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else IMAGES)
