#!/usr/bin/env python3
"""Grade our settings beside other people's submissions, in one run with interleaved trials.

    python eval/benchmark.py words.txt --peer theirs/submit.py
    python eval/benchmark.py words.txt --scaling

The status is 0 if every row was measured, 1 if any failed, and 2 for bad input.

Each row has ratios to our defaults. --scaling trains on a seeded tenth of the dictionary and on ten
times as many words. Its memory is how far `my_fit` raises the process's peak, which leaves out the
interpreter; under a few MiB it is mostly noise.
"""

import random
import statistics
from pathlib import Path
from typing import Any

from harness import PROJECT, ratio, show_table  # First, since it puts the project on the path.

from melbot.core.errors import MelbotError
from melbot.evaluation.comparison import race, take_turns
from melbot.evaluation.figures import Figures, seconds
from melbot.evaluation.grading.assignment import Assignment
from melbot.evaluation.grading.grader import Submission, must_confine
from melbot.evaluation.grading.processes import Limits
from melbot.evaluation.grading.script import grading_parser, read_dictionary
from melbot.evaluation.grading.submissions import find_work, work_at
from melbot.files import MIB
from melbot.problem import make_problem
from melbot.programs import run_script, show, tell
from melbot.tables import TextTable
from melbot.text import counted

SETTINGS: dict[str, dict[str, Any]] = {
    "defaults": {},
    "lookahead=0": {"lookahead": 0},
    'lookahead="deep"': {"lookahead": "deep"},
    'criterion="entropy"': {"criterion": "entropy"},
}
SCALE = 10


def standings(entries: list[list[Submission]], trials: int) -> list[list[str]]:
    """The four figures of each, with ratios to the first."""
    rows = race([submission for (submission,) in entries], trials)
    return [beside(row.figures, rows[0].figures) if row.figures else ["failed"] for row in rows]


def beside(figures: Figures, yardstick: Figures | None) -> list[str]:
    own, first = figures.to_dict(), yardstick.to_dict() if yardstick else {}
    return [
        f"{own['total']:,}",
        ratio(own["total"], first.get("total"), places=4),
        f"{len(own['lost']):,}",
        f"{own['worst']}",
        seconds(own["fit_seconds"]),
        ratio(own["fit_seconds"], first.get("fit_seconds")),
        f"{own['pickle_bytes']:,}",
        ratio(own["pickle_bytes"], first.get("pickle_bytes")),
    ]


def growth(few: Submission, many: Submission) -> list[str]:
    if few.failure or many.failure:
        return ["failed"]
    times = [statistics.median(trial.fit_seconds for trial in each.trials) for each in (few, many)]
    peaks = [statistics.median(t.memory_bytes for t in each.trials) / MIB for each in (few, many)]
    return [
        *map(seconds, times),
        ratio(times[1], times[0]),
        *(f"{peak:,.1f}" for peak in peaks),
        ratio(peaks[1], peaks[0]),
    ]


def samples(words: list[str]) -> tuple[list[str], list[str]]:
    """A seeded tenth of `words`, and ten times as many that include it, both in their order."""
    size = len(words) // SCALE
    if not size:
        raise MelbotError(f"scaling needs at least {SCALE} words, not {len(words)}")
    drawn = random.Random(0).sample(range(len(words)), size * SCALE)
    return [words[at] for at in sorted(drawn[:size])], [words[at] for at in sorted(drawn)]


def main() -> int:
    parser = grading_parser(__doc__)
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
    parser.add_argument("--trust", action="store_true", help="run the submissions unconfined")
    args = parser.parse_args()
    words, dictionary = read_dictionary(args)
    ours, peers = work_at(PROJECT / "submit.py"), find_work(args.peer, tell)
    limits = Limits(args.time_limit, args.memory, must_confine(args.peer, peers, trust=args.trust))
    field = [(label, ours, options) for label, options in SETTINGS.items()]
    field += [(peer.path, peer, {}) for peer in peers]
    lists = samples(words) if args.scaling else (words,)
    assignments = [Assignment(make_problem(listed), listed) for listed in lists]
    entries = [
        [Submission(work, each, limits, options=options) for each in assignments]
        for _, work, options in field
    ]
    if args.scaling:
        take_turns([submission for pair in entries for submission in pair], args.trials)
        few, many = (f"{len(listed):,}" for listed in lists)
        headings = [f"Seconds, {few}", f"Seconds, {many}", "Ratio"]
        headings += [f"MiB, {few}", f"MiB, {many}", "Ratio"]
        cells, ratios = [growth(*pair) for pair in entries], "of ten times the words to the sample"
    else:
        headings = ["Total", "Ratio", "Lost", "Worst", "Seconds", "Ratio", "Pickle bytes", "Ratio"]
        cells, ratios = standings(entries, args.trials), "to the first row"

    labels = [label for label, _, _ in field]
    show(f"{dictionary}; medians of {counted(args.trials, 'trial')}; ratios {ratios}\n\n")
    rows = ([label, *row] for label, row in zip(labels, cells, strict=True))
    show_table(["Submission", *headings], rows, TextTable.markdown)
    failures = dict.fromkeys(
        f"{label} failed: {submission.failure}"
        for label, submissions in zip(labels, entries, strict=True)
        for submission in submissions
        if submission.failure
    )
    for failure in failures:
        tell(failure)
    return 1 if failures else 0


if __name__ == "__main__":
    run_script(main)
