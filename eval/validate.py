#!/usr/bin/env python3
"""Grade submissions: training time, pickle size, average queries and win rate.

    python eval/validate.py
    python eval/validate.py words.txt --option lookahead=0 --json
    python eval/validate.py words.txt --submit class/ --csv > grades.csv

The status is 0 if every submission was graded, 1 if any failed, and 2 for bad input.
Submissions run with your rights: this is no security sandbox.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # A clone needs no installing.

from melbot.evaluation import grade, reports, scripts
from melbot.rules import Melbot

OUR_SUBMISSION = Path(__file__).resolve().parents[1] / "submit.py"


def parse_arguments() -> argparse.Namespace:
    parser = scripts.grading_parser(__doc__)
    parser.add_argument(
        "--submit",
        action="extend",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="files or folders to grade, given after DICTIONARY (default: the project's submit.py)",
    )
    parser.add_argument(
        "--max-queries",
        "--limit",
        type=int,
        default=Melbot.max_queries,
        metavar="N",
        help="when the referee ends a round; my_fit is not told (default: %(default)s)",
    )
    parser.add_argument(
        "--prefix-wins", action="store_true", help="let a query that starts with the secret win"
    )
    for flag, parse, metavar, help in [
        ("--option", scripts.keyword, "KEY=VALUE", "a keyword for my_fit; may be repeated"),
        ("--options", scripts.keywords, "JSON", "keywords for my_fit, as a JSON object"),
    ]:
        parser.add_argument(
            flag, dest="options", action="append", type=parse, metavar=metavar, help=help
        )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print a line of JSON per submission")
    form.add_argument("--csv", action="store_true", help="print a row of CSV per submission")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    words, dictionary = scripts.read_dictionary(args)
    options = {key: value for given in args.options or [] for key, value in given.items()}
    if args.json:
        heading, report = "", reports.as_json
    elif args.csv:
        heading, report = reports.CSV_HEADER, reports.as_csv
    else:
        heading, report = f"Dictionary       {dictionary}\n", reports.as_text
    status = 0
    for path in scripts.submission_paths(args.submit or [OUR_SUBMISSION]):
        result = grade(
            path,
            words,
            options=options,
            trials=args.trials,
            max_queries=args.max_queries,
            prefix_wins=args.prefix_wins,
            time_limit=args.time_limit,
            memory=args.memory,
        )
        scripts.show(heading + report(result))
        heading = ""
        if result.error:
            status = 1
            if args.json or args.csv:
                scripts.tell(f"{path} failed: {result.error}")
    return status


if __name__ == "__main__":
    scripts.run(main)
