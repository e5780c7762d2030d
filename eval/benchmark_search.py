#!/usr/bin/env python3
"""Time `melbot search` as a whole process: its first run, or beside another program in turns.

    python eval/benchmark_search.py --compile
    python eval/benchmark_search.py answers.txt guesses.txt --first salet --peer theirs/wordle
    python eval/benchmark_search.py answers.txt guesses.txt --against older/.venv/bin/melbot
    python eval/benchmark_search.py --codes codes-4x7 --peer theirs/mastermind

The lists are Wordle's, and the peer is Alex Selby's solver; with --codes, it is any program that
solves that Mastermind without arguments.
Before a comparison, run one search with each Melbot, so that its kernel is compiled.
The status is 1 if a program fails, and 2 for bad input.
"""

import argparse
import json
import os
import re
import statistics
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from harness import MELBOT, Job, measure, ratio, show_table

from melbot.programs import run_script

PEER = ["Job", "Total", "Proven", "Peer's", "Seconds", "Peer", "Ratio"]
AGAINST = ["Job", "Total", "Other's", "CPU seconds", "Other", "Ratio"]
COMPILE = ["numba", "First run, CPU seconds", "Second run", "Compiling"]


def searches(first: str) -> dict[str, tuple[list[str], list[str]]]:
    """The same work, in our options and in the peer's."""
    exact = ["--first", first, "--exact"]
    return {
        "defaults": (["--rules", "wordle"], ["-n10"]),
        "exact": (["--rules", "wordle", *exact], ["-w", first]),
        "hard": (["--rules", "wordle-hard", *exact], ["-H", "-w", first]),
    }


def questions(first: str) -> dict[str, tuple[list[str], list[str]]]:
    """More of the same, which older versions of Melbot cannot do or are not asked."""
    after, five = ["--after", f"{first}=BBBYB", "--exact"], ["--first", first, "--max-queries", "5"]
    return {
        "ultra": (["--rules", "wordle-ultra", "--first", first, "--exact"], ["-U", "-w", first]),
        "five": (["--rules", "wordle-hard", *five], ["-H", "-d", "-g5", "-w", first]),
        "after": (["--rules", "wordle", *after], ["-w", f"{first}.BBBYB"]),
        "review": (["crane=BYBBB", "moist=BBBBB"], ["-A", "crane.bybbb.moist.bbbbb"]),
    }


WORDLE = [*searches(""), *questions("")]


def wordle_row(name: str, args: argparse.Namespace) -> list[str]:
    our_options, their_options = (searches(args.first) | questions(args.first))[name]
    answers, guesses = str(args.answers.resolve()), str(args.guesses.resolve())
    command = ["review", "--rules", "wordle", "--words"] if name == "review" else ["search"]
    ours = [*command, answers, "--queries", guesses, *our_options]
    ours += ["--jobs", str(args.jobs)] if args.jobs and name != "review" else []
    return peer_row(name, ours, ["-h", answers, "-a", guesses, *their_options], args)


def peer_row(name: str, ours: list[str], theirs: list[str], args: argparse.Namespace) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        commands = [[*MELBOT, *ours, "--json"], [str(args.peer.resolve()), *theirs]]
        jobs = [Job(command, Path(folder, str(at))) for at, command in enumerate(commands)]
        own, peer = (usage.seconds for usage in measure(jobs, args.trials))
        figures = json.loads(jobs[0].output.read_bytes())
        peer_total = re.search(r"Best first guess score\D+(\d+)", jobs[1].output.read_text())
    found = [str(figures.get(key, "-")) for key in ("total", "proven")]
    if figures.get("impossible"):
        found = ["impossible", "True"]
    times = [f"{own:.2f}", f"{peer:.2f}", ratio(own, peer)]
    return [name, *found, peer_total[1] if peer_total else "-", *times]


def cpu_seconds(job: Job) -> float:
    def spent() -> float:
        return os.times().children_user + os.times().children_system

    before = spent()
    measure([job], 1)
    return spent() - before


def against_row(name: str, options: list[str], args: argparse.Namespace) -> list[str]:
    """One thread of each Melbot. The ratio is the median of those between neighbouring runs."""
    with tempfile.TemporaryDirectory() as folder:
        jobs = [
            Job([*melbot, "search", *options, "--jobs", "1", "--json"], Path(folder, str(at)))
            for at, melbot in enumerate([MELBOT, [str(args.against.absolute())]])
        ]
        rounds = [[cpu_seconds(job) for job in jobs] for _ in range(args.trials)]
        totals = [str(json.loads(job.output.read_bytes())["total"]) for job in jobs]
    times = [f"{statistics.median(runs):.2f}" for runs in zip(*rounds, strict=True)]
    return [name, *totals, *times, f"{statistics.median(a / b for a, b in rounds):.2f}"]


def own_searches(args: argparse.Namespace) -> dict[str, list[str]]:
    lists = [str(args.answers.resolve()), "--queries", str(args.guesses.resolve())]
    jobs = {name: [*lists, *options] for name, (options, _) in searches(args.first).items()}
    if args.words:
        jobs["words"] = [str(args.words.resolve())]
        jobs["sevens"] = [*jobs["words"], "--length", "7", "--exact"]
    return jobs


def compile_row() -> list[str]:
    """A tiny search with an empty cache, and then again."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"] = folder
        words = Path(folder, "words.txt")
        words.write_text("bat\ncat\nhat\nmat\ncot\n")
        job = Job([*MELBOT, "search", str(words), "--exact", "--jobs", "1"], Path(folder, "output"))
        first, second = cpu_seconds(job), cpu_seconds(job)
    return [version("numba"), *(f"{seconds:.1f}" for seconds in (first, second, first - second))]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("answers", type=Path, nargs="?")
    parser.add_argument("guesses", type=Path, nargs="?")
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--compile", action="store_true", help="time the kernel's compilation")
    mode.add_argument("--peer", type=Path, help="the solver's executable")
    mode.add_argument("--against", type=Path, help="another version's `melbot` executable")
    parser.add_argument("--words", type=Path, help="with --against: a list for Melbot's own game")
    parser.add_argument("--first", default="salet", help="the opener of the exact jobs")
    parser.add_argument("--only", choices=[*WORDLE, "words", "sevens"], help="run one job")
    parser.add_argument("--jobs", type=int, help="with --peer: our threads, by default all")
    parser.add_argument("--codes", help="with --peer: prove Mastermind on this list instead")
    parser.add_argument("--trials", type=int, choices=range(1, 100), default=5, metavar="N")
    args = parser.parse_args()
    if not (args.compile or args.guesses or (args.codes and args.peer)):
        parser.error("a comparison needs the answers and the guesses")
    if not args.peer and sys.platform == "win32":
        parser.error("Windows does not report the CPU time of other processes")
    if args.words and not args.against:
        parser.error("--words goes with --against")
    if args.only in questions("") and not args.peer:
        parser.error(f"--only {args.only} needs --peer")
    if args.only not in (None, *WORDLE) and not args.words:
        parser.error(f"--only {args.only} needs --words")
    return args


def main() -> int:
    args = parse_arguments()
    if args.compile:
        show_table(COMPILE, [compile_row()])
    elif args.peer and args.codes:
        proof = ["search", args.codes, "--rules", "mastermind", "--exact"]
        show_table(PEER, [peer_row(args.codes, proof, [], args)])
    elif args.peer:
        show_table(PEER, (wordle_row(name, args) for name in WORDLE if args.only in (None, name)))
    else:
        jobs = {name: job for name, job in own_searches(args).items() if args.only in (None, name)}
        show_table(AGAINST, (against_row(name, job, args) for name, job in jobs.items()))
    return 0


if __name__ == "__main__":
    run_script(main)
