"""What `compare` returns, for one dictionary or several, in each format."""

import json
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from melbot.core.errors import MelbotError
from melbot.evaluation.figures import (
    WEIGHTED_FIGURES,
    Figures,
    format_weight,
    format_win_rate,
    seconds,
)
from melbot.evaluation.grades import CSV_FIGURES, Grade, csv_cells, outcome
from melbot.tables import TextTable, csv_text, html_text, latex_text, markdown_text, notebook_html
from melbot.text import counted, one_line

FORMATS = ("table", "csv", "markdown", "latex", "json")
HEADINGS = ["Strategy", "Time (s)", "Size (B)", "Average", "Total", "Worst", "Win rate"]
WEIGHTED_HEADINGS = ["Weighted average", "Weighted total"]
CSV_SETTINGS = ["criterion", "lookahead", "width", "balance"]
# These have a column only where some row uses them.
CSV_RARE_SETTINGS = ["shortlist", "choose"]


class Section(NamedTuple):
    """A table, with a line above it and lines below."""

    caption: str
    table: TextTable
    notes: list[str]

    def text(self, format: str, captioned: bool = True) -> str:
        caption = self.caption if captioned else ""
        if format == "markdown":
            parts = [markdown_text(caption), self.table.markdown(), *map(markdown_text, self.notes)]
        elif format == "latex":
            parts = [latex_text(caption), self.table.latex(), *map(latex_text, self.notes)]
        else:
            parts = [caption, self.table.plain(), "\n".join(self.notes)]
        return "\n\n".join(filter(None, parts)) + "\n"

    def html(self) -> str:
        caption, *notes = (f"<p>{html_text(text)}</p>" for text in (self.caption, *self.notes))
        return "".join([caption, self.table.html(), *notes])


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison:
    """A row for each strategy. `str` gives the table, and a notebook shows it by itself.

    Each of the `rows` is a `Grade`.
    """

    rules: str
    secrets: int
    max_queries: int
    rows: tuple[Grade, ...]

    def render(self, format: str = "table") -> str:
        """The rows as a plain "table", or as "csv", "markdown", "latex" or "json".

        The CSV has full precision, and columns for the settings and the error. The LaTeX is a
        `tabular` that needs no package. Its letters beyond ASCII stay as they are, so other scripts
        need a font that has them.
        """
        _check_format(format)
        if format == "json":
            return json.dumps(self.to_dict()) + "\n"
        if format == "csv":
            columns = _csv_columns(self.rows)
            return csv_text([columns, *(csv_cells(row, columns) for row in self.rows)])
        # A lone table in a document gets its caption from the document's author.
        return self._section().text(format, captioned=format == "table")

    def to_dict(self) -> dict[str, Any]:
        """The comparison as JSON holds it: `rules`, `secrets`, `max_queries` and `rows`.

        A row has `name`, `kind`, `status`, `settings`, `error`, `warnings` and the keys of
        `Figures.to_dict`.
        """
        rows = [
            {"name": row.name, "kind": row.kind, "settings": row.settings, **outcome(row)}
            for row in self.rows
        ]
        return {**vars(self), "rows": rows}

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return notebook_html(self._section().html())

    def _section(self, heading: str = "") -> Section:
        return Section(one_line(heading + self._caption()), self._table(), self._notes())

    def _caption(self) -> str:
        secrets = counted(self.secrets, "secret")
        limit = counted(self.max_queries, "query", "queries")
        return f"{secrets}, {self.rules} rules, at most {limit} a round"

    def _table(self) -> TextTable:
        headings = HEADINGS + WEIGHTED_HEADINGS * _are_weighted(self.rows)
        failed = ["failed", *["-"] * (len(headings) - 2)]
        rows = [[row.name, *(_cells(row.figures) if row.figures else failed)] for row in self.rows]
        return TextTable(headings, rows)

    def _notes(self) -> list[str]:
        """What does not fit in a cell. A label comes first, so that no name can start a line."""
        return [
            one_line(f"{label}: {row.name}: {message}")
            for row in self.rows
            for label, message in [("Failed", row.error), *(("Warning", w) for w in row.warnings)]
            if message
        ]


class Standing(NamedTuple):
    """How far one strategy is from the best on each dictionary, and on the mean one.

    A distance of 0.02 means 2% more queries than the best. It is None where the strategy failed
    or lost more rounds than the best, and then so is the mean.
    """

    name: str
    distances: dict[str, float | None]
    mean_distance: float | None


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparisons:
    """The same strategies on several dictionaries: a `Comparison` under the name of each.

    Each of the `standings` has a strategy's `name`, its `distances` from the best row of each
    dictionary, and their `mean_distance`, in which every dictionary counts alike. A distance of
    0.02 means 2% more queries, by the weights if there are any. The best is one of the rows that
    lose the fewest rounds. A row that loses more has no distance there, and no mean.

    The CSV is one table, with the further columns `dictionary`, `distance` and `mean_distance`. The
    JSON has `dictionaries` and `standings`.
    """

    dictionaries: dict[str, Comparison]

    @property
    def standings(self) -> tuple[Standing, ...]:
        """One for each strategy, in the order of the rows."""
        columns = {name: _distances(each.rows) for name, each in self.dictionaries.items()}
        standings = []
        for at, row in enumerate(next(iter(self.dictionaries.values())).rows):
            distances = {name: column[at] for name, column in columns.items()}
            known = [distance for distance in distances.values() if distance is not None]
            mean = statistics.fmean(known) if len(known) == len(distances) else None
            standings.append(Standing(row.name, distances, mean))
        return tuple(standings)

    def render(self, format: str = "table") -> str:
        """Each dictionary's rows and the standings, in a format of `Comparison.render`."""
        _check_format(format)
        if format == "json":
            return json.dumps(self.to_dict()) + "\n"
        if format == "csv":
            return self._csv()
        return "\n".join(section.text(format) for section in self._sections())

    def to_dict(self) -> dict[str, Any]:
        """The comparisons as JSON holds them."""
        return {
            "dictionaries": {name: each.to_dict() for name, each in self.dictionaries.items()},
            "standings": [standing._asdict() for standing in self.standings],
        }

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return notebook_html(*(section.html() for section in self._sections()))

    def _csv(self) -> str:
        columns = _csv_columns([row for each in self.dictionaries.values() for row in each.rows])
        standings = self.standings
        lines = [
            [name, *csv_cells(row, columns), standing.distances[name], standing.mean_distance]
            for name, each in self.dictionaries.items()
            for row, standing in zip(each.rows, standings, strict=True)
        ]
        return csv_text([["dictionary", *columns, "distance", "mean_distance"], *lines])

    def _sections(self) -> list[Section]:
        sections = [each._section(f"On {name}: ") for name, each in self.dictionaries.items()]
        return [*sections, self._summary()]

    def _summary(self) -> Section:
        rows, standings = [], self.standings
        for at, (strategy, distances, mean) in enumerate(standings):
            cells = [
                _distance_cell(each.rows[at], distances[name])
                for name, each in self.dictionaries.items()
            ]
            rows.append([strategy, *cells, "-" if mean is None else f"{mean:.2%}"])
        is_weighted = any(_are_weighted(each.rows) for each in self.dictionaries.values())
        caption = f"Distance from the best {'weighted average' if is_weighted else 'average'}"
        has_gaps = any(standing.mean_distance is None for standing in standings)
        notes = ["A strategy that fails, or loses more rounds than the best, has no distance."]
        table = TextTable(["Strategy", *self.dictionaries, "Mean"], rows)
        return Section(caption, table, notes if has_gaps else [])


def _distances(rows: Sequence[Grade]) -> list[float | None]:
    """Giving up a round saves queries, so only the rows that lose the fewest are measured."""
    fewest = min((len(row.figures.lost) for row in rows if row.figures), default=0)
    averages = {
        at: figures.weighted_average or figures.average
        for at, row in enumerate(rows)
        if (figures := row.figures) and len(figures.lost) == fewest
    }
    best = min(averages.values(), default=1)
    return [averages[at] / best - 1 if at in averages else None for at in range(len(rows))]


def _distance_cell(row: Grade, distance: float | None) -> str:
    if row.figures is None:
        return "failed"
    lost = f"{len(row.figures.lost):,} lost"
    if distance is None:
        return lost
    return f"{distance:.2%} ({lost})" if row.figures.lost else f"{distance:.2%}"


def _check_format(format: str) -> None:
    if format not in FORMATS:
        raise MelbotError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")


def _are_weighted(rows: Iterable[Grade]) -> bool:
    return any(row.figures and row.figures.weights for row in rows)


def _csv_columns(rows: Sequence[Grade]) -> list[str]:
    used = [name for name in CSV_RARE_SETTINGS if any(name in row.settings for row in rows)]
    columns = ["name", "kind", "status", *CSV_SETTINGS, *used, *CSV_FIGURES, "error", "warnings"]
    return columns + WEIGHTED_FIGURES * _are_weighted(rows)


def _cells(figures: Figures) -> list[str]:
    cells = [
        "-" if figures.fit_seconds is None else seconds(figures.fit_seconds),
        "-" if figures.pickle_bytes is None else f"{figures.pickle_bytes:,}",
        f"{figures.average:.4f}",
        f"{figures.total:,}",
        str(figures.worst),
        format_win_rate(len(figures.lost), len(figures.rounds)).partition(" ")[0],
    ]
    if (total := figures.weighted_total) is not None:
        cells += [f"{figures.weighted_average:.4f}", format_weight(total)]
    return cells
