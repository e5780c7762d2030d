"""Giving a search's result its certificate."""

import gzip
import os
from dataclasses import replace
from itertools import filterfalse

from melbot import verifier
from melbot.core.errors import MelbotError
from melbot.files import PathLike, check_writable, write_bytes
from melbot.problem import Problem
from melbot.search.kernel.state import LOST
from melbot.search.plan.parts import Part
from melbot.search.proof.prover import Goal, Prover
from melbot.search.proof.writing import Findings, Writer
from melbot.search.results import SearchResult
from melbot.search.running.session import Session
from melbot.search.running.stopping import CAUSES, ENDINGS, LOG
from melbot.search.running.workers import Resources
from melbot.text import quoted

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
    path: PathLike, whole: Problem, result: SearchResult, found: Findings, resources: Resources
) -> str | None:
    """`whole` is the problem before any history. Returns what cut the proof short, if anything."""
    goals = _goals(found.draft.parts)
    goals += _hopeless(found.too_few) if result.worst_proven else []
    seconds = PARTING_SECONDS if result.stopped in ENDINGS.values() else None
    resources = replace(resources, scheduler=None, time_limit=seconds)
    scopes = [table.scope for table in found.draft.lengths]
    with Session(result.model.problem, scopes, resources) as session:
        prover = Prover(session, goals, len(whole.queries))
        try:
            with session.running(prover.standing):
                session.workers.call(prover.solve)
        finally:
            prover.stop()
        content = Writer(whole, result, found, prover).text().encode()
        is_packed = os.fspath(path).lower().endswith(".gz")
        write_bytes(path, gzip.compress(content, PACKING, mtime=0) if is_packed else content)
        stopped = session.ending()
    if short := sorted({goal.part.table.length for goal in goals if not goal.is_reached}):
        cause = CAUSES[result.stopped if stopped == "time_limit" else stopped].words
        LOG.warning(
            "for length %s the certificate shows less than the search, since %s",
            " and ".join(map(str, short)),
            f"it was stopped {cause}" if stopped else "the whole proof has more claims than fit",
        )
    return stopped


def _goals(parts: list[Part]) -> list[Goal]:
    """If one part cannot be won, the others do not matter."""
    return _hopeless(parts) or [Goal(part, part.lower_bound) for part in parts]


def _hopeless(parts: list[Part]) -> list[Goal]:
    """The goal for the smallest part that is known not to be winnable, if there is one."""

    def has_large_family(part: Part) -> bool:
        game, candidates = part.position.problem.game, part.position.node.candidates
        return game.certain_losses(candidates, part.at.left) > 0

    known = (part for part in parts if part.lost and (part.impossible or has_large_family(part)))
    return [Goal(part, LOST) for part in sorted(known, key=len)[:1]]
