"""The command that checks a certificate. All the checking is that of `melbot/verifier.py`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from melbot.cli import options as o
from melbot.cli.flags import GameFlags
from melbot.cli.inputs import read_inputs, read_model, read_rules
from melbot.cli.output import notice, print_json
from melbot.cli.search import After, read_history
from melbot.core.checks import check_count
from melbot.core.errors import MelbotError
from melbot.progress import working
from melbot.rules.own_file import blame

if TYPE_CHECKING:
    from melbot.verifier import Proof

MAX_JOBS = 1024
# Of a length's proof, as text. One share is a few seconds' work for words of four letters.
BYTES_PER_SHARE = 12_000
# Each further process works out all responses again, which pays only with so many shares.
WORTH_SHARING = 4
NOT_TEXT = "this is not text. If it is a compressed certificate, its name must end in .gz"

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
    from melbot.search.proof import reading, terms

    if jobs not in (None, -1):
        check_count("jobs", jobs, MAX_JOBS)
    # Rules alone name no problem, as a game of one's own cannot be checked without them.
    is_named = replace(flags, rules=None) != ProofFlags() or after or first or opening
    if model and is_named:
        raise MelbotError("--model names the whole problem, so give no other flags but --rules")
    saved = None if model is None else read_model(model, flags.rules)
    with working("Reading the certificate") as show, _explained(file):
        rules = None if flags.rules is None else read_rules(flags.rules)
        proof = reading.proof_in(reading.read_any(file), rules)
        if saved:
            terms.confirm_model(proof, saved)
        elif is_named:
            _confirm(proof, flags, after, o.parse_first(first), o.parse_opening(opening))
        shown = proof.verdict() | terms.terms(proof)
        if saved:
            terms.confirm_total(shown, saved)
        shares = reading.shares_of(proof, BYTES_PER_SHARE)
        for done, _ in enumerate(_checked(proof, shares, flags.rules, jobs), 1):
            show(f"Checked {done:,} of {len(shares):,} shares of the claims")
    if as_json:
        print_json(shown)
        return
    print(terms.sentence(shown))
    if not (shown["proven"] or shown["impossible"]):
        notice("the certificate holds, but its tree is not proven optimal")


@contextmanager
def _explained(file: str) -> Iterator[None]:
    from melbot.verifier import Refused, within

    try:
        with within(file):
            yield
    except Refused as refusal:
        if isinstance(cause := refusal.__cause__, MelbotError):
            raise cause from None
        reason = f"{file}: {NOT_TEXT}" if isinstance(cause, UnicodeDecodeError) else str(refusal)
        raise MelbotError((cause and blame(cause)) or reason) from None


def _confirm(
    proof: "Proof", flags: GameFlags, after: After, first: str | None, opening: str | None
) -> None:
    """The flags are read as `melbot search` reads them."""
    from melbot.problem.opening import checked_opening
    from melbot.search.proof.terms import confirm

    inputs = read_inputs(flags)
    problem = inputs.options.problem(inputs.words)
    history = read_history(inputs, after) if after else ()
    confirm(proof, problem, history, checked_opening(problem, opening, first))


def _checked(
    proof: "Proof", shares: list[Any], rules: str | None, jobs: int | None
) -> Iterator[None]:
    """Check every share, and yield after each. A refusal is that of the first to fail."""
    from concurrent.futures import BrokenExecutor

    from joblib.externals.loky import ProcessPoolExecutor, cpu_count

    if jobs is None or jobs < 0:
        jobs = cpu_count() if len(shares) - len(proof.lengths) >= WORTH_SHARING else 1
    if (jobs := min(jobs, len(shares))) <= 1:
        yield from map(partial(_check, proof=proof), shares)
        return
    proof.claims.cache_clear()
    # The others get what this process has read, since the file might change meanwhile.
    pool = ProcessPoolExecutor(jobs, initializer=_adopt, initargs=(proof.file, rules))
    try:
        yield from pool.map(_check, shares)
    except BrokenExecutor:
        raise MelbotError("a process that was checking has died: try fewer --jobs") from None
    finally:
        pool.shutdown(kill_workers=True)


_adopted: list["Proof"] = []  # In a further process, its own reading of the certificate.


def _adopt(content: dict[str, Any], rules: str | None) -> None:
    from melbot.search.proof.reading import proof_in

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The first process answers Ctrl-C for all.
    _adopted.append(proof_in(content, None if rules is None else read_rules(rules)))


def _check(share: tuple[int, int, int], proof: "Proof | None" = None) -> None:
    from melbot.verifier import within

    length, *which = share
    with within(f"length {length}"):
        (proof or _adopted[0]).claims(length).check(*which)
