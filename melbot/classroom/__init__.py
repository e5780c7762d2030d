"""From a graded class to its reports: a table, an overview, and a page for each student."""

import argparse
from typing import TYPE_CHECKING

from melbot.core.errors import MelbotError

if TYPE_CHECKING:
    from melbot.evaluation.grading.script import Reporter


def reporter_for(args: argparse.Namespace) -> "Reporter | None":
    """What writes the `--reports`. Without that option, none of it is loaded."""
    if args.reports is None:
        for name in "reference", "public":
            if getattr(args, name) is not None:
                raise MelbotError(f"--{name} is for the reports: give --reports DIR too")
        return None
    from melbot.classroom.run import ClassRun

    return ClassRun(args)
