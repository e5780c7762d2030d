"""Improving parts in passes, each wider than the last, and the last of all a proof."""

from collections.abc import Iterator

from melbot.core.learner import learn_from
from melbot.core.meter import Meter
from melbot.core.settings import Settings
from melbot.model.replay import paths_of
from melbot.search.kernel.state import EXACT, LOST
from melbot.search.plan.parts import LEARNT, REGROWN, Part, impossible
from melbot.search.plan.schedule import run_pass
from melbot.search.plan.winners import Branch, Sieve
from melbot.search.running.tasks import Kernel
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
# Of the queries that can win, the first few. Each part below that loses tries as many again.
WINNERS_TRIED = 4
# Beyond so many pairs of candidate and query, the deep learner gains more than a pass, and sooner.
LARGE = 1 << 28


class Passes:
    """For the thread that solves an errand."""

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
            self._pass(width, [part for part in parts if not part.searched and _is_hindered(part)])

    def win(self, parts: list[Part], exact: bool) -> None:
        """Win each part that loses, or prove one impossible. Unless `exact`, only small ones."""
        for part in sorted(parts, key=len):
            if exact and part.lost and self._is_worth_deciding(part) and not impossible(parts):
                self._win_by_deciding(part)
            if (exact or len(part) <= QUICK_PROOF) and part.lost and not impossible(parts):
                self._pass(EXACT, [part])

    def prove(self, parts: list[Part]) -> None:
        for part in parts:
            if part.tight and not part.settled and self._is_worth_deciding(part):
                Sieve(self._workers, part).screen()
        self._pass(EXACT, parts)

    def _is_worth_deciding(self, part: Part) -> bool:
        """Not if the list is symmetric: a proof skips most queries there, and traps do not."""
        pairs = len(part) * part.table.width
        if pairs <= WORTH_DECIDING or not self._workers.memory.fits(part.table):
            return False
        return not self._workers.prepare(Kernel(part.at.scope, decides=False)).images.size

    def _win_by_deciding(self, part: Part) -> None:
        """Find a first query that can win, and then a cheap way to win each of its groups."""
        if not self._rank(EXACT, [part]):
            return
        for query in Sieve(self._workers, part).winners(WINNERS_TRIED):
            branch = Branch(part, query)
            try:
                self._widen(branch.parts)
                self.win(branch.parts, exact=True)
            finally:  # A stop keeps the branch, if it already loses fewer rounds.
                self._offer(part, branch.paths())

    def _widen(self, parts: list[Part]) -> None:
        widest = self._width or DEFAULT_WIDTH
        for width in sorted({min(widest, FIRST_WIDTH), min(widest, DEFAULT_WIDTH), widest}):
            self._pass(width, parts)

    def _regrow(self, part: Part) -> None:
        """With the deep learner, which needs no table."""
        game, settings = part.table.problem.game, Settings(lookahead="deep")
        meter = Meter(lambda _: self._workers.check_stop())
        levels = learn_from(game, part.position.node, settings, part.at.left, None, meter)
        self._offer(part, paths_of(levels))

    def _offer(self, part: Part, paths: dict[int, list[int]]) -> None:
        with self._workers.recording():
            part.offer(paths, REGROWN)

    def _pass(self, width: int, parts: list[Part]) -> None:
        parts = [part for part in parts if self._workers.memory.fits(part.table)]
        climbs = width == EXACT and self._workers.resources.time_limit is not None
        for batch in self._batches(parts):
            # Ranking every first query gives a part its first true bound, and settles the easiest.
            ranked = self._rank(width, self._rank(EXACT, batch))
            run_pass(self._workers, ranked, width, climbs)

    def _batches(self, parts: list[Part]) -> Iterator[list[Part]]:
        """The unsettled parts, a batch at a time, with the smallest first in each."""
        unsettled = (part for part in parts if not part.settled)
        for batch in self._workers.memory.batches(unsettled, lambda part: part.table):
            yield sorted(batch, key=len)

    def _rank(self, width: int, parts: list[Part]) -> list[Part]:
        """The parts that are not settled, each with its first queries ranked for this width."""
        for part in parts:
            if not part.settled and width not in part.rankings:
                # One above the total keeps a resumed search's ties in the list.
                ranking = self._workers.rank(part.at, width, part.total + 1)
                with self._workers.recording():
                    part.add_ranking(width, ranking)
        return [part for part in parts if not part.settled]


def _is_hindered(part: Part) -> bool:
    """Whether a round is lost, or the limit is seen to stand in the way of a promising query."""
    ranking = part.rankings.get(DEFAULT_WIDTH)
    return bool(part.lost) or (ranking is not None and bool((ranking.totals >= LOST).any()))
