"""Showing a round. What colour says, the text always says too."""

from collections.abc import Iterator
from typing import Generic, TypeVar

from melbot.console.terminal import Terminal
from melbot.play.round import Round
from melbot.rules.base import History
from melbot.tables import screen_width
from melbot.text import one_line

AnyRound = TypeVar("AnyRound", bound=Round)

COLOURS = {"hit": (16, 71), "near": (16, 221), "miss": (231, 240)}  # Of the letter, and behind it.


class Board(Terminal, Generic[AnyRound]):
    """A terminal on which this `round` is played."""

    def __init__(self, round: AnyRound, plain: bool) -> None:
        super().__init__(plain)
        self.round, self.notation = round, round.notation

    def rows(self, history: History) -> Iterator[str]:
        """A numbered line for each query and its response, ready to print."""
        for turn, (query, response) in enumerate(history, 1):
            padding = max(map(screen_width, dict(history))) - screen_width(query)
            asked = "".join(map(self._tile, query, self.notation.looks(query, response)))
            yield f"{turn:2}  {asked}{' ' * padding}  {self.notation.show(response)}"

    def _tile(self, letter: str, look: str | None) -> str:
        if self.plain or not look:
            return one_line(letter)
        tiles, (ink, paper) = self.notation.tiles, COLOURS[look]
        return self.paint(
            f" {letter} " if tiles and tiles["lettered"] else letter, fg=ink, bg=paper
        )
