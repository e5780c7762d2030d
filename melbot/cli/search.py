"""`melbot search`."""

from typing import TYPE_CHECKING, Annotated

import typer

from melbot.cli import options as o
from melbot.cli import searching as s
from melbot.cli.output import examples, notice_stand_ins, save_and_report, working
from melbot.text import counted

if TYPE_CHECKING:
    from melbot.search import Bounds, SearchResult

EXAMPLES = examples(
    "melbot search words.txt -o model.json",
    "melbot search --rules wordle --first salet --exact",
    "melbot search words.txt --exact --time-limit 600 --checkpoint search.json",
)
TRY_EXACT = "--exact goes on to a proof; without it the bound is loose"


def command(
    words: o.Words = None,
    rules: o.Rules = "melbot",
    queries: o.Queries = None,
    length: o.Length = None,
    header: o.Header = None,
    first: o.First = None,
    max_queries: o.MaxQueries = None,
    width: s.Width = None,
    exact: s.Exact = False,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Then stop, with the best tree so far.")
    ] = None,
    jobs: s.Jobs = None,
    scheduler: s.Scheduler = None,
    checkpoint: Annotated[
        str | None, typer.Option(metavar="FILE", help="Keep the work here, and resume from it.")
    ] = None,
    memory: s.Memory = "2G",
    output: o.ModelOutput = None,
    as_json: o.Json = False,
) -> None:
    """Search for the best tree, and say how far from optimal it can be. Ctrl-C keeps the best."""
    from melbot.cli.endings import check_model_name
    from melbot.cli.inputs import read_inputs
    from melbot.files import check_writable
    from melbot.search import search
    from melbot.words import normalize

    check_writable(output, inputs=[words, queries, checkpoint])
    check_model_name(output)
    inputs = read_inputs(words, rules, queries, length, header)
    with s.leaving_promptly():
        with working("Searching") as show:
            line = s.ProgressLine(show)
            result = search(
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
                memory=s.parse_memory(memory),
                progress=lambda now: line(
                    f"best total {now.total:,}, lower bound {now.lower_bound:,}"
                ),
            )
        notice_stand_ins(result.model, first)
        save_and_report(result.model, output, as_json, result.to_dict(), describe(result))
        if result.stopped == "interrupt":
            raise typer.Exit(130)


def describe(result: "SearchResult") -> str:
    from melbot.tables import labelled

    stopped = {None: "", "time_limit": "by the time limit", "interrupt": "by Ctrl-C"}
    opener = "" if result.first is None else f", among trees that open with {result.first}"
    settled = result.proven or result.impossible
    rows = {
        "Lower bound": f"{result.lower_bound:,}{opener}",
        "Result": verdict(result) + opener,
        "By length": length_table(result) if len(result.lengths) > 1 else "",
        "Stopped": stopped[result.stopped],
        "Next": "" if settled or result.model.settings["exact"] else TRY_EXACT,
    }
    return labelled(rows)


def verdict(bounds: "Bounds") -> str:
    if bounds.impossible:
        return "no tree can win every round (proven)"
    if bounds.lost:
        return "no tree found that wins every round (not proven impossible)"
    if bounds.proven:
        return "proven optimal"
    return f"at most {counted(bounds.total - bounds.lower_bound, 'query', 'queries')} from optimal"


def length_table(result: "SearchResult") -> str:
    rows = [
        f"{length:>6}  {bounds.total:>7,}  {bounds.lower_bound:>7,}  {verdict(bounds)}"
        for length, bounds in result.lengths.items()
    ]
    return "\n".join([f"{'length':>6}  {'total':>7}  {'bound':>7}", *rows])
