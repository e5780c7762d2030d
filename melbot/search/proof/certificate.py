"""Giving a search's result its certificate."""

import gzip
import json
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from melbot import verifier
from melbot.core.errors import MelbotError
from melbot.files import PathLike, check_writable, write_bytes
from melbot.problem import Problem
from melbot.search.kernel.state import LOST
from melbot.search.plan.objectives import LeastTotal
from melbot.search.plan.parts import Part
from melbot.search.proof.ledger import Goal, Ledger
from melbot.search.proof.prover import prove
from melbot.search.proof.writing import content
from melbot.search.results import SearchResult
from melbot.search.running.session import Session
from melbot.search.running.stopping import CAUSES, ENDINGS, LOG
from melbot.search.running.workers import Resources
from melbot.text import counted, quoted

# After SIGTERM or SIGHUP the process may soon be killed, and the model has yet to be saved.
PARTING_SECONDS = 5
PACKING = 3  # gzip's higher levels take about as long as the proof, and save little.


def check_certifiable(
    path: PathLike, whole: Problem, session: Session, checkpoint: PathLike | None
) -> None:
    """Refuse now what could not be written or checked after the search."""
    if path == "-":
        raise MelbotError("a certificate needs a file of its own, not standard output")
    check_writable(path, inputs=[checkpoint])
    if (cells := len(whole.secrets) * len(whole.queries)) > verifier.MAX_CELLS:
        raise MelbotError(
            f"a certificate covers up to {verifier.MAX_CELLS:,} pairs of secret and query, and "
            f"these lists have {cells:,}: use fewer words, or one length at a time"
        )
    if odd := next(filterfalse(verifier.WORD.fullmatch, whole.queries), None):
        raise MelbotError(f"a certificate takes printable words without spaces, not {quoted(odd)}")
    for table in session.tables.values():
        session.workers.memory.check(table)


def certify(
    path: PathLike, whole: Problem, result: SearchResult, aim: LeastTotal, resources: Resources
) -> str | None:
    """`whole` is the problem before any history. Returns the last cause of a stop, if any."""
    draft = aim.draft
    # If one part cannot be won, the others do not matter.
    goals = _hopeless(draft.parts) or [Goal(part, part.lower_bound) for part in draft.parts]
    goals += _hopeless(aim.too_few) if result.worst_proven else []
    ledgers = {t: Ledger([goal for goal in goals if goal.part.table is t]) for t in draft.lengths}
    seconds = PARTING_SECONDS if result.stopped in ENDINGS.values() else None
    resources = replace(resources, scheduler=None, time_limit=seconds)
    with Session(result.model.problem, [table.scope for table in ledgers], resources) as session:
        with session.running(lambda: _standing(goals)):
            # Longer words are told apart sooner, so their proofs are shorter.
            for table, ledger in reversed(ledgers.items()):
                prove(table, ledger, session.workers, len(whole.queries))
        file = content(whole, result, draft, ledgers)
        text = json.dumps(file, ensure_ascii=False, separators=(",", ":")).encode()
        is_packed = Path(path).suffix.lower() == ".gz"
        write_bytes(path, gzip.compress(text, PACKING, mtime=0) if is_packed else text)
        stopped = session.ending()
    if stopped == "time_limit":  # Only a signal sets one here.
        stopped = result.stopped
    if short := sorted({goal.part.table.length for goal in goals if goal.open_queries}):
        cause = CAUSES[stopped].words
        LOG.warning(
            "for length %s the certificate shows less than the search, since %s",
            " and ".join(map(str, short)),
            f"it was stopped {cause}" if stopped else "the whole proof has more claims than fit",
        )
    return stopped or result.stopped


def _standing(goals: list[Goal]) -> str:
    waiting = [count for goal in goals if (count := goal.open_queries)]
    queries = counted(sum(waiting), "first query")
    return f"for the certificate, {counted(len(waiting), 'position')} to go, with {queries} in hand"


def _hopeless(parts: list[Part]) -> list[Goal]:
    """The goal for the smallest part that is known not to be winnable, if there is one."""

    def has_large_family(part: Part) -> bool:
        game, candidates = part.position.problem.game, part.position.node.candidates
        return game.certain_losses(candidates, part.at.left) > 0

    known = (part for part in parts if part.lost and (part.impossible or has_large_family(part)))
    return [Goal(part, LOST) for part in sorted(known, key=len)[:1]]
