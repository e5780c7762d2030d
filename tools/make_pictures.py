"""Draw the pictures of the README and the docs from real trees. Needs the `explore` extra.

python tools/make_pictures.py [FOLDER]
"""

import sys
from pathlib import Path

from matplotlib import pyplot
from matplotlib.figure import Figure

from melbot import Model, explore, fit, read_words

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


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


def main(folder: Path) -> None:
    pyplot.switch_backend("agg")
    folder.mkdir(parents=True, exist_ok=True)
    model = fit(read_words("english"))
    tree(model).savefig(folder / "tree.png", dpi=160, bbox_inches="tight", pad_inches=0.2)
    charts(model).savefig(folder / "charts.png", dpi=100, bbox_inches="tight")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else IMAGES)
