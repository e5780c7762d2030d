"""Improving a part that is too large to search whole, or to do so soon."""

from collections.abc import Callable, Iterator

from melbot.core.learner import learn_from
from melbot.core.meter import Meter
from melbot.core.settings import Settings
from melbot.model.replay import paths_of
from melbot.problem import Position
from melbot.search.kernel.table import Table
from melbot.search.plan.parts import Part
from melbot.search.running.memory import Memory

# A small subtree soon has something to show, and larger ones gain no more.
MAX_SUBTREE_SECRETS = 1024


def regrown(part: Part, check_stop: Callable[[], None]) -> dict[int, list[int]]:
    """The paths of the deep learner, which needs no table. `check_stop` may raise."""
    game, settings = part.table.problem.game, Settings(lookahead="deep")
    meter = Meter(lambda _: check_stop())
    return paths_of(learn_from(game, part.position.node, settings, part.at.left, None, meter))


class Subtrees:
    """A part's tree, cut into the largest subtrees whose narrow tables fit in memory."""

    def __init__(self, part: Part, memory: Memory) -> None:
        self._problem, self._memory = part.table.problem, memory
        self._depth = len(part.position.history)
        before = [self._problem.indices[query] for query, _ in part.position.history]
        self._paths = {s: before + path for s, path in zip(part.secrets, part.paths, strict=True)}
        self.parts = list(self._below(part.position))

    def grafts(self, subtrees: list[Part]) -> dict[int, list[int]]:
        """New paths from the top of the part, for the candidates of these."""
        return {
            secret: self._paths[secret][self._depth : len(subtree.position.history)] + path
            for subtree in subtrees
            for secret, path in zip(subtree.secrets, subtree.paths, strict=True)
        }

    def _below(self, position: Position) -> Iterator[Part]:
        depth, size = len(position.history), len(position.candidates)
        if size <= 2 or not position.queries_left:
            return
        if size <= MAX_SUBTREE_SECRETS and self._memory.fits(table := self._table(position)):
            yield Part(table, position, lambda secret: self._paths[secret][depth:])
            return
        query = self._paths[self._problem.indices[position.candidates[0]]][depth]
        for child in position.split(self._problem.queries[query]).values():
            yield from self._below(child)

    def _table(self, position: Position) -> Table:
        """Its columns hold the tree so far, so that the search can match that at least."""
        secrets = tuple(self._problem.indices[word] for word in position.candidates)
        named = tuple(sorted({query for secret in secrets for query in self._paths[secret]}))
        way = tuple(self._paths[secrets[0]][: len(position.history)])
        return Table(self._problem, position.length, named, secrets, way)
