"""The command that checks a certificate. All the checking is that of `melbot/verifier.py`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Annotated

import typer

from melbot.cli import options as o
from melbot.cli.flags import GameFlags
from melbot.cli.inputs import read_inputs, read_model
from melbot.cli.output import notice, print_json
from melbot.cli.search import After, read_history
from melbot.core.checks import check_count
from melbot.core.errors import MelbotError
from melbot.progress import working
from melbot.rules.own_file import blame

MAX_JOBS = 1024

File = Annotated[str, typer.Argument(metavar="FILE", help="From `melbot search --certificate`.")]
Words = Annotated[
    str | None,
    typer.Option(metavar="LIST", help="Confirm that it is about just the problem of these flags."),
]
Model = Annotated[
    str | None,
    typer.Option("--model", metavar="MODEL", help="Confirm that it has this problem and total."),
]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Processes at once; by default one for each core.")
]


@dataclass(frozen=True)
class ProofFlags(GameFlags):
    """They name a problem as they do for `melbot search`."""

    rules: o.AnyRules = None  # type: ignore[assignment]
    words: Words = None


def verify(
    file: File,
    flags: ProofFlags,
    after: After = None,
    first: o.First = None,
    opening: o.Opening = None,
    model: Model = None,
    jobs: Jobs = None,
    as_json: o.Json = False,
) -> None:
    """Check the proof that a search has written, without trusting the search.

    Give --words with the flags of the search, or --model, and any other problem is refused.

    Examples:
        melbot verify proof.json
        melbot verify proof.json --model model.json
        melbot verify proof.json --words answers.txt --queries guesses.txt --rules wordle
        melbot verify proof.json --rules jotto.py:Jotto
    """
    from melbot.problem.opening import checked_opening
    from melbot.search.proof import checking, reading, terms

    if jobs not in (None, -1):
        check_count("jobs", jobs, MAX_JOBS)
    # Rules alone name no problem, as a game of one's own cannot be checked without them.
    is_named = replace(flags, rules=None) != ProofFlags() or after or first or opening
    if model and is_named:
        raise MelbotError("--model names the whole problem, so give no other flags but --rules")
    with working("Reading the certificate") as show, _explained(file):
        proof = reading.proof_in(reading.read_any(file), flags.rules)
        if is_named:  # The flags are read as `melbot search` reads them.
            inputs = read_inputs(flags)
            problem = inputs.options.problem(inputs.words)
            asked = checked_opening(problem, o.parse_opening(opening), o.parse_first(first))
            terms.confirm(proof.file, problem, read_history(inputs, after) if after else (), asked)
        shown = proof.verdict() | terms.summary(proof.file)
        if model is not None:
            terms.confirm_model(proof, shown, read_model(model, flags.rules))
        shares = list(checking.shares_of(proof))
        for done, _ in enumerate(checking.checked(proof, shares, flags.rules, jobs or -1), 1):
            show(f"Checked {done:,} of {len(shares):,} shares of the claims")
    if as_json:
        print_json(shown)
        return
    print(terms.sentence(shown))
    if not (shown["proven"] or shown["impossible"]):
        notice("the certificate holds, but its tree is not proven optimal")


@contextmanager
def _explained(file: str) -> Iterator[None]:
    """The checker refuses for any error. One of Melbot's, or of the user's rules, says more."""
    from concurrent.futures import BrokenExecutor

    from melbot.verifier import Refused, within

    try:
        with within(file):
            yield
    except BrokenExecutor:
        raise MelbotError("a process that was checking has died: try fewer --jobs") from None
    except Refused as refusal:
        if isinstance(cause := refusal.__cause__, MelbotError):
            raise cause from None
        raise MelbotError((cause and blame(cause)) or refusal) from None
