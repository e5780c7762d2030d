"""`melbot openers`."""

from typing import Annotated

import typer

from melbot.cli import options as o
from melbot.cli import search as s
from melbot.cli.output import examples, notice, print_json, working

EXAMPLES = examples(
    "melbot openers words.txt --length 8 --top 5",
    "melbot openers --rules wordle --first crane,slate,adieu --exact",
)


def command(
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
    width: s.Width = None,
    exact: s.Exact = False,
    jobs: s.Jobs = None,
    scheduler: s.Scheduler = None,
    memory: s.Memory = "2G",
    as_json: o.Json = False,
) -> None:
    """Rank first queries by the total of the best tree found under each."""
    from melbot.cli.inputs import read_inputs
    from melbot.search import OpenersInterrupted, rank_openers
    from melbot.search.openers import openers_table
    from melbot.words import normalize

    inputs = read_inputs(words, rules, queries, length, header)
    named = first and [normalize(word.strip()) for some in first for word in some.split(",")]
    stopped = None
    with s.leaving_promptly():
        try:
            with working("Searching") as show:
                progress = s.ProgressLine(show)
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
                    memory=s.parse_memory(memory),
                    progress=lambda done, count: progress(standing(done, count)),
                )
        except OpenersInterrupted as interrupt:
            notice("stopped by Ctrl-C; only the openers that were finished are ranked")
            openers, stopped = interrupt.openers, "interrupt"
        if as_json:
            print_json({"openers": [opener._asdict() for opener in openers], "stopped": stopped})
        elif openers:
            print(openers_table(openers).plain())
        if stopped:
            raise typer.Exit(s.INTERRUPTED)


def standing(done: int, count: int) -> str:
    """
    >>> standing(0, 0), standing(2, 30)
    ('choosing the openers', '2 of 30 openers done')
    """
    return f"{done:,} of {count:,} openers done" if count else "choosing the openers"
