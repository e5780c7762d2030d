"""From a graded class to its reports: a table, an overview, and a page for each student."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from melbot.evaluation.grading.script import Reporter


def reporter_for(args: argparse.Namespace) -> "Reporter | None":
    """What writes the `--reports`. Without that option, none of it is loaded."""
    if args.reports is None:
        return None
    from melbot.classroom.reports import ClassReports

    return ClassReports(args)
