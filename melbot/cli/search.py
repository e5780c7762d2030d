"""The commands that run the search."""

import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from melbot.cli import options as o
from melbot.cli.flags import GameFlags
from melbot.cli.inputs import Inputs, read_inputs
from melbot.cli.output import (
    model_output,
    notice,
    notice_opening,
    print_json,
    save_and_report,
)
from melbot.core.errors import MelbotError
from melbot.files import check_writable, split_key
from melbot.outputs import Output, Proof
from melbot.programs import conclude, tell
from melbot.progress import working
from melbot.tables import labelled

TRY_EXACT = "--exact goes on to a proof; without it the bound is loose"

After = Annotated[
    list[str] | None,
    typer.Option(metavar="QUERY=RESPONSE", help="Start after this turn. Repeat it for each turn."),
]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Tasks at once; by default one for each core.")
]
TimeLimit = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Then stop, with the best that was found.")
]
Memory = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="The cap on table and cache, such as 512M; by default 2G."),
]


@dataclass(frozen=True)
class Effort:
    """The flags that say how hard to search, and with what."""

    width: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Try the N most promising queries at each node; 12 by default."
        ),
    ] = None
    exact: Annotated[bool, o.flag("--exact", help="Try all that matter, and prove the result.")] = (
        False
    )
    jobs: Jobs = None
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None
    checkpoint: Annotated[
        str | None, typer.Option(metavar="FILE", help="Keep the work here, and resume from it.")
    ] = None
    memory: Memory = None

    def keywords(self) -> dict[str, Any]:
        return vars(self) | {"memory": parse_memory(self.memory)}


def search(
    flags: GameFlags,
    effort: Effort,
    after: After = None,
    first: o.First = None,
    opening: o.Opening = None,
    objective: Annotated[
        str,
        typer.Option(
            metavar="total|worst", help="Least total; or least worst case, and then total."
        ),
    ] = "total",
    time_limit: TimeLimit = None,
    certificate: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Write the proof here, for `melbot verify`; .gz packs it."
        ),
    ] = None,
    output: o.ModelOutput = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Search for the best tree, and say how far from optimal it can be. Ctrl-C keeps the best.

    Examples:
        melbot search words.txt -o model.json
        melbot search counts.csv --weighted
        melbot search --rules wordle --first salet --exact
        melbot search --rules wordle --opening crane,spilt
        melbot search --rules wordle --after crane=BYBBB --exact
        melbot search words.txt --exact --time-limit 600 --checkpoint search.json
        melbot search words.txt --length 8 --exact --certificate proof.json
    """
    from melbot.search import search as run_search

    words = flags.words
    if after and words and "=" in words and not Path(split_key(words)[0]).exists():
        raise MelbotError(f"{words} is no file; if it is a turn, put --after before it too")
    others = words, flags.queries, effort.checkpoint
    target = model_output(
        output, force, *others, certificate, may_prove=Proof.under(first or opening)
    )
    check_writable(certificate, inputs=others)
    inputs = read_inputs(flags)
    with ending() as stops, keeping_stronger(Output(certificate, "certificate", force)) as proof:
        with working("Searching"):
            result = run_search(
                inputs.words,
                **inputs.keywords(),
                history=read_history(inputs, after) if after else None,
                first=o.parse_first(first),
                opening=o.parse_opening(opening),
                objective=objective,
                time_limit=time_limit,
                certificate=proof,
                **effort.keywords(),
            )
        stops += filter(None, [result.stopped])
        notice_opening(result.model)
        could_go_on = not (effort.exact or result.proven or result.impossible)
        advice = labelled({"Next": TRY_EXACT * (could_go_on and result.stopped != "no_compiler")})
        text = f"{result}\n{advice}"
        save_and_report(result.model, target, as_json, result.to_dict(), text, result.figures)


@contextmanager
def keeping_stronger(target: Output) -> Iterator[str | None]:
    """Yields where to write a certificate. It replaces an earlier one only if it proves as much."""
    from melbot.search.proof.head import read_head

    file = Path(target.path or "")
    if target.force or not file.is_file() or not file.stat().st_size:
        yield target.path
        return
    old = read_head(file) or target.refuse("it is no certificate")
    draft = file.with_name(f".melbot-{os.getpid()}-{file.name}")
    try:
        yield str(draft)
        if new := read_head(draft):
            # Bounds on different problems say nothing of each other, but a gap to the total does.
            opens_a_gap = new.bound < new.total and old.bound >= old.total
            if new.bound < old.bound if new.problem == old.problem else opens_a_gap:
                target.refuse("it holds a stronger proof than this search has found")
            draft.replace(file.resolve())
    finally:
        draft.unlink(missing_ok=True)


def read_history(inputs: Inputs, turns: list[str]) -> tuple[tuple[str, str], ...]:
    """Exactly as `assist` reads its arguments."""
    from melbot.play import Assistant
    from melbot.play.typed import tell_turn

    assistant = Assistant(inputs.words, **inputs.keywords())
    for turn in turns:
        for warning in tell_turn(assistant, turn):
            notice(warning)
    return assistant.history


@contextmanager
def searching() -> Iterator[None]:
    """For any command that may run the search. It shows the notes, and a log gets the figures too.

    Python's shutdown is skipped if it would wait for the compiler, which cannot stop.
    """
    from melbot.search.running.stopping import LOG
    from melbot.search.running.workers import job_left_behind

    handler, level = Notes(), LOG.level
    LOG.addHandler(handler)
    LOG.setLevel(logging.INFO if sys.stderr.isatty() else logging.DEBUG)
    try:
        yield
    except BaseException as end:
        if job_left_behind():
            os._exit(conclude(end))
        raise
    finally:
        LOG.removeHandler(handler)
        LOG.setLevel(level)


class Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # The work goes on if nobody is left to read of it.
            (notice if record.levelno >= logging.INFO else tell)(record.getMessage())


def parse_memory(text: str | None) -> int | None:
    """In MiB."""
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?(?:([MG])(?:I?B)?)?", text.strip().upper())
    if match is None:
        raise MelbotError(f"--memory must be a size such as 512M or 8G, not {text!r}")
    return int(float(match[1]) * (1024 if match[2] == "G" else 1))


@contextmanager
def ending() -> Iterator[list[str]]:
    """Yields a list for whatever stops the work, and exits with the status of the first.

    SIGTERM and SIGHUP only add to it, so that a second one cannot cost the model.
    """
    from melbot.search.running.stopping import CAUSES, ENDINGS, catching

    with catching(ENDINGS) as stops, searching():
        try:
            yield stops
            sys.stdout.flush()
        except OSError:
            if "hangup" not in stops:  # or else the report had no terminal to go to
                raise
        sys.exit(next(filter(None, (CAUSES[stop].status for stop in stops)), 0))


def openers(
    flags: GameFlags,
    effort: Effort,
    first: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="Rank these openers: repeat it, or use commas."),
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="Otherwise, list the best N.")] = 10,
    as_json: o.Json = False,
) -> None:
    """Rank first queries by the total of the best tree found under each.

    Examples:
        melbot openers words.txt --length 8 --top 5
        melbot openers --rules wordle --first crane,slate,adieu --exact
        melbot openers words.txt --top 50 --exact --checkpoint openers.json
    """
    from melbot.search import OpenersInterrupted, rank_openers
    from melbot.search.openers import openers_table
    from melbot.search.running.stopping import CAUSES

    inputs = read_inputs(flags)
    named = ",".join(first).split(",") if first else None
    stopped = None
    with ending() as stops:
        try:
            with working("Searching"):
                openers = rank_openers(
                    inputs.words,
                    **inputs.keywords(),
                    first=named,
                    top=top,
                    **effort.keywords(),
                )
        except OpenersInterrupted as interrupt:
            openers, stopped = interrupt.openers, interrupt.stopped
            stops.append(stopped)
            notice(f"stopped {CAUSES[stopped].words}; only the finished openers are ranked")
        if as_json:
            print_json({"openers": [opener._asdict() for opener in openers], "stopped": stopped})
        elif openers:
            print(openers_table(openers, is_weighted=flags.weighted).plain())
