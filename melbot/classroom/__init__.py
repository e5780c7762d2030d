"""From a graded class to its marks, a table, an overview, and feedback for each student."""

import argparse
from typing import TYPE_CHECKING

from melbot.core.errors import MelbotError

if TYPE_CHECKING:
    from melbot.grading.script import Reporter

# Each of these options needs one of some others.
NEEDS = {
    "reference": ["reports", "marks"],
    "public": ["reports", "gradescope"],
    "roster": ["marks"],
    "gradescope": ["marks"],
}


def reporter_for(args: argparse.Namespace) -> "Reporter | None":
    """What gives the marks and writes the reports. Without those, none of it is loaded."""
    for name, needs in NEEDS.items():
        if getattr(args, name) is not None and all(getattr(args, each) is None for each in needs):
            raise MelbotError(f"--{name} needs --{' or --'.join(needs)} too")
    if args.reports is None and args.marks is None:
        return None
    from melbot.classroom.run import ClassRun

    return ClassRun(args)
