#!/usr/bin/env python3
"""Grade our settings beside other people's submissions, in one run with interleaved trials.

    python eval/benchmark.py words.txt --peer theirs/submit.py
    python eval/benchmark.py words.txt --scaling

The status is 0 if every row was measured, 1 if any failed, and 2 for bad input.

This is `melbot compare` with our own submit.py under four settings, and it needs only numpy.
--scaling trains on a seeded tenth of the dictionary and on ten times as many words. Its memory is
how far `my_fit` raises the process's peak; under a few MiB it is mostly noise.
"""

import random
from collections.abc import Sequence
from pathlib import Path

from harness import PROJECT, ratio, show_table  # First, since it puts the project on the path.

from melbot.comparing.comparison import compare
from melbot.comparing.comparison_tables import by_dictionary
from melbot.core.errors import MelbotError
from melbot.evaluation.grades import Grade
from melbot.files import MIB
from melbot.grading.arguments import LIMITS, TRIALS, WORDS, make_parser
from melbot.programs import run_script, show, tell
from melbot.tables import TextTable
from melbot.text import counted
from melbot.words import read_words

SETTINGS = [{}, {"lookahead": [0, "deep"]}, {"criterion": "entropy"}]
SCALE = 10


def growth(few: Grade, many: Grade) -> list[str]:
    if not (few.figures and many.figures):
        return [few.name, "failed"]
    peaks = [(row.memory_bytes or 0) / MIB for row in (few, many)]
    time = ratio(many.figures.fit_seconds or 0, few.figures.fit_seconds)
    return [few.name, time, ratio(peaks[1], peaks[0]), *(f"{peak:,.1f}" for peak in peaks)]


def samples(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """A seeded tenth of `words`, and ten times as many that include it, both in their order."""
    size = len(words) // SCALE
    if not size:
        raise MelbotError(f"scaling needs at least {SCALE} words, not {len(words)}")
    drawn = random.Random(0).sample(range(len(words)), size * SCALE)
    return [words[at] for at in sorted(drawn[:size])], [words[at] for at in sorted(drawn)]


def main() -> int:
    parser = make_parser(__doc__, [*WORDS, *LIMITS])
    parser.add_argument(
        "--trials", type=int, default=TRIALS, metavar="N", help="how often to time my_fit"
    )
    parser.add_argument(
        "--peer",
        action="extend",
        nargs="+",
        default=[],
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
    reading = {name: getattr(args, name) for name in ("header", "encoding", "language", "symbols")}
    words = read_words("english" if args.dictionary is None else args.dictionary, **reading)
    for notice in words.notices:
        tell(notice)
    ours = PROJECT / "submit.py"
    compared = compare(
        samples(words) if args.scaling else words,
        submit=ours.relative_to(Path.cwd()) if ours.is_relative_to(Path.cwd()) else ours,
        options=SETTINGS,
        peers=args.peer,
        trust=args.trust,
        solvers=False,
        trials=args.trials,
        time_limit=args.time_limit,
        memory=args.memory,
    )
    show(f"{words.name}; medians of {counted(args.trials, 'trial')}\n\n")
    show(compared.render("markdown"))
    tables = [table.rows for table in by_dictionary(compared).values()]
    if args.scaling:
        show("\n")
        headings = ["Ten times the words", "Time ratio", "Memory ratio", "MiB before", "MiB after"]
        show_table(headings, map(growth, *tables), TextTable.markdown)
    return int(any(row.error for rows in tables for row in rows))


if __name__ == "__main__":
    run_script(main)
