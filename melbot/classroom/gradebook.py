"""Getting the marks into a course site: by its roster, or by Gradescope's results.json."""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from melbot.classroom.feedback import Feedback
from melbot.classroom.folder import ROSTER, Folder
from melbot.classroom.matching import rows_of
from melbot.classroom.results import Result
from melbot.classroom.roster import Roster
from melbot.classroom.standings import HEADINGS, in_words, label
from melbot.core.errors import MelbotError
from melbot.files import check_writable, write_text
from melbot.programs import tell
from melbot.tables import labelled


class Gradebook:
    """It goes into the `folder` of reports, or without one beside the roster."""

    def __init__(
        self, args: argparse.Namespace, results: Sequence[Result], folder: Folder | None
    ) -> None:
        self._roster, self._folder = Roster(args.roster, args.encoding), folder
        given, people = Path(self._roster.path), self._roster.people
        self._path = folder.path / ROSTER if folder else Path(f"{given.with_suffix('')}-marked.csv")
        check_writable(self._path, inputs=[given])
        if folder:
            folder.check([ROSTER])
        elif self._path.exists() and not args.force:  # It may hold marks that this run lacks.
            raise MelbotError(f"will not replace {self._path}: move it, or add --force")
        self._rows = rows_of(results, people)
        self.names = {result: people[at].real_name for result, at in self._rows.items()}

    def write(self, results: Sequence[Result]) -> None:
        marks = {at: result.grade.mark for result, at in self._rows.items()}
        text, people = self._roster.filled(marks), self._roster.people
        if self._folder:
            self._folder.write(ROSTER, text)
        else:
            write_text(self._path, text)
        tell(f"Filled in {len(marks):,} of the {len(people):,} students' marks in {self._path}")
        names = Counter(person.real_name for person in people.values())
        absent = [
            person.real_name + f" (row {at + 1})" * (names[person.real_name] > 1)
            for at, person in people.items()
            if at not in marks
        ]
        if absent:
            tell(f"on the roster, but left as they were: {', '.join(absent)}")
        if strangers := [label(result) for result in results if result not in self._rows]:
            tell(f"graded, but no row of the roster is surely theirs: {', '.join(strangers)}")


def gradescope_json(own: Feedback, *, is_public: bool) -> str:
    """The grader's own output may hold hidden words, so Gradescope is told not to show it."""
    spread = ", ".join(
        f"{count:,} {'' if queries == 'lost' else 'in '}{queries}"
        for queries, count in own.spread.items()
    )
    place = f" at line {own.line}" if own.line else ""
    lines = dict(zip(HEADINGS, in_words(own.figures), strict=True)) | {
        "Spread": spread,
        "Failed": f"{own.cause}{place}" if own.cause else "",
        "Warning": "\n".join(own.warnings),
    }
    parts = [] if is_public else [labelled(lines)]
    if own.public:
        heading = "" if is_public else "On the public list, which does not count:\n"
        parts.append(f"{heading}{replace(own.public, name='', id='')}")
    shown = {"output": "\n\n".join(parts), "output_format": "text", "stdout_visibility": "hidden"}
    return json.dumps({"score": own.mark, **shown}, indent=2) + "\n"
