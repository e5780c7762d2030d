#!/usr/bin/env python3
"""Grade submissions: training time, pickle size, average queries and win rate.

    python eval/validate.py
    python eval/validate.py words.txt --option lookahead=0 --json
    python eval/validate.py --submit class/ --passwords passwords.csv --course --csv > grades.csv
    python eval/validate.py words.txt --submit class/ --reports marked/

The status is 0 if every submission was graded, 1 if any failed, and 2 for bad input.
On Linux each submission is confined. Elsewhere, a folder or a zip needs --trust.
"""

import sys
from pathlib import Path

if sys.version_info < (3, 10):  # noqa: UP036
    sys.stderr.write("error: this needs Python 3.10 or later, not " + sys.version.split()[0] + "\n")
    sys.exit(2)

PROJECT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(PROJECT))  # A clone needs no installing.

from melbot.classroom import grade_as_told  # noqa: E402
from melbot.grading.arguments import GRADING, make_parser  # noqa: E402
from melbot.programs import run_script  # noqa: E402
from melbot.rules.own_file import blaming  # noqa: E402


def validate() -> int:
    args = make_parser(__doc__, GRADING).parse_args()
    with blaming():  # The teacher's own rules run in this process too.
        return grade_as_told(args, str(PROJECT / "submit.py"))


if __name__ == "__main__":
    run_script(validate)
