"""What `compare` returns, for one dictionary or several, in each format."""

import json
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from melbot.core.checks import bad_option
from melbot.evaluation.figures import (
    WEIGHTED_FIGURES,
    Figures,
    format_weight,
    format_win_rate,
    seconds,
)
from melbot.evaluation.grades import CSV_FIGURES, Grade, csv_record, csv_table, outcome
from melbot.tables import TextTable, html_text, latex_text, markdown_text, notebook_html
from melbot.text import counted, one_line

Block = str | TextTable  # A paragraph or a table.
Record = dict[str, Any]

# How each format writes a paragraph, and a table.
WRITERS: dict[str, tuple[Callable[[str], str], Callable[[TextTable], str]]] = {
    "table": (str, TextTable.plain),
    "markdown": (markdown_text, TextTable.markdown),
    "latex": (latex_text, TextTable.latex),
    "html": (lambda text: f"<p>{html_text(text)}</p>", TextTable.html),
}
HEADINGS = ["Strategy", "Time (s)", "Size (B)", "Average", "Total", "Worst", "Win rate"]
# The figure that each ratio divides. Totals differ by little, so theirs needs more places.
RATIOS = {"time_ratio": "fit_seconds", "size_ratio": "pickle_bytes", "queries_ratio": "expected"}
RATIO_FORMATS = ",.2f", ",.2f", ".4f"
CSV_COLUMNS = [
    *("name", "kind", "status", "criterion", "lookahead", "width", "balance", *CSV_FIGURES),
    *("error", "warnings", "memory_bytes"),
]


class Tabulated:
    """Whatever is made of paragraphs and tables for a reader, and of records for a program."""

    to_dict: Callable[..., Record]
    _records: Callable[..., Iterator[Record]]
    _blocks: Callable[..., Iterator[Block]]

    def render(self, format: str = "table") -> str:
        """The rows as a plain "table", or as "csv", "markdown", "latex", "html" or "json".

        The CSV has full precision, and columns for the settings and the error. In LaTeX each table
        is a `tabular` that needs no package. Its letters beyond ASCII stay as they are, so other
        scripts need a font that has them.
        """
        if format == "json":
            return json.dumps(self.to_dict()) + "\n"
        if format == "csv":
            return csv_table(list(self._records()))
        if format not in WRITERS:
            raise bad_option("format", format, "one of table, csv, markdown, latex, html, json")
        paragraph, table = WRITERS[format]
        # A lone table in a document gets its caption from the document's author.
        blocks = self._blocks(captioned=format in ("table", "html"))
        texts = (paragraph(one_line(b)) if isinstance(b, str) else table(b) for b in blocks)
        return "\n\n".join(texts) + "\n"

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        return notebook_html(self.render("html"))


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison(Tabulated):
    """A row for each strategy. `str` gives the table, and a notebook shows it by itself.

    Each of the `rows` is a `Grade`. A second table divides each row's time, size and queries by
    those of the first row that did not fail.
    """

    rules: str
    secrets: int
    max_queries: int
    rows: tuple[Grade, ...]

    def to_dict(self) -> Record:
        """The comparison as JSON holds it: `rules`, `secrets`, `max_queries` and `rows`.

        A row has `name`, `kind`, `status`, `settings`, `error`, `warnings`, the keys of
        `Figures.to_dict`, a submission's `memory_bytes`, and `time_ratio`, `size_ratio` and
        `queries_ratio`. The last goes by the weights, if there are any.
        """
        rows = [
            {"name": row.name, "kind": row.kind, "settings": row.settings, **outcome(row)}
            | {"memory_bytes": row.memory_bytes, **self._ratios(row)}
            for row in self.rows
        ]
        return {**vars(self), "rows": rows}

    @property
    def is_weighted(self) -> bool:
        """Whether the rows were scored by weights."""
        return any(row.figures and row.figures.weights for row in self.rows)

    def _ratios(self, row: Grade) -> dict[str, float | None]:
        first = next((each.figures for each in self.rows if each.figures), None)
        ratios = {}
        for name, figure in RATIOS.items():
            own, yardstick = getattr(row.figures, figure, None), getattr(first, figure, None)
            ratios[name] = own and yardstick and own / yardstick
        return ratios

    def _records(self) -> Iterator[Record]:
        for row in self.rows:
            columns = [*CSV_COLUMNS, *WEIGHTED_FIGURES * self.is_weighted, *row.settings]
            yield csv_record(row, columns) | self._ratios(row)

    def _blocks(self, captioned: bool, heading: str = "") -> Iterator[Block]:
        if captioned:
            limit = counted(self.max_queries, "query")
            secrets = counted(self.secrets, "secret")
            yield f"{heading}{secrets}, {self.rules} rules, at most {limit} a round"
        headings = HEADINGS + ["Weighted average", "Weighted total"] * self.is_weighted
        failed = ["failed", *["-"] * (len(headings) - 2)]
        rows = [[row.name, *(_cells(row.figures) if row.figures else failed)] for row in self.rows]
        yield TextTable(headings, rows)
        rows = [
            [row.name, *map(_cell, self._ratios(row).values(), RATIO_FORMATS)]
            for row in self.rows
            if row.figures
        ]
        if len(rows) > 1:
            yield TextTable(["Ratio to the first", "Time", "Size", "Queries"], rows)
        # A label comes first, so that no name can start a line.
        for row in self.rows:
            if row.error:
                yield f"Failed: {row.name}: {row.error}"
            for warning in row.warnings:
                yield f"Warning: {row.name}: {warning}"

    def _distances(self) -> list[float | None]:
        """Giving up a round saves queries, so only the rows that lose the fewest are measured."""
        played = [row.figures for row in self.rows]
        ranks = [(len(each.lost), each.expected) for each in played if each]
        fewest, best = min(ranks, default=(0, 1))
        return [
            each.expected / best - 1 if each and len(each.lost) == fewest else None
            for each in played
        ]


class Standing(NamedTuple):
    """How far one strategy is from the best on each dictionary, and on the mean one."""

    name: str
    distances: dict[str, float | None]
    mean_distance: float | None


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparisons(Tabulated):
    """The same strategies on several dictionaries: a `Comparison` under the name of each.

    Each of the `standings` has a strategy's `name`, its `distances` from the best row of each
    dictionary, and their `mean_distance`, in which every dictionary counts alike. A distance of
    0.02 means 2% more queries, by the weights if there are any. The best is one of the rows that
    lose the fewest rounds. A row that fails or loses more has no distance there, and no mean.

    The CSV is one table, with the further columns `dictionary`, `distance` and `mean_distance`. The
    JSON has `dictionaries` and `standings`.
    """

    dictionaries: dict[str, Comparison]

    @property
    def standings(self) -> tuple[Standing, ...]:
        """One for each strategy, in the order of the rows."""
        tables = list(self.dictionaries.values())
        standings = []
        for row, *distances in zip(
            tables[0].rows, *map(Comparison._distances, tables), strict=True
        ):
            mean = None if None in distances else statistics.fmean(distances)
            by_dictionary = dict(zip(self.dictionaries, distances, strict=True))
            standings.append(Standing(row.name, by_dictionary, mean))
        return tuple(standings)

    def to_dict(self) -> Record:
        """The comparisons as JSON holds them."""
        return {
            "dictionaries": {name: each.to_dict() for name, each in self.dictionaries.items()},
            "standings": [standing._asdict() for standing in self.standings],
        }

    def _records(self) -> Iterator[Record]:
        for name, each in self.dictionaries.items():
            for record, (_, distances, mean) in zip(each._records(), self.standings, strict=True):
                yield {
                    "dictionary": name,
                    **record,
                    "distance": distances[name],
                    "mean_distance": mean,
                }

    def _blocks(self, captioned: bool) -> Iterator[Block]:
        for name, each in self.dictionaries.items():
            yield from each._blocks(True, f"On {name}: ")
        rows = [
            [strategy, *(_cell(distance, ".2%") for distance in [*distances.values(), mean])]
            for strategy, distances, mean in self.standings
        ]
        yield "Distance from the best, of the rows that lose the fewest rounds"
        yield TextTable(["Strategy", *self.dictionaries, "Mean"], rows)


def by_dictionary(compared: Comparison | Comparisons) -> dict[str, Comparison]:
    """Each table, under what a message about it starts with."""
    if isinstance(compared, Comparisons):
        return {f"{name}: ": each for name, each in compared.dictionaries.items()}
    return {"": compared}


def _cell(figure: float | None, form: str) -> str:
    return "-" if figure is None else format(figure, form)


def _cells(figures: Figures) -> list[str]:
    cells = [
        "-" if figures.fit_seconds is None else seconds(figures.fit_seconds),
        _cell(figures.pickle_bytes, ","),
        f"{figures.average:.4f}",
        f"{figures.total:,}",
        str(figures.worst),
        format_win_rate(figures.win_rate),
    ]
    if total := figures.weighted_total:
        cells += [f"{figures.expected:.4f}", format_weight(total)]
    return cells
