"""Getting the marks into a course site: by its roster, or by Gradescope's results.json."""

import argparse
import json
from dataclasses import replace
from functools import partial
from pathlib import Path

from melbot.classroom.feedback import feedback_on
from melbot.classroom.folder import ROSTER
from melbot.classroom.matching import rows_of
from melbot.classroom.reports import Reports
from melbot.classroom.results import Result
from melbot.classroom.roster import Roster
from melbot.classroom.standings import HEADINGS, in_words
from melbot.core.errors import MelbotError
from melbot.files import check_writable, for_spreadsheets, write_text
from melbot.programs import tell
from melbot.tables import labelled


class Gradebook:
    """It goes among the `reports`, or without them beside the roster.

    Each result that is `coming` or that the reports keep gets its student's name from the roster.
    """

    def __init__(
        self, args: argparse.Namespace, coming: list[Result], reports: Reports | None
    ) -> None:
        self._roster = roster = Roster(args.roster, args.encoding)
        self._results = coming + reports.kept if reports else coming
        if reports:
            self._path = reports.folder.path / ROSTER
            self._write = partial(reports.folder.write, ROSTER)
        else:
            self._path = Path(f"{Path(roster.path).with_suffix('')}-marked.csv")
            self._write = partial(write_text, self._path)
        check_writable(self._path, inputs=[roster.path])
        if reports:
            reports.folder.check([ROSTER])
        elif self._path.exists() and not args.force:  # It may hold marks that this run lacks.
            raise MelbotError(f"will not replace {self._path}: move it, or add --force")
        self._rows = rows_of(self._results, roster.people)
        for result, at in self._rows.items():
            result.grade = replace(result.grade, student=roster.people[at].name)

    def write(self) -> None:
        people = self._roster.people
        marks = {at: result.grade.mark for result, at in self._rows.items()}
        self._write(for_spreadsheets(self._path, self._roster.filled(marks)))
        tell(f"Filled in {len(marks):,} of the {len(people):,} students' marks in {self._path}")
        if absent := [f"{people[at].name} (row {at + 1})" for at in people if at not in marks]:
            tell(f"on the roster, but left as they were: {', '.join(absent)}")
        if strangers := [result.label for result in self._results if result not in self._rows]:
            tell(f"graded, but no row of the roster is surely theirs: {', '.join(strangers)}")


def gradescope_json(result: Result, is_public: bool) -> str:
    """The grader's own output may hold hidden words, so Gradescope is told not to show it."""
    own, parts = feedback_on(result, is_public), []
    if not is_public:
        spread = (f"{n:,} {'' if key == 'lost' else 'in '}{key}" for key, n in own.spread.items())
        lines = dict(zip(HEADINGS, in_words(own.figures), strict=True)) | {
            "Spread": ", ".join(spread),
            "Failed": f"{own.cause} at line {own.line}" if own.line else own.cause or "",
            "Warning": "\n".join(own.warnings),
        }
        parts.append(labelled(lines))
    if own.public:
        parts.append(str(replace(own.public, name="", id="")))
    results = {
        "score": own.mark,
        "output": "\n\nOn the public list, which does not count:\n".join(parts),
        "output_format": "text",
        "stdout_visibility": "hidden",
    }
    return json.dumps(results, indent=2) + "\n"
