"""From a graded class to its marks, a table, an overview, and feedback for each student."""

import argparse

from melbot.core.errors import MelbotError
from melbot.grading.script import Run

# Each of these options needs one of some others.
NEEDS = {
    "reference": ["reports", "marks"],
    "public": ["reports", "gradescope"],
    "roster": ["marks"],
    "gradescope": ["marks"],
}


def grade_as_told(args: argparse.Namespace, own: str, source: bytes = b"") -> int:
    """Do the `Run` that the grader's arguments ask for, and give its exit status."""
    given = {name for name, value in vars(args).items() if value is not None}
    for name, needs in NEEDS.items():
        if name in given and given.isdisjoint(needs):
            raise MelbotError(f"--{name} needs --{' or --'.join(needs)} too")
    if given.isdisjoint(["reports", "marks"]):
        return Run(args, own, source).grade_all()
    from melbot.classroom.run import ClassRun  # Only marks and reports need the learner.

    return ClassRun(args, own, source).grade_all()
