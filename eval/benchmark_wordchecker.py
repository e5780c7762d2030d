#!/usr/bin/env python3
"""Time `melbot wordchecker` as a whole process: beside a peer, or on ten times the words.

    python eval/benchmark_wordchecker.py --peer theirs/solution large.in larger.in
    python eval/benchmark_wordchecker.py --scaling

The status is 0 if all was measured, 1 if a program failed or outputs differ, and 2 for bad input.
It needs Linux or macOS.

--scaling generates three loads: 100 games on N words of 5 symbols, the same on N / 100 words of
1,000 symbols, and one game with N / 50 insertions of one word. A peak of memory below the script's
own size, about 15 MiB, reads as that size.
"""

import argparse
import base64
import filecmp
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import MELBOT, Job, Usage, measure, ratio, show_table

from melbot.programs import run_script

OURS = [*MELBOT, "wordchecker"]


def compare(peer: Path, scripts: list[Path], trials: int, folder: Path) -> bool:
    """Print our costs beside the peer's, and say whether all outputs were the same."""
    same = []

    def row(script: Path) -> list[str]:
        jobs = [Job(OURS, folder / "ours", script), Job([str(peer)], folder / "theirs", script)]
        ours, theirs = measure(jobs, trials)
        filecmp.clear_cache()
        same.append(filecmp.cmp(jobs[0].output, jobs[1].output, shallow=False))
        return [script.name, *beside(ours, theirs), "same" if same[-1] else "DIFFER"]

    headings = ["Input", "Seconds", "Peer", "Ratio", "MiB", "Peer", "Ratio", "Outputs"]
    show_table(headings, map(row, scripts))
    return all(same)


def scaling(words: int, trials: int, folder: Path) -> Iterator[list[str]]:
    """The costs of each load at two sizes, and last the time ratio without the start-up."""
    for name, load in LOADS.items():
        contents = [load(words), load(words // 10), iter(["1"])]
        jobs = [Job(OURS, folder / "ours", folder / f"{at}.in") for at in range(len(contents))]
        for job, lines in zip(jobs, contents, strict=True):
            with job.script.open("w") as file:
                file.writelines(f"{line}\n" for line in lines)
        whole, tenth, empty = measure(jobs, trials)
        work = tenth.seconds - empty.seconds
        net = f"{(whole.seconds - empty.seconds) / work:.1f}" if work > 0.05 else "-"
        yield [name, *beside(whole, tenth), net]


def beside(usage: Usage, base: Usage) -> list[str]:
    times = [f"{usage.seconds:.2f}", f"{base.seconds:.2f}", ratio(usage.seconds, base.seconds, 3)]
    return [*times, f"{usage.mib:.0f}", f"{base.mib:.0f}", ratio(usage.mib, base.mib)]


def word(number: int, length: int) -> str:
    """A random-looking word, different for each number below 64 to the power of `length`."""
    bits = 6 * length
    odd = int("9e3779b9" * length, 16) % 2**bits  # Multiplying by it loses nothing; nor does xor.
    mixed = number * odd % 2**bits
    mixed = (mixed ^ mixed >> bits // 2) * odd % 2**bits
    # URL-safe base 64 has just the protocol's symbols.
    return base64.urlsafe_b64encode(mixed.to_bytes(3 * -(-length // 4), "big"))[-length:].decode()


def dictionary(words: int, length: int) -> Iterator[str]:
    yield str(length)
    yield from (word(number, length) for number in range(words))


def games(words: int, length: int = 5) -> Iterator[str]:
    """100 games of 12 queries, each with a listing."""
    yield from dictionary(words, length)
    rng = random.Random(0)
    for _ in range(100):
        secret, *queries = (word(number, length) for number in rng.sample(range(words), 13))
        yield from ("+new_game", secret, "12", *queries[:6], "+print_filtered", *queries[6:])


def long_words(words: int) -> Iterator[str]:
    """The same games on words of 1,000 symbols, a hundredth as many."""
    return games(words // 100, 1000)


def small_insertions(words: int) -> Iterator[str]:
    """One game that adds a single word for every 50 in the dictionary, and looks each one up."""
    yield from dictionary(words, 5)
    yield from ("+new_game", word(0, 5), "2", word(1, 5))
    for number in range(words, words + words // 50):
        new = word(number, 5)
        yield from (new, "+insert_begin", new, "+insert_end")


LOADS: dict[str, Callable[[int], Iterator[str]]] = {
    "games": games,
    "long words": long_words,
    "small insertions": small_insertions,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("inputs", nargs="*", type=Path, metavar="INPUT", help="scripts for both programs")
    add("--peer", type=Path, metavar="PATH", help="a program that reads the protocol on stdin")
    add("--scaling", action="store_true", help="run generated loads, and a tenth of each")
    add("--words", type=int, default=3_000_000, metavar="N", help="the size of those loads")
    add("--trials", type=int, default=3, metavar="N", help="the median counts (default: 3)")
    args = parser.parse_args()
    if bool(args.peer) != bool(args.inputs) or not (args.peer or args.scaling):
        parser.error("give --peer and its inputs, or --scaling")
    if args.trials < 1 or args.words < 20_000:
        parser.error("--trials must be at least 1, and --words at least 20000")
    return args


def main() -> int:
    args = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        if args.scaling:
            headings = ["Load", "Seconds", "Tenth", "Ratio", "MiB", "Tenth", "Ratio", "Net"]
            show_table(headings, scaling(args.words, args.trials, Path(folder)))
        if args.peer:
            return int(not compare(args.peer.resolve(), args.inputs, args.trials, Path(folder)))
    return 0


if __name__ == "__main__":
    run_script(main)
