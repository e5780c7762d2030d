"""Improving parts in passes, each wider than the last, and the last of all a proof."""

from functools import partial

from melbot.core.checks import check_count
from melbot.core.learner import learn_from
from melbot.core.meter import Meter
from melbot.core.settings import Settings
from melbot.model.replay import paths_of
from melbot.search.kernel.state import EXACT
from melbot.search.plan.parts import LEARNT, REGROWN, Part, impossible
from melbot.search.plan.schedule import run_pass
from melbot.search.plan.winners import plain_paths, screen, winners
from melbot.search.running.workers import Workers

DEFAULT_WIDTH = 12
MAX_WIDTH = 100_000
# A quick pass first gives the wider ones a tight budget, and a time limit something to return.
FIRST_WIDTH = 4
# The queries that win every round often look poor. A width that finds no such tree fails quickly.
WIDTHS_TO_WIN = 24, 48, 96
# With no more candidates than this, a proof is quicker than those widths.
QUICK_PROOF = 12
# Up to so many pairs of candidate and query, a proof is too quick to be worth a second kernel.
WORTH_DECIDING = 1 << 18
# Beyond so many pairs of candidate and query, the deep learner gains more than a pass, and sooner.
LARGE = 1 << 28


def checked_width(width: int | None) -> int:
    width = DEFAULT_WIDTH if width is None else width
    check_count("width", width, MAX_WIDTH)
    return int(width)


class Passes:
    """`width` is the widest short of a proof; None leaves that to the search."""

    def __init__(self, workers: Workers, width: int | None) -> None:
        self._workers, self._width = workers, width

    def improve(self, parts: list[Part]) -> None:
        """Try the most promising queries, and more of them where the limit is in their way."""
        memory = self._workers.memory
        for part in parts:
            is_large = not memory.fits(part.table) or len(part) * part.table.width > LARGE
            if is_large and part.found == LEARNT and not part.settled:
                self._regrow(part)
        self._widen(parts)
        for width in WIDTHS_TO_WIN if self._width is None else ():
            hindered = (part for part in parts if part.lost or part.is_tight(DEFAULT_WIDTH))
            self._pass(width, [part for part in hindered if not part.searched])

    def win(self, parts: list[Part], exact: bool) -> None:
        """Win each part that loses, or prove one impossible. Unless `exact`, only small ones."""
        for part in sorted(parts, key=len):
            if part.lost and (exact or len(part) <= QUICK_PROOF) and not impossible(parts):
                if exact and self._is_worth_deciding(part):
                    self._win_by_deciding(part)
                if part.lost:
                    self._pass(EXACT, [part])

    def prove(self, parts: list[Part]) -> None:
        for part in parts:
            if part.is_tight(EXACT) and not part.settled and self._is_worth_deciding(part):
                screen(self._workers, part)
        self._pass(EXACT, parts)

    def _is_worth_deciding(self, part: Part) -> bool:
        """Not if the list is symmetric: a proof skips most queries there, and traps do not."""
        pairs = len(part) * part.table.width
        if pairs <= WORTH_DECIDING or not self._workers.memory.fits(part.table):
            return False
        return not self._workers.prepare(part.at.scope, decides=False).images.size

    def _win_by_deciding(self, part: Part) -> None:
        """Find a first query that can win, and then a cheap way to win each of its groups."""
        if not self._rank(EXACT, [part]):
            return
        for query in winners(self._workers, part):
            groups = part.position.split(part.table.problem.queries[query]).values()
            branch = [Part(part.table, group, plain_paths(group)) for group in groups]
            try:
                self._widen(branch)
                self.win(branch, exact=True)
            finally:  # A stop keeps the branch, if it already loses fewer rounds.
                paths = {s: [query, *path] for below in branch for s, path in below.paths.items()}
                part.offer(paths | {query: [query]}, REGROWN)

    def _widen(self, parts: list[Part]) -> None:
        widest = self._width or DEFAULT_WIDTH
        for width in sorted({min(widest, FIRST_WIDTH), min(widest, DEFAULT_WIDTH), widest}):
            self._pass(width, parts)

    def _regrow(self, part: Part) -> None:
        """With the deep learner, which needs no table."""
        game, settings = part.table.problem.game, Settings(lookahead="deep")
        meter = Meter(lambda _: self._workers.check_stop())
        job = partial(learn_from, game, part.position.node, settings, part.at.left, None, meter)
        part.offer(paths_of(self._workers.call(job)), REGROWN)
        part.found = REGROWN  # Even if that was no better, once is enough.

    def _pass(self, width: int, parts: list[Part]) -> None:
        memory = self._workers.memory
        parts = [part for part in parts if memory.fits(part.table) and not part.settled]
        for batch in memory.batches(parts):
            # Ranking every first query gives a part its first true bound, and settles the easiest.
            ranked = self._rank(width, self._rank(EXACT, sorted(batch, key=len)))
            run_pass(self._workers, ranked, width)

    def _rank(self, width: int, parts: list[Part]) -> list[Part]:
        """The parts that are not settled, each with its first queries ranked for this width."""
        for part in parts:
            if not part.settled and width not in part.rankings:
                # One above the total keeps a resumed search's ties in the list.
                part.add_ranking(width, self._workers.rank(part.at, width, part.total + 1))
        return [part for part in parts if not part.settled]
