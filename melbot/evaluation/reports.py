"""Grades as text, JSON or CSV, a grade at a time, so that an interrupted run keeps its rows."""

import csv
import io
import json
from collections.abc import Iterable

from melbot.evaluation.grader import Grade
from melbot.text import printable, spreadsheet_cell

COLUMNS = [
    "submission",
    "status",
    "fit_seconds",
    "pickle_bytes",
    "total",
    "average",
    "win_rate",
    "worst",
    "lost_count",
    "error",
    "line",
    "warnings",
]
CSV_HEADER = ",".join(COLUMNS) + "\n"


def as_text(grade: Grade) -> str:
    return f"\n{grade}\n"


def as_json(grade: Grade) -> str:
    return json.dumps(grade.to_dict()) + "\n"


def as_csv(grade: Grade) -> str:
    cells = grade.to_dict() | {"warnings": ". ".join(grade.warnings)}
    if grade.figures:
        cells["lost_count"] = len(grade.figures.lost)
    return _csv_line(cells.get(column) for column in COLUMNS)


def _csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(
        spreadsheet_cell(printable(cell)) if isinstance(cell, str) else cell for cell in cells
    )
    return line.getvalue()
