"""The command that checks a certificate. All the checking is that of `melbot/verifier.py`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from melbot.cli import options as o
from melbot.cli.flags import GameFlags
from melbot.cli.inputs import check_one_stdin, read_list, read_rules, read_secrets
from melbot.cli.output import notice, print_json
from melbot.core.checks import check_count
from melbot.core.errors import MelbotError
from melbot.progress import working
from melbot.rules.base import Rules
from melbot.rules.own_file import blame
from melbot.text import counted, quoted
from melbot.words import WordList
from melbot.words.letters import Alphabet

if TYPE_CHECKING:
    from melbot.verifier import Game, Proof

MAX_JOBS = 1024
STEPS_AT_ONCE = 200  # About a tenth of a second's work.
# Each further process works out all responses again, which pays only with so many steps.
WORTH_SHARING = 5_000
NOT_TEXT = "this is not text. If it is a compressed certificate, its name must end in .gz"

File = Annotated[str, typer.Argument(metavar="FILE", help="From `melbot search --certificate`.")]
OwnRules = Annotated[
    str | None, typer.Option(metavar="FILE.py:CLASS", help="The rules, for a game of your own.")
]
Words = Annotated[
    str | None, typer.Option(metavar="LIST", help="Confirm that these are its secrets.")
]
Queries = Annotated[
    str | None, typer.Option(metavar="LIST", help="Confirm that these are its further queries.")
]
Length = Annotated[
    int | None, typer.Option(metavar="N", help="Its secrets are the --words of this length.")
]
Weighted = Annotated[bool, o.flag("--weighted", help="Confirm its weights against --words too.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Processes at once; by default one for each core.")
]
Limit = Annotated[int | None, typer.Option(metavar="N", help="Confirm that this is its limit.")]


@dataclass(frozen=True)
class ProofFlags(GameFlags):
    """The certificate brings its game, so these only confirm that it is the one meant."""

    rules: OwnRules = None  # type: ignore[assignment]
    words: Words = None
    queries: Queries = None
    length: Length = None
    weighted: Weighted = False
    max_queries: Limit = None


def verify(
    file: File,
    flags: ProofFlags,
    jobs: Jobs = None,
    as_json: o.Json = False,
) -> None:
    """Check the proof that a search has written, without trusting the search.

    Examples:
        melbot verify proof.json
        melbot verify proof.json.gz --words answers.txt --queries guesses.txt
        melbot verify proof.json --rules jotto.py:Jotto
    """
    from melbot.verifier import sentence

    if jobs not in (None, -1):
        check_count("jobs", jobs, MAX_JOBS)
    if flags.words is None and (flags.length is not None or flags.weighted):
        raise MelbotError("--length and --weighted say how to read --words, so give that too")
    check_one_stdin(flags.words, flags.queries)
    with working("Reading the certificate") as show, _opened(file, flags.rules) as proof:
        if flags.max_queries not in (None, limit := proof.file["limit"]):
            raise MelbotError(f"the certificate is about another limit: {limit}")
        if flags.words is not None or flags.queries is not None:
            _confirm_lists(proof, flags)
        shown = proof.verdict()
        for done in _checked(proof, flags.rules, jobs):
            show(f"Checked {done:,} of {counted(proof.steps, 'step')}")
    if as_json:
        print_json(shown)
        return
    print(sentence(shown))
    if not (shown["proven"] or shown["impossible"]):
        notice("the certificate holds, but its tree is not proven optimal")


@contextmanager
def _opened(file: str, rules: str | None) -> Iterator["Proof"]:
    from melbot.verifier import Refused, opened

    try:
        with opened(file, _games(rules)) as proof:
            yield proof
    except Refused as refusal:
        if isinstance(cause := refusal.__cause__, MelbotError):
            raise cause from None
        reason = NOT_TEXT if isinstance(cause, UnicodeDecodeError) else refusal
        raise MelbotError((cause and blame(cause)) or f"{file}: {reason}") from None


def _games(name: str | None) -> dict[str, "Game"]:
    """The games that the file may be about. It names its game, but only the user brings code."""
    from melbot.verifier import GAMES

    if name is None:
        return GAMES
    rules = read_rules(name)
    return {rules.name: GAMES.get(rules.name) or as_game(rules)}


def as_game(rules: Rules) -> "Game":
    """Rules of one's own as the checker takes them. Each turn is itself the one demand."""
    from melbot.verifier import Game

    return Game(
        respond=lambda query, secrets: [rules.respond(query, s) for s in secrets.tolist()],
        demands=(lambda q, secret: [(q, rules.respond(q, secret))]) if rules.restricts else None,
        meets=rules.allows,
    )


def _confirm_lists(proof: "Proof", flags: GameFlags) -> None:
    """The lists are read as `melbot search` reads them."""
    from melbot.problem import GameOptions

    if flags.words is None:
        secrets, weights = WordList(tuple(proof.secrets), "the certificate"), None
        alphabet = Alphabet(flags.language, flags.symbols)
    else:
        secrets, weights = read_secrets(flags.words, flags)
        alphabet = secrets.alphabet
    more = None if flags.queries is None else read_list(flags.queries, alphabet, flags.encoding)
    rules = read_rules(flags.rules or proof.file["rules"])
    read = {"rules": rules, "queries": more, "weights": weights}
    yours = GameOptions.among(vars(flags) | read).problem(secrets)
    lengths = sorted(set(map(len, proof.secrets)))
    advice = f"; for one length, add --length {lengths[0]}" * (len(lengths) < len(yours.lengths))
    _confirm("secrets", proof.secrets, yours.secrets, advice)
    if flags.queries:
        _confirm("queries", proof.queries, yours.queries)
    elif set(proof.queries) != set(yours.queries):
        notice("the certificate's queries are not just those words: --queries confirms them")
    weighed = proof.file["weights"]
    its_weights = weighed and dict(zip(proof.secrets, weighed, strict=True))
    if flags.weighted and its_weights != dict(zip(yours.secrets, yours.masses, strict=True)):
        raise MelbotError("the certificate is about other weights than yours")
    if its_weights and not flags.weighted:
        notice("the certificate has weights: --weighted confirms them")


def _confirm(kind: str, its: list[str], yours: tuple[str, ...], advice: str = "") -> None:
    if lacking := set(yours).difference(its):
        difference = f"it lacks {len(lacking):,} of yours, such as {quoted(min(lacking))}"
    elif extra := set(its).difference(yours):
        difference = f"it has {len(extra):,} more, such as {quoted(min(extra))}"
    else:
        return
    raise MelbotError(f"the certificate is about other {kind}: {difference}{advice}")


def _checked(proof: "Proof", rules: str | None, jobs: int | None) -> Iterator[int]:
    """Check every step, and yield how many are done. A refusal is that of the first to fail."""
    from concurrent.futures import BrokenExecutor

    from joblib.externals.loky import ProcessPoolExecutor, cpu_count

    steps = range(proof.steps)
    batches = [steps[start : start + STEPS_AT_ONCE] for start in steps[::STEPS_AT_ONCE]]
    if jobs is None or jobs < 0:
        jobs = cpu_count() if len(steps) >= WORTH_SHARING else 1
    if (jobs := min(jobs, len(batches))) <= 1:
        yield from (_check(batch, proof) for batch in batches)
        return
    # The others get what this process has read, since the file might change meanwhile.
    pool = ProcessPoolExecutor(jobs, initializer=_adopt, initargs=(proof.file, rules))
    try:
        yield from pool.map(_check, batches)
    except BrokenExecutor:
        raise MelbotError("a process that was checking has died: try fewer --jobs") from None
    finally:
        pool.shutdown(kill_workers=True)


_adopted: list["Proof"] = []  # In a further process, its own reading of the certificate.


def _adopt(content: dict[str, Any], rules: str | None) -> None:
    from melbot.verifier import Proof

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The first process answers Ctrl-C for all.
    _adopted.append(Proof(content, _games(rules)))


def _check(batch: range, proof: "Proof | None" = None) -> int:
    for step in batch:
        (proof or _adopted[0]).check(step)
    return batch.stop
