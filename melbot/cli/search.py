"""The commands that run the search."""

import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated

import typer

from melbot.cli import options as o
from melbot.cli.inputs import read_inputs
from melbot.cli.output import (
    check_model_output,
    notice,
    notice_stand_ins,
    print_json,
    save_and_report,
)
from melbot.core.errors import MelbotError
from melbot.programs import INTERRUPTED, tell
from melbot.tables import labelled
from melbot.words import normalize

TRY_EXACT = "--exact goes on to a proof; without it the bound is loose"

Width = Annotated[
    int | None,
    typer.Option(metavar="N", help="Try the N most promising queries at each node; 12 by default."),
]
Exact = Annotated[bool, o.flag("--exact", help="Try all that matter, and prove the result.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Tasks at once; by default one for each core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
Memory = Annotated[
    str, typer.Option(metavar="SIZE", help="The cap on table and cache: MiB, or such as 512M, 8G.")
]


def search(
    words: o.Words = None,
    rules: o.Rules = "melbot",
    queries: o.Queries = None,
    length: o.Length = None,
    header: o.Header = None,
    first: o.First = None,
    max_queries: o.MaxQueries = None,
    width: Width = None,
    exact: Exact = False,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Then stop, with the best tree so far.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    checkpoint: Annotated[
        str | None, typer.Option(metavar="FILE", help="Keep the work here, and resume from it.")
    ] = None,
    memory: Memory = "2G",
    output: o.ModelOutput = None,
    as_json: o.Json = False,
) -> None:
    """Search for the best tree, and say how far from optimal it can be. Ctrl-C keeps the best.

    Examples:
        melbot search words.txt -o model.json
        melbot search --rules wordle --first salet --exact
        melbot search words.txt --exact --time-limit 600 --checkpoint search.json
    """
    from melbot.search import search as run_search

    check_model_output(output, words, queries, checkpoint)
    inputs = read_inputs(words, rules, queries, length, header)
    with leaving_promptly():
        with reporting():
            result = run_search(
                inputs.words,
                **inputs.keywords(),
                first=first and normalize(first),
                max_queries=max_queries,
                width=width,
                exact=exact,
                time_limit=time_limit,
                jobs=jobs,
                scheduler=scheduler,
                checkpoint=checkpoint,
                memory=parse_memory(memory),
            )
        notice_stand_ins(result.model, first)
        settled = result.proven or result.impossible
        advice = labelled({"Next": "" if exact or settled else TRY_EXACT})
        save_and_report(result.model, output, as_json, result.to_dict(), f"{result}\n{advice}")
        if result.stopped == "interrupt":
            raise typer.Exit(INTERRUPTED)


@contextmanager
def reporting() -> Iterator[None]:
    """Show the status line at once, and the search's notes. A log gets its figures too."""
    from melbot.search.status import LOG, status_line

    handler, level = Notes(), LOG.level
    LOG.addHandler(handler)
    LOG.setLevel(logging.INFO if sys.stderr.isatty() else logging.DEBUG)
    try:
        with status_line("Searching"):
            yield
    finally:
        LOG.removeHandler(handler)
        LOG.setLevel(level)


class Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # The work goes on if nobody is left to read of it.
            (notice if record.levelno >= logging.INFO else tell)(record.getMessage())


def parse_memory(text: str) -> int:
    """In MiB."""
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?(?:([MG])(?:I?B)?)?", text.strip().upper())
    if match is None:
        raise MelbotError(f"--memory must be a size such as 512M or 8G, not {text!r}")
    return int(float(match[1]) * (1024 if match[2] == "G" else 1))


@contextmanager
def leaving_promptly() -> Iterator[None]:
    """Skip Python's shutdown if it would wait for the compiler, or pull LLVM from under it."""
    from melbot.search.workers import job_left_behind

    status = None
    try:
        yield
        status = 0
    except (KeyboardInterrupt, typer.Exit):
        status = INTERRUPTED
        raise
    finally:
        if status is not None and job_left_behind():
            sys.stdout.flush()
            os._exit(status)


def openers(
    words: o.Words = None,
    rules: o.Rules = "melbot",
    queries: o.Queries = None,
    length: o.Length = None,
    header: o.Header = None,
    first: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="Rank these openers: repeat it, or use commas."),
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="Otherwise, list the best N.")] = 10,
    max_queries: o.MaxQueries = None,
    width: Width = None,
    exact: Exact = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    memory: Memory = "2G",
    as_json: o.Json = False,
) -> None:
    """Rank first queries by the total of the best tree found under each.

    Examples:
        melbot openers words.txt --length 8 --top 5
        melbot openers --rules wordle --first crane,slate,adieu --exact
    """
    from melbot.search import OpenersInterrupted, rank_openers
    from melbot.search.openers import openers_table

    inputs = read_inputs(words, rules, queries, length, header)
    named = first and [normalize(word.strip()) for some in first for word in some.split(",")]
    stopped = None
    with leaving_promptly():
        try:
            with reporting():
                openers = rank_openers(
                    inputs.words,
                    **inputs.keywords(),
                    max_queries=max_queries,
                    first=named or None,
                    top=top,
                    width=width,
                    exact=exact,
                    jobs=jobs,
                    scheduler=scheduler,
                    memory=parse_memory(memory),
                )
        except OpenersInterrupted as interrupt:
            notice("stopped by Ctrl-C; only the openers that were finished are ranked")
            openers, stopped = interrupt.openers, "interrupt"
        if as_json:
            print_json({"openers": [opener._asdict() for opener in openers], "stopped": stopped})
        elif openers:
            print(openers_table(openers).plain())
        if stopped:
            raise typer.Exit(INTERRUPTED)
