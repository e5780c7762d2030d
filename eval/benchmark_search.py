#!/usr/bin/env python3
"""Time `melbot search` on Wordle as a whole process, beside Alex Selby's solver in the same run.

    python eval/benchmark_search.py answers.txt guesses.txt --first salet --peer theirs/wordle

Run one search beforehand, so that the kernel is compiled. The status is 1 if a program fails.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parents[1]


class Job(NamedTuple):
    """The same work, in our options and in the peer's."""

    ours: list[str]
    theirs: list[str]


def jobs(first: str) -> dict[str, Job]:
    exact = ["--first", first, "--exact"]
    return {
        "defaults": Job(["--rules", "wordle"], ["-n10"]),
        "exact": Job(["--rules", "wordle", *exact], ["-w", first]),
        "hard": Job(["--rules", "wordle-hard", *exact], ["-H", "-w", first]),
    }


def timed(command: list[str]) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=PROJECT)
    return time.perf_counter() - start, done.stdout


def row(job: Job, args: argparse.Namespace) -> list[str]:
    """The three commands take turns, so that a busy spell slows all alike."""
    answers, guesses = str(args.answers.resolve()), str(args.guesses.resolve())
    ours = [sys.executable, "-m", "melbot", "search", answers, "--queries", guesses, "--json"]
    theirs = [str(args.peer.resolve()), "-h", answers, "-a", guesses, *job.theirs]
    commands = [ours + job.ours, [*ours, *job.ours, "--jobs", "1"], theirs]
    trials = [[timed(command) for command in commands] for _ in range(args.trials)]
    all_cores, one, peer = (statistics.median(t[at][0] for t in trials) for at in range(3))
    figures = json.loads(trials[0][0][1])
    peer_total = re.search(r"Best first guess score\D+(\d+)", trials[0][2][1])
    results = [str(figures["total"]), str(figures["proven"]), peer_total[1] if peer_total else "?"]
    return results + [f"{x:.2f}" for x in (all_cores, one, peer, all_cores / peer, one / peer)]


def show(*cells: str) -> None:
    print("".join(f"{cell:>11}" for cell in cells), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("answers", type=Path)
    parser.add_argument("guesses", type=Path)
    parser.add_argument("--peer", type=Path, required=True, help="the solver's executable")
    parser.add_argument("--first", default="salet", help="the opener of the exact jobs")
    parser.add_argument("--only", choices=jobs(""), help="run one job, not all three")
    parser.add_argument("--trials", type=int, choices=range(1, 100), default=5, metavar="N")
    args = parser.parse_args()
    show("Job", "Total", "Proven", "Peer's", "Seconds", "--jobs 1", "Peer", "Ratio", "--jobs 1")
    try:
        for name, job in jobs(args.first).items():
            if args.only in (None, name):
                show(name, *row(job, args))
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}\n{getattr(error, 'stderr', '')}".rstrip(), file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
