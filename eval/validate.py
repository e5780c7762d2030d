#!/usr/bin/env python3
"""Grade submissions: training time, pickle size, average queries and win rate.

    python eval/validate.py
    python eval/validate.py words.txt --option lookahead=0 --json
    python eval/validate.py words.txt --submit class/ --csv > grades.csv

The status is 0 if every submission was graded, 1 if any failed, and 2 for bad input.
Submissions run with your rights: this is no security sandbox.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # A clone needs no installing.

from melbot.evaluation.grading.script import main
from melbot.programs import run_script

if __name__ == "__main__":
    run_script(lambda: main(__doc__, Path(__file__).resolve().parents[1] / "submit.py"))
