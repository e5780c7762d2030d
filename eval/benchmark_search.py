#!/usr/bin/env python3
"""Time `melbot search` on Wordle as a whole process, beside Alex Selby's solver in the same run.

    python eval/benchmark_search.py answers.txt guesses.txt --first salet --peer theirs/wordle

Run one search beforehand, so that the kernel is compiled.
The status is 1 if a program fails, and 2 for bad input.
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

from harness import MELBOT, Job, measure, ratio, show_table

from melbot.programs import run_script

HEADINGS = ["Job", "Total", "Proven", "Peer's", "Seconds", "--jobs 1", "Peer", "Ratio", "--jobs 1"]


def searches(first: str) -> dict[str, tuple[list[str], list[str]]]:
    """The same work, in our options and in the peer's."""
    exact = ["--first", first, "--exact"]
    return {
        "defaults": (["--rules", "wordle"], ["-n10"]),
        "exact": (["--rules", "wordle", *exact], ["-w", first]),
        "hard": (["--rules", "wordle-hard", *exact], ["-H", "-w", first]),
    }


def row(name: str, args: argparse.Namespace) -> list[str]:
    our_options, their_options = searches(args.first)[name]
    answers, guesses = str(args.answers.resolve()), str(args.guesses.resolve())
    ours = [*MELBOT, "search", answers, "--queries", guesses, "--json", *our_options]
    theirs = [str(args.peer.resolve()), "-h", answers, "-a", guesses, *their_options]
    with tempfile.TemporaryDirectory() as folder:
        commands = [ours, [*ours, "--jobs", "1"], theirs]
        jobs = [Job(command, Path(folder, str(at))) for at, command in enumerate(commands)]
        all_cores, one, peer = (usage.seconds for usage in measure(jobs, args.trials))
        figures = json.loads(jobs[0].output.read_bytes())
        peer_total = re.search(r"Best first guess score\D+(\d+)", jobs[2].output.read_text())
    results = [str(figures["total"]), str(figures["proven"]), peer_total[1] if peer_total else "?"]
    times = [f"{seconds:.2f}" for seconds in (all_cores, one, peer)]
    return [name, *results, *times, ratio(all_cores, peer), ratio(one, peer)]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("answers", type=Path)
    parser.add_argument("guesses", type=Path)
    parser.add_argument("--peer", type=Path, required=True, help="the solver's executable")
    parser.add_argument("--first", default="salet", help="the opener of the exact jobs")
    parser.add_argument("--only", choices=searches(""), help="run one job, not all three")
    parser.add_argument("--trials", type=int, choices=range(1, 100), default=5, metavar="N")
    args = parser.parse_args()
    show_table(HEADINGS, (row(name, args) for name in searches("") if args.only in (None, name)))
    return 0


if __name__ == "__main__":
    run_script(main)
