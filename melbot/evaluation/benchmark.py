"""Submissions side by side in one run, and how `my_fit` grows with the dictionary."""

import os
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from melbot.core.errors import MelbotError
from melbot.evaluation.figures import Figures, seconds
from melbot.evaluation.grader import Entry, Grade, take_turns
from melbot.evaluation.processes import Limits
from melbot.files import MIB
from melbot.rules import Melbot
from melbot.text import printable

SETTINGS: dict[str, dict[str, Any]] = {
    "defaults": {},
    "lookahead=0": {"lookahead": 0},
    'lookahead="full", width=8': {"lookahead": "full", "width": 8},
    'criterion="entropy"': {"criterion": "entropy"},
}
SCALE = 10

# A row of either table: its label, the submission, and the keywords for its my_fit.
Contender = tuple[str, Path, dict[str, Any]]


def contenders(submit: Path, peers: Sequence[Path]) -> list[Contender]:
    """Our settings, the defaults first, and then each peer as it is."""
    ours = [(label, submit, options) for label, options in SETTINGS.items()]
    return ours + [(os.fspath(peer), peer, {}) for peer in peers]


def compare(
    field: Sequence[Contender], words: list[str], trials: int, limits: Limits
) -> tuple[str, list[str]]:
    """A table of the four figures with ratios to the first row, and a line for each failure."""
    entries = [Entry(path, words, options, limits) for _, path, options in field]
    take_turns(entries, trials)
    grades = [entry.grade(Melbot.max_queries, prefix_wins=False) for entry in entries]
    header = ["Total", "Ratio", "Lost", "Worst", "Seconds", "Ratio", "Pickle bytes", "Ratio"]
    cells = [_figures(grade, grades[0].figures) for grade in grades]
    return _table(field, header, cells), _failures(field, [[entry] for entry in entries])


def scaling(
    field: Sequence[Contender], words: list[str], trials: int, limits: Limits
) -> tuple[str, list[str]]:
    """A table of time and memory on a sample and on ten times the words, and the failures."""
    few, many = samples(words)
    pairs = [
        [Entry(path, sample, options, limits) for sample in (few, many)]
        for _, path, options in field
    ]
    take_turns([entry for pair in pairs for entry in pair], trials)
    sizes = [f"{len(few):,}", f"{len(many):,}"]
    header = [f"Seconds, {size}" for size in sizes] + ["Ratio"]
    header += [f"MiB, {size}" for size in sizes] + ["Ratio"]
    return _table(field, header, [_growth(*pair) for pair in pairs]), _failures(field, pairs)


def samples(words: list[str]) -> tuple[list[str], list[str]]:
    """A seeded tenth of `words`, and ten times as many that include it, both in their order."""
    size = len(words) // SCALE
    if not size:
        raise MelbotError(f"scaling needs at least {SCALE} words, not {len(words)}")
    drawn = random.Random(0).sample(range(len(words)), size * SCALE)
    return [words[at] for at in sorted(drawn[:size])], [words[at] for at in sorted(drawn)]


def _figures(grade: Grade, yardstick: Figures | None) -> list[str]:
    if not grade.figures:
        return ["failed"]
    own, first = grade.to_dict(), yardstick.to_dict() if yardstick else {}
    return [
        f"{own['total']:,}",
        _ratio(own["total"], first.get("total"), places=4),
        f"{len(own['lost']):,}",
        f"{own['worst']}",
        seconds(own["fit_seconds"]),
        _ratio(own["fit_seconds"], first.get("fit_seconds")),
        f"{own['pickle_bytes']:,}",
        _ratio(own["pickle_bytes"], first.get("pickle_bytes")),
    ]


def _growth(few: Entry, many: Entry) -> list[str]:
    if few.failure or many.failure:
        return ["failed"]
    times = [entry.median("seconds") for entry in (few, many)]
    peaks = [entry.median("memory_bytes") / MIB for entry in (few, many)]
    return [
        *map(seconds, times),
        _ratio(times[1], times[0]),
        *(f"{peak:,.1f}" for peak in peaks),
        _ratio(peaks[1], peaks[0]),
    ]


def _ratio(figure: float, yardstick: float | None, places: int = 2) -> str:
    return f"{figure / yardstick:,.{places}f}" if yardstick else "-"


def _failures(field: Sequence[Contender], entries: list[list[Entry]]) -> list[str]:
    lines = (
        f"{label} failed: {entry.failure}"
        for (label, _, _), row in zip(field, entries, strict=True)
        for entry in row
        if entry.failure
    )
    return list(dict.fromkeys(lines))


def _table(field: Sequence[Contender], header: list[str], cells: list[list[str]]) -> str:
    """Aligned columns that are also a Markdown table."""
    rows = [["Submission", *header]]
    for (label, _, _), row in zip(field, cells, strict=True):
        rows.append([printable(label), *row, *[""] * (len(header) - len(row))])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    rows.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    return "\n".join(
        f"| {' | '.join([label.ljust(first), *map(str.rjust, rest, widths)])} |"
        for label, *rest in rows
    )
