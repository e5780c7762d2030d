#!/usr/bin/env python3
"""Grade our settings beside other people's submissions, in one run with interleaved trials.

    python eval/benchmark.py words.txt --peer theirs/submit.py
    python eval/benchmark.py words.txt --scaling

The status is 0 if every row was measured, 1 if any failed, and 2 for bad input.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # A clone needs no installing.

from melbot.evaluation import benchmark, scripts
from melbot.evaluation.processes import Limits
from melbot.text import counted

OUR_SUBMISSION = Path(__file__).resolve().parents[1] / "submit.py"


def main() -> int:
    parser = scripts.grading_parser(__doc__)
    parser.add_argument(
        "--peer",
        action="extend",
        nargs="+",
        default=[],
        type=Path,
        metavar="PATH",
        help="other submissions, as files or folders, given after DICTIONARY",
    )
    parser.add_argument(
        "--scaling",
        action="store_true",
        help="measure how my_fit's time and peak memory grow for ten times the words",
    )
    args = parser.parse_args()
    words, dictionary = scripts.read_dictionary(args)
    field = benchmark.contenders(OUR_SUBMISSION, scripts.submission_paths(args.peer))
    measure = benchmark.scaling if args.scaling else benchmark.compare
    table, failures = measure(field, words, args.trials, Limits(args.time_limit, args.memory))
    ratios = "of ten times the words to the sample" if args.scaling else "to the first row"
    medians = f"medians of {counted(args.trials, 'trial')}"
    scripts.show(f"{dictionary}; {medians}; ratios {ratios}\n\n{table}\n")
    for failure in failures:
        scripts.tell(failure)
    return 1 if failures else 0


if __name__ == "__main__":
    scripts.run(main)
